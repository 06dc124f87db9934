/* Runs the tests of one file. Its input is read once for each pass and build that they ask for. */
import { groupBy } from '../../common/maps.js';
import { nearNames } from '../../common/suggest.js';
import type { Diagnostic, Finding } from '../../diagnostics/diagnostic.js';
import { inlinedNamesIn } from '../../dump/inlined-names.js';
import type { Callees } from '../../query/allocating-calls.js';
import { needsCallees } from '../../query/expect.js';
import { readAndVerify, type VerifiedGraph } from '../../query/verified.js';
import type { Plan, Test } from '../../testing/plan.js';
import {
  isAboutCode,
  isAboutInput,
  type TestResult,
  TestRun,
  validatesSteps,
} from '../../testing/test-run.js';
import { type BuildSettings, mergeSettings } from '../../vm/build-settings.js';
import { type FunctionMatcher, functionMatcher, literalPartOf } from '../../vm/function-matcher.js';
import type { Piece } from '../../input/piece.js';
import { shortFunctionName } from '../../vm/function-name.js';
import type { Build } from '../build/build.js';
import { type CompileOptions, whyNotCompiled } from '../compile.js';
import { isProgram } from '../files.js';
import { sourceFinder } from '../program-files.js';
import { readPieceBatches } from '../read-inputs.js';
import { Comparisons } from './comparisons.js';
import { inputOf, settingsOf } from './planner.js';

/** Which functions' tests to run, how to compile `.dart` files, and whether to rewrite goldens. */
export interface TestOptions extends Omit<CompileOptions, 'allPasses' | 'withHosts' | 'printGraphs'> {
  /** Rewrite the goldens that differ or are missing, and remove stale ones. */
  readonly update?: boolean | undefined;
}

export class FileRun {
  readonly #testRuns: TestRun[];
  readonly #isSelected: FunctionMatcher | undefined;
  readonly #input: string;
  readonly #settings: BuildSettings;
  /** Every function that came by, for suggestions. */
  readonly #names = new Set<string>();
  readonly #builds = new Map<TestRun, Build>();

  constructor(
    readonly path: string,
    plan: Plan,
    readonly options: TestOptions,
  ) {
    this.#testRuns = plan.tests.map((test) => new TestRun(path, test, plan.tests));
    this.#isSelected = options.function === undefined ? undefined : functionMatcher(options.function);
    this.#input = inputOf(path, plan);
    this.#settings = mergeSettings(options, settingsOf(plan));
  }

  #passOf(test: Test): string {
    if (validatesSteps(test)) return 'all';
    const { claim, scope } = test;
    const isAboutEveryGraph = isAboutInput(claim) || claim.kind === 'valid' || claim.kind === 'round-trip';
    return scope.pass ?? this.options.pass ?? (isAboutEveryGraph && !isProgram(this.#input) ? 'all' : 'last');
  }

  #settingsOf({ scope }: Test): BuildSettings {
    return mergeSettings(this.#settings, scope.build);
  }

  /** The functions that the VM must print, so that it does not dump all of a program's libraries. */
  #compilerFilter(testRuns: readonly TestRun[]): string[] | undefined {
    const parts = testRuns.map(({ test }) => literalPartOf(test.scope.function ?? ''));
    return isProgram(this.#input) && !parts.includes('') ? parts.map((part) => `*${part}*`) : undefined;
  }

  async #read(pass: string, testRuns: readonly TestRun[]): Promise<void> {
    const onDiagnostic = (diagnostic: Diagnostic): void => {
      // Each test reports its own missing function, at its directive.
      if (diagnostic.unmatched === 'function') return;
      for (const testRun of testRuns) {
        testRun.addDiagnostic(diagnostic);
        if (diagnostic.severity === 'error') testRun.markUnreadable();
      }
    };
    let callees: Callees | undefined;
    const asksOfCallees = testRuns.some(
      ({ test: { claim } }) => claim.kind === 'expectation' && needsCallees(claim.expectation),
    );
    const onCallees = asksOfCallees ? (found: Callees) => (callees = found) : undefined;
    const reading = {
      ...this.options,
      ...this.#settingsOf(testRuns[0]!.test),
      function: this.#compilerFilter(testRuns),
      narrows: (name: string, functionKind?: string) =>
        testRuns.some((each) => each.isAbout({ name, functionKind })),
      withHosts: testRuns.some(({ test }) => isAboutCode(test.claim)),
      pass,
      onDiagnostic,
      onCallees,
      onBuild: (build: Build) => {
        for (const testRun of testRuns) this.#builds.set(testRun, build);
        for (const { name } of build.functions) this.#names.add(name);
      },
    };
    const sourceOf = sourceFinder();
    const validating = testRuns.filter(({ test }) => validatesSteps(test));
    const onCompilation = (pieces: Piece[]): void => {
      const [first] = pieces as [Piece];
      if (this.#isSelected?.(first.name, first.functionKind) === false) return;
      for (const testRun of validating) if (testRun.isAbout(first)) testRun.addCompilation(pieces, sourceOf);
    };
    for await (const batch of readPieceBatches(
      [this.#input],
      reading,
      validating.length > 0 ? onCompilation : undefined,
    )) {
      for (const piece of batch) {
        this.#names.add(piece.name);
        const isSelected = this.#isSelected ?? (() => true);
        const inlined = reading.withHosts ? inlinedNamesIn(piece).filter((name) => isSelected(name)) : [];
        let tested: VerifiedGraph | undefined;
        for (const testRun of testRuns) {
          if (validating.includes(testRun)) continue;
          if (testRun.isAbout(piece)) {
            if (isSelected(piece.name, piece.functionKind))
              testRun.addGraph((tested ??= readAndVerify(piece)), { callees, sourceOf });
          } else if (inlined.some((name) => testRun.isAboutInlined(name))) {
            testRun.addHost((tested ??= readAndVerify(piece)), { callees, sourceOf });
          }
        }
      }
    }
  }

  #noGraph(testRun: TestRun): Finding {
    const { scope, claim } = testRun.test;
    const finding = { severity: 'error', rule: 'no-match' } as const;
    if (scope.function === undefined) return { ...finding, message: 'there is no graph for this test' };
    const near = nearNames(scope.function, [...this.#names].map(shortFunctionName)).filter(
      (name) => name !== scope.function,
    );
    const notes = near.length > 0 ? [`the input has ${near.join(', ')}`] : [];
    const options = { ...this.options, withHosts: isAboutCode(claim) };
    const matches: FunctionMatcher = (name) => testRun.isAbout({ name, functionKind: undefined });
    if (isProgram(this.#input)) notes.push(whyNotCompiled(options, this.#builds.get(testRun), matches));
    return { ...finding, message: `there is no graph of ${scope.function}`, notes };
  }

  /** With `--function`, a test is left out unless it met a selected graph, names one, or could not be run. */
  #isWanted(testRun: TestRun, result: TestResult): boolean {
    if (this.#isSelected === undefined || testRun.graphCount > 0) return true;
    const named = testRun.test.scope.function;
    const isUnread = result.status === 'error' && result.diagnostics.some(({ rule }) => rule !== 'no-match');
    return isUnread || (named !== undefined && this.#isSelected(named));
  }

  async run(goldenPath: string): Promise<TestResult[]> {
    const comparisons = new Comparisons(this.#testRuns);
    try {
      return await this.#runWith(comparisons, goldenPath);
    } finally {
      comparisons.close();
    }
  }

  async #runWith(comparisons: Comparisons, goldenPath: string): Promise<TestResult[]> {
    const readingOf = ({ test }: TestRun): string =>
      JSON.stringify([this.#passOf(test), this.#settingsOf(test)]);
    for (const testRuns of groupBy(this.#testRuns, readingOf).values())
      await this.#read(this.#passOf(testRuns[0]!.test), testRuns);
    const results: TestResult[] = [];
    const goldens = new Map<TestRun, TestResult>();
    for (const testRun of this.#testRuns) {
      const { claim } = testRun.test;
      const result = testRun.finish(() => this.#noGraph(testRun));
      if (!this.#isWanted(testRun, result)) continue;
      if (claim.kind === 'golden') goldens.set(testRun, result);
      else
        results.push(
          claim.kind === 'same as' && result.status === 'passed'
            ? await comparisons.withFile(testRun, result, claim.file, {
                ...this.options,
                ...this.#settingsOf(testRun.test),
              })
            : result,
        );
    }
    if (goldens.size === 0) return results;

    const unmet = [...goldens.values()].filter(({ status }) => status !== 'passed');
    if (unmet.length > 0) return results.concat(unmet);
    const update = this.options.update === true && results.every(({ status }) => status === 'passed');
    const request = { path: goldenPath, owner: this.path, update, isSelected: this.#isSelected };
    const passed: TestResult = { file: this.path, name: 'golden', status: 'passed', diagnostics: [] };
    const golden = await comparisons.withGolden([...goldens.keys()], passed, request);
    if (update || this.options.update !== true) return results.concat(golden);
    const notes = ['it was not updated, because another test of this file failed'];
    return results.concat({ ...golden, diagnostics: golden.diagnostics.map((each) => ({ ...each, notes })) });
  }
}
