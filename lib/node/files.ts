/* Reads files and standard input, gunzipping what needs it, and lists the files of a folder. */
import { createReadStream, existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { fdir } from 'fdir';
import { describeSize } from '../diagnostics/limits.js';
import { concatBytes, decodeFile, NO_BYTES } from '../common/bytes.js';
import { isGzip, isUnmarkedUtf16, UNMARKED_UTF16 } from '../input/split/other-files.js';
import { errorCode, FileError, toFileError } from './errors.js';
import { logInput } from './read-log.js';

/** The input that stands for standard input. */
export const STANDARD_INPUT = '-';

const CHUNK_SIZE = 1024 * 1024;
// About the longest string that V8 can hold.
const LARGEST_TEXT = 500 * 1024 * 1024;

/** What messages call an input. */
export function displayName(path: string): string {
  return path === STANDARD_INPUT ? '<stdin>' : path;
}

export function isDartFile(path: string): boolean {
  return path.toLowerCase().endsWith('.dart');
}

export function isKernelFile(path: string): boolean {
  return path.toLowerCase().endsWith('.dill');
}

/** Whether the graphs of this input come from the compiler. */
export function isProgram(path: string): boolean {
  return isDartFile(path) || isKernelFile(path);
}

export function isSexpFile(path: string): boolean {
  return /\.sexp(?:\.gz)?$/i.test(path);
}

/** False too for what cannot be looked at: opening it will tell why. */
export function isFolder(path: string): boolean {
  try {
    return path !== STANDARD_INPUT && statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The files under a folder, sorted. Hidden entries, `node_modules` and links to folders are left out. */
export function filesUnder(folder: string): string[] {
  const isLeftOut = (name: string): boolean => name.startsWith('.') || name === 'node_modules';
  const walker = new fdir({ relativePaths: true, suppressErrors: false, exclude: isLeftOut });
  try {
    // Given `.`, fdir leaves the subfolders out of its paths.
    const paths = walker.crawl(resolve(folder)).sync();
    return paths
      .map((path) => join(folder, path))
      .filter((path) => !isLeftOut(basename(path)) && !isFolder(path))
      .sort();
  } catch (error) {
    throw toFileError(error, (error as NodeJS.ErrnoException).path ?? folder, 'read');
  }
}

/** The nearest file of this name in a folder above `file`. */
export function findAbove(file: string, name: string): string | undefined {
  for (let folder = dirname(resolve(file)); ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return join(folder, name);
    if (dirname(folder) === folder) return undefined;
  }
}

/** The way from a folder to a path, with forward slashes on every system. */
export function relativeTo(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

async function* rawChunks(path: string): AsyncGenerator<Uint8Array> {
  const stream =
    path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_SIZE });
  yield* stream as AsyncIterable<Buffer>;
}

async function* gunzipped(chunks: AsyncIterable<Uint8Array>, file: string): AsyncGenerator<Uint8Array> {
  const gunzip = createGunzip({ chunkSize: CHUNK_SIZE / 4 });
  const source = chunks[Symbol.asyncIterator]();
  let size = 0;
  let sizeWithoutPadding = 0;
  const measured = async function* (): AsyncGenerator<Uint8Array> {
    for (let next = await source.next(); next.done !== true; next = await source.next()) {
      const last = next.value.findLastIndex((byte) => byte !== 0);
      if (last >= 0) sizeWithoutPadding = size + last + 1;
      size += next.value.length;
      yield next.value;
    }
  };
  // The last stream reports the errors of all.
  yield* pipeline(measured(), gunzip, () => {}) as AsyncIterable<Buffer>;
  // zlib takes a zero after a member for padding, and stops there without a word, whatever follows.
  for await (const _ of measured()) if (sizeWithoutPadding > gunzip.bytesWritten) break;
  if (sizeWithoutPadding > gunzip.bytesWritten)
    throw new FileError(file, 'io', `cannot read ${file}: its gzip data is damaged (more follows its end)`);
}

export interface ChunkOptions {
  /** Gets the size of each part read, before gunzip. */
  readonly onBytesRead?: ((count: number) => void) | undefined;
}

/** The bytes of a file or of standard input as they arrive, gunzipped if need be. Throws `FileError`. */
export async function* readChunks(path: string, options: ChunkOptions = {}): AsyncGenerator<Uint8Array> {
  const source = rawChunks(path);
  try {
    let head: Uint8Array = NO_BYTES;
    while (head.length < 2) {
      const next = await source.next();
      if (next.done === true) break;
      head = head.length === 0 ? next.value : concatBytes([head, next.value]);
    }
    const all = (async function* (): AsyncGenerator<Uint8Array> {
      options.onBytesRead?.(head.length);
      yield head;
      for await (const chunk of source) {
        options.onBytesRead?.(chunk.length);
        yield chunk;
      }
    })();
    yield* isGzip(head) ? gunzipped(all, displayName(path)) : all;
  } catch (error) {
    const file = displayName(path);
    if (errorCode(error) === 'EISDIR') throw new FileError(file, 'io', `cannot read ${file}: it is a folder`);
    throw toFileError(error, file, 'read');
  } finally {
    void source.return(undefined);
  }
}

/** A whole input, for what is not read graph by graph. Throws `FileError`. */
export async function readBytes(path: string): Promise<Uint8Array> {
  logInput(path);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of readChunks(path)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LARGEST_TEXT) {
      const message = `this input is read whole, and is larger than the limit of ${describeSize(LARGEST_TEXT)}`;
      throw new FileError(displayName(path), 'limit', message);
    }
  }
  return concatBytes(chunks);
}

export async function readText(path: string): Promise<string> {
  const text = decodeFile(await readBytes(path));
  if (isUnmarkedUtf16(text)) throw new FileError(displayName(path), 'syntax', UNMARKED_UTF16);
  return text;
}
