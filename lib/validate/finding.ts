/* Turns a divergence or a bad motion into a finding: which instruction is to blame, and the least input that shows it. */
import { parameterNamesOf } from '../dart/parameters.js';
import { type Diagnostic, diagnose } from '../diagnostics/diagnostic.js';
import type { ValidationRule } from '../diagnostics/rules.js';
import { printInstruction } from '../formats/vm-text/print.js';
import { instructionsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { DartObject, type Datum, show } from '../interpret/data.js';
import type { Input } from '../interpret/input.js';
import type { Program } from '../interpret/program.js';
import { type SourceFinder, spanOfOrigin } from '../query/describe-hits.js';
import type { Changes } from './changes.js';
import type { Doubts } from './doubts.js';
import type { BadMotion } from './motion.js';
import { runTrial } from './trial.js';

/** Why a step is wrong. */
export interface StepFinding {
  readonly rule: ValidationRule;
  readonly message: string;
  /** What the pass got wrong. It is in the graph after, unless the pass removed it. */
  readonly instruction: Instruction | undefined;
  readonly graph: FlowGraph;
  /** Absent when a rule about motion found it, and no input showed it. */
  readonly counterexample: string | undefined;
}

const MOST_ANSWERS_SHOWN = 12;
const MOST_SHRINKING_TRIALS = 200;

function brief(instruction: Instruction): string {
  const { result, opcode, comparison } = instruction;
  return (
    `${result === undefined ? '' : `${result.name} <- `}${(comparison ?? instruction).opcode.name}` +
    (comparison === undefined ? '' : ` in a ${opcode.name}`)
  );
}

export function findingOfMotion(
  { rule, moved, crossed, relation }: BadMotion,
  after: FlowGraph,
): StepFinding {
  const message = `${brief(moved)} was moved above ${brief(crossed)} of ${crossed.block!.name}, ${relation}`;
  return { rule, message, instruction: moved, graph: after, counterexample: undefined };
}

export function findingOfFault({ rule, message, value }: Diagnostic, after: FlowGraph): StepFinding {
  const instruction = after.blocks
    .flatMap(instructionsOf)
    .find(({ result }) => value !== undefined && result?.name === value);
  return {
    rule: 'invalid-graph',
    message: `the graph is no longer valid: ${message} (${rule})`,
    instruction,
    graph: after,
    counterexample: undefined,
  };
}

function simplerThan(datum: Datum): Datum[] {
  if (typeof datum === 'bigint') return [0n, 1n, 2n, 4n].filter((each) => datum < 0n || each < datum);
  return typeof datum === 'number' && datum !== 1 ? [1] : datum === true ? [false] : [];
}

function shrunk(old: Program, now: Program, first: Input, doubts: Doubts): Input {
  const { rule } = runTrial(old, now, first).divergence!;
  let [best, left] = [first, MOST_SHRINKING_TRIALS];
  for (const key of first.asked) {
    for (const simpler of simplerThan(best.answers.get(key) ?? null)) {
      if (left-- <= 0) return best;
      const input = best.with(new Map([...best.answers, [key, simpler]]));
      const { before, after, divergence } = runTrial(old, now, input);
      if (divergence?.rule !== rule || doubts.about([before, after!]) !== undefined) continue;
      best = input;
      break;
    }
  }
  return best;
}

/** An object that is only itself, and a thing that did not happen, go without saying. */
function describeInput({ asked, answers }: Input): string {
  const parts = [...asked].flatMap((key) => {
    const datum = answers.get(key)!;
    if (datum instanceof DartObject && datum.id.replace(/'+$/, '') === key)
      return datum.nature === 'stranger' ? `${key} of an unrelated class` : [];
    const isQuestion = typeof datum === 'boolean' && / (?:throws|overlaps|is|are|passes)\b/.test(key);
    return isQuestion ? (datum ? key : []) : `${key} = ${show(datum)}`;
  });
  const shown = parts.length > MOST_ANSWERS_SHOWN ? [...parts.slice(0, MOST_ANSWERS_SHOWN), '…'] : parts;
  return shown.length === 0 ? 'with any input' : `with ${shown.join(', ')}`;
}

/** The first change that gives another value or runs out of its turn. Failing that, the first that ran at all. */
function culpritOf(
  steps: readonly (readonly [Instruction, string])[][],
  { partners, changed }: Changes,
): Instruction | undefined {
  const [old, now] = steps as [(readonly [Instruction, string])[], (readonly [Instruction, string])[]];
  const results = new Map<Instruction, string[]>();
  for (const [instruction, result] of old.toReversed())
    results.set(instruction, [...(results.get(instruction) ?? []), result]);
  const isNumber = (text: string): boolean => /^-?\d/.test(text);
  const differing = now.find(([instruction, result]) => {
    const expected = results.get(partners.get(instruction)!)?.pop();
    return (
      expected !== undefined &&
      expected !== result &&
      (isNumber(result) || instruction.comparison !== undefined)
    );
  })?.[0];
  const isMoved = (instruction: Instruction): boolean =>
    changed.has(instruction) && partners.get(instruction)?.block!.id !== instruction.block!.id;
  const ranNow = now.map(([instruction]) => instruction);
  // A value that differs may only be where the difference shows: a hoisted load gives the same value every time.
  const source = differing?.inputs.map(({ value }) => value.definition!).find((each) => changed.has(each));
  return (
    (differing && changed.has(differing) ? differing : source) ??
    ranNow.find(
      (each) =>
        isMoved(each) && partners.has(each) && (each.opcode.classes.has('load') || each.opcode.effects.kept),
    ) ??
    old.map(([instruction]) => instruction).find((each) => !partners.has(each) && changed.has(each)) ??
    ranNow.find((each) => changed.has(each))
  );
}

export function findingOfDivergence(
  old: Program,
  now: Program,
  found: Input,
  changes: Changes,
  doubts: Doubts,
): StepFinding {
  const input = shrunk(old, now, found, doubts);
  const steps: [Instruction, string][][] = [[], []];
  const trial = runTrial(
    old,
    now,
    input,
    steps.map((list) => (instruction, result) => list.push([instruction, result])),
  );
  const { rule, before, after, at } = trial.divergence!;
  const { thrower } = trial.after!;
  const isToBlame = (each: Instruction | undefined): boolean =>
    each !== undefined && changes.changed.has(each);
  const instruction =
    rule === 'false-claim' || (rule === 'new-fault' && isToBlame(at))
      ? at
      : isToBlame(thrower)
        ? thrower
        : (culpritOf(steps, changes) ?? at);
  const graph =
    instruction !== undefined && old.graph.blocks[instruction.block!.index] === instruction.block
      ? old.graph
      : now.graph;
  const given = describeInput(input);
  if (rule === 'false-claim') {
    const message = `${printInstruction(instruction!, { environments: false }).trim()} claims a range or a type that does not hold`;
    return { rule, message, instruction, graph, counterexample: `${given} the graph after ${after}` };
  }
  const subject =
    instruction === undefined
      ? 'the step'
      : `${graph === old.graph ? 'removing' : 'the change to'} ${brief(instruction)}`;
  const message = `${subject} ${rule === 'new-fault' ? 'makes the function fault' : 'changes what the function does'}`;
  return {
    rule,
    message,
    instruction,
    graph,
    counterexample: `${given} the graph before ${before}, and the graph after ${after}`,
  };
}

/** A finding with its place, as plain data. */
export interface PassFinding extends Diagnostic {
  readonly counterexample: string | undefined;
}

/** It stands on the Dart line where that is known, and else in the dump. `pass` is as it should be shown. */
export function placeFinding(finding: StepFinding, pass: string, sourceOf?: SourceFinder): PassFinding {
  const { rule, message, instruction, graph } = finding;
  const names = parameterNamesOf(graph, sourceOf);
  const counterexample = finding.counterexample?.replace(
    /\bparameter (\d+)/g,
    (text, index: string) => names[Number(index)] ?? text,
  );
  const dartLine = spanOfOrigin(instruction?.origin, sourceOf);
  const inDump = diagnose(graph.source, instruction?.offset ?? -1, 0, {
    severity: 'error',
    rule,
    message,
    function: graph.name,
    pass,
    block: instruction?.block?.name,
    value: instruction?.result?.name,
    notes: [
      ...(counterexample === undefined ? [] : [counterexample]),
      ...(dartLine === undefined
        ? []
        : [`the instruction is ${printInstruction(instruction!, { environments: false }).trim()}`]),
    ],
  });
  return { ...inDump, ...(dartLine && { excerpt: undefined, ...dartLine }), counterexample };
}
