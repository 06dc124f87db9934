/* One entry of the cache: a folder of files that never change, with a manifest by which damage is noticed. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OpenFile } from './open-file.js';
import { digestOf } from './sources.js';

const MANIFEST = 'manifest';

interface Manifest<Facts> {
  readonly checksums: Readonly<Record<string, string>>;
  /** What the entry's maker wants to know of it without opening its files. */
  readonly facts: Facts;
}

/** Writes the manifest of a folder whose files are complete. Its first line is the digest of the rest. */
export function sealEntry(folder: string, files: readonly string[], facts: unknown): void {
  const checksums = files.map((name) => [name, OpenFile.with(join(folder, name), (file) => file.checksum())]);
  const json = JSON.stringify({ checksums: Object.fromEntries(checksums) as unknown, facts });
  writeFileSync(join(folder, MANIFEST), `${digestOf(json)}\n${json}`);
}

/** Undefined when it is missing or damaged. */
export function readManifest<Facts>(folder: string): Manifest<Facts> | undefined {
  try {
    const [digest, json = ''] = readFileSync(join(folder, MANIFEST), 'utf8').split('\n');
    return digest === digestOf(json) ? (JSON.parse(json) as Manifest<Facts>) : undefined;
  } catch {
    return undefined;
  }
}

export interface Entry<Facts> {
  readonly facts: Facts;
  readonly files: ReadonlyMap<string, OpenFile>;
}

/**
 * Undefined when any of it is missing or damaged. All is checked here, because its text is later read in the middle
 * of other work, where it is too late to compile again.
 */
export function openEntry<Facts>(folder: string): Entry<Facts> | undefined {
  const manifest = readManifest<Facts>(folder);
  if (manifest === undefined) return undefined;
  const files = new Map<string, OpenFile>();
  const isIntact = ([name, checksum]: readonly [string, string]): boolean => {
    try {
      files.set(name, new OpenFile(join(folder, name)));
      return files.get(name)!.checksum() === checksum;
    } catch {
      return false;
    }
  };
  if (Object.entries(manifest.checksums).every(isIntact)) return { facts: manifest.facts, files };
  for (const file of files.values()) file.close();
  return undefined;
}
