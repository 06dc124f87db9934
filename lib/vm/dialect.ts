/* Which printer and which SDK wrote a graph. Both are told from the graph itself, so they survive conversion. */
import { viewOfType } from '../il/compile-type.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Opcode } from '../il/opcodes/row.js';
import { OPCODES } from '../il/opcodes/table.js';

export interface Dialect {
  readonly printer: 'text' | 'json' | 'sexp';
  /** Undefined when nothing in the graph tells. */
  readonly dart: 2 | 3 | undefined;
  /** It has an opcode that today's SDK has dropped. The VM changed in steps, so an early Dart 3 may have one too. */
  readonly hasRetiredOpcodes: boolean;
  /** It has try blocks, or parameters that say where they arrive. */
  readonly hasDart3Entries: boolean;
}

const DART_3_NAMES = new Set(OPCODES.flatMap(({ spec }) => spec.renamedTo ?? []));

/** The opcode that does this one's job in Dart 3. */
export function dart3NameOf({ name, spec }: Opcode): string {
  return spec.renamedTo ?? spec.mergedInto ?? name;
}

export function dialectOf(graph: FlowGraph): Dialect {
  let isText = graph.functionKind !== undefined;
  let isStructured = false;
  let hasOldName = false;
  let hasNewName = false;
  let hasRetiredOpcodes = false;
  eachInstruction(graph, (instruction) => {
    const { opcode, type } = instruction;
    if (viewOfType(type).isFromText) isText = true;
    else if (type !== undefined) isStructured = true;
    hasOldName ||= dart3NameOf(opcode) !== opcode.name;
    hasNewName ||= DART_3_NAMES.has(opcode.name) || statesLocation(instruction);
    hasRetiredOpcodes ||= opcode.classes.has('retired');
  });
  // A fragment of text has neither a name nor a pass.
  isText ||= graph.name === '' && !isStructured;
  return {
    printer: isText ? 'text' : printerOfUntyped(graph),
    dart: hasNewName ? 3 : hasOldName ? 2 : undefined,
    hasRetiredOpcodes,
    hasDart3Entries: graph.blocks.some(
      (block) => block.kind === 'try' || block.initialDefinitions.some(statesLocation),
    ),
  };
}

function statesLocation({ attributes }: Instruction): boolean {
  return (attributes.location ?? attributes.location_kind) !== undefined;
}

/** For a graph without the types that text prints. Only the VM's S-expressions have a name and no pass. */
function printerOfUntyped({ pass, blocks }: FlowGraph): Dialect['printer'] {
  if (pass === undefined) return 'sexp';
  const exceedsJson = blocks.some((block) => (block.deoptId ?? block.declaredPredecessors) !== undefined);
  return exceedsJson ? 'text' : 'json';
}

/** How far two graphs' printers are apart. */
export type Distance = 'same' | 'other-sdk' | 'other-format';

export function distanceBetween(a: Dialect, b: Dialect): Distance {
  if (a.printer !== b.printer) return 'other-format';
  return a.dart !== undefined && b.dart !== undefined && a.dart !== b.dart ? 'other-sdk' : 'same';
}
