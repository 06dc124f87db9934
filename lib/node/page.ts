import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { type Piece, sourceOfPiece } from '../input/piece.js';
import { pageHtml } from '../viewer/page/html.js';
import type { Payload } from '../viewer/page/payload.js';
import { packageFile } from './package-files.js';

/** The most text of graphs that one page holds, in bytes. With more it opens slowly, and is too large to attach. */
export const PAGE_LIMIT = 64 * 1024 * 1024;

/** scripts/bundle-viewer.ts puts these beside the compiled library. */
function readAsset(name: string): string {
  return readFileSync(packageFile(`dist/viewer/${name}`), 'utf8');
}

/**
 * The interactive viewer as one HTML document that works offline. It shows `pieces`, which `splitGraphs` finds,
 * and compares them with `against`. With no pieces, it waits for a file or a paste.
 */
export function writePage(pieces: readonly Piece[], against: readonly Piece[] = []): string {
  const decoded = (piece: Piece): Piece => ({ ...piece, content: sourceOfPiece(piece) });
  const payload: Payload = { pieces: pieces.map(decoded), against: against.map(decoded) };
  const script = readAsset('page.js');
  return pageHtml({
    script,
    scriptHash: createHash('sha256').update(script).digest('base64'),
    styles: readAsset('page.css'),
    payload: gzipSync(JSON.stringify(payload)).toString('base64'),
  });
}
