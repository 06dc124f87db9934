/*
 * Whether a call can make the heap grow. It can, unless the graphs of all its possible callees are at hand and none
 * of them allocates, or calls something that does, on a path that returns.
 */
import { oncePer } from '../common/memoize.js';
import { OPERANDS_ONLY } from '../compare/details.js';
import { printInstruction } from '../formats/vm-text/print.js';
import { effectsOf } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { shortFunctionName } from '../vm/function-name.js';
import { Costs } from './costs.js';

/** The final graphs of the other functions of a program, as far as an input holds them. */
export interface Callees {
  /** The graphs of all that a call or an initializing load may run; or why they are not known, as a clause. */
  targetsOf(call: Instruction): readonly FlowGraph[] | string;
}

/** For a graph that is judged alone. */
export const NO_CALLEES: Callees = { targetsOf: () => "its callee's graph is not at hand" };

/** How a call leads to an allocation. */
interface AllocationChain {
  /** The functions that are called, outermost first. */
  readonly functions: readonly string[];
  /** Some call on the way has other possible callees. */
  readonly isOneOfSeveral: boolean;
  /**
   * The allocation, or the call that could not be followed, in the last function. With no functions, the first call.
   */
  readonly instruction: Instruction;
  /** Why `instruction`, which is then a call, could not be followed. */
  readonly obstacle: string | undefined;
}

interface Step extends Pick<AllocationChain, 'functions' | 'isOneOfSeveral'> {
  readonly call: Instruction;
  /** A caller recovers from what is thrown, so paths that throw count too. */
  readonly isCaught: boolean;
}

const costsOfCallee = oncePer((graph: FlowGraph) => new Costs(graph));

/** Whether the instruction runs other Dart or native code, which may allocate. A leaf call to C cannot. */
export function runsOtherCode(instruction: Instruction, costs: Costs): boolean {
  const { classes } = instruction.opcode;
  if (classes.has('tail-call') || costs.has(instruction, 'initializer') !== 'no')
    return instruction.opcode.isKnown;
  return classes.has('call') && effectsOf(instruction, costs.graph).collects;
}

/** A shortest chain from a call to an allocation that `counts`, or to a call that cannot be followed. */
export function allocationThrough(
  call: Instruction,
  costs: Costs,
  callees: Callees,
  counts: (allocation: Instruction) => boolean = () => true,
): AllocationChain | undefined {
  const steps: Step[] = [
    { call, isCaught: costs.recoversFromThrow(call.block!), functions: [], isOneOfSeveral: false },
  ];
  const visited = new Map<FlowGraph, { isCaught: boolean }>();
  let unfollowed: AllocationChain | undefined;
  for (const step of steps) {
    const targets = callees.targetsOf(step.call);
    if (typeof targets === 'string') {
      unfollowed ??= { ...step, instruction: step.call, obstacle: targets };
      continue;
    }
    for (const graph of targets) {
      const earlier = visited.get(graph);
      if (earlier !== undefined && (earlier.isCaught || !step.isCaught)) continue;
      visited.set(graph, step);
      const inner = costsOfCallee(graph);
      const path = {
        functions: [...step.functions, graph.name],
        isOneOfSeveral: step.isOneOfSeveral || targets.length > 1,
      };
      for (const block of graph.blocks.filter((each) => step.isCaught || inner.canReturn(each))) {
        const isCaught = step.isCaught || inner.recoversFromThrow(block);
        for (const instruction of block.body) {
          const makesError = isCaught && inner.mayFail(instruction);
          if ((makesError || inner.has(instruction, 'allocation') !== 'no') && counts(instruction)) {
            return { ...path, instruction, obstacle: undefined };
          }
          if (runsOtherCode(instruction, inner)) steps.push({ ...path, call: instruction, isCaught });
        }
      }
    }
    // One more level may show a certain allocation, which is the better explanation. Deeper ones are not worth it.
    if (unfollowed !== undefined && step.functions.length > unfollowed.functions.length) break;
  }
  return unfollowed;
}

/** `it calls a -> b, which allocates: v3 <- AllocateObject(cls=P)`. */
export function describeChain({ functions, isOneOfSeveral, instruction, obstacle }: AllocationChain): string {
  if (functions.length === 0) return `it may allocate, since ${obstacle}`;
  const path = `it ${isOneOfSeveral ? 'may call' : 'calls'} ${functions.map(shortFunctionName).join(' -> ')}`;
  const text = printInstruction(instruction, OPERANDS_ONLY);
  return obstacle === undefined
    ? `${path}, which allocates: ${text}`
    : `${path}, where ${text} may allocate, since ${obstacle}`;
}
