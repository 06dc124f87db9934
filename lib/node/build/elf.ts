/* Finds the machine code in the ELF file that `gen_snapshot` writes, to compare two builds or to place an address. */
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

const SYMBOL_SIZE_64 = 24;
const FUNCTION_SYMBOL = 2;

/** The code of one function or stub. */
export interface CodeSymbol {
  readonly name: string;
  /** In the file, which `gen_snapshot` lays out as it is in memory. */
  readonly start: number;
  readonly bytes: Buffer;
}

function stringAt(table: Buffer | undefined, start: number): string | undefined {
  return table?.toString('utf8', start, table.indexOf(0, start));
}

function sectionsNamed(elf: Buffer, wanted: string): Buffer[] {
  if (elf.toString('latin1', 0, 4) !== '\x7fELF') return [];
  const layout = elf[4] === 1 ? LAYOUT_32 : LAYOUT_64;
  const word = (at: number): number => elf.readUIntLE(at, layout.word);
  const sections = Array.from({ length: elf.readUInt16LE(layout.count) }, (_, index) => {
    const header = word(layout.table) + index * elf.readUInt16LE(layout.entrySize);
    const start = word(header + layout.offset);
    return { name: elf.readUInt32LE(header), bytes: elf.subarray(start, start + word(header + layout.size)) };
  });
  const names = sections[elf.readUInt16LE(layout.names)]?.bytes;
  return sections.filter(({ name }) => stringAt(names, name) === wanted).map(({ bytes }) => bytes);
}

/** The digest of the `.text` sections. Undefined when there is no such file or section. */
export function digestOfCode(path: string): string | undefined {
  const code = existsSync(path) ? sectionsNamed(readFileSync(path), '.text') : [];
  return code.length === 0 ? undefined : digestOf(Buffer.concat(code));
}

/** The functions and stubs of a 64-bit file, by address. */
export function codeSymbolsOf(elf: Buffer): CodeSymbol[] {
  const [[table = Buffer.alloc(0)], [names]] = [sectionsNamed(elf, '.symtab'), sectionsNamed(elf, '.strtab')];
  const symbols: CodeSymbol[] = [];
  for (let at = 0; at < table.length; at += SYMBOL_SIZE_64) {
    if ((table[at + 4]! & 0xf) !== FUNCTION_SYMBOL) continue;
    const start = table.readUIntLE(at + 8, 6);
    const bytes = elf.subarray(start, start + table.readUIntLE(at + 16, 6));
    symbols.push({ name: stringAt(names, table.readUInt32LE(at)) ?? '', start, bytes });
  }
  return symbols.sort((a, b) => a.start - b.start);
}
