/* Tells which static field a load or a store means. The text gives its name alone. */
import { append } from '../../common/maps.js';
import { oncePer } from '../../common/memoize.js';
import type { Attributes } from '../../il/attributes.js';
import type { Instruction } from '../../il/instruction.js';
import { withoutPrivateKeys } from '../../il/private-keys.js';
import { spellingKey } from '../../vm/spelling.js';
import type { ProgramRecords } from '../records.js';
import type { Compiled } from './findings.js';
import { fieldsOf, itemsOf, parsedOrAbsent } from './json.js';
import { fieldOwnersOf } from './kernel-fields.js';
import { layoutOf } from './layout.js';

interface TracedField {
  readonly name: string;
  readonly declaration: string;
}

/** The trace's entity table has a kind, an owner, a name and a selector for each. */
const CELLS = 4;

function staticNameOf({ opcode, attributes: { field } }: Instruction): string | undefined {
  return field?.kind === 'field' && opcode.spec.found !== undefined ? field.name : undefined;
}

/** The canonical name of the program's one static of this name, if it has only one. */
function soleStaticNamed(name: string, program: ProgramRecords): string | undefined {
  const bare = withoutPrivateKeys(name);
  const laidOut = layoutOf(program)?.fieldsByName.get(bare) ?? [];
  const isInstanceField = (className: string): boolean => {
    const own = laidOut.filter(({ owner }) => owner.name === className);
    return own.length > 0 && own.every(({ offset }) => offset !== undefined);
  };
  const owners = fieldOwnersOf(program)?.get(bare) ?? [];
  const [only, other] = owners.filter(({ className }) => !isInstanceField(className));
  return only === undefined || other !== undefined ? undefined : `${only.library}:${only.className}.${bare}`;
}

/** For each function that the precompiler traced, the fields that it refers to, in order. Namesakes have a list each. */
const tracedFieldsOf = oncePer((program: ProgramRecords): Map<string, TracedField[][]> => {
  const json = fieldsOf(parsedOrAbsent(program.trace()));
  const [events, entities, strings] = [itemsOf(json.trace), itemsOf(json.entities), itemsOf(json.strings)];
  const cell = (entity: unknown, place: number): unknown => entities[Number(entity) * CELLS + place];
  const stringAt = (entity: unknown, place: number): string => String(strings[Number(cell(entity, place))]);
  const ownerOf = (member: unknown): string =>
    `${stringAt(cell(member, 1), 1)}:${stringAt(cell(member, 1), 2).replace('::', '')}`;
  const lists = new Map<string, TracedField[][]>();
  let compiled: unknown;
  let fields: TracedField[] = [];
  for (let at = 0; at < events.length; at++) {
    const event = events[at];
    if (event === 'S' || event === 'T') at++;
    else if (typeof event === 'string') [compiled, fields] = [event === 'C' ? events[++at] : undefined, []];
    else if (compiled !== undefined && cell(event, 0) === 'V') {
      if (fields.length === 0)
        append(lists, spellingKey(`${ownerOf(compiled)}:${stringAt(compiled, 2)}`), fields);
      const name = stringAt(event, 2);
      fields.push({ name, declaration: withoutPrivateKeys(`${ownerOf(event)}.${name}`) });
    }
  }
  return lists;
});

/**
 * The canonical names of the statics that a function's final code accesses. `accesses` are all of them, in the order
 * of the code: the trace lists one field for each, in that order, before any other field.
 */
function tracedStaticsOf(
  functionName: string,
  accesses: readonly Instruction[],
  program: ProgramRecords,
): (string | undefined)[] {
  const names = accesses.map(staticNameOf);
  const fitting = (tracedFieldsOf(program).get(spellingKey(functionName)) ?? []).filter((fields) =>
    names.every((name, place) => fields[place]?.name === name),
  );
  return names.map((_, place) => {
    const [only, other] = new Set(fitting.map((fields) => fields[place]!.declaration));
    return other === undefined ? only : undefined;
  });
}

/** What the name proves, in a graph of any pass. */
export function describeStatic(access: Instruction, program: ProgramRecords): Attributes {
  const name = staticNameOf(access);
  return { declaration: name && soleStaticNamed(name, program) };
}

export function* findStatics({
  record,
  instructions,
  program,
}: Compiled): Generator<[Instruction, Attributes]> {
  const accesses = instructions.filter((each) => staticNameOf(each) !== undefined);
  let traced: (string | undefined)[] | undefined;
  for (const [place, access] of accesses.entries()) {
    const declaration =
      describeStatic(access, program).declaration ??
      (traced ??= tracedStaticsOf(record.name, accesses, program))[place];
    yield [access, { declaration }];
  }
}
