import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import type { Source } from '../diagnostics/source.js';
import { type Piece, sourceOfPiece } from '../input/piece.js';
import { DARK, FONT_FAMILY, LIGHT, type Palette } from '../render/palette.js';
import { diagramStyles } from '../render/svg.js';
import { type PackedPayload, type PackedPiece, partId, type Payload, PAYLOAD_ID } from '../viewer/payload.js';
import { packageFile } from './package-files.js';

/** The page unpacks the graphs in parts of about this many characters, first the one that it shows. */
const PART_SIZE = 1024 * 1024;

/** In base64, no text of a dump is ever read as markup. */
function dataElement(id: string, data: unknown): string {
  return `<script type="text/plain" id="${id}">${gzipSync(JSON.stringify(data)).toString('base64')}</script>`;
}

/** scripts/bundle-viewer.ts puts these beside the compiled library. */
function readAsset(name: string): string {
  return readFileSync(packageFile(`dist/viewer/${name}`), 'utf8');
}

/**
 * The interactive viewer as one HTML document that works offline. It shows `pieces`, which `splitGraphs` finds,
 * and compares them with `against`. With no pieces, it waits for a file or a paste.
 */
export function writePage(pieces: readonly Piece[], against: readonly Piece[] = []): string {
  return pageHolding({ pieces, against });
}

export function pageHolding({ pieces, against, ...rest }: Payload): string {
  const parts: Source[][] = [];
  let room = 0;
  const packPiece = (piece: Piece): PackedPiece => {
    if (room <= 0) {
      parts.push([]);
      room = PART_SIZE;
    }
    const source = sourceOfPiece(piece);
    room -= source.text.length;
    parts.at(-1)!.push(source);
    const { content: _, ...heading } = piece;
    return { ...heading, part: parts.length - 1 };
  };
  const head: PackedPayload = { ...rest, pieces: pieces.map(packPiece), against: against.map(packPiece) };
  const script = readAsset('page.js');
  // The page's policy lets no other script run, and nothing be fetched. Its worker is a copy of this script.
  const scriptHash = createHash('sha256').update(script).digest('base64');
  const names = Object.keys(LIGHT) as (keyof Palette)[];
  const colours = names.map((name) => `--${name}:light-dark(${LIGHT[name]},${DARK[name]});`).join('');
  const variables = Object.fromEntries(names.map((name) => [name, `var(--${name})`])) as Palette;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${scriptHash}'; worker-src blob:; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>dartil</title>
<style>
:root{${colours}--mono:${FONT_FAMILY}}
${diagramStyles(variables)}${readAsset('page.css')}</style>
</head>
<body>
<noscript>This viewer of Dart IL needs JavaScript.</noscript>
${[dataElement(PAYLOAD_ID, head), ...parts.map((part, at) => dataElement(partId(at), part))].join('\n')}
<script>${script}</script>
</body>
</html>
`;
}
