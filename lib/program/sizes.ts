import type { Source } from '../diagnostics/source.js';
import { type JsonReport, readJsonReport } from './json-input.js';
import type { Program } from './program.js';
import { spellingKey } from '../vm/spelling.js';

/** The bytes of machine code under each function's name, spelled as in a trace. */
export type CodeSizes = ReadonlyMap<string, number>;

/** Reads the file that `--print-instructions-sizes-to` writes. Stubs belong to no function and are left out. */
export function readCodeSizes(source: Source): JsonReport<CodeSizes> {
  return readJsonReport(source, 'instruction sizes file', (json) => {
    if (!Array.isArray(json)) return 'it is not an array';
    const sizes = new Map<string, number>();
    for (const [index, entry] of json.entries()) {
      const { l: library, c: owner, n: name, s: size } = Object(entry) as Record<string, unknown>;
      if (typeof name !== 'string' || typeof size !== 'number') return `entry ${index} lacks "n" or "s"`;
      if (typeof library !== 'string' || name.startsWith('[Stub] ')) continue;
      const className = typeof owner === 'string' && owner !== '::' ? owner : '';
      const key = `${library}:${className}:${name.replace(/^\[(?:Un)?[Oo]ptimized\] /, '')}`;
      sizes.set(key, (sizes.get(key) ?? 0) + size);
    }
    return sizes;
  });
}

/** Gives each function its size, and returns how many have one. The VM lists identical code under one name. */
export function applyCodeSizes(program: Program, sizes: CodeSizes): number {
  const keyOf = program.source === 'trace' ? (name: string): string => name : spellingKey;
  const unclaimed = new Map<string, number>();
  for (const [name, size] of sizes) unclaimed.set(keyOf(name), (unclaimed.get(keyOf(name)) ?? 0) + size);
  let found = 0;
  for (const entity of program.functions) {
    const key = keyOf(entity.name);
    entity.bytes = unclaimed.get(key);
    if (unclaimed.delete(key)) found++;
  }
  return found;
}
