/* Which printer wrote a graph. It is told from the graph, so it survives conversion and the normal form. */
import { viewOfType } from '../il/compile-type.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Opcode } from '../il/opcodes/row.js';
import { OPCODES } from '../il/opcodes/table.js';

export interface Dialect {
  readonly printer: 'text' | 'json' | 'sexp';
  /** Undefined when nothing in the graph tells. */
  readonly dart: 2 | 3 | undefined;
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
  eachInstruction(graph, ({ opcode, type, attributes }) => {
    if (viewOfType(type).isFromText) isText = true;
    else if (type !== undefined) isStructured = true;
    hasOldName ||= dart3NameOf(opcode) !== opcode.name;
    hasNewName ||=
      DART_3_NAMES.has(opcode.name) || (attributes.location ?? attributes.location_kind) !== undefined;
  });
  const dart = hasNewName ? 3 : hasOldName ? 2 : undefined;
  // A fragment of text has neither a name nor a pass, and only the VM's S-expressions have a name alone.
  if (isText || (graph.name === '' && !isStructured)) return { printer: 'text', dart };
  if (graph.pass === undefined) return { printer: 'sexp', dart };
  const exceedsJson = graph.blocks.some(
    (block) => (block.deoptId ?? block.declaredPredecessors) !== undefined,
  );
  return { printer: exceedsJson ? 'text' : 'json', dart };
}

/** How far two graphs' printers are apart. */
export type Distance = 'same' | 'other-sdk' | 'other-format';

export function distanceBetween(a: Dialect, b: Dialect): Distance {
  if (a.printer !== b.printer) return 'other-format';
  return a.dart !== undefined && b.dart !== undefined && a.dart !== b.dart ? 'other-sdk' : 'same';
}
