/* What the dialects before late 2020 spell differently. Each feature is told by its shape. */
import { type Block, instructionsOf, successorsOf, terminatorOf } from '../../il/block.js';
import { declaredArgumentCount } from '../../il/calls.js';
import type { FlowGraph } from '../../il/graph.js';
import { framesOf, type Instruction, type Node, Use } from '../../il/instruction.js';
import { type SExp, symbolNode, tagOf, valueAt } from '../../sexp/tree.js';
import { NAME, type Operands } from './codec.js';
import { type Reader, reject } from './context.js';
import { A_FUNCTION_OR_NULL } from './dart-values.js';
import { CALLEE } from './feedback.js';
import { FUNCTION_NAME } from './names.js';
import { looksLikeUse } from './uses.js';
import { isThrow } from './vm-dialect.js';

/** Reads the operands that later became keys: a call's callee, and an allocated closure's function. */
export function readOlderOperands({ opcode, attributes }: Instruction, operands: Operands): void {
  const { reader, list } = operands;
  const next = operands.peek();
  if (opcode.attributes.includes('closure_function') && isBareName(next)) {
    reader.leavesLate2020 = true;
    attributes.closure_function = takeFunctionOrNull(operands);
    return;
  }
  const calleeKey = opcode.attributes.find((name) => name === 'function' || name === 'interface_target');
  if (calleeKey === undefined || valueAt(list, calleeKey) !== undefined) return;
  const isInline = isBareName(next) || tagOf(next) === 'Function';
  // Where arguments are operands, a lone value is one of them, and not the callee's name in the pool.
  const isPushed = reader.hasPushedArguments && list.elements.length <= 2;
  if (!isInline && !isPushed) return;
  reader.leavesLate2020 = true;
  if (calleeKey === 'function') attributes.function = operands.take(CALLEE);
  else attributes.interface_target = next === undefined ? { kind: 'null' } : takeFunctionOrNull(operands);
  if (opcode.attributes.includes('name') && isBareName(operands.peek())) {
    attributes.name = { kind: 'string', value: operands.take(NAME) };
  }
}

function isBareName(node: SExp | undefined): boolean {
  return node?.kind === 'symbol' && !looksLikeUse(node);
}

function takeFunctionOrNull(operands: Operands): Instruction['attributes']['function'] {
  const next = operands.peek();
  if (next?.kind !== 'symbol' || next.value === 'null' || looksLikeUse(next))
    return operands.take(A_FUNCTION_OR_NULL);
  return { kind: 'function', name: operands.take(FUNCTION_NAME) };
}

/** Before `block_type` was written, only a Goto to it marked a join. */
export function inferJoins(graph: FlowGraph): void {
  for (const block of graph.blocks) {
    const last = terminatorOf(block);
    const target = last?.opcode.successorCount === 1 ? last.successors[0] : undefined;
    if (target?.kind === 'target') target.kind = 'join';
  }
}

/** The top of a stack of pushed arguments. Paths that part share what lies below. */
interface Pushed {
  readonly use: Use;
  readonly depth: number;
  readonly below: Pushed | undefined;
  /** A skew-binary shortcut further down, which makes indexing logarithmic (Myers, 1983). */
  readonly jump: Pushed | undefined;
}

function depthOf(stack: Pushed | undefined): number {
  return stack?.depth ?? 0;
}

function push(below: Pushed | undefined, use: Use): Pushed {
  const far = below?.jump;
  const isEven = far !== undefined && depthOf(below) - far.depth === far.depth - depthOf(far.jump);
  return { use, depth: depthOf(below) + 1, below, jump: isEven ? far.jump : below };
}

function pushedAt(stack: Pushed | undefined, index: number): Use | undefined {
  let top = stack;
  while (top !== undefined && top.depth > index + 1) top = depthOf(top.jump) > index ? top.jump : top.below;
  return top?.depth === index + 1 ? top.use : undefined;
}

/** With as many pushed on each path but not the same values, a later call's inputs cannot be told. */
function conflict(first: Pushed | undefined, second: Pushed | undefined): boolean {
  if (depthOf(first) !== depthOf(second)) return false;
  for (let a = first, b = second; a !== b && a !== undefined && b !== undefined; a = a.below, b = b.below) {
    if (a.use.value !== b.use.value) return true;
  }
  return false;
}

function rejectAt(offset: number, problem: string): never {
  reject(symbolNode('', offset), problem);
}

/** How many inputs the instruction leaves to the stack. */
function poppedCount(instruction: Instruction): number {
  const { opcode, inputs } = instruction;
  if (inputs.length !== (opcode.inputsAfterArguments ?? 0)) return 0;
  return isThrow(opcode) ? opcode.maxInputs : declaredArgumentCount(instruction);
}

/** Whether this is a call for which too few arguments were pushed. */
export function lacksPushedArguments(instruction: Instruction, reader: Reader): boolean {
  return reader.hasPushedArguments && !isThrow(instruction.opcode) && poppedCount(instruction) > 0;
}

function nameArguments(node: Node | undefined, stack: Pushed | undefined, reader: Reader): void {
  let inOuterFrames = 0;
  for (const frame of framesOf(node?.environment).reverse()) {
    const pushed = frame.entries.filter(({ value }) => value.kind === 'argument');
    for (const use of pushed) {
      const isInFrame = reader.frameArguments.has(use);
      const source = pushedAt(stack, use.value.id + (isInFrame ? inOuterFrames : 0));
      const name = isInFrame ? `arg[${use.value.id}]` : use.value.name;
      if (source === undefined)
        rejectAt(use.offset, `${name} names no pushed argument: ${depthOf(stack)} are pushed here`);
      use.value = source.value;
    }
    inOuterFrames += pushed.length;
  }
}

/** Returns the stack at the block's end. */
function resolveBlock(block: Block, atStart: Pushed | undefined, reader: Reader): Pushed | undefined {
  let stack = atStart;
  nameArguments(block, stack, reader);
  for (const instruction of instructionsOf(block)) {
    nameArguments(instruction, stack, reader);
    nameArguments(instruction.comparison, stack, reader);
    const { opcode, inputs } = instruction;
    if (opcode.classes.has('push') && inputs[0] !== undefined) stack = push(stack, inputs[0]);
    const count = reader.hasPushedArguments ? poppedCount(instruction) : 0;
    // Too few are the verifier's to report, like paths that have pushed different numbers.
    if (count > depthOf(stack)) continue;
    inputs.reverse();
    for (let left = count; left > 0 && stack !== undefined; left--, stack = stack.below) {
      const use = new Use(stack.use.value, stack.use.offset);
      use.type = stack.use.type;
      inputs.push(use);
    }
    inputs.reverse();
  }
  return stack;
}

/** Gives calls their pushed arguments as inputs, and environments the values in place of `arg[N]` and `aN`. */
export function resolvePushedArguments(graph: FlowGraph, reader: Reader): void {
  const namesArguments =
    reader.frameArguments.size > 0 || [...reader.metValues].some(({ kind }) => kind === 'argument');
  // What dartil writes back keeps the pushes, but nothing is left to take from them.
  const pops =
    reader.hasPushedArguments && graph.blocks.some(({ body }) => body.some((each) => poppedCount(each) > 0));
  if (!namesArguments && !pops) return;
  reader.leavesLate2020 = true;
  const stacks = new Map<Block, Pushed | undefined>();
  for (const root of graph.blocks) {
    if (stacks.has(root)) continue;
    stacks.set(root, undefined);
    const pending = [root];
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      const atEnd = resolveBlock(block, stacks.get(block), reader);
      for (const successor of successorsOf(block)) {
        if (!stacks.has(successor)) {
          stacks.set(successor, atEnd);
          pending.push(successor);
        } else if (root === graph.entry && successor.isDefined && conflict(stacks.get(successor), atEnd)) {
          rejectAt(successor.offset, `the paths to ${successor.name} have pushed different arguments`);
        }
      }
    }
  }
}
