import { getOrAdd } from '../../common/maps.js';
import type { Opcode } from '../../il/opcodes/row.js';
import { parseTemplate, type Template } from '../../il/opcodes/template.js';

const PLAIN_INPUTS = parseTemplate('%*');

const RUN_OF_INPUTS = /^([^%]*?)(, )?%(?:, %)+([^%]*)$/;

/** The template with any number of inputs in place of its own, so that the verifier can count them. */
function withAnyInputs(template: string): string[] {
  const [, before, comma, after] = RUN_OF_INPUTS.exec(template) ?? [];
  return before === undefined ? [] : [`${before}${comma === undefined ? '%*' : '%+'}${after}`];
}

/** An opcode's spellings, most likely first. Plain inputs come before the old ones, which could mistake them for a name. */
function templatesOf(opcode: Opcode): readonly Template[] {
  const spellings = opcode.spec.text ?? [];
  const miscounted = spellings.length === 1 ? withAnyInputs(spellings[0]!) : [];
  const [current, ...older] = [...spellings, ...miscounted].map(parseTemplate);
  return current === undefined ? [PLAIN_INPUTS] : [current, PLAIN_INPUTS, ...older];
}

/** Prepares each of an opcode's templates once. Unknown opcodes share one row, and so one entry. */
export function perOpcode<Prepared>(
  prepare: (template: Template) => Prepared,
): (opcode: Opcode) => readonly Prepared[] {
  const prepared = new Map<Opcode['spec'], readonly Prepared[]>();
  return (opcode) => getOrAdd(prepared, opcode.spec, () => templatesOf(opcode).map(prepare));
}
