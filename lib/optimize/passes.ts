import { dce } from './dce.js';
import { gvn } from './gvn.js';
import { licm } from './licm.js';
import type { Pass } from './pass.js';

/** In the order in which they work best together. */
export const BUILT_IN_PASSES: readonly Pass[] = [gvn, licm, dce];

/** The built-in passes with these names, or a message that says what is wrong with the list. */
export function passesNamed(names: readonly string[]): Pass[] | string {
  const choices = `the passes are ${BUILT_IN_PASSES.map(({ name }) => name).join(', ')}`;
  const passes: Pass[] = [];
  for (const name of names) {
    const pass = BUILT_IN_PASSES.find((known) => known.name === name.toLowerCase());
    if (pass === undefined) return `no pass is named ${JSON.stringify(name)}; ${choices}`;
    passes.push(pass);
  }
  return passes.length > 0 ? passes : `no pass was named; ${choices}`;
}
