/*
 * Replaces the compiled command line and its worker with one bundle each. Node takes several times as long to load
 * their modules one by one as dartil takes to check a small graph. The library stays as tsc wrote it.
 */
import { appendFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesOf } from './licences.js';

for (const entry of ['cli/main', 'lib/node/examine/worker']) {
  const outfile = `dist/${entry}.js`;
  const { metafile } = await build({
    entryPoints: [`${entry}.ts`],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    // tinypool starts its threads from files that it looks for beside its own.
    external: ['tinypool'],
    minifySyntax: true,
    metafile: true,
    logLevel: 'warning',
  });
  appendFileSync(outfile, licencesOf(metafile));
}
