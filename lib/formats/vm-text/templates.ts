import type { Opcode } from '../../il/opcodes/row.js';
import { parseTemplate, type Template } from '../../il/opcodes/template.js';

const PLAIN_INPUTS = parseTemplate('%*');

/** An opcode's spellings, most likely first. Plain inputs come before the old ones, which could mistake them for a name. */
function templatesOf(opcode: Opcode): readonly Template[] {
  const [current, ...older] = (opcode.spec.text ?? []).map(parseTemplate);
  return current === undefined ? [PLAIN_INPUTS] : [current, PLAIN_INPUTS, ...older];
}

/** Prepares each of an opcode's templates once. Unknown opcodes share one row, and so one entry. */
export function perOpcode<Prepared>(
  prepare: (template: Template) => Prepared,
): (opcode: Opcode) => readonly Prepared[] {
  const prepared = new Map<Opcode['spec'], readonly Prepared[]>();
  return (opcode) => {
    let result = prepared.get(opcode.spec);
    if (result === undefined) {
      result = templatesOf(opcode).map(prepare);
      prepared.set(opcode.spec, result);
    }
    return result;
  };
}
