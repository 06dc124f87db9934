/* The garbage collector cannot update a raw pointer into an object, so none may be live when the object can move. */
import type { Block } from '../il/block.js';
import { viewOfType } from '../il/compile-type.js';
import { eachUse, type FlowGraph } from '../il/graph.js';
import { Instruction, typeAtUse } from '../il/instruction.js';
import type { RangeBound } from '../il/range.js';
import type { Value } from '../il/value.js';
import { fitsWidestSmi } from './annotations.js';
import type { TrustedFlow } from './flow.js';
import { labelOf, type Reporter } from './reporter.js';

/** The data of these classes is outside the Dart heap. */
const EXTERNAL_CLASS = /^(?:Pointer|_External|DynamicLibrary)/;

/** Whether the instruction loads a pointer that may be into a movable object. */
export function loadsInnerPointer(load: Instruction): boolean {
  const instance = load.inputs[0];
  if (load.attributes.inner_pointer !== true || load.result === undefined || instance === undefined)
    return false;
  const type = typeAtUse(instance) ?? instance.value.definition?.type;
  return !EXTERNAL_CLASS.test(viewOfType(type).name ?? '');
}

export function checkInnerPointers(flow: TrustedFlow, reporter: Reporter): void {
  const { pointers, collectors } = findPointers(flow.graph);
  eachUse(flow.graph, (use, user, inEnvironment) => {
    const { value } = use;
    if (!pointers.has(value) || !(user instanceof Instruction)) return;
    const definition = value.definition!;
    if (flow.gapsBefore(user) > 0 || flow.gapsBefore(definition) > 0) return;
    const danger = dangerAt(user, inEnvironment, definition.block!, collectors.get(definition));
    if (danger === undefined) return;
    pointers.delete(value);
    reporter.reportConsequence(
      'unsafe-inner-pointer',
      user,
      `${value.name} may point into a movable object, but ${danger}`,
      {
        use,
        notes: [reporter.noteAt(`${value.name} is defined`, definition)],
      },
    );
  });
}

function dangerAt(
  user: Instruction,
  inEnvironment: boolean,
  home: Block,
  collector: Instruction | undefined,
): string | undefined {
  const { opcode } = user;
  if (user.block !== home || opcode.classes.has('phi')) return `is live beyond the end of ${home.name}`;
  if (opcode.classes.has('return') && !inEnvironment) return 'is returned';
  if (collector === undefined) return undefined;
  // A native call that takes such a pointer is a leaf call, which dumps do not mark.
  const isAcross =
    collector.index < user.index || (collector === user && opcode.inputsAfterArguments !== undefined);
  return isAcross ? `is live across ${labelOf(collector)}, where the garbage collector may run` : undefined;
}

/** Whether the garbage collector may run at the instruction on every target. */
function surelyMayCollect(instruction: Instruction): boolean {
  const { opcode, attributes } = instruction;
  if (attributes.calls_initializer) return true;
  return opcode.isKnown && opcode.effects.collects && !(opcode.classes.has('box') && boxesSmi(instruction));
}

/** Such a box is a shift. */
function boxesSmi(box: Instruction): boolean {
  const [input] = box.inputs;
  const source = input?.value.definition;
  const representation = box.opcode.operands[0]?.representation ?? source?.representation ?? '';
  if (/^u?int(?:8|16|32)$/.test(representation)) return true;
  if (representation !== 'int64') return false;
  const types = [box.type, input && typeAtUse(input), source?.type];
  return (
    types.some((type) => viewOfType(type).plainName === '_Smi') ||
    [box.range, source?.range].some(
      (range) => range !== undefined && [range.min, range.max].every(isSmiBound),
    )
  );
}

/** The VM makes a symbolic bound only of a Smi, such as a length. */
function isSmiBound(bound: RangeBound): boolean {
  return bound.kind === 'symbol' || (bound.kind === 'constant' && fitsWidestSmi(bound.value));
}

/**
 * Finds the inner pointers and the addresses computed from them. `collectors` maps each one's definition to the next
 * instruction of its block at which the garbage collector may run.
 */
function findPointers(graph: FlowGraph): { pointers: Set<Value>; collectors: Map<Instruction, Instruction> } {
  const pointers = new Set<Value>();
  const collectors = new Map<Instruction, Instruction>();
  for (const block of graph.blocks) {
    let waiting: Instruction[] = [];
    for (const instruction of block.body) {
      const { opcode, result, inputs } = instruction;
      if (surelyMayCollect(instruction)) {
        for (const definition of waiting) collectors.set(definition, instruction);
        waiting = [];
      }
      if (result?.definition !== instruction) continue;
      const base = opcode.operands[0]?.representation === 'untagged' ? inputs[0]?.value : undefined;
      if (loadsInnerPointer(instruction) || (base !== undefined && pointers.has(base))) {
        pointers.add(result);
        waiting.push(instruction);
      }
    }
  }
  return { pointers, collectors };
}
