/* Finds the machine code in the ELF file that `gen_snapshot` writes, so that two compilations can be compared. */
import { existsSync, readFileSync } from 'node:fs';
import { digestOf } from './sources.js';

/** Where the fields are in the file's header, and in a section's. Dart's targets are all little-endian. */
const LAYOUT_32 = {
  word: 4,
  table: 0x20,
  entrySize: 0x2e,
  count: 0x30,
  names: 0x32,
  offset: 0x10,
  size: 0x14,
};
const LAYOUT_64 = {
  word: 6,
  table: 0x28,
  entrySize: 0x3a,
  count: 0x3c,
  names: 0x3e,
  offset: 0x18,
  size: 0x20,
};

/** The digest of the `.text` sections. Undefined when there is no such file or section. */
export function digestOfCode(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const elf = readFileSync(path);
  if (elf.toString('latin1', 0, 4) !== '\x7fELF') return undefined;
  const layout = elf[4] === 1 ? LAYOUT_32 : LAYOUT_64;
  const word = (at: number): number => elf.readUIntLE(at, layout.word);
  const sections = Array.from({ length: elf.readUInt16LE(layout.count) }, (_, index) => {
    const header = word(layout.table) + index * elf.readUInt16LE(layout.entrySize);
    const start = word(header + layout.offset);
    return { name: elf.readUInt32LE(header), bytes: elf.subarray(start, start + word(header + layout.size)) };
  });
  const names = sections[elf.readUInt16LE(layout.names)]?.bytes;
  const code = sections.filter(({ name }) => names?.toString('latin1', name, name + 6) === '.text\0');
  return code.length === 0 ? undefined : digestOf(Buffer.concat(code.map(({ bytes }) => bytes)));
}
