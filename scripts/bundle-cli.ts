/*
 * Joins the command line's compiled modules into one file, and points dist/cli/main.js at it. Loading some 150
 * modules one by one takes Node several times as long as checking a small graph. The library stays as tsc wrote it.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

const FOLDER = 'dist/cli';

/** Modules find workers, the page and package.json from their own place, so each is told where that was. */
const keepPlaces: Plugin = {
  name: 'keep-places',
  setup(bundler) {
    bundler.onLoad({ filter: /\.js$/ }, ({ path }) => {
      const place = JSON.stringify(relative(FOLDER, path).replaceAll(sep, '/'));
      const url = `new URL(${place}, require('node:url').pathToFileURL(__filename))`;
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', url) };
    });
  },
};

/** Only a paste from a web page needs the table of HTML entities, and unpacking it is a tenth of the start-up. */
const lateEntities: Plugin = {
  name: 'late-entities',
  setup(bundler) {
    const namespace = 'late';
    bundler.onResolve({ filter: /^entities\/decode$/, namespace: 'file' }, ({ path }) => ({
      path,
      namespace,
    }));
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({
      resolveDir: '.',
      contents: `export const decodeHTMLStrict = (text) => require('${path}').decodeHTMLStrict(text);`,
    }));
  },
};

const OPTIONS: BuildOptions = {
  bundle: true,
  // An ES module would load every command's packages at the start.
  format: 'cjs',
  platform: 'node',
  packages: 'external',
  minifySyntax: true,
  logLevel: 'warning',
};

await build({
  ...OPTIONS,
  entryPoints: [`${FOLDER}/run.js`],
  outfile: `${FOLDER}/bundle.cjs`,
  plugins: [keepPlaces, lateEntities],
});

// A worker's one file also runs a twentieth faster than its modules. It takes the place of the entry.
const worker = 'dist/lib/node/examine/worker.js';
await build({
  ...OPTIONS,
  entryPoints: [worker],
  outfile: worker.replace(/js$/, 'cjs'),
  plugins: [lateEntities],
});
writeFileSync(
  worker,
  "import { createRequire } from 'node:module';\ncreateRequire(import.meta.url)('./worker.cjs');\n",
);

const main = `${FOLDER}/main.js`;
const load =
  "import { createRequire } from 'node:module';\nconst { run } = createRequire(import.meta.url)('./bundle.cjs');";
writeFileSync(main, readFileSync(main, 'utf8').replace("import { run } from './run.js';", load));
