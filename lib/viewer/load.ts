/* Gets graphs into the page: from files and from pasted text. */
import { type Diagnostic, noteText } from '../diagnostics/diagnostic.js';
import { PieceReader } from '../dump/piece-reader.js';
import { Selection } from '../dump/selection.js';
import type { Piece } from '../input/piece.js';
import { isGzip } from '../input/split/other-files.js';
import { drain, gunzip, type Unpacked } from './gunzip.js';

/** The limit applies after decompression, since the page keeps all of the text in memory. */
const MOST_MEBIBYTES = 512;
/** How long the splitting of a file may keep events waiting. */
const SLICE_MS = 50;

interface Loaded {
  readonly pieces: readonly Piece[];
  /** What could not be read, and why. */
  readonly problems: readonly string[];
}

export function bytesOfBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Why a file is not worth reading, if its name tells. */
export function whyNotDump({ name }: File): string | undefined {
  if (!/\.(?:dart|dill)$/i.test(name)) return undefined;
  return `${name} is a Dart program, and this page cannot compile: run \`dartil view ${name} -o page.html\``;
}

async function unpack(file: File, most: number): Promise<Unpacked> {
  if (file.size > most) return { chunks: [], size: file.size, ending: 'too-large' };
  const start = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  return isGzip(start) ? gunzip(new Uint8Array(await file.arrayBuffer()), most) : drain(file.stream(), most);
}

/** Stops early, with what it has, once `isWanted` turns false. */
export async function loadFiles(files: readonly File[], isWanted: () => boolean): Promise<Loaded> {
  const batches: Piece[][] = [];
  const problems: string[] = [];
  const onDiagnostic = ({ file, line, message, notes = [] }: Diagnostic): void => {
    problems.push([`${file}:${line}: ${message}`, ...notes.map(noteText)].join('\n'));
  };
  let room = MOST_MEBIBYTES * 2 ** 20;
  let pausedAt = performance.now();
  for (const file of files) {
    const unpacked = await unpack(file, room).catch((error: unknown) => {
      problems.push(`${file.name} could not be read: ${String(error)}`);
    });
    if (unpacked === undefined) continue;
    if (unpacked.ending === 'too-large') {
      const hint = 'make a page of part of it with `dartil view --function NAME`';
      return { pieces: [], problems: [`${file.name} is over ${MOST_MEBIBYTES} MiB: ${hint}`] };
    }
    if (unpacked.ending === 'damaged')
      problems.push(`${file.name} is damaged or cut short, and could not be read to its end`);
    room -= unpacked.size;
    const reader = new PieceReader(file.name, new Selection({}), { onDiagnostic });
    for (const chunk of unpacked.chunks) {
      if (reader.hasStopped || !isWanted()) break;
      batches.push(reader.push(chunk));
      if (performance.now() < pausedAt + SLICE_MS) continue;
      await new Promise((resume) => setTimeout(resume));
      pausedAt = performance.now();
    }
    if (unpacked.size > 0 || unpacked.ending === 'whole') batches.push(reader.end());
  }
  return { pieces: batches.flat(), problems };
}
