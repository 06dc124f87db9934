/* Chai assertions on graphs. Each takes a graph, a list of graphs, or the text or bytes of a dump. */
/// <reference types="chai" preserve="true" />
import { parseExpectation } from '../../grammar/expectation.js';
import { countHidden, describeHidden, type HiddenCounts } from '../compare/blind-spots.js';
import type { DetailOptions } from '../compare/details.js';
import { normalizeGraph } from '../compare/normalize.js';
import { roundTrip } from '../compare/roundtrip.js';
import { type Diagnostic, isError } from '../diagnostics/diagnostic.js';
import { escapeControls, renderDiagnostic } from '../diagnostics/render.js';
import { FlowGraph } from '../il/graph.js';
import { readGraphs, splitGraphs } from '../dump/read.js';
import type { SelectionOptions } from '../dump/selection.js';
import { FinalGraphs } from '../program/final-graphs.js';
import { CheckRun } from '../query/check.js';
import { describeOffset, parsePattern } from '../query/pattern/parse.js';
import { verifyGraph } from '../verify/verify.js';
import { compareWithGolden, writeGolden } from './golden.js';

/** Which graphs `matchGolden` compares, and which of their details. */
export interface GoldenOptions extends DetailOptions, SelectionOptions {
  /** Rewrite the file if it differs or is missing. */
  readonly update?: boolean | undefined;
  /** Called when there is no visible difference but parts are hidden. By default a warning is printed. */
  readonly onHidden?: ((hidden: HiddenCounts) => void) | undefined;
}

declare global {
  namespace Chai {
    /** A selection picks among the graphs of a dump's text. */
    interface Assertion {
      validIl(selection?: SelectionOptions): Assertion;
      roundTrip(selection?: SelectionOptions): Assertion;
      matchGolden(path: string | URL, options?: GoldenOptions): Assertion;
      meetExpectation(expectation: string, selection?: SelectionOptions): Assertion;
      matchPattern(pattern: string, selection?: SelectionOptions): Assertion;
    }
  }
}

/** Where golden files are kept. */
interface GoldenStore {
  read(path: string | URL): string | Uint8Array | undefined;
  write(path: string | URL, text: string): void;
  shouldUpdate(): boolean;
  warn(message: string): void;
}

/** What an assertion found. Without a `failure` it holds. */
interface AssertionResult {
  readonly failure?: string | undefined;
  readonly expected?: string;
  readonly actual?: string;
}

/** Thrown for what must fail under `not` too: a typo, an input with no graph, a broken graph under a guard. */
class NoAnswer extends Error {}

function rendered(diagnostics: readonly Diagnostic[]): string | undefined {
  return diagnostics.map((diagnostic) => renderDiagnostic(diagnostic)).join('\n') || undefined;
}

function isDumpText(subject: unknown): subject is string | Uint8Array {
  return typeof subject === 'string' || subject instanceof Uint8Array;
}

function select(
  subject: unknown,
  { function: name, pass }: SelectionOptions = {},
  defaultPass: string,
): FlowGraph[] {
  if (isDumpText(subject)) {
    const { graphs, diagnostics } = readGraphs(subject, { function: name, pass: pass ?? defaultPass });
    if (diagnostics.some(isError)) throw new NoAnswer(rendered(diagnostics.filter(isError)));
    return graphs;
  }
  if ((name ?? pass) !== undefined)
    throw new NoAnswer("'function' and 'pass' select from the text of a dump, not from graphs");
  const graphs: unknown[] = [subject].flat();
  if (graphs.length > 0 && graphs.every((graph) => graph instanceof FlowGraph)) return graphs;
  throw new NoAnswer('expected a graph, a list of at least one graph, or the text of a dump');
}

function faultsOf(graphs: readonly FlowGraph[]): string | undefined {
  return rendered(
    graphs.flatMap((graph) => {
      const { verdict, diagnostics } = verifyGraph(graph);
      return verdict === 'valid' ? [] : diagnostics.filter(({ severity }) => severity !== 'note');
    }),
  );
}

function validGraphs(subject: unknown, selection: SelectionOptions | undefined): FlowGraph[] {
  const graphs = select(subject, selection, 'last');
  const faults = faultsOf(graphs);
  if (faults !== undefined) throw new NoAnswer(`expected valid IL\n${faults}`);
  return graphs;
}

function meet(subject: unknown, text: string, selection?: SelectionOptions): AssertionResult {
  const parsed = parseExpectation(text);
  if (parsed.expectation === undefined)
    throw new NoAnswer(`in '${text}', column ${parsed.offset + 1}: ${parsed.message}`);
  const graphs = validGraphs(subject, selection);
  const callees = new FinalGraphs();
  if (isDumpText(subject)) {
    for (const piece of splitGraphs(subject, { pass: 'last' }).pieces) callees.add(piece);
  }
  const run = new CheckRun({ expectations: [parsed.expectation] }, { expectation: text, pattern: '' });
  return resultOf(graphs.flatMap((graph) => run.judge(graph, { callees })).concat(run.finish()));
}

function meetPattern(subject: unknown, text: string, selection?: SelectionOptions): AssertionResult {
  const parsed = parsePattern(text);
  if (parsed.pattern === undefined)
    throw new NoAnswer(`in the pattern, ${describeOffset(text, parsed.offset)}: ${parsed.message}`);
  const run = new CheckRun({ patterns: [parsed.pattern] }, { expectation: '', pattern: '<pattern>' });
  return resultOf(validGraphs(subject, selection).flatMap((graph) => run.judge(graph)));
}

function resultOf(failures: readonly Diagnostic[]): AssertionResult {
  // Under `not`, a doubt must not pass for a failure.
  const doubts = rendered(failures.filter(({ rule }) => rule !== 'expectation' && rule !== 'pattern'));
  if (doubts !== undefined) throw new NoAnswer(doubts);
  return { failure: rendered(failures) };
}

function match(
  subject: unknown,
  store: GoldenStore,
  path: string | URL,
  options: GoldenOptions,
): AssertionResult {
  const actual = validGraphs(subject, options).map((graph) => normalizeGraph(graph, options));
  const text = store.read(path);
  const golden = text === undefined ? undefined : readGraphs(text, { file: String(path) });
  const errors = rendered(golden?.diagnostics.filter(isError) ?? []);
  const comparison = compareWithGolden(actual, golden?.graphs ?? []);
  if ((options.update === true ? comparison.isUpToDate : comparison.isSame) && errors === undefined) {
    const { hidden } = comparison.counts;
    const warn = (): void =>
      store.warn(`no visible difference from ${String(path)}; ${describeHidden(hidden)}`);
    if (countHidden(hidden) > 0) (options.onHidden ?? warn)(hidden);
    return {};
  }
  if (options.update === true) {
    store.write(path, writeGolden(actual));
    return {};
  }
  if (golden === undefined)
    throw new NoAnswer(`the golden file ${String(path)} is missing; DARTIL_UPDATE=1 writes it`);
  if (errors !== undefined) throw new NoAnswer(errors);
  return {
    ...comparison,
    failure: escapeControls(comparison.lines.map(({ sign, text }) => sign + text).join('\n')),
  };
}

export function makeChaiPlugin(store: GoldenStore): Chai.ChaiPlugin {
  return (chai, utils) => {
    const conclude = (
      assertion: object,
      claim: string,
      judge: (subject: unknown, isNegated: boolean) => AssertionResult,
    ): void => {
      const isNegated = utils.flag(assertion, 'negate') === true;
      const label = utils.flag(assertion, 'message') as string | undefined;
      const prefix = label ? `${label}: ` : '';
      // Chai's own `assert` would expand a `#{…}` that stands in a string constant.
      const fail = (message: string, properties = {}): never => {
        throw new chai.AssertionError(
          prefix + message,
          properties,
          utils.flag(assertion, 'ssfi') as () => void,
        );
      };
      let result: AssertionResult;
      try {
        result = judge(utils.flag(assertion, 'object'), isNegated);
      } catch (error) {
        if (!(error instanceof NoAnswer)) throw error;
        return fail(error.message);
      }
      const { failure, expected, actual } = result;
      if (isNegated && failure === undefined) fail(`expected the IL not to ${claim}`);
      if (isNegated || failure === undefined) return;
      fail(
        `expected the IL to ${claim}\n${failure}`,
        expected === undefined ? {} : { expected, actual, showDiff: true },
      );
    };

    const { Assertion } = chai;
    Assertion.addMethod('validIl', function (selection?: SelectionOptions) {
      conclude(this, 'be valid', (subject) => ({ failure: faultsOf(select(subject, selection, 'all')) }));
    });
    Assertion.addMethod('roundTrip', function (selection?: SelectionOptions) {
      conclude(this, 'survive a round trip', (subject) => {
        const trips = select(subject, selection, 'all').map((graph) => roundTrip(graph));
        return { failure: rendered(trips.flatMap(({ diagnostics }) => diagnostics.filter(isError))) };
      });
    });
    Assertion.addMethod('meetExpectation', function (text: string, selection?: SelectionOptions) {
      conclude(this, `have ${text}`, (subject) => meet(subject, text, selection));
    });
    Assertion.addMethod('matchPattern', function (text: string, selection?: SelectionOptions) {
      conclude(this, 'match the pattern', (subject) => meetPattern(subject, text, selection));
    });
    Assertion.addMethod('matchGolden', function (path: string | URL, options: GoldenOptions = {}) {
      conclude(this, `match ${String(path)}`, (subject, isNegated) => {
        const update = !isNegated && (options.update ?? store.shouldUpdate());
        return match(subject, store, path, { ...options, update });
      });
    });
  };
}
