/* Gets graphs into the page: from the page itself, from files and from pasted text. */
import { type Diagnostic, noteText } from '../diagnostics/diagnostic.js';
import { isGzip } from '../input/split/other-files.js';
import type { Piece } from '../input/piece.js';
import { PieceReader } from '../dump/piece-reader.js';
import { Selection } from '../dump/selection.js';
import { PAYLOAD_ID, type Payload } from './payload.js';

/** The limit applies after decompression, since the page keeps all of the text in memory. */
const MOST_MEBIBYTES = 512;

interface Loaded {
  readonly pieces: readonly Piece[];
  /** What could not be read, and why. */
  readonly problems: readonly string[];
}

export async function loadPayload(): Promise<Payload> {
  const binary = atob(document.getElementById(PAYLOAD_ID)!.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return (await new Response(await openStream(new Blob([bytes]))).json()) as Payload;
}

async function openStream(blob: Blob): Promise<ReadableStream<Uint8Array>> {
  const start = new Uint8Array(await blob.slice(0, 2).arrayBuffer());
  return isGzip(start) ? blob.stream().pipeThrough(new DecompressionStream('gzip')) : blob.stream();
}

export async function loadFiles(files: readonly File[]): Promise<Loaded> {
  const batches: Piece[][] = [];
  const problems: string[] = [];
  const onDiagnostic = ({ file, line, message, notes = [] }: Diagnostic): void => {
    problems.push([`${file}:${line}: ${message}`, ...notes.map(noteText)].join('\n'));
  };
  let size = 0;
  for (const file of files) {
    const reader = new PieceReader(file.name, new Selection({}), { onDiagnostic });
    try {
      const chunks = (await openStream(file)).getReader();
      for (let chunk = await chunks.read(); !chunk.done && !reader.hasStopped; chunk = await chunks.read()) {
        size += chunk.value.length;
        if (size > MOST_MEBIBYTES * 2 ** 20) {
          const hint = 'make a page of part of it with `dartil view --function NAME`';
          return { pieces: [], problems: [`${file.name} is over ${MOST_MEBIBYTES} MiB: ${hint}`] };
        }
        batches.push(reader.push(chunk.value));
      }
    } catch (error) {
      problems.push(`${file.name} could not be read to its end: ${String(error)}`);
    }
    batches.push(reader.end());
  }
  return { pieces: batches.flat(), problems };
}
