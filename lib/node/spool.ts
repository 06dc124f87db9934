/* Holds many texts for later. The first few megabytes stay in memory, and the rest go to a temporary file. */
import { hash } from 'node:crypto';
import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeUtf8, encodeUtf8 } from '../common/bytes.js';
import type { Piece } from '../input/piece.js';
import { cleanUpAtExit, makeTemporaryFolder } from './cleanup.js';
import { toFileError } from './errors.js';

const MOST_IN_MEMORY = 16 * 1024 * 1024;

/** What stays in memory to tell whether two texts are equal. */
export function digestOfText(text: string): string {
  return hash('sha256', text, 'base64');
}

interface SpoolFile {
  readonly path: string;
  readonly descriptor: number;
  readonly remove: () => void;
  size: number;
}

function openSpoolFile(): SpoolFile {
  const folder = makeTemporaryFolder();
  const path = join(folder.path, 'spool');
  const descriptor = openSync(path, 'wx+');
  const remove = cleanUpAtExit(() => {
    closeSync(descriptor);
    folder.remove();
  });
  return { path, descriptor, remove, size: 0 };
}

/** Each `keep…` returns what fetches the thing again, until `close`. Failures are thrown as `FileError`. */
export class Spool {
  #file: SpoolFile | undefined;

  constructor(private room = MOST_IN_MEMORY) {}

  keepText(text: string): () => string {
    const fetch = this.#keep(encodeUtf8(text));
    return () => decodeUtf8(fetch());
  }

  keepPiece(piece: Piece): () => Piece {
    const { content } = piece;
    if (content instanceof Uint8Array) return pieceFetcher(piece, this.#keep(content));
    const { text, ...source } = content;
    const fetch = this.keepText(text);
    return pieceFetcher(piece, () => ({ ...source, text: fetch() }));
  }

  close(): void {
    this.#file?.remove();
  }

  #keep(bytes: Uint8Array): () => Uint8Array {
    const { length } = bytes;
    if (length > this.room) return this.#reader(this.#append(bytes), length);
    this.room -= length;
    // A copy, since a view keeps all of its buffer alive.
    return fetcherOf(new Uint8Array(bytes));
  }

  #append(bytes: Uint8Array): number {
    try {
      const file = (this.#file ??= openSpoolFile());
      writeFileSync(file.descriptor, bytes);
      return (file.size += bytes.length) - bytes.length;
    } catch (error) {
      throw toFileError(error, this.#file?.path ?? 'a temporary file', 'write');
    }
  }

  #reader(offset: number, length: number): () => Uint8Array {
    return () => {
      const bytes = Buffer.allocUnsafe(length);
      readSync(this.#file!.descriptor, bytes, 0, length, offset);
      return bytes;
    };
  }
}

function fetcherOf(bytes: Uint8Array): () => Uint8Array {
  return () => bytes;
}

/** The fields are held one by one, which takes a fraction of the room of a copy that lacks one. */
function pieceFetcher(piece: Piece, fetch: () => Piece['content']): () => Piece {
  const { format, file, line, name, functionKind, pass, bodyId, index, compilation, occurrence, role } =
    piece;
  return () => ({
    format,
    file,
    line,
    name,
    functionKind,
    pass,
    content: fetch(),
    bodyId,
    index,
    compilation,
    occurrence,
    role,
  });
}
