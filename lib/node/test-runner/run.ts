/* The regression runner: finds the tests under some paths, runs them, and looks after their golden files. */
import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, join, normalize, resolve } from 'node:path';
import { decodeFile } from '../../common/bytes.js';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { ownerOfGolden } from '../../testing/golden.js';
import { MANIFEST_NAME } from '../../testing/manifest.js';
import type { TestResult } from '../../testing/test-run.js';
import { FileError, toFileError } from '../errors.js';
import { filesUnder, isFolder, isProgram, readChunks, STANDARD_INPUT } from '../files.js';
import { checkManifest, GOLDEN_SUFFIX, goldenNamesOf, hasGolden, Planner } from './planner.js';
import { FileRun, type TestOptions } from './run-file.js';

/** What `runTests` tells as it goes: a file is begun, a test has its result, or a golden is stale. */
export type TestEvent =
  | { readonly kind: 'start'; readonly file: string }
  | { readonly kind: 'result'; readonly result: TestResult }
  /** A golden file that dartil wrote for a test that is gone. `update` removes it. */
  | { readonly kind: 'stale'; readonly file: string; readonly isRemoved: boolean };

function unanswered(file: string, name: string, diagnostics: readonly Diagnostic[]): TestEvent {
  return { kind: 'result', result: { file, name, status: 'error', diagnostics } };
}

/** The file beside a golden that it says it was written for. A copy under another name is not dartil's own. */
async function ownerOf(golden: string): Promise<string | undefined> {
  let owner: string | undefined;
  // It says so in its first line, and may be very long.
  for await (const start of readChunks(golden)) {
    owner = ownerOfGolden(decodeFile(start));
    break;
  }
  return owner !== undefined && goldenNamesOf(owner).includes(basename(golden))
    ? join(dirname(golden), owner)
    : undefined;
}

class Run {
  readonly #planner: Planner;
  readonly #done = new Set<string>();

  constructor(readonly options: TestOptions) {
    this.#planner = new Planner(options.packages);
  }

  /** A dump that has a golden is a test, even once it has lost its graphs. */
  async #ownsGolden(path: string): Promise<boolean> {
    for (const golden of goldenNamesOf(basename(path)).map((name) => join(dirname(path), name))) {
      if (existsSync(golden) && (await ownerOf(golden)) === normalize(path)) return true;
    }
    return false;
  }

  async *#runTests(path: string, isNamed: boolean): AsyncGenerator<TestEvent, void, void> {
    const { plan, isUnrelated } = await this.#planner.planFor(path);
    const errors = plan.errors.concat(plan.lookalikes);
    if (errors.length > 0) yield unanswered(path, 'directives', errors);
    if (plan.errors.length > 0) return;
    if (plan.isSkipped || (isUnrelated && (isProgram(path) || !(isNamed || (await this.#ownsGolden(path))))))
      return;
    yield { kind: 'start', file: path };
    const options = errors.length > 0 ? { ...this.options, update: false } : this.options;
    const golden = hasGolden(plan) ? await this.#planner.goldenPathOf(path) : '';
    for (const result of await new FileRun(path, plan, options).run(golden)) yield { kind: 'result', result };
  }

  async #isStale(golden: string): Promise<boolean> {
    const owner = await ownerOf(golden);
    if (owner === undefined || this.options.function !== undefined) return false;
    if (!existsSync(owner)) return true;
    const { plan } = await this.#planner.planFor(owner);
    if (plan.errors.length + plan.lookalikes.length > 0 || plan.isSkipped) return false;
    if (!hasGolden(plan)) return true;
    // When a golden changes its name, the old file goes only once the new one is there.
    const current = await this.#planner.goldenPathOf(owner);
    return current !== normalize(golden) && existsSync(current);
  }

  async *#sweep(golden: string): AsyncGenerator<TestEvent, void, void> {
    if (!existsSync(golden) || !(await this.#isStale(golden))) return;
    const isRemoved = this.options.update === true;
    try {
      if (isRemoved) rmSync(golden);
    } catch (error) {
      throw toFileError(error, golden, 'remove');
    }
    yield { kind: 'stale', file: golden, isRemoved };
  }

  async *#visit(path: string, isNamed: boolean): AsyncGenerator<TestEvent, void, void> {
    if (this.#done.has(resolve(path))) return;
    this.#done.add(resolve(path));
    try {
      if (path.endsWith(GOLDEN_SUFFIX)) yield* this.#sweep(path);
      else if (basename(path) !== MANIFEST_NAME) yield* this.#runTests(path, isNamed);
      else {
        const errors = await checkManifest(path);
        if (errors.length > 0) yield unanswered(path, 'sections', errors);
      }
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      yield unanswered(path, 'files', [error.diagnostic]);
    }
  }

  async *over(path: string): AsyncGenerator<TestEvent, void, void> {
    if (path === STANDARD_INPUT || !existsSync(path)) {
      const cause =
        path === STANDARD_INPUT
          ? 'a test must be a file, with its golden beside it'
          : 'no such file or directory';
      return yield unanswered(path, 'files', [
        new FileError(path, 'io', `cannot test ${path}: ${cause}`).diagnostic,
      ]);
    }
    const isNamed = !isFolder(path);
    const files = isNamed
      ? [path, ...goldenNamesOf(basename(path)).map((name) => join(dirname(path), name))]
      : filesUnder(path);
    // Goldens come last, once every new one is written.
    const isGolden = (file: string): boolean => file.endsWith(GOLDEN_SUFFIX);
    for (const file of [...files.filter((each) => !isGolden(each)), ...files.filter(isGolden)])
      yield* this.#visit(file, isNamed);
  }
}

/** Runs the tests in files and folders, one file at a time, and tells of each as it goes. */
export async function* runTests(
  paths: readonly string[],
  options: TestOptions = {},
): AsyncGenerator<TestEvent, void, void> {
  const run = new Run(options);
  for (const path of paths) yield* run.over(path);
}
