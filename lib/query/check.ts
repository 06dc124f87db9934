/* `dartil check`: holds every selected graph to every expectation, and counts the pairings. */
import type { Expectation } from '../../grammar/expectation.js';
import { aboutInput, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { FlowGraph } from '../il/graph.js';
import { verifyGraph } from '../verify/verify.js';
import type { FunctionMatcher } from '../vm/function-matcher.js';
import { ExpectationCheck, type Surroundings } from './expect.js';
import { inlinedFrames } from './region.js';

export class CheckRun {
  passed = 0;
  failed = 0;
  /** Each check, with the number of graphs that have met it so far. */
  readonly #met: Map<ExpectationCheck, number>;

  /**
   * `origin` is what an error in an expectation itself is said to be in. A graph that `matches` refuses is judged
   * only where a function that it accepts was inlined.
   */
  constructor(
    expectations: readonly Expectation[],
    private readonly origin: string,
    private readonly matches: FunctionMatcher = () => true,
  ) {
    this.#met = new Map(expectations.map((expectation) => [new ExpectationCheck(expectation), 0]));
  }

  /** What is wrong with one graph. */
  judge(graph: FlowGraph, surroundings?: Surroundings): Diagnostic[] {
    const frames = this.matches(graph.name, graph.functionKind)
      ? undefined
      : inlinedFrames(graph, this.matches);
    if (frames?.length === 0) return [];
    const { verdict, diagnostics } = verifyGraph(graph);
    const found = verdict === 'valid' ? [] : [...diagnostics];
    for (const [check, count] of this.#met) {
      const failure = frames
        ? check.judgeCopies(graph, frames, surroundings)
        : check.judge(graph, surroundings);
      if (failure !== undefined) found.push(failure);
      // A broken or partial graph cannot pass, since what is forbidden may be in the part that is missing.
      if (failure === undefined && verdict === 'valid') this.#met.set(check, count + 1);
      else this.failed++;
    }
    return found;
  }

  /** What is wrong with the selection as a whole. Only now does anything count as passed. */
  finish(): Diagnostic[] {
    return [...this.#met].flatMap(([check, count]) => {
      const typos = check.unknownNames().map((finding) => aboutInput(this.origin, finding));
      const found = typos.length > 0 ? typos : [check.missingLoop() ?? []].flat();
      this[found.length === 0 ? 'passed' : 'failed'] += count;
      return found;
    });
  }
}
