/*
 * Loop-invariant code motion, in three steps. A walk in reverse postorder plans how far out each instruction can go. A
 * backward walk then limits each trivial instruction to going as far as its users do. Last, all are moved.
 */
import { Analyses } from '../analysis/analyses.js';
import type { Loop, LoopForest } from '../analysis/loops.js';
import { append } from '../common/maps.js';
import { Block } from '../il/block.js';
import { constantBehind, effectsOf, mayInitialize, takesAnyObject } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Effects } from '../il/opcodes/row.js';
import type { Value } from '../il/value.js';
import { type Frame, frameBeforeLoop, frameOfJump, tryMembership } from './exits.js';
import { type Guards } from '../analysis/guards.js';
import { cellsRead, type SideEffects } from '../analysis/heap.js';
import { isFullyDescribed } from '../analysis/identity.js';
import { mention, type Pass, type PassContext } from './pass.js';

/** Loop-invariant code motion: hoists an instruction as far out of its loops as is safe. */
export const licm: Pass = {
  name: 'licm',
  explainsEveryChange: true,
  run(graph, context) {
    const analyses = new Analyses(graph);
    if (analyses.loops.loops.length > 0) new Hoisting(graph, analyses, context).run();
  },
};

interface Hoist {
  /** The outermost loop that the instruction leaves. */
  readonly loop: Loop;
  /** Set only for an instruction that can throw or deoptimize. */
  readonly frame?: Frame | undefined;
  /** The last hoisted instruction before it that can throw or deoptimize, which it must not overtake. */
  readonly follows?: Instruction | undefined;
}

class Hoisting {
  readonly #loops: LoopForest;
  readonly #guards: Guards;
  readonly #sideEffects: SideEffects;
  readonly #isInTry: (block: Block) => boolean;
  readonly #preheaders: Map<Loop, Block | undefined>;
  /** In reverse postorder, so each instruction comes after its inputs. */
  readonly #moves = new Map<Instruction, Hoist>();

  constructor(
    private readonly graph: FlowGraph,
    analyses: Analyses,
    private readonly context: PassContext,
  ) {
    const { loops } = analyses;
    this.#loops = loops;
    this.#guards = analyses.walkGuards();
    this.#sideEffects = analyses.sideEffects;
    this.#isInTry = tryMembership(graph);
    this.#preheaders = new Map(this.#loops.loops.map((loop) => [loop, findPreheader(loop, this.#loops)]));
  }

  run(): void {
    for (const block of this.#loops.order.reversePostorder) this.#planBlock(block);
    this.#holdBackTrivial();
    this.#apply();
  }

  #planBlock(block: Block): void {
    const innermost = this.#loops.loopOf(block);
    // So far the block is sure to run whenever its loop is entered, and has done nothing that can be seen.
    let runsFirst = innermost?.header === block;
    let lastExit: Instruction | undefined;
    this.#guards.enter(block, innermost);
    for (const instruction of block.body) {
      const effects = effectsOf(instruction, this.graph);
      const mayExit = effects.throws || effects.deoptimizes;
      const move = innermost && this.#plan(instruction, effects, innermost, runsFirst);
      if (move === undefined) runsFirst &&= !mayExit && effects.writes.length === 0;
      else {
        const keepsOrder = mayExit || instruction.opcode.classes.has('unchecked-index');
        this.#moves.set(instruction, keepsOrder ? { ...move, follows: lastExit } : move);
        if (mayExit) lastExit = instruction;
      }
      this.#guards.add(instruction, effects, move ? move.loop.parent : innermost);
    }
  }

  #plan(instruction: Instruction, effects: Effects, innermost: Loop, runsFirst: boolean): Hoist | undefined {
    const isLoad = instruction.opcode.classes.has('load');
    if (effects.pinned && !isLoad) return undefined;
    const needsCertainty =
      effects.throws ||
      effects.deoptimizes ||
      effects.kept ||
      (instruction.opcode.classes.has('unchecked-index') && !this.#guards.isInBounds(instruction));

    let obstacle = this.#findFixedObstacle(instruction, effects);
    let left: Loop | undefined;
    for (
      let loop: Loop | undefined = innermost;
      loop !== undefined && obstacle === undefined;
      loop = loop.parent
    ) {
      obstacle = this.#findObstacle(instruction, loop);
      if (needsCertainty && !(runsFirst && loop === innermost)) {
        obstacle ??= 'it can fail, and is not sure to run first in the loop';
      }
      if (obstacle === undefined) left = loop;
    }

    let frame: Frame | undefined;
    if (left !== undefined && (effects.throws || effects.deoptimizes)) {
      const isCaught = effects.throws && this.#isInTry(instruction.block!);
      const isAvailable = (value: Value): boolean => this.#isOutside(value, innermost);
      frame = frameBeforeLoop(instruction, this.#preheaders.get(left)!, isAvailable, isCaught);
      if (frame === undefined)
        [left, obstacle] = [undefined, 'no environment for it is valid before the loop'];
    }
    if (isLoad && obstacle !== undefined) {
      const { header } = left?.parent ?? innermost;
      this.context.explain('kept', instruction, `held in the loop at ${header.name}, since ${obstacle}`);
    }
    return left && { loop: left, frame };
  }

  /** Why it can leave no loop at all. */
  #findFixedObstacle(instruction: Instruction, effects: Effects): string | undefined {
    if (!isFullyDescribed(instruction)) return 'the dump does not say exactly what it reads';
    if (effects.pinned) return 'it is ordered, or the garbage collector may change what it reads';
    return effects.writes.length > 0 && mayInitialize(instruction, this.graph)
      ? 'it may run an initializer'
      : undefined;
  }

  #findObstacle(instruction: Instruction, loop: Loop): string | undefined {
    const varying = instruction.inputs.find(({ value }) => !this.#isOutside(value, loop));
    if (varying) return `${varying.value.name} is defined in the loop`;
    const writers = this.#sideEffects.of(loop);
    for (const cell of cellsRead(instruction)) {
      const writer = writers.get(cell);
      if (writer instanceof Block) return `anything may have happened before the catch at ${writer.name}`;
      if (writer) return `${describe(writer)} may write what it reads`;
    }
    const guard = this.#guards.find(instruction, loop);
    if (guard instanceof Block) return `the catch at ${guard.name} may be what makes it safe`;
    if (guard) return `${describe(guard)} may be what makes it safe`;
    return this.#preheaders.get(loop) ? undefined : 'the loop is not entered by a single jump';
  }

  /** Whether the value is defined outside the loop, or will be. */
  #isOutside({ definition, kind, omission }: Value, loop: Loop): boolean {
    if (definition === undefined) return kind !== 'ssa' || omission === 'constant';
    const move = this.#moves.get(definition);
    return !loop.encloses(move ? move.loop.parent : this.#loops.loopOf(definition.block!));
  }

  /** Out of its loop, a trivial instruction would cost a register and save next to nothing. */
  #holdBackTrivial(): void {
    const needed = new Map<Instruction, Loop>();
    for (const [instruction, planned] of [...this.#moves].reverse()) {
      const loop = isTrivial(instruction) ? needed.get(instruction) : planned.loop;
      if (loop === undefined) {
        this.#moves.delete(instruction);
        continue;
      }
      this.#moves.set(instruction, { ...planned, loop });
      const need = (other: Instruction | undefined): void => {
        if (other === undefined || !this.#loops.contains(loop, other.block!)) return;
        if (loop.depth < (needed.get(other)?.depth ?? Infinity)) needed.set(other, loop);
      };
      for (const { value } of instruction.inputs) need(value.definition);
      for (let frame = planned.frame?.environment; frame !== undefined; frame = frame.outer) {
        for (const { value } of frame.entries) need(value.definition);
      }
      need(planned.follows);
    }
  }

  #apply(): void {
    const arrivals = new Map<Block, Instruction[]>();
    for (const [instruction, { loop, frame }] of this.#moves) {
      const preheader = this.#preheaders.get(loop)!;
      this.context.explain(
        'hoisted',
        instruction,
        `to ${preheader.name}, out of the loop at ${loop.header.name}`,
      );
      if (frame) Object.assign(instruction, frame);
      else if (instruction.environment) instruction.environment = frameOfJump(preheader).environment;
      // The range, and a type derived from it, may rest on a branch in the loop that no longer comes first.
      if (instruction.range && !instruction.opcode.classes.has('load')) instruction.type = undefined;
      instruction.range = undefined;
      if (takesAnyObject(instruction, this.graph)) for (const use of instruction.inputs) use.type = undefined;
      append(arrivals, preheader, instruction);
    }
    for (const block of this.graph.blocks) {
      const staying = block.body.filter((instruction) => !this.#moves.has(instruction));
      block.body = staying.slice(0, -1).concat(arrivals.get(block) ?? [], staying.slice(-1));
    }
  }
}

/** The one block outside the loop that leads into it, if it leads nowhere else. */
function findPreheader(loop: Loop, loops: LoopForest): Block | undefined {
  const [entry, ...others] = loop.header.predecessors.filter((from) => !loops.contains(loop, from));
  const isPlainJump = entry?.body.at(-1)?.opcode.successorCount === 1;
  return isPlainJump && others.length === 0 && !loop.isIrreducible ? entry : undefined;
}

/** A constant, or the sum or difference of an integer and a constant. */
function isTrivial({ opcode, attributes: { operator }, inputs }: Instruction): boolean {
  if (opcode.classes.has('constant')) return true;
  if (!opcode.classes.has('integer-operation') || (operator !== '+' && operator !== '-')) return false;
  return inputs.some(({ value }) => constantBehind(value) !== undefined);
}

function describe(instruction: Instruction): string {
  const { result, opcode, block } = instruction;
  return result ? `the ${opcode.name} ${result.name} in ${block!.name}` : mention(instruction);
}
