/*
 * Works out which library in a dump is a given Dart file, so that a guard never passes on another library's function.
 */
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { partsIn } from '../../dart/parts.js';
import { findAbove, isDartFile, relativeTo } from '../files.js';
import { PackageConfig } from '../packages.js';

/** The `part` and `part of` directives of a file, with their paths. */
function partsOf(file: string): { isPartOf: boolean; path: string | undefined }[] {
  const packages = PackageConfig.above(file);
  return partsIn(readFileSync(file, 'utf8')).map(({ isPartOf, uri }) => ({
    isPartOf,
    path: uri && packages.pathOf(uri, file),
  }));
}

/** The file that a part belongs to, which is the one that the VM names. Any other file is its own library. */
function libraryFileOf(file: string, root: string): string {
  const partOf = partsOf(file).find(({ isPartOf }) => isPartOf);
  if (partOf === undefined) return file;
  if (partOf.path !== undefined) return partOf.path;
  for (
    let folder = dirname(file);
    folder.startsWith(root) && folder !== dirname(folder);
    folder = dirname(folder)
  ) {
    const library = readdirSync(folder)
      .map((name) => join(folder, name))
      .find((other) => isDartFile(other) && partsOf(other).some(({ path }) => path === file));
    if (library !== undefined) return library;
  }
  return file;
}

function commonFolder(first: string, second: string): string {
  let folder = dirname(first);
  while (relative(folder, second).startsWith('..') && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

/**
 * Tells whether a library's URI stands for `file`, in the graphs of `input`. A dump may have been made in another
 * checkout or under a scheme of the build's own, so there it is enough that the path within the project agrees.
 */
export function libraryMatcher(file: string, input: string, config?: string): (uri: string) => boolean {
  const pubspec = findAbove(file, 'pubspec.yaml');
  const root = pubspec === undefined ? commonFolder(resolve(file), resolve(input)) : dirname(pubspec);
  const library = libraryFileOf(resolve(file), root);
  const packages = PackageConfig.of(input, config);
  const inProject = `/${relativeTo(root, library)}`;
  const packageName = pubspec && /^name:\s*['"]?(\w+)/m.exec(readFileSync(pubspec, 'utf8'))?.[1];
  return (uri) => {
    const path = uri.startsWith('file:') ? fileURLToPath(uri) : packages.pathOf(uri, input);
    const exists = path !== undefined && existsSync(path) && existsSync(library);
    if (exists && realpathSync(path) === realpathSync(library)) return true;
    if (isDartFile(input) || (exists && !relative(root, path).startsWith('..'))) return false;
    const [, name, inLib] = /^package:(\w+)(\/.*)/.exec(uri) ?? [];
    const shown = inLib === undefined ? uri : `/lib${inLib}`;
    if (name !== undefined && name !== (packageName ?? name)) return false;
    return [inProject, encodeURI(inProject)].some((ending) => shown.endsWith(ending));
  };
}
