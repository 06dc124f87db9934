/* Where the Dart files of a program and of its SDK are on this machine. */
import { readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { decodeFile } from '../common/bytes.js';
import { getOrAdd } from '../common/maps.js';
import { checksumOf } from '../dart/checksum.js';
import type { ProgramFiles } from '../dart/source-files.js';
import { type Source, sourceOf } from '../diagnostics/source.js';
import type { SourceFinder } from '../query/describe-hits.js';
import { isDartFile } from './files.js';
import type { PackageConfig } from './packages.js';

interface SdkLibrary {
  readonly uri: string;
  readonly patches?: string | readonly string[];
}

/** The text of a Dart file with LF for every line break, or undefined if it is gone. */
export function readSourceFile(path: string): string | undefined {
  try {
    // Reading a pipe or a device might never end.
    return statSync(path).isFile() ? decodeFile(readFileSync(path)).replace(/\r\n?/g, '\n') : undefined;
  } catch {
    return undefined;
  }
}

/** The files of each `dart:` library, from the SDK's own list. Later SDKs keep most of the VM's under `vm_common`. */
function sdkLibrariesIn(sdkRoot: string): Map<string, string[]> {
  const folder = join(sdkRoot, 'lib');
  const targets = JSON.parse(readSourceFile(join(folder, 'libraries.json')) ?? '{}') as Partial<
    Record<string, { libraries: Record<string, SdkLibrary> }>
  >;
  const libraries = Object.entries({ ...targets.vm_common?.libraries, ...targets.vm?.libraries });
  return new Map(
    libraries.map(([name, { uri, patches = [] }]) => [
      `dart:${name}`,
      [uri, patches].flat().map((path) => join(folder, path)),
    ]),
  );
}

export function programFiles(
  sdkRoot: string,
  packages: PackageConfig,
  sources: readonly string[],
): ProgramFiles {
  const sdk = sdkLibrariesIn(sdkRoot);
  return {
    rootsOf: (library) => sdk.get(library) ?? [packages.pathOf(library, sdkRoot) ?? []].flat(),
    pathOf: (uri, from) => packages.pathOf(uri, from),
    sdkLibraries: [...sdk.keys()],
    sources,
    read: readSourceFile,
  };
}

/** The path to show: from the current folder, if the file is under it. */
export function nearbyPath(file: string): string {
  const nearby = relative('', file);
  return nearby.startsWith('..') ? file : nearby;
}

/** Reads each file once. A dump may name any path, so only a Dart file that has the frame's checksum is given. */
export function sourceFinder(): SourceFinder {
  const sources = new Map<string, Source | undefined>();
  return ({ file, checksum }) =>
    getOrAdd(sources, `${checksum} ${file}`, () => {
      const text = file !== undefined && isDartFile(file) ? readSourceFile(file) : undefined;
      if (text === undefined || checksumOf(text) !== checksum) return undefined;
      return sourceOf(text, nearbyPath(file!));
    });
}
