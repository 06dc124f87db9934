/* Holds a graph to a pattern. The answer is yes, no, or that the dump or the time allowed cannot tell. */
import type { Extent } from '../../../grammar/pattern.js';
import { oncePer } from '../../common/memoize.js';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { FlowGraph } from '../../il/graph.js';
import { Instruction } from '../../il/instruction.js';
import { NO_CALLEES } from '../allocating-calls.js';
import { errorAt } from '../describe-hits.js';
import type { Surroundings } from '../expect.js';
import { PatternAudit } from './faults.js';
import { Budget, TooMuchWork } from './fit.js';
import type { Pattern } from './forms.js';
import { type Listing, Listings } from './listing.js';
import { Reporter, type Verdict } from './report.js';
import { type Doubt, type Goal, Search, whatIsLeftOut } from './search.js';
import { firstMisspelt } from './strangers.js';

/** Why a graph does not match, and the part of the pattern that is the cause. */
interface PatternFailure {
  readonly diagnostic: Diagnostic;
  readonly at: Extent;
}

/** What one search may do. A large graph or pattern gets more, so that a plain search is never refused. */
const WORK_TO_DECIDE = 2_000_000;
const WORK_TO_EXPLAIN = 300_000;
const WORK_PER_LINE = 100;
const WORK_PER_CHARACTER = 20;

const strangersOf = oncePer((pattern: Pattern) => new PatternAudit(pattern).strangers);

const TOO_SLOW: Verdict['finding'] = {
  rule: 'slow-pattern',
  message: 'this pattern can match in too many ways to try them all',
  notes: [
    'each name that is bound long before its next use multiplies the tries: write more of its form, or put the forms in a (Block …)',
  ],
};

function runWithinBudget(search: Search): ReturnType<Search['run']> | 'too slow' {
  try {
    return search.run();
  } catch (error) {
    if (error instanceof TooMuchWork) return 'too slow';
    throw error;
  }
}

function verdictOn(
  listings: Listings,
  pattern: Pattern,
  { callees = NO_CALLEES, sourceOf }: Surroundings,
): Verdict | undefined {
  const misspelt = firstMisspelt(strangersOf(pattern), listings);
  if (misspelt !== undefined) return { finding: misspelt.finding, at: misspelt.stranger.at, line: undefined };

  const forSize = WORK_PER_LINE * listings.printed.lines.length + WORK_PER_CHARACTER * pattern.text.length;
  const searchIn = (listing: Listing, goal: Goal): Search => {
    const budget = new Budget(forSize + (goal === 'furthest' ? WORK_TO_EXPLAIN : WORK_TO_DECIDE));
    return new Search(pattern, listing, listings, goal, callees, budget);
  };
  let doubts: readonly Doubt[] | undefined;
  let isTooSlow = false;
  for (const name of ['printed', 'normal'] as const) {
    let found = runWithinBudget(searchIn(listings[name], 'possible'));
    if (typeof found === 'object' && found.length > 0) {
      doubts ??= found;
      // Other lines may match with no doubt.
      found = runWithinBudget(searchIn(listings[name], 'certain'));
    }
    if (typeof found === 'object') return undefined;
    isTooSlow ||= found === 'too slow';
  }
  const reporter = new Reporter(pattern, callees, sourceOf);
  if (doubts !== undefined) return reporter.doubt(doubts);
  const deadEnds = isTooSlow
    ? []
    : [listings.printed, listings.normal].flatMap((listing) => {
        const search = searchIn(listing, 'furthest');
        runWithinBudget(search);
        return search.deadEnds;
      });
  if (deadEnds.length === 0) return { finding: TOO_SLOW, at: pattern.forms[0]!, line: undefined };
  const failure = reporter.failure(deadEnds);
  for (const { cause, listing } of deadEnds) {
    if (!('step' in cause) || cause.step.form !== failure.at) continue;
    const hidden = whatIsLeftOut(cause.step.form, listing);
    if (hidden !== undefined) return reporter.doubt([{ subject: cause.step, line: undefined, hidden }]);
  }
  return failure;
}

/** Undefined when the graph certainly matches. */
export function judgePattern(
  graph: FlowGraph,
  pattern: Pattern,
  surroundings: Surroundings = {},
): PatternFailure | undefined {
  const verdict = verdictOn(new Listings(graph), pattern, surroundings);
  if (verdict === undefined) return undefined;
  const original = verdict.line?.original;
  const site = { graph, instruction: original instanceof Instruction ? original : original?.body[0] };
  return { diagnostic: errorAt(site, verdict.finding, surroundings.sourceOf), at: verdict.at };
}

/**
 * Undefined when the graph matches the pattern. Otherwise the rule is `pattern`, with the furthest match and the
 * nearest miss; or one that gives no answer: `cannot-match`, `unknown-name` or `slow-pattern`.
 */
export function checkPattern(graph: FlowGraph, pattern: Pattern): Diagnostic | undefined {
  return judgePattern(graph, pattern)?.diagnostic;
}
