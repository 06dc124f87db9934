/* Dart's `.dart_tool/package_config.json`, which says where each `package:` URI is. */
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { findAbove } from './files.js';
import { FileError } from './errors.js';

interface PackageEntry {
  readonly name: string;
  readonly rootUri: string;
  readonly packageUri?: string;
}

function readEntries(path: string): readonly PackageEntry[] {
  try {
    return [...(JSON.parse(readFileSync(path, 'utf8')) as { packages: PackageEntry[] }).packages];
  } catch (error) {
    throw new FileError(path, 'io', `cannot read the package config ${path}: ${(error as Error).message}`);
  }
}

export class PackageConfig {
  readonly #roots = new Map<string, URL>();
  readonly #folders = new Map<string, URL>();

  /** Without a path, there are no packages. Throws `FileError`. */
  constructor(readonly path: string | undefined) {
    if (path === undefined) return;
    for (const { name, rootUri, packageUri = '' } of readEntries(path)) {
      const root = new URL(`${rootUri}`.replace(/\/?$/, '/'), pathToFileURL(path));
      this.#roots.set(name, root);
      this.#folders.set(name, new URL(packageUri.replace(/(?<=[^/])$/, '/'), root));
    }
  }

  /** The nearest one above a file, as the SDK finds it. */
  static above(file: string): PackageConfig {
    return new PackageConfig(findAbove(file, join('.dart_tool', 'package_config.json')));
  }

  /** The one that a program is compiled with: that at `path` if one is named. */
  static of(program: string, path: string | undefined): PackageConfig {
    return path === undefined ? PackageConfig.above(program) : new PackageConfig(resolve(path));
  }

  /** The package whose folder holds a file. Of two, one inside the other, it is the inner. */
  packageOf(file: string): string | undefined {
    const { href } = pathToFileURL(file);
    const holders = [...this.#roots].filter(([, root]) => href.startsWith(root.href));
    return holders.sort(([, a], [, b]) => b.href.length - a.href.length)[0]?.[0];
  }

  /** The file that a URI in the file `from` stands for, unless it is in the SDK or in no known package. */
  pathOf(uri: string, from: string): string | undefined {
    const [, name, rest] = /^package:([^/]+)\/(.*)/s.exec(uri) ?? [];
    const base = name === undefined ? pathToFileURL(from) : this.#folders.get(name);
    const url = base && URL.parse(rest ?? uri, base.href);
    return url?.protocol === 'file:' && url.host === '' ? fileURLToPath(url) : undefined;
  }
}
