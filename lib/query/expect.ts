/*
 * Checks graphs against an expectation. Some instructions certainly count and others only may, so a count is a range,
 * and an expectation is met only if all of that range is within its bounds.
 */
import type { Expectation, LoopPlace } from '../../grammar/expectation.js';
import type { Loop, LoopForest } from '../analysis/loops.js';
import { type Answer, anyOf } from '../common/answer.js';
import { OPERANDS_ONLY } from '../compare/details.js';
import { type Diagnostic, diagnose, type Finding } from '../diagnostics/diagnostic.js';
import { printInstruction } from '../formats/vm-text/print.js';
import type { Block } from '../il/block.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import {
  allocationThrough,
  type Callees,
  describeChain,
  NO_CALLEES,
  runsOtherCode,
} from './allocating-calls.js';
import { Costs } from './costs.js';
import { asksForMember, containsText, matchesText } from './matching.js';
import { isNamed, NameAudit } from './names.js';

const MOST_LISTED = 20;

/** Whether an error means "no answer" rather than "failed": a typo, or a `matching` that the input cannot decide. */
export function givesNoAnswer({ rule }: Finding): boolean {
  return rule === 'cannot-match' || rule === 'unknown-name';
}

/** An instruction that counts, or may. */
interface Hit {
  readonly instruction: Instruction;
  /** What is in doubt, if anything is. */
  readonly doubt: 'kind' | 'place' | 'text' | undefined;
  /** For a call that counts as an allocation, how it comes to allocate. */
  readonly chain?: string;
}

function isInPlace(block: Block, place: LoopPlace, costs: Costs): Answer {
  if (place === 'anywhere') return 'yes';
  const isInLoop = costs.isInLoop(block);
  if (isInLoop === 'cannot tell') return isInLoop;
  if (place === 'outside loop') return isInLoop === 'yes' ? 'no' : 'yes';
  return place === 'innermost loop' && costs.loops.loopOf(block)?.children.length ? 'no' : isInLoop;
}

function followsCalls({ names, ignoresCalls }: Expectation): boolean {
  return names.includes('allocation') && !ignoresCalls;
}

/** Whether judging the expectation can make use of the program's other graphs. */
export function needsCallees(expectation: Expectation): boolean {
  return followsCalls(expectation) || asksForMember(expectation.matching);
}

function hitOf(
  instruction: Instruction,
  expectation: Expectation,
  costs: Costs,
  callees: Callees,
): Hit | undefined {
  const { names, matching } = expectation;
  const place = isInPlace(instruction.block!, expectation.place, costs);
  if (place === 'no') return undefined;
  const placeDoubt = place === 'yes' ? undefined : 'place';
  const kind = anyOf(names.map((name) => isNamed(instruction, name, costs)));
  const isKnown = instruction.opcode.isKnown;
  const matches = (): Answer =>
    matching === undefined || !isKnown ? 'yes' : matchesText(instruction, matching, callees);
  const text = kind === 'no' ? 'no' : matches();
  if (text !== 'no') {
    return { instruction, doubt: kind !== 'yes' ? 'kind' : text !== 'yes' ? 'text' : placeDoubt };
  }
  if (!followsCalls(expectation) || !runsOtherCode(instruction, costs)) return undefined;
  const counts = (made: Instruction): boolean =>
    matching === undefined || matches() !== 'no' || containsText(made, matching);
  const chain = allocationThrough(instruction, costs, callees, counts);
  const isCall = costs.has(instruction, 'call') === 'yes';
  return chain && { instruction, doubt: isCall ? placeDoubt : 'kind', chain: describeChain(chain) };
}

function describeLoop(loop: Loop, forest: LoopForest): string {
  const names = forest.blocksOf(loop).map(({ name }) => name);
  const blocks = names.slice(0, MOST_LISTED).join(', ') + (names.length > MOST_LISTED ? ', …' : '');
  return `the loop at ${loop.header.name} has depth ${loop.depth} and holds ${blocks}`;
}

function describeDoubt({ instruction, doubt }: Hit): string | undefined {
  const { opcode } = instruction.comparison ?? instruction;
  if (doubt === 'place')
    return 'it may be in a loop, since the dump does not say which blocks throw to a catch';
  if (doubt === 'text') return 'it may match, since the dump does not show all of it, such as the class';
  if (doubt === undefined) return undefined;
  return opcode.isKnown
    ? 'it may count, since the dump leaves out what decides that'
    : `it may do anything, since dartil does not know ${opcode.name}`;
}

function describeHits(hits: readonly Hit[], forest: LoopForest): string[] {
  const loops = new Set<Loop>();
  const notes = hits.slice(0, MOST_LISTED).flatMap((hit) => {
    const block = hit.instruction.block!;
    const loop = forest.loopOf(block);
    if (loop !== undefined) loops.add(loop);
    const where = block.name + (loop === undefined ? '' : `, in the loop at ${loop.header.name}`);
    const why = describeDoubt(hit) ?? hit.chain;
    return [`${where}: ${printInstruction(hit.instruction, OPERANDS_ONLY)}`, ...(why ? [`  ${why}`] : [])];
  });
  if (hits.length > MOST_LISTED) notes.push(`and ${hits.length - MOST_LISTED} more`);
  return notes.concat([...loops].map((loop) => describeLoop(loop, forest)));
}

function errorIn(
  graph: FlowGraph,
  at: Instruction | undefined,
  finding: Omit<Finding, 'severity'>,
): Diagnostic {
  return diagnose(graph.source, at?.offset ?? -1, Infinity, {
    severity: 'error',
    function: graph.name || undefined,
    pass: graph.pass,
    block: at?.block?.name,
    value: at?.result?.name,
    ...finding,
  });
}

function judgeCount(costs: Costs, expectation: Expectation, callees: Callees): Diagnostic | undefined {
  const { text, min, max } = expectation;
  const hits: Hit[] = [];
  eachInstruction(costs.graph, (instruction) => {
    const hit = hitOf(instruction, expectation, costs, callees);
    if (hit !== undefined) hits.push(hit);
  });
  const certain = hits.filter(({ doubt }) => doubt === undefined);
  if (certain.length >= min && hits.length <= max) return undefined;

  const doubtful = hits.filter(({ doubt }) => doubt !== undefined);
  const notes = describeHits([...certain, ...doubtful], costs.loops);
  const first = (certain[0] ?? doubtful[0])?.instruction;
  const found =
    doubtful.length === 0 ? `${certain.length}` : `${certain.length} and ${doubtful.length} in doubt`;
  if (certain.length > max || hits.length < min) {
    return errorIn(costs.graph, first, {
      rule: 'expectation',
      message: `expected ${text}, found ${found}`,
      notes,
    });
  }
  const rule = doubtful.every(({ doubt }) => doubt === 'text') ? 'cannot-match' : 'cannot-tell';
  return errorIn(costs.graph, first, {
    rule,
    message: `cannot tell whether there is ${text}: found ${found}`,
    notes,
  });
}

/** Checks one expectation against each selected graph in turn, and then against the selection as a whole. */
export class ExpectationCheck {
  readonly #audit: NameAudit;
  #hasSeenLoop = false;
  /** What to say if no loop ever comes. */
  #noLoop: Diagnostic | undefined;

  constructor(readonly expectation: Expectation) {
    this.#audit = new NameAudit(expectation.names);
  }

  /** Undefined when this graph gives no cause to fail. */
  judge(graph: FlowGraph, callees: Callees = NO_CALLEES): Diagnostic | undefined {
    const costs = new Costs(graph);
    const failure = judgeCount(costs, this.expectation, callees);
    const { place, text } = this.expectation;
    this.#audit.see(graph);
    this.#hasSeenLoop ||= costs.loops.loops.length > 0;
    if (failure === undefined && (place === 'loop' || place === 'innermost loop')) {
      this.#noLoop ??= errorIn(graph, undefined, {
        rule: 'expectation',
        message: `expected ${text}, but there is no loop`,
        notes: ['a loop in a closure or a callee, such as that of forEach, belongs to that function'],
      });
    }
    return failure;
  }

  /** The failure of an expectation about loops, when the graphs met it only because none has a loop. */
  missingLoop(): Diagnostic | undefined {
    return this.#hasSeenLoop ? undefined : this.#noLoop;
  }

  /** An error for each name that is no class, and no opcode that is known or was seen. */
  unknownNames(): Finding[] {
    return this.#audit.findings();
  }
}

/**
 * Undefined when the graph meets the expectation. Otherwise it names the instructions and their loops. Without
 * `callees`, every call may allocate.
 */
export function checkExpectation(
  graph: FlowGraph,
  expectation: Expectation,
  callees: Callees = NO_CALLEES,
): Diagnostic | undefined {
  const check = new ExpectationCheck(expectation);
  return check.judge(graph, callees) ?? check.missingLoop();
}
