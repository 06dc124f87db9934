/*
 * Makes one bundle of the command line, and one of its worker. Node takes several times as long to load
 * their modules one by one as dartil takes to check a small graph. The library stays as tsc wrote it.
 */
import { appendFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import { licencesOf } from './licences.js';

const BUNDLES = [
  { entry: 'cli/main.ts', outfile: 'dist/cli/main.js', format: 'esm' },
  // V8 optimizes calls within CommonJS better, since it need not allow for a top-level function being reassigned.
  { entry: 'lib/node/parallel/worker.ts', outfile: 'dist/lib/node/parallel/worker.cjs', format: 'cjs' },
] as const;

for (const { entry, outfile, format } of BUNDLES) {
  const { metafile } = await build<BuildOptions & { metafile: true }>({
    entryPoints: [entry],
    outfile,
    bundle: true,
    format,
    platform: 'node',
    // tinypool starts its threads from files that it looks for beside its own.
    external: ['tinypool'],
    alias: { 'string-width': './scripts/plain-width.ts' },
    // A dependency passes this to `createRequire`, which takes a path too.
    define: format === 'cjs' ? { 'import.meta.url': '__filename' } : {},
    // Names stay, for the sake of stack traces.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    metafile: true,
    logLevel: 'warning',
  });
  appendFileSync(outfile, licencesOf(metafile));
}
