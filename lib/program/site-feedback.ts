import { selectorOf, targetNameOf } from '../il/calls.js';
import type { CallTarget, ClassReference, ICCheck } from '../il/feedback.js';
import { hasOneTarget, totalCount } from '../il/ic-data.js';
import type { Instruction } from '../il/instruction.js';

type SiteKind = 'never run' | 'monomorphic' | 'polymorphic' | 'megamorphic';

interface SiteCheck {
  /** One for each tested argument, the receiver first. A range of class ids is `cid 54-57`. */
  readonly classes: readonly ClassReference[];
  readonly target: string;
  readonly count: number;
}

/** What one printing of a call says about its past. */
export interface SiteFeedback {
  readonly selector: string;
  readonly kind: SiteKind;
  readonly count: number;
  /** The most frequent first. */
  readonly checks: readonly SiteCheck[];
  /** Several receiver classes share one target, so a check of their range would do. */
  readonly manyClassesOneTarget: boolean;
  readonly deoptReasons: readonly string[];
  /** The VM cut the line, so the last checks and their counts may be lost. */
  readonly isCut: boolean;
  /** `cache` is what the program did. `targets` is the compiler's digest, which merges classes and drops some. */
  readonly source: 'cache' | 'targets';
}

/** The VM's `--max-polymorphic-checks`. Its text does not print the megamorphic flag, which this decides. */
const MAX_POLYMORPHIC_CHECKS = 4;

/** Undefined for an instruction that has no place for feedback, or whose format leaves it out. */
export function feedbackOf(call: Instruction): SiteFeedback | undefined {
  const { ic_data: cache, targets = [], call_count: callCount, interface_target: declared } = call.attributes;
  if (cache === undefined && callCount === undefined && declared === undefined && targets.length === 0) {
    return undefined;
  }
  const source = targets.length === 0 || (cache?.checks.length ?? 0) > 0 ? 'cache' : 'targets';
  const checks =
    source === 'targets'
      ? targets.map((entry) => ({
          classes: [classesOf(entry)],
          target: entry.target,
          count: entry.count ?? 0,
        }))
      : (cache?.checks ?? staticCheck(call));
  // A cache may hold a check of Smis that was never hit. S-expressions give targets no counts.
  const used = source === 'targets' ? checks : checks.filter(({ count }) => count > 0);
  const ranges = source === 'targets' ? targets.filter((entry) => entry.firstCid < entry.lastCid).length : 0;
  const receivers = new Set(used.map(({ classes }) => classes[0])).size + ranges;
  const isFlagPrinted = checks.some(({ target }) => target.kind !== 'printed');
  const isMegamorphic = cache?.isMegamorphic || (!isFlagPrinted && checks.length > MAX_POLYMORPHIC_CHECKS);
  return {
    selector: selectorOf(call) ?? '',
    kind: isMegamorphic ? 'megamorphic' : kindFor(receivers),
    count: totalCount({ checks }),
    checks: checks
      .map(({ classes, target, count }) => ({ classes, target: targetNameOf(target) ?? '', count }))
      .sort((a, b) => b.count - a.count),
    manyClassesOneTarget: receivers > 1 && hasOneTarget({ checks: used }),
    deoptReasons: [...(cache?.deoptReasons ?? [])],
    isCut: call.isCut,
    source,
  };
}

function kindFor(receivers: number): SiteKind {
  return receivers === 0 ? 'never run' : receivers === 1 ? 'monomorphic' : 'polymorphic';
}

function classesOf({ firstCid, lastCid, className }: CallTarget): ClassReference {
  return firstCid < lastCid ? `cid ${firstCid}-${lastCid}` : (className ?? firstCid);
}

function staticCheck({ attributes: { function: target, call_count: count = 0 } }: Instruction): ICCheck[] {
  return target === undefined ? [] : [{ classes: [], target, count }];
}
