/* The tests that compare graphs with those of another file: `golden` and `same as`. */
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { normalizeGraph } from '../../compare/normalize.js';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { FlowGraph } from '../../il/graph.js';
import { compareWithGolden, type GoldenComparison, writeGolden } from '../../testing/golden.js';
import type { TestResult, TestRun } from '../../testing/test-run.js';
import type { FunctionMatcher } from '../../vm/function-matcher.js';
import type { CompileOptions } from '../compile.js';
import { writeFileAtomically } from '../output.js';
import { type InputOptions, streamGraphs } from '../read-inputs.js';
import { besideDirective } from './planner.js';

interface GoldenRequest {
  readonly path: string;
  /** The file under test, whose name goes in the golden's first line. */
  readonly owner: string;
  readonly update: boolean;
  /** The golden's other functions are neither compared nor rewritten. */
  readonly isSelected: FunctionMatcher | undefined;
}

async function readAll(
  path: string,
  options: Partial<InputOptions> = {},
): Promise<{ graphs: FlowGraph[]; errors: Diagnostic[] }> {
  const graphs: FlowGraph[] = [];
  const errors: Diagnostic[] = [];
  const onDiagnostic = (diagnostic: Diagnostic): void => {
    if (diagnostic.severity === 'error') errors.push(diagnostic);
  };
  for await (const { graph } of streamGraphs([path], { ...options, onDiagnostic })) graphs.push(graph);
  return { graphs, errors };
}

function withBlindSpots(result: TestResult, { counts }: GoldenComparison): TestResult {
  const { hidden, unseenOperands, opaqueOperands } = counts;
  return { ...result, hidden, unseenOperands, opaqueOperands };
}

function differing(result: TestResult, comparison: GoldenComparison, failure: Diagnostic): TestResult {
  return {
    ...withBlindSpots(result, comparison),
    status: 'failed',
    diagnostics: [failure],
    diff: comparison.lines,
  };
}

/** Concludes a `same as` test whose own graphs were valid. A Dart file is compiled as the test's own input was. */
export async function compareWithFile(
  testRun: TestRun,
  result: TestResult,
  file: string,
  compiling: CompileOptions,
): Promise<TestResult> {
  const { scope, directive } = testRun.test;
  const other = besideDirective(directive!, file);
  const { graphs, errors } = await readAll(other, {
    ...compiling,
    function: scope.function,
    pass: scope.pass ?? 'last',
  });
  if (errors.length > 0) return { ...result, status: 'error', diagnostics: errors };
  const comparison = compareWithGolden(
    testRun.normalGraphs,
    graphs.map((graph) => normalizeGraph(graph, scope.details)),
  );
  if (comparison.hasSameCode) return withBlindSpots(result, comparison);
  const message = `the graphs differ from those of ${file}`;
  return differing(result, comparison, testRun.atDirective({ severity: 'error', rule: 'same-as', message }));
}

/** Concludes the golden test of a file whose graphs were valid. `testRuns` are its `golden` directives. */
export async function compareOrUpdate(
  testRuns: readonly TestRun[],
  result: TestResult,
  request: GoldenRequest,
): Promise<TestResult> {
  const { path, owner, update, isSelected = () => true } = request;
  const actual = testRuns.flatMap((testRun) => testRun.normalGraphs);
  const exists = existsSync(path);
  const { graphs, errors } = exists ? await readAll(path) : { graphs: [], errors: [] };
  const isCompared = (graph: FlowGraph): boolean => isSelected(graph.name, graph.functionKind);
  const comparison = compareWithGolden(actual, graphs.filter(isCompared));
  const failure = (message: string): Diagnostic =>
    testRuns[0]!.atDirective({
      severity: 'error',
      rule: 'golden',
      message,
      notes: ['if the graphs are right, `dartil test --update` records them'],
    });

  if ((update ? comparison.isUpToDate : comparison.isSame) && errors.length === 0)
    return withBlindSpots(result, comparison);
  // With part of a broken golden unread, a partial update would lose it.
  if (errors.length > 0 && (!update || request.isSelected !== undefined))
    return { ...result, status: 'error', diagnostics: errors };
  if (update) {
    const kept = graphs.filter((graph) => !isCompared(graph));
    writeFileAtomically(path, writeGolden(actual.concat(kept), basename(owner)));
    return { ...withBlindSpots(result, compareWithGolden(actual, actual)), status: 'updated' };
  }
  if (!exists)
    return { ...result, status: 'failed', diagnostics: [failure(`the golden file ${path} is missing`)] };
  return differing(result, comparison, failure(`the graphs differ from ${path}`));
}
