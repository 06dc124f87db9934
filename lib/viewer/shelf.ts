/* The dumps that this tab has opened, so that Back and a reload find them again. */
import { type Dump, dumpOf, isOwn, OWN } from './dump.js';
import { bytesOfBase64, loadFiles } from './load.js';
import type { Payload } from './payload.js';

/** An older one is read from its files again. */
const MOST_IN_MEMORY = 4;
/** A tab's storage holds about five million characters. */
const MOST_STORED_BYTES = 3_000_000;

type StoredFiles = readonly (readonly [name: string, base64: string])[];

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^.*,/, ''));
    reader.onerror = () => reject(reader.error!);
    reader.readAsDataURL(file);
  });
}

/** Pieces of one name are taken for one input, so each file gets a name that no other has. */
function withOwnNames(files: readonly File[], others: readonly string[]): File[] {
  const taken = new Set(others);
  return files.map((file) => {
    let { name } = file;
    for (let count = 2; taken.has(name); count++) name = `${file.name} (${count})`;
    taken.add(name);
    return name === file.name ? file : new File([file], name);
  });
}

export class Shelf {
  readonly #own = new Map<string, Dump>();
  /** The one that was used last comes last. */
  readonly #recent = new Map<string, Dump>();
  readonly #files = new Map<string, readonly File[]>();
  readonly #stored = new Set<string>();

  constructor({ pieces, against, againstFile, ...contents }: Payload) {
    const [ours, theirs] = [pieces, against].map((each) => [...new Set(each.map(({ file }) => file))]);
    if (theirs!.length === 0 && againstFile !== undefined) theirs!.push(againstFile);
    if (pieces.length > 0) this.#own.set(OWN.dump, dumpOf(OWN.dump, pieces, ours!, theirs, contents));
    if (theirs!.length > 0) this.#own.set(OWN.against, dumpOf(OWN.against, against, theirs!, ours));
  }

  outlastsReload(dump: Dump): boolean {
    return isOwn(dump) || this.#stored.has(dump.id);
  }

  /** `beside` is the dump that these files are to be compared with. */
  async add(
    given: readonly File[],
    beside: Dump | undefined,
    isWanted: () => boolean,
  ): Promise<{ dump: Dump | undefined; problems: readonly string[] }> {
    const id = `dartil-${crypto.getRandomValues(new Uint32Array(2)).join('-')}`;
    const files = withOwnNames(given, beside?.fileLabels ?? []);
    const read = await this.#read(id, files, isWanted);
    if (read.dump !== undefined) await this.#store(id, files);
    return read;
  }

  /** Undefined for one that was too large to outlast a reload, or whose file is gone. */
  async get(id: string | undefined): Promise<Dump | undefined> {
    if (id === undefined) return undefined;
    if (this.#own.has(id)) return this.#own.get(id);
    const dump = this.#recent.get(id);
    if (dump !== undefined) return this.#remember(dump);
    return (await this.#read(id, this.#files.get(id) ?? this.#fetch(id), () => true)).dump;
  }

  async #read(id: string, files: readonly File[], isWanted: () => boolean): ReturnType<Shelf['add']> {
    const { pieces, problems } = await loadFiles(files, isWanted);
    if (pieces.length === 0 || !isWanted()) return { dump: undefined, problems };
    this.#files.set(id, files);
    const names = [...new Set(pieces.map(({ file }) => file))];
    return { dump: this.#remember(dumpOf(id, pieces, names)), problems };
  }

  #remember(dump: Dump): Dump {
    this.#recent.delete(dump.id);
    this.#recent.set(dump.id, dump);
    for (const id of [...this.#recent.keys()].slice(0, -MOST_IN_MEMORY)) this.#recent.delete(id);
    return dump;
  }

  async #store(id: string, files: readonly File[]): Promise<void> {
    if (files.reduce((sum, { size }) => sum + size, 0) > MOST_STORED_BYTES) return;
    try {
      const stored: StoredFiles = await Promise.all(
        files.map(async (file) => [file.name, await base64Of(file)] as const),
      );
      sessionStorage.setItem(id, JSON.stringify(stored));
      this.#stored.add(id);
    } catch {
      // The storage is full or forbidden. The page then asks before it is left.
    }
  }

  #fetch(id: string): File[] {
    try {
      const stored = JSON.parse(sessionStorage.getItem(id) ?? '[]') as StoredFiles;
      if (stored.length > 0) this.#stored.add(id);
      return stored.map(([name, base64]) => new File([bytesOfBase64(base64)], name));
    } catch {
      return [];
    }
  }
}
