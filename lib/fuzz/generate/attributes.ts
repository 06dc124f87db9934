/* Random values for an instruction's attributes, driven by the attribute's kind and the opcode table. */
import { VM_KEYS } from '../../formats/sexp/attributes.js';
import { statesBarrier } from '../../formats/sexp/vm-dialect.js';
import {
  type AttributeKind,
  type AttributeName,
  type AttributeTypes,
  attributeSpec,
  type Move,
  setAttribute,
} from '../../il/attributes.js';
import type { CidRange, ICData } from '../../il/feedback.js';
import type { Instruction } from '../../il/instruction.js';
import type { Opcode, RowSpec } from '../../il/opcodes/row.js';
import { OPCODES } from '../../il/opcodes/table.js';
import { attributesOfTemplate, parseTemplate } from '../../il/opcodes/template.js';
import { type Random, repeat } from '../../common/random.js';
import { anyIdentifier, anyInt64, anyLocation, anyMemberName, anyNatural } from './atoms.js';
import { present } from './dart-values.js';
import type { Vocabulary } from './vocabulary.js';

const PRINTED_OPERATORS = ['+', '-', '<', '>=', '>>>', '===', 'is'];
const DEOPT_REASONS = ['CheckClass', 'BinarySmiOp', 'AtCall', 'Unknown', 'SomeLaterReason'];

interface Context {
  readonly random: Random;
  readonly vocabulary: Vocabulary;
  readonly opcode: Opcode;
  readonly name: AttributeName;
}

export function anyMoves(random: Random): Move[] {
  const places = random.shuffled(['rax', 'fp[-3]']);
  return random.some(2, (index) => ({ to: places[index]!, from: anyLocation(random) }));
}

function anyCidRanges({ random }: Context): CidRange[] {
  return repeat(random.between(1, 3), (index) => ({
    firstCid: 100 + 10 * index,
    lastCid: 100 + 10 * index + random.below(3),
  }));
}

function anyICData({ random, vocabulary }: Context): ICData {
  const isExtended = vocabulary.style !== 'vm';
  const tested = random.between(1, 2);
  const checks = random.some(3, (index) => ({
    classes: repeat(tested, (argument) => vocabulary.classNumbered(index + argument)),
    target: vocabulary.objectFor('function'),
    count: anyNatural(random),
  }));
  const rarely = <T>(make: () => T): T | undefined => random.maybe(6, make);
  return present({
    checks,
    isMegamorphic: random.oneIn(4),
    isClosureCall: isExtended && random.oneIn(4),
    deoptReasons: new Set(random.some(isExtended ? 2 : 0, () => random.pick(DEOPT_REASONS))),
    testedArgumentCount: random.maybe(2, () => tested),
    receiversStaticType: rarely(() => vocabulary.objectFor('type')),
    rebindRule: rarely(() => 'Instance'),
    targetName: rarely(() => anyMemberName(random)),
    owner: rarely(() => vocabulary.objectFor('function')),
    argumentsDescriptor: rarely(() => ({ kind: 'list', elements: [] })),
  });
}

const MAKERS: { [Kind in AttributeKind]: (context: Context) => AttributeTypes[Kind] } = {
  flag: ({ random }) => !random.oneIn(4),
  integer: ({ random }) => anyNatural(random),
  int64: ({ random }) => anyInt64(random),
  symbol({ random, vocabulary, opcode, name }) {
    if (name === 'operator' && vocabulary.style === 'printed') {
      return random.pick(opcode.spec.text?.[0]?.includes('$equality') ? ['==', '!='] : PRINTED_OPERATORS);
    }
    const allowed = name === 'kind' ? opcode.spec.kinds : attributeSpec(name).vmSymbols;
    return random.pick(allowed ?? ['int64', 'Other', 'e1']);
  },
  string: ({ random, name }) => (name.includes('location') ? anyLocation(random) : anyMemberName(random)),
  strings: ({ random }) => random.some(2, () => anyIdentifier(random)),
  integers: ({ random }) => random.some(2, () => random.between(-1, 2)),
  dartValue: ({ vocabulary, name }) =>
    name === 'value' ? vocabulary.constant() : vocabulary.objectFor(name),
  compileType: ({ vocabulary }) => vocabulary.compileType(),
  range: ({ random }) => anyMemberName(random),
  slot: ({ vocabulary }) => vocabulary.slot(),
  local: ({ vocabulary }) => vocabulary.local(),
  icData: anyICData,
  targets: (context) =>
    anyCidRanges(context).map((range) => ({ ...range, target: context.vocabulary.objectFor('function') })),
  cids: anyCidRanges,
  cidResults: ({ random }) => random.some(2, (index) => ({ cid: 50 + index, result: random.oneIn(2) })),
  moves: ({ random }) => anyMoves(random),
};

function usualAttributes(namesOf: (row: RowSpec) => readonly string[]): Map<Opcode, Set<string>> {
  return new Map(OPCODES.map((opcode) => [opcode, new Set(namesOf(opcode.spec))]));
}

const USUAL_IN_SEXP = usualAttributes(({ required = [], sexp = [] }) => [...required, ...sexp]);
const USUAL_IN_TEXT = usualAttributes(({ text = [''], sexp = [] }) => [
  ...sexp,
  ...attributesOfTemplate(parseTemplate(text[0]!).filter((part) => part.kind !== 'optional')),
]);

/** Gives an instruction that has its inputs the attributes that dumps always state, and some of the others. */
export function addAttributes(random: Random, vocabulary: Vocabulary, instruction: Instruction): void {
  const { opcode, attributes } = instruction;
  const usual = (vocabulary.style === 'printed' ? USUAL_IN_TEXT : USUAL_IN_SEXP).get(opcode)!;
  for (const name of opcode.attributes) {
    const isAllowed = vocabulary.style === 'vm' ? VM_KEYS.has(name) : name !== 'text';
    if (!usual.has(name) && !(isAllowed && random.oneIn(4))) continue;
    setAttribute(attributes, name, MAKERS[attributeSpec(name).kind]({ random, vocabulary, opcode, name }));
  }
  if (vocabulary.style === 'vm' && opcode.attributes.includes('interface_target')) {
    attributes.interface_target ??= { kind: 'null' };
  }
  if (statesBarrier(opcode)) attributes.emit_barrier ??= false;
  agreeWithInputs(random, instruction);
}

/** Makes the attributes that count or name an instruction's inputs agree with those inputs. */
function agreeWithInputs(random: Random, { opcode, attributes, inputs }: Instruction): void {
  const after = opcode.inputsAfterArguments;
  if (after === undefined) {
    delete attributes.args_len;
  } else {
    if (inputs.length - after < 2) delete attributes.type_args_len;
    attributes.args_len = inputs.length - after - (attributes.type_args_len ? 1 : 0);
    const names = attributes.arg_names?.slice(0, attributes.args_len);
    setAttribute(attributes, 'arg_names', names?.length ? names : undefined);
  }
  if (attributes.slot_names) attributes.slot_names = inputs.map(() => anyIdentifier(random));
  if (attributes.checked_arg_count && attributes.ic_data) delete attributes.checked_arg_count;
  if (attributes.native_locations)
    attributes.native_locations = inputs.slice(1).map(() => anyLocation(random));
  if (attributes.from) attributes.from = inputs[0]?.value.definition?.representation ?? 'tagged';
  delete attributes.compound_sizes;
}
