/* Names the classes and the record shapes that a graph of any pass tests for by number. */
import { findProgramNumbers, mayShift, type ProgramNumbers } from '../../analysis/program-numbers.js';
import { getOrAdd } from '../../common/maps.js';
import { oncePer } from '../../common/memoize.js';
import type { Attributes } from '../../il/attributes.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';
import { parseFunctionName } from '../../vm/function-name.js';
import type { ProgramRecords } from '../records.js';
import { classTableOf } from './class-table.js';
import { shortened, spellDeclared } from './contents.js';
import { heapOf } from './heap.js';
import { recordFieldNames } from './record-shapes.js';

function spellClasses(
  { numbers: [low = 0, high = low], areBounds, places }: ProgramNumbers,
  home: string,
  program: ProgramRecords,
): string | undefined {
  const [table, heap] = [classTableOf(program), heapOf(program)];
  if (table === undefined || heap === undefined) return undefined;
  const isBound = areBounds && places.length > 0;
  // The ids of the VM's own classes never shift, and the SDK asks whether an id is among them.
  if (isBound && low <= table.firstFreeId) return `the VM's id ${low}`;
  // Where a range is tested one end at a time, each end goes by its class.
  const classes =
    low === high
      ? table.classes.filter(({ id }) => id === low).map(({ object }) => ({ object, withSubclasses: false }))
      : table.cover(low, high);
  if (classes.length === 0) return isBound ? undefined : 'no class of the program';
  const names = classes.map(({ object, withSubclasses }) => {
    const name = spellDeclared(heap, home, object);
    return name && (withSubclasses ? `${name} and subclasses` : name);
  });
  return names.every((name) => name !== undefined) ? shortened(names.sort().join(', ')) : undefined;
}

/** Many functions make the same tests. */
const spellingsOf = oncePer<ProgramRecords, Map<string, string | undefined>>(() => new Map());

function spell(found: ProgramNumbers, home: string, program: ProgramRecords): string | undefined {
  const { kind, numbers, areBounds, places } = found;
  if (kind === 'shape') {
    const fields = recordFieldNames(numbers[0]!, heapOf(program));
    return fields && `(${fields.join(', ')})`;
  }
  if (kind !== 'class' || (numbers.length > 1 && !areBounds)) return undefined;
  return getOrAdd(spellingsOf(program), `${home} ${numbers.join()} ${areBounds} ${places.length}`, () =>
    spellClasses(found, home, program),
  );
}

export function* describeNumbers(
  graph: FlowGraph,
  program: ProgramRecords,
): Generator<[Instruction, Attributes]> {
  for (const [user, found] of findProgramNumbers(graph).byUser) {
    if (!(user.comparison ?? user).opcode.spec.found?.includes('stands_for')) continue;
    if (!found.numbers.some((number) => mayShift(found.kind, number))) continue;
    yield [user, { stands_for: spell(found, parseFunctionName(graph.name).library, program) }];
  }
}
