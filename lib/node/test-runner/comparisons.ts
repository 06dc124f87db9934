/* The tests that compare graphs with those of another file: `golden` and `same as`. */
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { append } from '../../common/maps.js';
import { normalizeGraph } from '../../compare/normalize.js';
import { type Diagnostic, isError } from '../../diagnostics/diagnostic.js';
import { goldenParts } from '../../testing/golden.js';
import {
  compareSets,
  type SetComparison,
  type StoredGraph,
  type TestedGraph,
} from '../../testing/golden-sets.js';
import type { TestResult, TestRun } from '../../testing/test-run.js';
import type { FunctionMatcher } from '../../vm/function-matcher.js';
import type { CompileOptions } from '../compile.js';
import { AtomicFile } from '../output.js';
import { readPieceBatches, streamGraphs } from '../read-inputs.js';
import { logInput } from '../read-log.js';
import { GraphStore } from './graph-store.js';
import { besideDirective } from './planner.js';

const WRITE_SIZE = 1024 * 1024;

interface GoldenRequest {
  readonly path: string;
  /** The file under test, whose name goes in the golden's first line. */
  readonly owner: string;
  readonly update: boolean;
  /** The golden's other functions are neither compared nor rewritten. */
  readonly isSelected: FunctionMatcher | undefined;
}

function withBlindSpots(result: TestResult, { counts }: SetComparison): TestResult {
  const { hidden, unseenOperands, opaqueOperands } = counts;
  return { ...result, hidden, unseenOperands, opaqueOperands };
}

function differing(result: TestResult, comparison: SetComparison, failure: Diagnostic): TestResult {
  return {
    ...withBlindSpots(result, comparison),
    status: 'failed',
    diagnostics: [failure],
    diff: comparison.lines,
  };
}

function collectErrors(errors: Diagnostic[]): (diagnostic: Diagnostic) => void {
  return (diagnostic) => {
    if (isError(diagnostic)) errors.push(diagnostic);
  };
}

function writeGoldenFile(path: string, graphs: readonly StoredGraph[], owner: string): void {
  const file = new AtomicFile(path);
  let batch = '';
  for (const part of goldenParts(graphs, (graph) => graph.text(), basename(owner))) {
    batch += part;
    if (batch.length < WRITE_SIZE) continue;
    file.write(batch);
    batch = '';
  }
  file.write(batch);
  file.commit();
}

/** The comparisons of one file. Call `close` when they are concluded. */
export class Comparisons {
  readonly #store = new GraphStore();
  readonly #graphs = new Map<TestRun, TestedGraph[]>();

  constructor(testRuns: readonly TestRun[]) {
    for (const testRun of testRuns)
      testRun.onNormalGraph = (graph) => append(this.#graphs, testRun, this.#store.keepGraph(graph));
  }

  close(): void {
    this.#store.close();
  }

  /** Concludes a `same as` test whose own graphs were valid. A Dart file is compiled as the test's own input was. */
  async withFile(
    testRun: TestRun,
    result: TestResult,
    file: string,
    compiling: CompileOptions,
  ): Promise<TestResult> {
    const { scope, directive } = testRun.test;
    const diagnostics: Diagnostic[] = [];
    const others: StoredGraph[] = [];
    const graphs = streamGraphs([besideDirective(directive!, file)], {
      ...compiling,
      function: scope.function,
      pass: scope.pass ?? 'last',
      onDiagnostic: collectErrors(diagnostics),
    });
    for await (const { graph } of graphs)
      others.push(this.#store.keepGraph(normalizeGraph(graph, scope.details)));
    const comparison = compareSets(this.#graphs.get(testRun) ?? [], others);
    const errors = diagnostics.concat(this.#store.takeErrors());
    if (errors.length > 0) return { ...result, status: 'error', diagnostics: errors };
    if (comparison.hasSameCode) return withBlindSpots(result, comparison);
    const message = `the graphs differ from those of ${file}`;
    return differing(
      result,
      comparison,
      testRun.atDirective({ severity: 'error', rule: 'same-as', message }),
    );
  }

  async #readGolden(
    { path, isSelected }: GoldenRequest,
    actual: readonly TestedGraph[],
  ): Promise<{ compared: StoredGraph[]; others: StoredGraph[]; errors: Diagnostic[] }> {
    const golden = {
      compared: new Array<StoredGraph>(),
      others: new Array<StoredGraph>(),
      errors: new Array<Diagnostic>(),
    };
    if (!existsSync(path)) return golden;
    // It is the user's even if it holds no graph.
    logInput(path);
    const known = new Map(actual.map((graph) => [graph.digest, graph]));
    const onDiagnostic = collectErrors(golden.errors);
    for await (const batch of readPieceBatches([path], { onDiagnostic })) {
      for (const piece of batch) {
        const stored = this.#store.keepPiece(piece, known);
        const graph = isSelected && stored.load();
        if (isSelected === undefined) golden.compared.push(stored);
        else if (graph !== undefined)
          (isSelected(graph.name, graph.functionKind) ? golden.compared : golden.others).push(stored);
      }
    }
    return golden;
  }

  /** Concludes the golden test of a file whose graphs were valid. `testRuns` are its `golden` directives. */
  async withGolden(
    testRuns: readonly TestRun[],
    result: TestResult,
    request: GoldenRequest,
  ): Promise<TestResult> {
    const { path, owner, update } = request;
    const actual = testRuns.flatMap((testRun) => this.#graphs.get(testRun) ?? []);
    const exists = existsSync(path);
    const golden = await this.#readGolden(request, actual);
    const comparison = exists ? compareSets(actual, golden.compared) : undefined;
    const errors = golden.errors.concat(this.#store.takeErrors());
    const failure = (message: string): Diagnostic =>
      testRuns[0]!.atDirective({
        severity: 'error',
        rule: 'golden',
        message,
        notes: ['if the graphs are right, `dartil test --update` records them'],
      });

    if (comparison?.[update ? 'isUpToDate' : 'isSame'] && errors.length === 0)
      return withBlindSpots(result, comparison);
    // With part of a broken golden unread, a partial update would lose it.
    if (errors.length > 0 && (!update || request.isSelected !== undefined))
      return { ...result, status: 'error', diagnostics: errors };
    if (update) {
      const updated = comparison === undefined || errors.length > 0 ? actual : comparison.updated;
      writeGoldenFile(path, [...updated, ...golden.others], owner);
      return { ...withBlindSpots(result, compareSets(actual, actual)), status: 'updated' };
    }
    if (comparison === undefined)
      return { ...result, status: 'failed', diagnostics: [failure(`the golden file ${path} is missing`)] };
    return differing(result, comparison, failure(`the graphs differ from ${path}`));
  }
}
