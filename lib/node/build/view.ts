/* One more run of `gen_snapshot` on a build's kernel, for other passes and for a user's flags that print or write. */
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { annotate, withoutInliningIds } from '../../annotate/annotate.js';
import { makeTemporaryFolder } from '../cleanup.js';
import { toFileError } from '../errors.js';
import type { Build } from './build.js';
import { findCache } from './cache.js';
import { type Entry, sealEntry } from './entry.js';
import type { CompileOptions } from './options.js';
import { type Request, requestOf } from './request.js';
import { INLINING_IDS, readLog, runSnapshot } from './runs.js';
import { sectionsOf, withoutTrace } from './sections.js';
import { digestOf } from './sources.js';
import { withProgress } from './tool.js';
import { refuseUnknownFlags } from './unknown-flags.js';
import { graphFlags, sortVmFlags, withDashes } from './vm-flags.js';

const OUTPUT = 'view.txt';
const LARGEST_KEPT = 200e6;

interface ViewFacts {
  /** The digest of the machine code. */
  readonly code: string | undefined;
}

async function findView(build: Build, request: Request, own: readonly string[]): Promise<Entry<ViewFacts>> {
  const { file, options } = request;
  const cache = findCache(options.cache);
  const flags = [...graphFlags(options), INLINING_IDS, ...own];
  // A user's flag may write a file, or print something that differs each time.
  const isKept = build.name !== undefined && own.length === 0;
  const name = isKept ? `${digestOf(build.name)}-${digestOf(JSON.stringify(flags))}` : undefined;
  const known = name === undefined ? undefined : cache.open<ViewFacts>(name);
  if (known !== undefined) return known;
  await refuseUnknownFlags(request);
  const draft = cache.draft();
  const scratch = makeTemporaryFolder();
  try {
    const [kernel, elf] = [join(scratch.path, 'app.dill'), join(scratch.path, 'app.elf')];
    const log = join(draft.path, OUTPUT);
    // The build's own file may be evicted at any time.
    writeFileSync(kernel, build.kernel());
    const code = await withProgress(options, `compiling ${file} (printing)`, () =>
      runSnapshot(request, { kernel, flags, log, elf }),
    );
    readLog(file, log);
    sealEntry(draft.path, [OUTPUT], { code } satisfies ViewFacts);
    return cache.keep(draft, statSync(log).size <= LARGEST_KEPT ? name : undefined);
  } finally {
    scratch.remove();
    draft.remove();
  }
}

/** What the run printed, a function at a time. Throws `FileError`. */
export async function* viewOf(build: Build, file: string, options: CompileOptions): AsyncGenerator<string> {
  const own = sortVmFlags(options.vmFlags).printing;
  const view = await findView(build, requestOf(file, options), own).catch((error: unknown) => {
    throw toFileError(error, file, "keep the compiler's output for");
  });
  const wantsTrace = own.map(withDashes).includes('--trace-precompiler');
  // The records describe other code, if one of the flags has changed it after all.
  const isSameCode = view.facts.code !== undefined && view.facts.code === build.code;
  for (const { number, isTrial, heading, body } of sectionsOf(view.files.get(OUTPUT)!.chunks())) {
    if (wantsTrace) yield heading;
    if (isTrial) continue;
    const text = wantsTrace ? body.toString() : withoutTrace(body.toString());
    if (text === '') continue;
    const record = isSameCode && number !== undefined ? build.functionAt(number) : undefined;
    yield record === undefined || options.annotate === false
      ? withoutInliningIds(text)
      : annotate(text, record, build);
  }
}
