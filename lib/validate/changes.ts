/* Pairs the instructions of a graph before and after a pass. The VM keeps the names of values and blocks from pass to pass. */
import { spell } from '../analysis/identity.js';
import { groupBy } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import type { AttributeName } from '../il/attributes.js';
import type { FlowGraph } from '../il/graph.js';
import { framesOf, type Instruction, type Use } from '../il/instruction.js';
import { canBelieClaim } from '../interpret/program.js';
import { NO_OPERATIONS } from '../interpret/semantics/table.js';

/** These tell of feedback, registers, aliasing and the collector, or are dartil's own findings. None changes a result. */
export const IGNORED = new Set<string>([
  'moves',
  'location',
  'ic_data',
  'targets',
  'call_count',
  'result_type',
  'identity',
  'emit_barrier',
  'declaration',
  'is_unshadowed',
  'function',
  'arg_names',
  'contents',
  'is_dead',
] satisfies AttributeName[]);

export interface Changes {
  /** For an instruction of either graph, the one that it is in the other. */
  readonly partners: ReadonlyMap<Instruction, Instruction>;
  /** Of both graphs: those with no partner, and those that differ from theirs or stand elsewhere. */
  readonly changed: ReadonlySet<Instruction>;
}

function tokenOf({ value }: Use): string {
  const constant = value.definition?.opcode.classes.has('constant')
    ? value.definition.attributes.value
    : undefined;
  if (constant?.kind === 'int' || constant?.kind === 'bool') return `#${constant.value}`;
  return constant?.kind === 'printed' && /^(?:-?\d+|true|false)$/.test(constant.text)
    ? `#${constant.text}`
    : `${value.name}${constant?.kind === 'double' ? constant.value : ''}`;
}

/** What an instruction computes from which inputs. */
export function operationOf(instruction: Instruction): string {
  const { opcode, attributes } = instruction.comparison ?? instruction;
  let text = `${opcode.name} ${instruction.representation} ${instruction.inputs.map(tokenOf).join()}`;
  for (const [name, value] of Object.entries(attributes))
    if (!IGNORED.has(name)) text += ` ${name}=${typeof value === 'object' ? spell(value) : value}`;
  return text;
}

/** All that decides what an instruction does, but for its place. */
function signatureOf(instruction: Instruction): string {
  const { opcode } = instruction.comparison ?? instruction;
  const { successors, block, environment } = instruction;
  const text = `${operationOf(instruction)} ${successors.map(({ id }) => id).join()}`;
  if (opcode.name === 'Phi') return `${text} ${block?.predecessors.map(({ id }) => id).join()}`;
  // Only a catch reads an environment.
  if (block?.tryIndex === undefined || opcode.isControl !== opcode.name.endsWith('Throw')) return text;
  return `${text} ${block.tryIndex} ${framesOf(environment).at(-1)?.entries.map(tokenOf).join()}`;
}

/** A graph is compared twice, with the one before it and the one after. */
const signaturesOf = oncePer((graph: FlowGraph): Map<Instruction, string> => {
  const code = graph.blocks.flatMap(({ initialDefinitions, phis, body }) => [
    ...initialDefinitions,
    ...phis,
    ...body,
  ]);
  const counted = code.filter(
    ({ opcode }) => !opcode.classes.has('constant') && !NO_OPERATIONS.has(opcode.name),
  );
  return new Map(counted.map((instruction) => [instruction, signatureOf(instruction)]));
});

export function changesBetween(before: FlowGraph, after: FlowGraph): Changes {
  const [old, now] = [signaturesOf(before), signaturesOf(after)];
  const signature = (instruction: Instruction): string => old.get(instruction) ?? now.get(instruction)!;
  const partners = new Map<Instruction, Instruction>();
  const keys: ((instruction: Instruction) => string | undefined)[] = [
    ({ opcode, result }) => result && opcode.name + result.name,
    (each) => (each.deoptId === undefined ? undefined : `${each.deoptId} ${signature(each)}`),
    (each) => `${each.block!.id} ${signature(each)}`,
    signature,
    ({ opcode, deoptId }) => (deoptId === undefined || opcode.isControl ? undefined : opcode.name + deoptId),
    ({ opcode, block, result }) => (result === undefined ? opcode.name + block!.name : undefined),
  ];
  let [left, right] = [[...old.keys()], [...now.keys()]];
  for (const keyOf of keys) {
    const candidates = groupBy(right.toReversed(), keyOf);
    candidates.delete(undefined);
    for (const instruction of left) {
      const partner = candidates.get(keyOf(instruction))?.pop();
      // Two values that are computed alike are still two.
      if (
        partner === undefined ||
        (instruction.result && partner.result && instruction.result.id !== partner.result.id)
      )
        continue;
      partners.set(instruction, partner).set(partner, instruction);
    }
    [left, right] = [left.filter((each) => !partners.has(each)), right.filter((each) => !partners.has(each))];
  }
  const changed = new Set([...left, ...right]);
  let latest: Instruction | undefined;
  for (const instruction of now.keys()) {
    const partner = partners.get(instruction);
    if (partner === undefined) continue;
    const isInPlace = partner.block!.id === instruction.block!.id;
    const isOvertaken = isInPlace && latest?.block === partner.block && latest!.index > partner.index;
    if (isOvertaken) changed.add(latest!).add(partners.get(latest!)!);
    else if (isInPlace) latest = partner;
    if (!isInPlace || isOvertaken || signature(partner) !== signature(instruction))
      changed.add(instruction).add(partner);
  }
  return { partners, changed };
}

/** The computed values of `after` that have a range or a type that they did not have before. */
export function newClaimsIn(after: FlowGraph, { partners }: Changes): Set<Instruction> {
  const claimOf = ({ type, range }: Instruction): string =>
    `${type?.kind === 'printed' ? `${type.name}${type.nullable}` : spell(type)} ${range && spell(range)}`;
  const claiming = [...signaturesOf(after).keys()].filter((each) => {
    const partner = partners.get(each);
    return (
      canBelieClaim(each) &&
      partner !== undefined &&
      (each.type ?? each.range) !== undefined &&
      claimOf(each) !== claimOf(partner)
    );
  });
  return new Set(claiming);
}
