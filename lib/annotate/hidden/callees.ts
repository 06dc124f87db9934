/* Names a static call's callee and an allocation's class in full, from the table that follows the disassembly. */
import { oncePer } from '../../common/memoize.js';
import { countLeading } from '../../common/search.js';
import type { Attributes } from '../../il/attributes.js';
import type { Instruction } from '../../il/instruction.js';
import { withoutPrivateKeys } from '../../il/private-keys.js';
import { divisionsOf } from '../../vm/function-name.js';
import { textSpelling } from '../../vm/spelling.js';
import type { ProgramRecords } from '../records.js';
import type { Compiled } from './findings.js';
import { listingOf } from './listing.js';

const TABLE = '\nStatic call target functions {\n';
const ROW = /^ +(0x[\da-f]+): (.*), \([a-z-]+\)(?: <.*>)?$/gm;
const ALLOCATION_STUB = /^allocation stub for Library:'(.*)' Class: (.+)$/;

/** The text spells `m_f` of `A` like a closure `f` in `A.m`. */
const closureNamesOf = oncePer(
  ({ functions }: ProgramRecords) =>
    new Set(
      functions.filter(({ functionKind }) => functionKind?.includes('Closure')).map(({ name }) => name),
    ),
);

/** A name as the text spells it can be divided in several ways, but the call gives the member. */
function canonicalNameOf(fullName: string, member: string): string | undefined {
  const ending = `_${member.replaceAll(':', '_')}`;
  if (!fullName.endsWith(ending)) return undefined;
  const { library } = divisionsOf(fullName)[0]!;
  const className = fullName.slice(library.length + 1, -ending.length);
  const name = `${library}:${className === '::' ? '' : className}:${member}`;
  return textSpelling(name) === fullName ? name : undefined;
}

/** Gives the targets of the calls within an instruction's code. Each is listed under the address that it returns to. */
function targetFinder(real: string): (instruction: Instruction) => string[] {
  const start = real.lastIndexOf(TABLE);
  const table = start < 0 ? '' : real.slice(start, real.indexOf('\n}', start + 1) >>> 0);
  const rows = [...table.matchAll(ROW)]
    .map(([, address, target = '']) => ({ address: Number(address), target }))
    .sort((a, b) => a.address - b.address);
  return (instruction) => {
    const listing = listingOf(instruction);
    const [first, last] = [listing[0], listing.at(-1)];
    if (first === undefined || last === undefined) return [];
    const upTo = (address: number): number => countLeading(rows, (row) => row.address <= address);
    const end = Number(last.address) + last.bytes.length / 2;
    return rows.slice(upTo(Number(first.address)), upTo(end)).map(({ target }) => target);
  };
}

export function* findCallees({
  record,
  program,
  instructions,
}: Compiled): Generator<[Instruction, Attributes]> {
  const targetsOf = targetFinder(record.real());
  for (const instruction of instructions) {
    const { opcode, attributes } = instruction;
    if (opcode.spec.found?.includes('function') && attributes.function_name !== undefined) {
      const member = attributes.function_name;
      const targets = targetsOf(instruction).filter((target) => !closureNamesOf(program).has(target));
      const [name, other] = targets.flatMap((target) => canonicalNameOf(target, member) ?? []);
      if (name !== undefined && other === undefined)
        yield [instruction, { function: { kind: 'function', name } }];
    } else if (opcode.name === 'AllocateObject') {
      const [stub, other] = targetsOf(instruction)
        .map((target) => ALLOCATION_STUB.exec(target))
        .filter((match) => match !== null);
      if (stub !== undefined && other === undefined)
        yield [instruction, { declaration: `${stub[1]}:${withoutPrivateKeys(stub[2]!)}` }];
    }
  }
}

/** Says which unnamed extension a callee is in. Its number changes whenever its library gains an extension above it. */
export function* findExtendedTypes(compiled: Compiled): Generator<[Instruction, Attributes]> {
  if (!compiled.instructions.some(({ attributes }) => attributes.function_name?.startsWith('_extension#')))
    return;
  for (const [call, { function: callee }] of findCallees(compiled)) {
    const [, library, ordinal, member] =
      (callee?.kind === 'function' && /^(.*)::_extension#(\d+)\|(?:[gs]et#)?(.*)$/.exec(callee.name)) || [];
    if (library === undefined) continue;
    const type = compiled.program.sourceFiles.extendedType(
      library,
      Number(ordinal),
      withoutPrivateKeys(member!),
    );
    if (type !== undefined) yield [call, { stands_for: `extension ${type}` }];
  }
}
