import type { AttributeName } from '../attributes.js';
import { asRepresentation } from '../vocabulary.js';
import { ARITHMETIC_ROWS } from './arithmetic.js';
import { CALL_ROWS } from './calls.js';
import { CHECK_ROWS } from './checks.js';
import { CONDITION_ROWS } from './conditions.js';
import { CONTROL_ROWS } from './control.js';
import { MEMORY_ROWS } from './memory.js';
import { RETIRED_ROWS } from './retired.js';
import { EVERY_EFFECT, NO_EFFECTS, type Opcode, type Operand, type RowSpec } from './row.js';
import { attributesOfTemplate, parseTemplate } from './template.js';

function parseOperand(word: string): Operand {
  const [head = '', representation] = word.split(':');
  const arity = head.endsWith('*') ? 'many' : head.endsWith('?') ? 'optional' : 'one';
  return {
    name: arity === 'one' ? head : head.slice(0, -1),
    arity,
    representation: asRepresentation(representation),
  };
}

function attributesOf(spec: RowSpec): AttributeName[] {
  const named: AttributeName[] = [
    ...(spec.sexp ?? []).filter((part) => part !== '%'),
    ...(spec.attributes ?? []),
    ...(spec.text ?? []).flatMap((template) => attributesOfTemplate(parseTemplate(template))),
    ...(spec.textSuffix === undefined ? [] : [spec.textSuffix]),
    ...Object.values(spec.json ?? {}),
    ...(spec.found ?? []),
    'text',
  ];
  return [...new Set(named)];
}

function toOpcode(name: string, spec: RowSpec, isKnown: boolean): Opcode {
  const operands = spec.operands ? spec.operands.split(' ').map(parseOperand) : [];
  return {
    name,
    isKnown,
    operands,
    minInputs: operands.filter((operand) => operand.arity === 'one').length,
    maxInputs: operands.some((operand) => operand.arity === 'many') ? Infinity : operands.length,
    defines: spec.defines ?? false,
    isControl: spec.successors !== undefined,
    successorCount: spec.successors ?? 0,
    attributes: attributesOf(spec),
    effects: { ...NO_EFFECTS, ...spec.effects },
    classes: new Set(spec.classes),
    inputsAfterArguments: spec.inputsAfterArguments,
    spec,
  };
}

/** Every opcode that has a row. */
export const OPCODES: readonly Opcode[] = [
  CONTROL_ROWS,
  CONDITION_ROWS,
  ARITHMETIC_ROWS,
  MEMORY_ROWS,
  CHECK_ROWS,
  CALL_ROWS,
  RETIRED_ROWS,
].flatMap((rows) => Object.entries(rows).map(([name, spec]) => toOpcode(name, spec, true)));

const OPCODES_BY_NAME = new Map(
  OPCODES.flatMap((opcode) =>
    [opcode.name, ...(opcode.spec.aliases ?? [])].map((name) => [name, opcode] as const),
  ),
);

const UNKNOWN_ROW: RowSpec = { operands: 'inputs*', defines: true, effects: EVERY_EFFECT };

/** The row for a name. A name with no row gets a fresh one, so compare unknown opcodes by name. */
export function opcodeNamed(name: string): Opcode {
  return OPCODES_BY_NAME.get(name) ?? toOpcode(name, UNKNOWN_ROW, false);
}

/** Whether `other` is what some SDK calls the same instruction: an alias, or Dart 2's or Dart 3's name. */
export function isAlsoNamed({ name, spec }: Opcode, other: string): boolean {
  return (
    spec.aliases?.includes(other) === true ||
    spec.renamedTo === other ||
    OPCODES_BY_NAME.get(other)?.spec.renamedTo === name
  );
}
