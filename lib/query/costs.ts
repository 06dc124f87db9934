/*
 * The classes of cost that a guard can name and that `list` counts. A class is a question about one instruction, and
 * `COSTS` holds them all. What a call goes on to allocate is a question about other graphs: see allocating-calls.ts.
 */
import { catchBlocksOf, hidesTryRegions } from '../analysis/implicit-edges.js';
import { Analyses } from '../analysis/analyses.js';
import type { LoopForest } from '../analysis/loops.js';
import { type Answer, answerOf } from '../common/answer.js';
import { append } from '../common/maps.js';
import { type Block, successorsOf, terminatorOf } from '../il/block.js';
import { classOfAllocation } from '../il/calls.js';
import { viewOfType } from '../il/compile-type.js';
import { constantBehind, effectsOf, isOpaque, mayInitialize } from '../il/effects.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import { type Instruction, typeAtUse } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import { definesSmi, usesSmi } from './smi.js';

/** Values of these classes are immediate or never move, so the garbage collector need not hear of a store. */
const NEEDS_NO_BARRIER = new Set(['Null', 'bool', '_Smi', 'Sentinel']);
const MAY_BE_UNBOXED = new Set(['int', 'double', '_Double', '_Mint']);
const RANGE_ERRORS = /(?:^|:)(?:Range|Index)Error$/;

/** Whether a box or an unbox is more than a shift. */
function handlesHeapNumber(instruction: Instruction): boolean {
  const { opcode, inputs } = instruction;
  if (usesSmi(inputs[0])) return false;
  return !opcode.classes.has('box') || (opcode.effects.collects && !definesSmi(instruction));
}

function allocates(instruction: Instruction, costs: Costs): boolean {
  const { classes } = instruction.opcode;
  if (classes.has('allocation') || (classes.has('box') && handlesHeapNumber(instruction))) return true;
  if (classes.has('may-allocate') && !definesSmi(instruction)) return true;
  // A check that fails makes an error object, which matters where the program catches it and goes on.
  return costs.recoversFromThrow(instruction.block!) && costs.mayFail(instruction);
}

function runsInitializer(instruction: Instruction, { graph }: Costs): Answer {
  const { opcode, attributes } = instruction;
  if (!opcode.classes.has('load')) return answerOf(opcode.classes.has('initializer'));
  if (attributes.calls_initializer || attributes.throws_on_initialization) return 'yes';
  return mayInitialize(instruction, graph) || isOpaque(instruction) ? 'cannot tell' : 'no';
}

function calls(instruction: Instruction, costs: Costs): Answer {
  const { classes } = instruction.opcode;
  // Comparing numbers for identity is left to a stub.
  const comparesNumbers = (instruction.comparison ?? instruction).attributes.needs_check === true;
  if (classes.has('call') || classes.has('calls-stub') || comparesNumbers) return 'yes';
  return runsInitializer(instruction, costs);
}

function hasWriteBarrier(store: Instruction, { graph }: Costs): Answer {
  const { opcode, attributes, inputs } = store;
  if (!opcode.classes.has('write-barrier') || attributes.emit_barrier === false) return 'no';
  // The text says `NoStoreBarrier` only where the compiler removed one that the value would need.
  const stored = inputs.at(-1);
  const definition = stored?.value.definition;
  if (stored === undefined || definition === undefined) return 'cannot tell';
  const typeName = viewOfType(typeAtUse(stored) ?? definition.type).plainName ?? '';
  const isUnboxed = (attributes.slot_representation ?? definition.representation) !== undefined;
  const isSelf = stored.value === inputs[0]!.value;
  if (isUnboxed || isSelf || usesSmi(stored) || NEEDS_NO_BARRIER.has(typeName)) return 'no';
  if (attributes.emit_barrier === undefined) return 'cannot tell';
  // Ahead of time, the snapshot keeps every constant alive.
  if (constantBehind(stored.value) !== undefined) {
    return graph.facts.has('aot') ? 'no' : graph.facts.has('jit') ? 'yes' : 'cannot tell';
  }
  // Dart 2 does not say that a field is unboxed.
  const mayBeUnboxed =
    !graph.facts.has('representations_stated') &&
    MAY_BE_UNBOXED.has(typeName) &&
    !definition.opcode.classes.has('box');
  if (!mayBeUnboxed || attributes.slot === undefined) return 'yes';
  return definition.opcode.classes.has('conversion') || definition.opcode.classes.has('integer-operation')
    ? 'no'
    : 'cannot tell';
}

/** Whether all that a block does is to go on to throw a RangeError or an IndexError. */
function throwsRangeError(first: Block): boolean {
  const last = terminatorOf(first)?.successors.length === 1 ? successorsOf(first)[0]! : first;
  const end = terminatorOf(last);
  const thrown = end?.opcode.name === 'Throw' ? end.inputs[0]?.value.definition : undefined;
  return thrown !== undefined && RANGE_ERRORS.test(String(classOfAllocation(thrown)));
}

function checksBounds(instruction: Instruction): boolean {
  // A phantom check only holds a load in place, and emits no code.
  if (instruction.opcode.classes.has('bounds-check')) return instruction.attributes.is_phantom !== true;
  // Parts of the SDK, such as Dart 2's ByteData, spell the check out.
  return instruction.comparison !== undefined && instruction.successors.some(throwsRangeError);
}

function checksType(instruction: Instruction, costs: Costs): boolean {
  const { opcode, inputs } = instruction.comparison ?? instruction;
  if (opcode.classes.has('type-check')) return true;
  const isTest =
    opcode.classes.has('comparison') || opcode.classes.has('condition') || opcode.successorCount === 'any';
  return isTest && inputs.some(({ value }) => costs.isClassId(value));
}

type CostTest = (instruction: Instruction, costs: Costs) => Answer | boolean;

const COSTS = {
  allocation: allocates,
  boxing: (instruction) => instruction.opcode.classes.has('boxing') && handlesHeapNumber(instruction),
  call: calls,
  'dynamic-call': ({ opcode }) => opcode.classes.has('dynamic-call'),
  'bounds-check': checksBounds,
  'null-check': ({ opcode }) => opcode.classes.has('null-check'),
  'type-check': checksType,
  initializer: runsInitializer,
  'write-barrier': hasWriteBarrier,
  'writable-check': ({ opcode }) => opcode.classes.has('writable-check'),
} satisfies Record<string, CostTest>;

/** A kind of work that the compiler left in the code. */
export type CostClass = keyof typeof COSTS;

export const COST_CLASSES = Object.keys(COSTS) as readonly CostClass[];

export function isCostClass(name: string): name is CostClass {
  return Object.hasOwn(COSTS, name);
}

/** What each instruction of one graph costs by itself. */
export class Costs {
  readonly loops: LoopForest;
  readonly #catches: ReadonlyMap<number | undefined, Block>;
  #classIds: ReadonlySet<Value> | undefined;
  #returning: ReadonlySet<Block> | undefined;
  #hidesLoopBlocks: boolean | undefined;

  constructor(readonly graph: FlowGraph) {
    this.loops = new Analyses(graph).loops;
    this.#catches = catchBlocksOf(graph);
  }

  /** An opcode that dartil does not know may be in any class. */
  has(instruction: Instruction, name: CostClass): Answer {
    if (!(instruction.comparison ?? instruction).opcode.isKnown) return 'cannot tell';
    const answer = COSTS[name](instruction, this);
    return typeof answer === 'boolean' ? answerOf(answer) : answer;
  }

  /** Whether the block can run again. Where a dump hides what throws to a catch, any block may come round by it. */
  isInLoop(block: Block): Answer {
    if (this.loops.loopOf(block) !== undefined) return 'yes';
    return this.#mayHideLoopBlocks() ? 'cannot tell' : 'no';
  }

  /** The classes that the instruction certainly has in a loop, and whether it may have more. */
  inLoop(instruction: Instruction): { readonly classes: CostClass[]; readonly isInDoubt: boolean } {
    const isInLoop = this.isInLoop(instruction.block!);
    const possible =
      isInLoop === 'no' ? [] : COST_CLASSES.filter((name) => this.has(instruction, name) !== 'no');
    const classes = possible.filter((name) => isInLoop === 'yes' && this.has(instruction, name) === 'yes');
    return { classes, isInDoubt: classes.length < possible.length };
  }

  #mayHideLoopBlocks(): boolean {
    const mayLeadBack = (block: Block): boolean =>
      block.kind === 'catch' && (block.predecessors[0]?.kind !== 'try' || this.loops.depthOf(block) > 0);
    return (this.#hidesLoopBlocks ??= hidesTryRegions(this.graph) && this.graph.blocks.some(mayLeadBack));
  }

  /** Whether the instruction is a check, or an operation with one, for which the VM makes an error. */
  mayFail(instruction: Instruction): boolean {
    const { opcode, attributes } = instruction;
    if (opcode.classes.has('call') || opcode.classes.has('load') || opcode.isControl || attributes.is_phantom)
      return false;
    return effectsOf(instruction, this.graph).throws;
  }

  /** Whether some path from the block ends in a return. */
  canReturn(block: Block): boolean {
    this.#returning ??= this.#findReturning();
    return this.#returning.has(block) || hidesTryRegions(this.graph);
  }

  /** Whether what the block throws is caught, and its loop then goes on or, outside loops, the function returns. */
  recoversFromThrow(block: Block): boolean {
    const handler = this.#catches.get(block.tryIndex);
    if (handler === undefined) return false;
    let loop = this.loops.loopOf(block);
    if (loop === undefined) return this.canReturn(handler);
    while (loop.parent !== undefined) loop = loop.parent;
    return this.loops.contains(loop, handler);
  }

  /** Whether the value is a class id, or is computed from one. */
  isClassId(value: Value): boolean {
    this.#classIds ??= this.#findClassIds();
    return this.#classIds.has(value);
  }

  #findReturning(): Set<Block> {
    const { order } = this.loops;
    const ends = this.graph.blocks.filter((block) => {
      const last = terminatorOf(block)?.opcode;
      return last !== undefined && (last.classes.has('return') || last.classes.has('tail-call'));
    });
    const returning = new Set(ends);
    for (const block of returning) for (const source of order.sourcesOf(block)) returning.add(source);
    return returning;
  }

  #findClassIds(): Set<Value> {
    const derived = new Map<Value, Value[]>();
    const classIds = new Set<Value>();
    eachInstruction(this.graph, ({ opcode, inputs, result }) => {
      if (result === undefined) return;
      const { classes, spec } = opcode;
      if (classes.has('class-id')) classIds.add(result);
      else if (
        classes.has('conversion') ||
        classes.has('integer-operation') ||
        classes.has('phi') ||
        spec.redefines !== undefined
      ) {
        for (const { value } of inputs) append(derived, value, result);
      }
    });
    for (const value of classIds) for (const each of derived.get(value) ?? []) classIds.add(each);
    return classIds;
  }
}
