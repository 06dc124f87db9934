import type { Semantics, SemanticsTable } from '../machine.js';

/** Gives each of the opcodes, which are parted by spaces, the same meaning. */
export function family(opcodes: string, semantics: Semantics): SemanticsTable {
  return Object.fromEntries(opcodes.split(' ').map((name) => [name, semantics]));
}
