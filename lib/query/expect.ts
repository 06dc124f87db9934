/*
 * Checks graphs against an expectation. Some instructions certainly count and others only may, so a count is a range,
 * and an expectation is met only if all of that range is within its bounds.
 */
import type { Expectation, LoopPlace } from '../../grammar/expectation.js';
import { type Answer, anyOf } from '../common/answer.js';
import { counted } from '../common/counted.js';
import { type Diagnostic, type Finding } from '../diagnostics/diagnostic.js';
import type { Block } from '../il/block.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Frame } from '../il/origin.js';
import { describeCalls } from '../vm/describe-origin.js';
import { shortFunctionName } from '../vm/function-name.js';
import {
  allocationThrough,
  type Callees,
  describeChain,
  NO_CALLEES,
  runsOtherCode,
} from './allocating-calls.js';
import { Costs } from './costs.js';
import { describeHits, errorAt, type Hit, type SourceFinder } from './describe-hits.js';
import { asksForMember, containsText, matchesText } from './matching.js';
import { isNamed, NameAudit } from './names.js';
import { InlinedCopy, type Region, wholeGraph } from './region.js';

/** Whether an error means "no answer" rather than "failed": a typo, or a match that the input or the time cannot decide. */
export function givesNoAnswer({ rule }: Finding): boolean {
  return ['cannot-match', 'unknown-name', 'slow-pattern', 'no-match'].includes(rule);
}

/** What there is to know beside the graph. */
export interface Surroundings {
  /** Without them, every call may allocate. */
  readonly callees?: Callees | undefined;
  readonly sourceOf?: SourceFinder | undefined;
}

function isInPlace(block: Block, place: LoopPlace, costs: Costs, region: Region): Answer {
  if (place === 'anywhere') return 'yes';
  const isInLoop = region.isInLoop(block);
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
  region: Region,
  callees: Callees,
): Hit | undefined {
  const { names, matching } = expectation;
  const place = isInPlace(instruction.block!, expectation.place, costs, region);
  const isOwn = place === 'no' ? 'no' : region.contains(instruction);
  if (isOwn === 'no') return undefined;
  const placeDoubt = place !== 'yes' ? 'place' : isOwn !== 'yes' ? 'owner' : undefined;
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

function judgeCount(
  costs: Costs,
  region: Region,
  expectation: Expectation,
  { callees = NO_CALLEES, sourceOf }: Surroundings,
): Diagnostic | undefined {
  const { text, min, max } = expectation;
  const hits: Hit[] = [];
  eachInstruction(costs.graph, (instruction) => {
    const hit = hitOf(instruction, expectation, costs, region, callees);
    if (hit !== undefined) hits.push(hit);
  });
  const certain = hits.filter(({ doubt }) => doubt === undefined);
  if (certain.length >= min && hits.length <= max) return undefined;

  const doubtful = hits.filter(({ doubt }) => doubt !== undefined);
  const notes = describeHits([...certain, ...doubtful], costs.loops, sourceOf);
  const first = (certain[0] ?? doubtful[0])?.instruction;
  const count =
    doubtful.length === 0 ? `${certain.length}` : `${certain.length} and ${doubtful.length} in doubt`;
  const found = count + describeCopy(region.frame);
  const isCertain = certain.length > max || hits.length < min;
  const rule = isCertain
    ? 'expectation'
    : doubtful.every(({ doubt }) => doubt === 'text')
      ? 'cannot-match'
      : 'cannot-tell';
  const message = isCertain
    ? `expected ${text}, found ${found}`
    : `cannot tell whether there is ${text}: found ${found}`;
  const site = { graph: costs.graph, instruction: first, frame: region.frame };
  return errorAt(site, { rule, message, notes }, sourceOf);
}

function describeCopy(frame: Frame | undefined): string {
  return frame === undefined ? '' : ` in ${shortFunctionName(frame.function)}${describeCalls({ frame })}`;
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
  judge(graph: FlowGraph, surroundings: Surroundings = {}): Diagnostic | undefined {
    const costs = new Costs(graph);
    return this.#judge(costs, wholeGraph(costs), surroundings);
  }

  /** Holds each of these inlined copies to the expectation, as if it were a graph. Gives the first failure. */
  judgeCopies(
    graph: FlowGraph,
    frames: readonly Frame[],
    surroundings: Surroundings = {},
  ): Diagnostic | undefined {
    const costs = new Costs(graph);
    const [first, ...others] = frames.flatMap(
      (frame) => this.#judge(costs, new InlinedCopy(frame, costs), surroundings) ?? [],
    );
    if (first === undefined || others.length === 0) return first;
    const more = `the same goes for ${counted(others.length, 'more inlined call')} in this function`;
    return { ...first, notes: [...(first.notes ?? []), more] };
  }

  #judge(costs: Costs, region: Region, surroundings: Surroundings): Diagnostic | undefined {
    const { graph } = costs;
    const failure = judgeCount(costs, region, this.expectation, surroundings);
    const { place, text } = this.expectation;
    this.#audit.see(graph);
    this.#hasSeenLoop ||= region.loops.length > 0;
    if (failure === undefined && (place === 'loop' || place === 'innermost loop')) {
      this.#noLoop ??= errorAt(
        { graph, frame: region.frame },
        {
          rule: 'expectation',
          message: `expected ${text}, but there is no loop${describeCopy(region.frame)}`,
          notes: ['a loop in a closure or a callee, such as that of forEach, belongs to that function'],
        },
        surroundings.sourceOf,
      );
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
  return check.judge(graph, { callees }) ?? check.missingLoop();
}
