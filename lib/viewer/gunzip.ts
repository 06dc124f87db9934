/*
 * Unpacks gzip data of any number of members, which is what dartil itself writes. The browser's own stream checks a
 * member well, but stops at its end and does not tell where that was, so the likely ends are tried in turn.
 */
import { isGzip } from '../input/split/other-files.js';

const HEADER_SIZE = 10;
/** Packed data looks like a header about once in 10 GB, so with more false ends the member is damaged. */
const MOST_FALSE_ENDS = 3;
/** How many zeros an empty member ends in. Any more after a member are padding. */
const MOST_OWN_ZEROS = 9;

export interface Unpacked {
  readonly chunks: Uint8Array[];
  readonly size: number;
  readonly ending: 'whole' | 'damaged' | 'too-large';
}

/** Reads a stream to its end, to its first fault, or until it passes `most` bytes. */
export async function drain(stream: ReadableStream<Uint8Array>, most: number): Promise<Unpacked> {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      size += next.value.length;
      if (size > most) {
        void reader.cancel();
        return { chunks: [], size, ending: 'too-large' };
      }
      chunks.push(next.value);
    }
    return { chunks, size, ending: 'whole' };
  } catch {
    return { chunks, size, ending: 'damaged' };
  }
}

export function gunzipMember(bytes: Uint8Array<ArrayBuffer>): ReadableStream<Uint8Array> {
  return new Response(bytes).body!.pipeThrough(new DecompressionStream('gzip'));
}

function looksLikeHeader(header: Uint8Array): boolean {
  const [, , method, flags = 0, , , , , level = 1] = header;
  return isGzip(header) && method === 8 && flags < 0x20 && [0, 2, 4].includes(level);
}

/** Where the member at `start` may end, and where the next would then begin. */
function* endsOf(bytes: Uint8Array, start: number): Generator<readonly [end: number, next: number]> {
  let tried = 0;
  for (let at = bytes.indexOf(0x1f, start + HEADER_SIZE); at >= 0; at = bytes.indexOf(0x1f, at + 1)) {
    if (!looksLikeHeader(bytes.subarray(at, at + HEADER_SIZE))) continue;
    yield [at, at];
    if (++tried > MOST_FALSE_ENDS) return;
  }
  yield [bytes.length, bytes.length];
  const zeros = bytes.findLastIndex((byte) => byte !== 0) + 1;
  for (let end = zeros; end < Math.min(bytes.length, zeros + MOST_OWN_ZEROS + 1); end++)
    yield [end, bytes.length];
}

/** Of damaged data, gives what came before the damage. */
export async function gunzip(bytes: Uint8Array<ArrayBuffer>, most: number): Promise<Unpacked> {
  const members: Uint8Array[][] = [];
  let [size, start] = [0, 0];
  while (start < bytes.length) {
    let best: Unpacked = { chunks: [], size: 0, ending: 'damaged' };
    for (const [end, next] of endsOf(bytes, start)) {
      const tried = await drain(gunzipMember(bytes.subarray(start, end)), most - size);
      if (tried.ending !== 'damaged' || tried.size > best.size) best = tried;
      if (tried.ending === 'damaged') continue;
      start = next;
      break;
    }
    members.push(best.chunks);
    size += best.size;
    if (best.ending !== 'whole') return { chunks: members.flat(), size, ending: best.ending };
  }
  return { chunks: members.flat(), size, ending: 'whole' };
}
