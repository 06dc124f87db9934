/*
 * Finds the files that ship with dartil: threads' entry points, the viewer's assets and package.json. A path relative
 * to `import.meta.url` would not do, because a module runs both from its own file and from inside a bundle.
 */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

/** `path` starts at the package's root, as in `dist/viewer/page.js`. */
export function packageFile(path: string): URL {
  // Node lets a package name itself, wherever it is installed.
  return new URL(path, pathToFileURL(createRequire(import.meta.url).resolve('dartil/package.json')));
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
}
