/* Gives the build of a program: from the cache if nothing that it was made from has changed, or else a new one. */
import { join } from 'node:path';
import { getOrAdd } from '../../common/maps.js';
import { makeTemporaryFolder } from '../cleanup.js';
import { toFileError } from '../errors.js';
import { Build, type BuildFacts } from './build.js';
import { type Cache, findCache } from './cache.js';
import { type Entry, sealEntry } from './entry.js';
import { makeKernel } from './kernel.js';
import type { CompileOptions } from './options.js';
import { describeRequest, type Request, requestOf } from './request.js';
import { FILES, runAll } from './runs.js';
import { digestOf, digestOfFile, digestSources } from './sources.js';
import { withProgress } from './tool.js';
import { refuseUnknownFlags } from './unknown-flags.js';

/** Raise this when an entry's files change their form, or the compiler gets other flags. */
const CACHE_FORMAT = 5;

/** One object for each entry, so that what callers work out about a build is worked out once. */
const builds = new WeakMap<Entry<BuildFacts>, Build>();
/** The latest call for each key. Calls take turns, so that the second finds what the first has compiled. */
const turns = new Map<string, Promise<unknown>>();

function buildIn(entry: Entry<BuildFacts>, name: string | undefined, request: Request): Build {
  if (!builds.has(entry)) builds.set(entry, new Build(name, entry, request));
  return builds.get(entry)!;
}

function lookUp(cache: Cache, key: string, request: Request): Build | undefined {
  const digests = new Map<string, string | undefined>();
  for (const { name, facts } of cache.list<BuildFacts>(key)) {
    const isCurrent = facts.sources.every(
      ([path, digest]) => getOrAdd(digests, path, () => digestOfFile(path)) === digest,
    );
    const entry = isCurrent ? cache.open<BuildFacts>(name) : undefined;
    if (entry !== undefined) return buildIn(entry, name, request);
  }
  return undefined;
}

async function compile(cache: Cache, key: string, request: Request): Promise<Build> {
  const { file, options } = request;
  await refuseUnknownFlags(request);
  const draft = cache.draft();
  const scratch = makeTemporaryFolder();
  try {
    const started = Date.now();
    const paths = await withProgress(options, `compiling ${file} (1 of 2: kernel)`, () =>
      makeKernel(request, join(draft.path, FILES.kernel), scratch.path),
    );
    const sources = digestSources(paths, started);
    const { files, code } = await withProgress(options, `compiling ${file} (2 of 2: machine code)`, () =>
      runAll(request, draft.path, scratch.path),
    );
    sealEntry(draft.path, files, { sources, code } satisfies BuildFacts);
    const isKnown = sources.every(([, digest]) => digest !== undefined);
    const name = isKnown ? `${key}-${digestOf(JSON.stringify(sources))}` : undefined;
    return buildIn(cache.keep(draft, name), name, request);
  } finally {
    scratch.remove();
    draft.remove();
  }
}

/** Compiles a `.dart` or `.dill` file ahead of time, unless that has been done. Throws `FileError`. */
export async function buildProgram(file: string, options: CompileOptions = {}): Promise<Build> {
  const request = requestOf(file, options);
  const key = digestOf(`${CACHE_FORMAT} ${describeRequest(request)}`);
  const find = async (): Promise<Build> => {
    try {
      const cache = findCache(options.cache);
      return lookUp(cache, key, request) ?? (await compile(cache, key, request));
    } catch (error) {
      throw toFileError(error, file, "keep the compiler's output for");
    }
  };
  const turn = turns.get(key)?.then(find, find) ?? find();
  turns.set(key, turn);
  return turn.finally(() => turns.get(key) === turn && turns.delete(key));
}
