/* Bundles the viewer's script and styles into dist/viewer/, where `writePage` finds them. */
/// <reference types="node" />
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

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

// Every page is a copy of these libraries, and their licences ask to go with each copy.
const folders = Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/[^/]+/.exec(file) ?? []);
const licences = [...new Set(folders)].map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name))!;
  return `/* ${folder.split('/').at(-1)}\n\n${readFileSync(`${folder}/${file}`, 'utf8').replaceAll('\r', '')}*/\n`;
});

// Inside an HTML script, `<!--` changes where the script ends. Here it can only be in a string or a pattern.
writeFileSync(SCRIPT, readFileSync(SCRIPT, 'utf8').replaceAll('<!--', '\\x3c!--') + licences.join(''));
