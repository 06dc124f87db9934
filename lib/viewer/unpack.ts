/*
 * Unpacks what came with the page. A program's graphs take most of a second, so the first paint waits only for those
 * that it shows, and all else that reads a graph waits with `whenUnpacked`.
 */
import { groupBy } from '../common/maps.js';
import { type Source, sourceOf } from '../diagnostics/source.js';
import type { Piece } from '../input/piece.js';
import { gunzipMember } from './gunzip.js';
import { bytesOfBase64 } from './load.js';
import { PAYLOAD_ID, type PackedPayload, type PackedPiece, type Payload, partId } from './payload.js';

type Unpacking = PackedPiece & { content: Source };

/** The pieces of each part that is still packed. */
let packed = new Map<number, Unpacking[]>();
const waiting: (() => void)[] = [];

async function unpackElement(id: string): Promise<unknown> {
  const element = document.getElementById(id)!;
  element.remove();
  return new Response(gunzipMember(bytesOfBase64(element.textContent))).json();
}

/** Its pieces have no text until they are unpacked. */
export async function loadPayload(): Promise<Payload> {
  const head = (await unpackElement(PAYLOAD_ID)) as PackedPayload;
  const withRoom = (piece: PackedPiece): Unpacking => ({ ...piece, content: sourceOf('') });
  const [pieces, against] = [head.pieces.map(withRoom), head.against.map(withRoom)];
  packed = groupBy(pieces.concat(against), ({ part }) => part);
  return { ...head, pieces, against };
}

/** Without `wanted`, all that is left. Calls must not overlap. */
export async function unpack(wanted?: readonly Piece[]): Promise<void> {
  const isWanted = new Set(wanted);
  for (const [part, pieces] of packed) {
    if (wanted !== undefined && !pieces.some((piece) => isWanted.has(piece))) continue;
    const contents = (await unpackElement(partId(part))) as Source[];
    for (const [at, piece] of pieces.entries()) piece.content = contents[at]!;
    packed.delete(part);
  }
  if (packed.size === 0) for (const run of waiting.splice(0)) run();
}

/** Runs at once if all is unpacked, and otherwise when it is, in the order of the calls. */
export function whenUnpacked(run: () => void): void {
  if (packed.size === 0) run();
  else waiting.push(run);
}
