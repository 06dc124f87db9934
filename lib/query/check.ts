/* `dartil check`: holds every selected graph to every expectation and pattern, and counts the pairings. */
import type { Expectation } from '../../grammar/expectation.js';
import { aboutInput, diagnose, type Diagnostic } from '../diagnostics/diagnostic.js';
import { sourceOf } from '../diagnostics/source.js';
import type { FlowGraph } from '../il/graph.js';
import { verifyGraph } from '../verify/verify.js';
import { type FunctionMatcher, functionMatcher } from '../vm/function-matcher.js';
import { shortFunctionName } from '../vm/function-name.js';
import { ExpectationCheck, type Surroundings } from './expect.js';
import { judgePattern } from './pattern/check.js';
import type { Pattern } from './pattern/forms.js';
import { hasNoGraphOfItsOwn, inlinedFrames } from './region.js';

interface Checks {
  readonly expectations?: readonly Expectation[];
  readonly patterns?: readonly Pattern[];
  /** As `--function` names them. A graph of any other is judged only where one of these was inlined. */
  readonly functions?: readonly string[] | undefined;
}

/** A function that was asked for, and how it has turned up so far. */
interface Wanted {
  readonly name: string;
  readonly matches: FunctionMatcher;
  hasGraph: boolean;
  readonly hosts: Set<string>;
}

export class CheckRun {
  passed = 0;
  failed = 0;
  /** Each check, with the number of graphs that have met it so far. */
  readonly #met: Map<ExpectationCheck, number>;
  readonly #patterns: readonly Pattern[];
  /** The patterns that were found misspelt or too slow. To say so once is enough. */
  readonly #refused = new Set<Pattern>();
  readonly #wanted: readonly Wanted[] | undefined;

  /** `origins` are what an error in an expectation or a pattern itself is said to be in. */
  constructor(
    { expectations = [], patterns = [], functions }: Checks,
    private readonly origins = { expectation: '--expect', pattern: '--match' },
  ) {
    this.#met = new Map(expectations.map((expectation) => [new ExpectationCheck(expectation), 0]));
    this.#patterns = patterns;
    this.#wanted = functions?.map((name) => ({
      name,
      matches: functionMatcher(name),
      hasGraph: false,
      hosts: new Set(),
    }));
  }

  /** What is wrong with one graph. */
  judge(graph: FlowGraph, surroundings?: Surroundings): Diagnostic[] {
    const owners = this.#wanted?.filter(({ matches }) => matches(graph.name, graph.functionKind));
    for (const owner of owners ?? []) owner.hasGraph = true;
    for (const { matches, hasGraph, hosts } of this.#patterns.length > 0 ? (this.#wanted ?? []) : []) {
      if (!hasGraph && inlinedFrames(graph, matches).length > 0) hosts.add(shortFunctionName(graph.name));
    }
    const isHost = owners?.length === 0;
    const frames = isHost
      ? inlinedFrames(graph, (name) => this.#wanted!.some(({ matches }) => matches(name)))
      : undefined;
    if (frames?.length === 0 || (isHost && this.#met.size === 0)) return [];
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
    for (const pattern of isHost ? [] : this.#patterns) {
      const isJudged = verdict === 'valid' && !this.#refused.has(pattern);
      const failure = isJudged ? this.#judgePattern(graph, pattern, surroundings) : undefined;
      if (failure !== undefined) found.push(failure);
      this[isJudged && failure === undefined ? 'passed' : 'failed']++;
    }
    return found;
  }

  #judgePattern(
    graph: FlowGraph,
    pattern: Pattern,
    surroundings: Surroundings | undefined,
  ): Diagnostic | undefined {
    const { diagnostic, at } = judgePattern(graph, pattern, surroundings) ?? {};
    if (diagnostic?.rule !== 'unknown-name' && diagnostic?.rule !== 'slow-pattern') return diagnostic;
    this.#refused.add(pattern);
    const length = pattern.text.slice(at!.offset, at!.end).trimEnd().length;
    return diagnose(sourceOf(pattern.text, this.origins.pattern), at!.offset, length, diagnostic);
  }

  /** What is wrong with the selection as a whole. Only now does an expectation count as passed. */
  finish(): Diagnostic[] {
    const unmet = [...this.#met].flatMap(([check, count]) => {
      const typos = check.unknownNames().map((finding) => aboutInput(this.origins.expectation, finding));
      const found = typos.length > 0 ? typos : [check.missingLoop() ?? []].flat();
      this[found.length === 0 ? 'passed' : 'failed'] += count;
      return found;
    });
    const inlined = (this.#wanted ?? []).filter(({ hasGraph, hosts }) => !hasGraph && hosts.size > 0);
    this.failed += inlined.length * this.#patterns.length;
    return unmet.concat(
      inlined.map(({ name, hosts }) => aboutInput(this.origins.pattern, hasNoGraphOfItsOwn(name, hosts))),
    );
  }
}
