/*
 * Joins the command line's compiled modules into a few files, and points dist/cli/main.js at them. Loading some 150
 * modules one by one takes Node several times as long as checking a small graph. The library stays as tsc wrote it.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { build, type Plugin } from 'esbuild';

const FOLDER = 'dist/cli';
const WORKER = 'dist/lib/node/examine/worker';
/** These get a file each, with nothing loaded late: V8 then knows its constants, and runs it a tenth faster. */
const FAST_COMMANDS = ['verify', 'roundtrip'];

/** A rewrite that no longer applies must stop the build, not leave it quietly slower or broken. */
function replaced(code: string, before: string, after: string): string {
  if (!code.includes(before)) throw new Error(`${before} is no longer in the code that is bundled`);
  return code.replace(before, () => after);
}

/** Modules find workers, the page and package.json from their own place, so each is told where that was. */
function withPlace(code: string, path: string): string {
  const place = JSON.stringify(relative(FOLDER, path).replaceAll(sep, '/'));
  return code.replaceAll(
    'import.meta.url',
    `new URL(${place}, require('node:url').pathToFileURL(__filename))`,
  );
}

/** Imports at the start what the code would import when it is needed, and `command` alone of the commands. */
function withEarlyImports(code: string, path: string, command: string): string {
  const imports: string[] = [];
  const isCatalog = path === resolve(FOLDER, 'catalog.js');
  const body = (
    isCatalog ? replaced(code, '`./commands/${name}.js`', `'./commands/${command}.js'`) : code
  ).replace(/\bimport\(('\.(?!\/help\.js)[^']+')\)/g, (_, module: string) => {
    imports.push(`import * as early${imports.length} from ${module};`);
    return `early${imports.length - 1}`;
  });
  return imports.join('') + body;
}

function rewriting(rewrite: (code: string, path: string) => string): Plugin {
  return {
    name: 'rewrite',
    setup(bundler) {
      bundler.onLoad({ filter: /\.js$/ }, ({ path }) => ({
        contents: rewrite(readFileSync(path, 'utf8'), path),
      }));
    },
  };
}

/**
 * Loads a package when the one function taken from it is first called. Only a paste from a web page needs the table
 * of HTML entities, and only a failure needs a diff, but each is a tenth of the start-up.
 */
function late(path: string, name: string): Plugin {
  return {
    name: `late-${name}`,
    setup(bundler) {
      bundler.onResolve({ filter: new RegExp(`^${path}$`), namespace: 'file' }, () => ({
        path,
        namespace: name,
      }));
      bundler.onLoad({ filter: /./, namespace: name }, () => ({
        resolveDir: '.',
        contents: `export const ${name} = (...args) => require('${path}').${name}(...args);`,
      }));
    },
  };
}

const LATE_DIFF = late('diff', 'createTwoFilesPatch');

async function bundle(
  entry: string,
  outfile: string,
  plugins: Plugin[],
  external: string[] = [],
): Promise<void> {
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    // An ES module would load every command's packages at the start.
    format: 'cjs',
    platform: 'node',
    packages: 'external',
    external,
    minifySyntax: true,
    plugins: [late('entities/decode', 'decodeHTMLStrict'), ...plugins],
    logLevel: 'warning',
  });
}

const REQUIRE =
  "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);\n";

await bundle(`${FOLDER}/run.js`, `${FOLDER}/bundle.cjs`, [rewriting(withPlace)]);
for (const command of FAST_COMMANDS) {
  const plugin = rewriting((code, path) => withEarlyImports(withPlace(code, path), path, command));
  await bundle(`${FOLDER}/run.js`, `${FOLDER}/${command}.cjs`, [plugin, LATE_DIFF], ['./help.js']);
}
const main = `${FOLDER}/main.js`;
const name = `${JSON.stringify(FAST_COMMANDS)}.find((name) => name === process.argv[2]) ?? 'bundle'`;
const load = `${REQUIRE}const { run } = require(\`./\${${name}}.cjs\`);`;
writeFileSync(main, replaced(readFileSync(main, 'utf8'), "import { run } from './run.js';", load));

await build({
  entryPoints: [`${WORKER}.js`],
  outfile: `${WORKER}.js`,
  allowOverwrite: true,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
