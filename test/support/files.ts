import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from './cli.js';

/** Writes files into a folder, by default a new one whose name needs quoting, and returns it. */
export function makeFiles(
  files: Record<string, string>,
  folder = join(scratchFolder(), 'a folder; $x'),
): string {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
