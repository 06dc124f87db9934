/* The two stacks that carry across blocks: an unoptimized graph's temporaries, and an SSA graph's pushed arguments. */
import { counted } from '../common/counted.js';
import { type Block, type BlockKind, successorsOf, terminatorOf } from '../il/block.js';
import { callArguments } from '../il/calls.js';
import type { Instruction } from '../il/instruction.js';
import type { TrustedFlow } from './flow.js';
import { checkArgumentMoves } from './locations.js';
import { isUnderstood, statedArgumentCount } from './operands.js';
import { labelOf, type Reporter } from './reporter.js';
import type { RuleName } from '../diagnostics/rules.js';

/**
 * A stack's depth. It is undefined when the dump does not tell, and after a fault, so that the fault is reported once.
 */
type Depth = number | undefined;

/** Carries a depth through each block with `step`, and checks that all the edges into a block bring the same. */
function trackDepth(
  rule: RuleName,
  noun: string,
  emptyAt: readonly BlockKind[],
  flow: TrustedFlow,
  reporter: Reporter,
  step: (instruction: Instruction, depth: Depth) => Depth,
  isExact = true,
): void {
  const arrivals = new Map<Block, { readonly from: Block; depth: Depth }>();
  for (const block of flow.order.reversePostorder) {
    let depth = emptyAt.includes(block.kind) ? 0 : arrivals.get(block)?.depth;
    for (const instruction of block.body) {
      depth = instruction.opcode.classes.has('gap') ? undefined : step(instruction, depth);
    }
    if (depth === undefined || block.kind === 'graph' || !flow.ownsItsEdges(block)) continue;
    for (const successor of successorsOf(block)) {
      const first = arrivals.get(successor);
      if (flow.hasDistrustedPredecessors(successor) || !successor.isDefined || takesAnyDepth(successor))
        continue;
      if (first === undefined) arrivals.set(successor, { from: block, depth });
      else if (isExact && first.depth !== undefined && first.depth !== depth) {
        const message = `${successor.name} is entered with ${counted(first.depth, noun)} from ${first.from.name}, but with ${depth} from ${block.name}`;
        reporter.report(rule, successor, message);
        first.depth = undefined;
      }
    }
  }
}

/** A throw comes from any depth, and so do the jumps to a shared block that only throws or tail-calls. */
function takesAnyDepth(block: Block): boolean {
  const last = block.kind === 'join' ? terminatorOf(block)?.opcode : undefined;
  return block.kind === 'catch' || (last?.successorCount === 0 && !last.classes.has('return'));
}

/** `tN` is the slot at height N: an instruction pops its inputs from the top, and pushes its result. */
export function checkExpressionStack(flow: TrustedFlow, reporter: Reporter): void {
  // Where the printer hides pushed constants, the tracked depth is only a lower bound.
  const isExact = !flow.graph.facts.has('hides_stack_constants');
  const step = (instruction: Instruction, seen: Depth): Depth => {
    const { inputs, result, opcode } = instruction;
    const dropped = hiddenPops(instruction);
    const before = isExact || seen === undefined ? seen : Math.max(seen, neededDepth(instruction, dropped));
    let depth = before === undefined || dropped === undefined ? undefined : before - inputs.length - dropped;
    const report = (message: string, use?: (typeof inputs)[number]): undefined => {
      const top = before === 0 ? 'the stack is empty' : `the top of the stack is t${before! - 1}`;
      reporter.report('stack-depth', instruction, `${opcode.name} ${message}, but ${top}`, { use });
    };
    if (depth !== undefined) {
      const base = before! - inputs.length;
      const stray = inputs.find(({ value }, at) => value.kind === 'temporary' && value.id !== base + at);
      if (stray !== undefined)
        return report(`takes ${inputs.map(({ value }) => value.name).join(', ')}`, stray);
      if (depth < 0) return report(`pops ${counted(inputs.length + dropped!, 'value')}`);
      if (result?.kind === 'temporary' && result.id !== depth)
        return report(`pops ${inputs.length + dropped!} and defines ${result.name}`);
    }
    if (result?.kind === 'temporary') depth = result.id + 1;
    else if (result === undefined && opcode.defines && flow.graph.facts.has('no_flags')) depth = undefined;
    return depth;
  };
  trackDepth('stack-depth', 'stack value', ['normal', 'unchecked'], flow, reporter, step, isExact);
}

/** The least depth that the instruction's own inputs and result imply. */
function neededDepth({ inputs, result }: Instruction, dropped: Depth): number {
  const top = inputs.at(-1)?.value;
  const popped = inputs.length + (dropped ?? 0);
  if (top?.kind === 'temporary') return Math.max(top.id + 1, popped);
  return popped + (result?.kind === 'temporary' ? result.id : 0);
}

/** How many values an instruction pops besides its inputs. Undefined where dumps leave operands out. */
function hiddenPops(instruction: Instruction): Depth {
  const { opcode, inputs, attributes } = instruction;
  if (!isUnderstood(instruction) || opcode.classes.has('argument')) return undefined;
  if (opcode.attributes.includes('num_temps')) return attributes.num_temps;
  return inputs.length === 0 && opcode.maxInputs > 0 ? undefined : 0;
}

/** For graphs with PushArgument: each call pops its arguments, and none is left at a return. */
export function checkPushedArguments(flow: TrustedFlow, reporter: Reporter): void {
  trackDepth(
    'unbalanced-arguments',
    'pushed argument',
    ['normal', 'unchecked', 'native', 'osr', 'catch'],
    flow,
    reporter,
    (instruction, depth) => {
      const { opcode } = instruction;
      if (depth === undefined) return undefined;
      if (opcode.classes.has('push')) return depth + 1;
      const popped = poppedArguments(instruction);
      if (popped === undefined) return depth === 0 ? 0 : undefined;
      const returns = opcode.classes.has('return');
      if (popped <= depth && !(returns && depth > 0)) return depth - popped;
      const action = returns ? 'leaves the function' : `takes ${counted(popped, 'argument')}`;
      const message = `${labelOf(instruction)} ${action} with ${depth} pushed`;
      reporter.report('unbalanced-arguments', instruction, message);
      return undefined;
    },
  );
}

function poppedArguments(instruction: Instruction): Depth {
  const { opcode } = instruction;
  if (!opcode.isKnown) return undefined;
  if (!opcode.attributes.includes('args_len')) return 0;
  const stated = statedArgumentCount(instruction);
  if (stated !== undefined || !isUnderstood(instruction)) return stated;
  // Some dumps show no arguments for a call that has them.
  return callArguments(instruction)?.length || undefined;
}

/**
 * A MoveArgument fills a slot that the next call in its block reads, so that call must come and have room. With
 * `showsMoves`, each call must also have its moves.
 */
export function checkMovedArguments(
  block: Block,
  showsMoves: boolean,
  flow: TrustedFlow,
  reporter: Reporter,
): void {
  let moves: Instruction[] = [];
  // An instruction that is not understood may be a move, or may leave the moves before it for a later call.
  let areAllShown = showsMoves;
  for (const instruction of block.body) {
    const { opcode } = instruction;
    if (opcode.classes.has('argument')) moves.push(instruction);
    areAllShown &&= opcode.isKnown;
    if (moves.length === 0) {
      if (areAllShown && opcode.inputsAfterArguments !== undefined)
        checkArgumentMoves(instruction, moves, true, reporter);
      continue;
    }
    if (opcode.isControl && instruction === block.body.at(-1)) {
      const message = `${moves[0]!.opcode.name} in ${block.name} is followed by no call`;
      reporter.report('unbalanced-arguments', moves[0]!, message, { use: moves[0]!.inputs[0] });
      moves = [];
    } else if (
      opcode.inputsAfterArguments !== undefined ||
      !opcode.isKnown ||
      flow.gapsBefore(instruction) !== flow.gapsBefore(moves[0]!)
    ) {
      const taken = poppedArguments(instruction) || Infinity;
      if (moves.length > taken) {
        const message = `${labelOf(instruction)} takes ${counted(taken, 'argument')} with ${moves.length} moved into place`;
        reporter.report('unbalanced-arguments', instruction, message);
      } else if (opcode.inputsAfterArguments !== undefined) {
        checkArgumentMoves(instruction, moves, areAllShown, reporter);
      }
      moves = [];
    }
  }
}
