import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ROOT } from './docs.js';

/** The TypeScript files under these folders, by their paths from the project's root. */
export function sourceFiles(...folders: string[]): string[] {
  return folders
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map(
        (file) => `${folder}/${file.replaceAll('\\', '/')}`,
      ),
    )
    .filter((file) => /\.tsx?$/.test(file));
}

/** What an import in `file` names: a package, or a path from the project's root. */
export function importTarget(file: string, name: string): string {
  return name.startsWith('.') ? posix.join(posix.dirname(file), name) : name;
}
