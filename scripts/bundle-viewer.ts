/* Bundles the viewer's script and styles into dist/viewer/, where `writePage` finds them. */
/// <reference types="node" />
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesOf } from './licences.js';

const SCRIPT = 'dist/viewer/page.js';

const { metafile } = await build({
  entryPoints: [
    { in: 'lib/viewer/main.tsx', out: 'page' },
    { in: 'lib/viewer/page.css', out: 'page' },
  ],
  outdir: 'dist/viewer',
  bundle: true,
  minify: true,
  target: 'es2023',
  metafile: true,
  logLevel: 'warning',
});

// Inside an HTML script, `<!--` changes where the script ends. Here it can only be in a string or a pattern.
writeFileSync(SCRIPT, readFileSync(SCRIPT, 'utf8').replaceAll('<!--', '\\x3c!--') + licencesOf(metafile));
