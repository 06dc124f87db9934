/*
 * The folder in which compilations are kept. Several processes use it at once without a lock: an entry comes and goes
 * by one rename, and whoever uses one holds its files open.
 */
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { getOrAdd } from '../../common/maps.js';
import { makeTemporaryFolder, type TemporaryFolder } from '../cleanup.js';
import { FileError } from '../errors.js';
import { type Entry, openEntry, readManifest } from './entry.js';

const DEFAULT_MEGABYTES = 2000;
/** Nothing with another name is ever removed. */
const ENTRY_NAME = /^[\da-f]{32}-[\da-f]{32}$/;
const DRAFT_PREFIX = 'draft-';
/** An entry this fresh may be about to be opened. */
const GRACE_MS = 10_000;
/** A draft this old was left by a process that was killed. */
const ABANDONED_MS = 6 * 60 * 60 * 1000;
const MOST_KEPT_OPEN = 8;

/** For upkeep, which another process may be doing too, and whose failure must not stop a command. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function sizeLimit(): number {
  const text = process.env.DARTIL_CACHE_MB || String(DEFAULT_MEGABYTES);
  if (/^\d+$/.test(text)) return Number(text) * 1e6;
  throw new FileError('DARTIL_CACHE_MB', 'io', `DARTIL_CACHE_MB must be a whole number, not '${text}'`);
}

export class Cache {
  /** The entries used last, oldest first, so that many questions about one program check it once. */
  readonly #opened = new Map<string, Entry<unknown>>();

  constructor(readonly folder: string) {}

  /** The names and facts of the entries whose names start so. */
  list<Facts>(prefix: string): { name: string; facts: Facts }[] {
    return this.#names()
      .filter((name) => name.startsWith(prefix))
      .flatMap((name) => {
        const manifest = readManifest<Facts>(join(this.folder, name));
        return manifest === undefined ? [] : { name, facts: manifest.facts };
      });
  }

  /** A damaged entry is removed, which makes room for a new one. */
  open<Facts>(name: string): Entry<Facts> | undefined {
    const path = join(this.folder, name);
    if (!fs.existsSync(path)) return undefined;
    attempt(() => fs.utimesSync(path, new Date(), new Date()));
    const known = this.#opened.get(name) as Entry<Facts> | undefined;
    const isSound = known !== undefined && [...known.files.values()].every((file) => file.isUntouched);
    const entry = isSound ? known : openEntry<Facts>(path);
    this.#opened.delete(name);
    if (entry === undefined) this.#remove(name);
    else this.#opened.set(name, entry);
    if (this.#opened.size > MOST_KEPT_OPEN) this.#opened.delete([...this.#opened.keys()][0]!);
    return entry;
  }

  /** A folder to make an entry in. */
  draft(): TemporaryFolder {
    return makeTemporaryFolder(join(this.folder, DRAFT_PREFIX));
  }

  /** Puts a sealed draft in place, unless it has no name or another run was first, and opens it. Throws `FileError`. */
  keep<Facts>(draft: TemporaryFolder, name: string | undefined): Entry<Facts> {
    const limit = sizeLimit();
    let entry: Entry<Facts> | undefined;
    if (name !== undefined) {
      const path = join(this.folder, name);
      if (fs.existsSync(path) && readManifest(path) === undefined) this.#remove(name);
      attempt(() => fs.renameSync(draft.path, path));
      entry = this.open(name);
    }
    entry ??= openEntry(draft.path);
    this.#evict(limit, name);
    if (entry !== undefined) return entry;
    throw new FileError(this.folder, 'io', `cannot read back what was written to ${this.folder}`);
  }

  #names(): string[] {
    return attempt(() => fs.readdirSync(this.folder)) ?? [];
  }

  #remove(name: string): void {
    const doomed = join(this.folder, DRAFT_PREFIX + randomUUID());
    attempt(() => {
      fs.renameSync(join(this.folder, name), doomed);
      fs.rmSync(doomed, { recursive: true, force: true });
    });
  }

  /** Removes the entries that were used longest ago, until the rest fit. */
  #evict(limit: number, spared: string | undefined): void {
    const found = this.#names().flatMap((name) => attempt(() => this.#measure(name)) ?? []);
    let total = 0;
    for (const { name, size, age } of found.sort((a, b) => a.age - b.age)) {
      if (name.startsWith(DRAFT_PREFIX) && age > ABANDONED_MS) this.#remove(name);
      if (!ENTRY_NAME.test(name)) continue;
      total += size;
      if (total > limit && age > GRACE_MS && name !== spared) this.#remove(name);
    }
  }

  #measure(name: string): { name: string; size: number; age: number } {
    const path = join(this.folder, name);
    const size = fs.readdirSync(path).reduce((sum, file) => sum + fs.statSync(join(path, file)).size, 0);
    return { name, size, age: Date.now() - fs.statSync(path).mtimeMs };
  }
}

/** Makes the folder, and tells whether it can be written and is this user's alone: it holds their source code. */
function claimFolder(folder: string): boolean {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = fs.statSync(folder);
  if (uid !== (process.getuid?.() ?? uid)) return false;
  if ((mode & 0o077) !== 0) fs.chmodSync(folder, 0o700);
  fs.accessSync(folder, fs.constants.W_OK);
  return true;
}

const caches = new Map<string, Cache>();
let temporary: Cache | undefined;

/** The user's cache if it is wanted and usable, and otherwise one that ends with this process. */
export function findCache(isWanted = true): Cache {
  const folder = resolve(process.env.DARTIL_CACHE_DIR || envPaths('dartil', { suffix: '' }).cache, 'builds');
  if (isWanted && attempt(() => claimFolder(folder)) === true)
    return getOrAdd(caches, folder, () => new Cache(folder));
  if (temporary === undefined || !fs.existsSync(temporary.folder))
    temporary = new Cache(makeTemporaryFolder().path);
  return temporary;
}
