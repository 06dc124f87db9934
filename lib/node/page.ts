import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { type Piece, sourceOfPiece } from '../input/piece.js';
import { DARK, FONT_FAMILY, LIGHT, type Palette } from '../render/palette.js';
import { diagramStyles } from '../render/svg.js';
import { type Payload, PAYLOAD_ID } from '../viewer/payload.js';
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
  // The page's policy lets no other script run, and nothing be fetched.
  const scriptHash = createHash('sha256').update(script).digest('base64');
  // In base64, no text of a dump is ever read as markup.
  const packed = gzipSync(JSON.stringify(payload)).toString('base64');
  const names = Object.keys(LIGHT) as (keyof Palette)[];
  const colours = names.map((name) => `--${name}:light-dark(${LIGHT[name]},${DARK[name]});`).join('');
  const variables = Object.fromEntries(names.map((name) => [name, `var(--${name})`])) as Palette;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>dartil</title>
<style>
:root{${colours}--mono:${FONT_FAMILY}}
${diagramStyles(variables)}${readAsset('page.css')}</style>
</head>
<body>
<noscript>This viewer of Dart IL needs JavaScript.</noscript>
<script type="text/plain" id="${PAYLOAD_ID}">${packed}</script>
<script>${script}</script>
</body>
</html>
`;
}
