/* The code that an expectation is about: a whole graph, or what is left in it of one inlined copy of a function. */
import type { Loop } from '../analysis/loops.js';
import { type Answer, answerOf, anyOf } from '../common/answer.js';
import { append } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import type { Finding } from '../diagnostics/diagnostic.js';
import type { Block } from '../il/block.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { chainOf, type Frame, framesIn } from '../il/origin.js';
import type { Value } from '../il/value.js';
import type { Costs } from './costs.js';

export interface Region {
  /** The copy, unless the region is the whole graph. */
  readonly frame?: Frame;
  readonly loops: readonly Loop[];
  contains(instruction: Instruction): Answer;
  isInLoop(block: Block): Answer;
}

export function wholeGraph(costs: Costs): Region {
  return { loops: costs.loops.loops, contains: () => 'yes', isInLoop: (block) => costs.isInLoop(block) };
}

/** A box, a change of width and an unboxing may follow one another. A broken graph may hold a cycle of them. */
const MOST_CONVERSIONS = 4;

const usersIn = oncePer((graph: FlowGraph) => {
  const users = new Map<Value, Instruction[]>();
  eachInstruction(graph, (instruction) => {
    for (const { value } of instruction.inputs) append(users, value, instruction);
  });
  return users;
});

/** An inferred origin may be a producer's, and so says nothing of whose work the instruction is. */
function frameOf({ origin, opcode }: Instruction): Frame | undefined {
  return origin?.isInferred && opcode.classes.has('conversion') ? undefined : origin?.frame;
}

/** The copies of the accepted functions of which a graph still has an instruction. */
export function inlinedFrames(graph: FlowGraph, accepts: (name: string) => boolean): Frame[] {
  const origins = graph.blocks.flatMap(({ body }) => body.filter(frameOf).map(({ origin }) => origin));
  return framesIn(origins).filter((frame) => frame.id !== 0 && accepts(frame.function));
}

/** The error for a function that was inlined, and of which the optimizer then removed all. */
export function nothingLeftOf(name: string): Finding {
  const notes = ['it was inlined, and then all of it was folded into its callers or found to be dead'];
  return {
    severity: 'error',
    rule: 'no-match',
    message: `no instruction of ${name} is in the binary`,
    notes,
  };
}

const MOST_HOSTS_NAMED = 4;

/** The error for a pattern about a function that was always inlined. */
export function hasNoGraphOfItsOwn(name: string, hosts: ReadonlySet<string>): Finding {
  const names =
    [...hosts].slice(0, MOST_HOSTS_NAMED).join(', ') + (hosts.size > MOST_HOSTS_NAMED ? ', others' : '');
  return {
    severity: 'error',
    rule: 'no-match',
    message: `${name} has no graph of its own to match, since it was inlined into ${names}`,
    notes: [
      "match a caller, mark it @pragma('vm:never-inline'), or guard it with an expectation, which judges each copy",
    ],
  };
}

/** One inlined copy, with all that was inlined into it. A loop of the caller's that is around it is not its loop. */
export class InlinedCopy implements Region {
  readonly loops: readonly Loop[];

  constructor(
    readonly frame: Frame,
    private readonly costs: Costs,
  ) {
    this.loops = costs.loops.loops.filter((loop) => this.#isOwnLoop(loop));
  }

  isInLoop(block: Block): Answer {
    return answerOf(this.loops.some((loop) => this.costs.loops.contains(loop, block)));
  }

  contains(instruction: Instruction, depth = 0): Answer {
    const { opcode, result, block } = instruction;
    if (this.isInLoop(block!) === 'yes') return 'yes';
    const frame = frameOf(instruction);
    if (frame !== undefined) return this.#encloses(frame);
    // A conversion is there for the sake of what takes its result.
    if (opcode.classes.has('conversion') && depth < MOST_CONVERSIONS) {
      const users = (result && usersIn(this.costs.graph).get(result)) ?? [];
      return anyOf(users.map((user) => this.contains(user, depth + 1)));
    }
    const isJoiner = ['move', 'constant', 'parameter', 'phi'] as const;
    if (opcode.successorCount === 1 || isJoiner.some((name) => opcode.classes.has(name))) return 'no';
    const isBesideOwn = block!.body.some((each) => frameOf(each) && this.#encloses(frameOf(each)!) === 'yes');
    return isBesideOwn ? 'cannot tell' : 'no';
  }

  #encloses(frame: Frame): Answer {
    const chain = chainOf({ frame }).map((origin) => origin.frame);
    if (chain.includes(this.frame)) return 'yes';
    // Where the chain breaks off, it may have gone on to any copy that was inlined earlier.
    return chain.at(-1)!.id > this.frame.id ? 'cannot tell' : 'no';
  }

  /** A loop starts with its check for interrupts. Without one, it goes by the tests that can end it. */
  #isOwnLoop(loop: Loop): boolean {
    const forest = this.costs.loops;
    const check = loop.header.body.find(({ opcode }) => opcode.name === 'CheckStackOverflow');
    const exits = loop.ownBlocks.flatMap(({ body }) =>
      body.filter(({ successors }) => successors.some((next) => !forest.contains(loop, next))),
    );
    const frames = (check === undefined ? exits : [check]).flatMap((each) => frameOf(each) ?? []);
    return frames.length > 0 && frames.every((frame) => this.#encloses(frame) === 'yes');
  }
}
