import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isGlob, matchesGlob } from '../lib/common/glob.js';
import { isFolder } from '../lib/node/files.js';

/** The files that `dumps/*.txt` stands for, since Windows' shells pass it on as typed. Any other word is kept. */
export function expandWildcards(word: string): string[] {
  const [folder, pattern] = [dirname(word), basename(word)];
  if (!isGlob(pattern) || existsSync(word) || !isFolder(folder)) return [word];
  const names = readdirSync(folder).filter((name) => !name.startsWith('.') && matchesGlob(pattern, name));
  return names.length === 0 ? [word] : names.sort().map((name) => join(folder, name));
}
