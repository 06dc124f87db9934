/* Turns a divergence or a bad motion into a finding: which instruction is to blame, and the least input that shows it. */
import { groupBy } from '../common/maps.js';
import { parameterNamesOf } from '../dart/parameters.js';
import { type Diagnostic, diagnose } from '../diagnostics/diagnostic.js';
import type { ValidationRule } from '../diagnostics/rules.js';
import { printInstruction } from '../formats/vm-text/print.js';
import { instructionsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { placeOf } from '../il/places.js';
import { DartObject, type Datum, SENTINEL, show } from '../interpret/data.js';
import type { Input } from '../interpret/input.js';
import type { Program } from '../interpret/program.js';
import { type SourceFinder, spanOfOrigin } from '../query/describe-hits.js';
import type { SlotClash } from './catch-slots.js';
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
  { rule, moved, isReplaced, crossed, relation }: BadMotion,
  before: FlowGraph,
  after: FlowGraph,
): StepFinding {
  const message = `${brief(moved)} was ${isReplaced ? 'replaced by a value from' : 'moved'} above ${brief(crossed)} of ${crossed.block!.name}, ${relation}`;
  return { rule, message, instruction: moved, graph: isReplaced ? before : after, counterexample: undefined };
}

export function findingOfClash({ lost, overwriter }: SlotClash, graph: FlowGraph): StepFinding {
  const message = `${lost.result?.name} is still needed in ${lost.attributes.location} when the catch ${overwriter.block!.name} puts ${overwriter.result?.name} there`;
  return { rule: 'slot-overwritten', message, instruction: lost, graph, counterexample: undefined };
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

/** An object is named after the key that it was first chosen for. If this run never asked for that, it gets another name. */
function namerFor({ asked, answers }: Input): (text: string) => string {
  const names = new Map<string, string>();
  for (const key of asked) {
    const datum = answers.get(key);
    if (!(datum instanceof DartObject) || datum.id.startsWith('#') || names.has(datum.id)) continue;
    const first = datum.id.replace(/'+$/, '');
    if (datum !== SENTINEL && (!asked.has(first) || answers.get(first) !== datum)) names.set(datum.id, key);
  }
  return (text) =>
    [...names]
      .reverse()
      .reduce((named, [id, key]) => named.replace(`${key} = ${id}, `, '').replaceAll(id, key), text);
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

type Steps = readonly (readonly [instruction: Instruction, result: string])[];

/** The first instruction of the second run to give another number, or take another branch, than it did in the first. */
function firstToDiffer(old: Steps, now: Steps, { partners }: Changes): Instruction | undefined {
  const results = groupBy(old.toReversed(), ([instruction]) => instruction);
  return now.find(([instruction, result]) => {
    const expected = results.get(partners.get(instruction)!)?.pop()?.[1];
    // What is narrowed to 32 bits differs by design.
    const isComparable = instruction.representation === partners.get(instruction)?.representation;
    return (
      expected !== undefined && expected !== result && isComparable && /^(?:-?\d|true|false)/.test(result)
    );
  })?.[0];
}

/** A value that differs may only be where the fault shows, and so a load that it no longer reads is blamed first. */
function culpritOf(
  [old = [], now = []]: readonly Steps[],
  thrower: Instruction | undefined,
  changes: Changes,
): Instruction | undefined {
  const { partners, changed } = changes;
  const isMoved = (each: Instruction): boolean =>
    partners.has(each) && partners.get(each)!.block!.id !== each.block!.id;
  const isLoad = ({ opcode }: Instruction): boolean => opcode.classes.has('load');
  const changedSourcesOf = (user: Instruction | undefined): Instruction[] => {
    const sources = new Set(user === undefined ? [] : [user]);
    for (const { inputs } of sources)
      for (const { value } of inputs) if (changed.has(value.definition!)) sources.add(value.definition!);
    return [...sources].slice(1);
  };
  const differing = firstToDiffer(old, now, changes);
  const gone = changedSourcesOf(differing && partners.get(differing)).filter((each) => !partners.has(each));
  const [ranBefore, ranAfter] = [old, now].map((steps) => steps.map(([instruction]) => instruction));
  return [
    thrower && isMoved(thrower) ? thrower : undefined,
    gone.find(isLoad),
    changedSourcesOf(differing).find((each) => isLoad(each) && isMoved(each)),
    gone[0],
    differing && changed.has(differing) ? differing : undefined,
    ranAfter!.find((each) => isMoved(each) && (isLoad(each) || each.opcode.effects.kept)),
    ranBefore!.find((each) => !partners.has(each) && changed.has(each)),
    ranAfter!.find((each) => changed.has(each)),
  ].find((each) => each !== undefined);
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
  const isWhereItEnds = rule === 'false-claim' || (rule === 'new-fault' && changes.changed.has(at!));
  const instruction = isWhereItEnds ? at : (culpritOf(steps, trial.after!.thrower, changes) ?? at);
  const graph =
    instruction !== undefined && old.graph.blocks[instruction.block!.index] === instruction.block
      ? old.graph
      : now.graph;
  const [given, named] = [describeInput(input), namerFor(input)];
  if (rule === 'false-claim') {
    const message = `${printInstruction(instruction!, { environments: false }).trim()} claims a range or a type that does not hold`;
    return { rule, message, instruction, graph, counterexample: named(`${given} the graph after ${after}`) };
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
    counterexample: named(`${given} the graph before ${before}, and the graph after ${after}`),
  };
}

/** `names` are by index, with '' for one that is not known. */
export function withParameterNames(text: string, names: readonly string[]): string {
  return text.replace(/\bparameter (\d+)/g, (whole, index: string) => names[Number(index)] || whole);
}

/** A finding with its place, as plain data. */
export interface PassFinding extends Diagnostic {
  readonly counterexample: string | undefined;
}

/** It stands on the Dart line where that is known, and else in the dump. `pass` is as it should be shown. */
export function placeFinding(finding: StepFinding, pass: string, sourceOf?: SourceFinder): PassFinding {
  const { rule, message, instruction, graph } = finding;
  const names = parameterNamesOf(graph, sourceOf);
  const counterexample = finding.counterexample && withParameterNames(finding.counterexample, names);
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
      ...(instruction && placeOf(instruction)?.hides === 'field'
        ? ['this takes fields of one name in one object for one field, which the dump does not show']
        : []),
      ...(dartLine === undefined
        ? []
        : [`the instruction is ${printInstruction(instruction!, { environments: false }).trim()}`]),
    ],
  });
  return { ...inDump, ...(dartLine && { excerpt: undefined, ...dartLine }), counterexample };
}
