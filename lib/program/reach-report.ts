/* The answer of `dartil reach` as plain data, narrowed to the functions that were asked about. */
import type { Entity, Program } from './program.js';
import type { Reachability } from './reach.js';
import { type ReachSummary, summarizeReachability } from './summary.js';
import { explainReachability, type WhyStep } from './why.js';

export interface ReachQuestion {
  readonly reachability: Reachability;
  /** The functions for which a chain from a root is wanted. */
  readonly targets: readonly Entity[] | undefined;
  /** Whether the lists should hold the function of this name. */
  readonly isShown: (name: string) => boolean;
}

interface ReachReport extends ReachSummary {
  /** The functions on the first chain that exists. It is empty when no target is reachable. */
  readonly why: readonly string[] | undefined;
  readonly chains: readonly { readonly function: string; readonly steps: readonly WhyStep[] }[] | undefined;
  readonly source: Program['source'];
}

/** `whole` is about every function, and `shown` about those that were asked for. */
export function reportReachability({ reachability, targets, isShown }: ReachQuestion): {
  whole: ReachSummary;
  shown: ReachReport;
} {
  const whole = summarizeReachability(reachability);
  const chains = targets?.map((target) => ({
    function: target.name,
    steps: explainReachability(reachability, target),
  }));
  const shown = {
    reachable: whole.reachable.filter(isShown),
    dropped: whole.dropped.filter(isShown),
    undecided: whole.undecided.filter(isShown),
    undecidedBecause: whole.undecidedBecause,
    why: chains && (chains.find(({ steps }) => steps.length > 0)?.steps ?? []).map((step) => step.function),
    chains,
    source: reachability.program.source,
    counts: whole.counts,
    missing: whole.missing.filter(({ callers }) => callers.some(isShown)),
  };
  return { whole, shown };
}
