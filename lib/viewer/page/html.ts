import { DARK, FONT_FAMILY, LIGHT, type Palette } from '../../render/palette.js';
import { diagramStyles } from '../../render/svg.js';
import { PAYLOAD_ID } from './payload.js';

interface PageParts {
  readonly script: string;
  /** The SHA-256 of the script, in base64. */
  readonly scriptHash: string;
  readonly styles: string;
  /** In base64, so that no text of a dump is ever read as markup. */
  readonly payload: string;
}

/** Puts the page together. Its policy lets no other script run, and nothing be fetched. */
export function pageHtml({ script, scriptHash, styles, payload }: PageParts): string {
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
${diagramStyles(variables)}${styles}</style>
</head>
<body>
<noscript>This viewer of Dart IL needs JavaScript.</noscript>
<script type="text/plain" id="${PAYLOAD_ID}">${payload}</script>
<script>${script}</script>
</body>
</html>
`;
}
