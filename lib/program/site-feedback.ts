/* Reads the type feedback of one printed call, and classifies the site by its number of receiver classes. */
import { increment } from '../common/maps.js';
import { selectorOf, targetNameOf } from '../il/calls.js';
import type { CallTarget, ClassReference, ICCheck } from '../il/feedback.js';
import { hasOneTarget, totalCount } from '../il/ic-data.js';
import type { Instruction } from '../il/instruction.js';

/** By the number of receiver classes, fewest first. */
export const SITE_KINDS = ['never run', 'monomorphic', 'polymorphic', 'megamorphic'] as const;

type SiteKind = (typeof SITE_KINDS)[number];

interface SiteCheck {
  /** One for each tested argument, the receiver first. A range of class ids is `cid 54-57`. */
  readonly classes: readonly ClassReference[];
  readonly target: string;
  readonly count: number;
}

/** The type feedback that one printed call shows. */
export interface SiteFeedback {
  readonly selector: string;
  readonly kind: SiteKind;
  /** The input shows only some of the receivers, so the site may be of a higher kind. */
  readonly isKindLowerBound: boolean;
  /** Not how hot the site is: see `countKind`. */
  readonly count: number;
  /**
   * A cache counts only while its function runs unoptimized, which is the `warm-up`. A megamorphic one stops even
   * sooner, and the compiler's target list then holds an `estimate`, from all the sites that send the selector.
   */
  readonly countKind: 'warm-up' | 'estimate';
  /** The most frequent first. */
  readonly checks: readonly SiteCheck[];
  /** Several receiver classes share one target, so a check of their range would do. */
  readonly manyClassesOneTarget: boolean;
  readonly deoptReasons: readonly string[];
  /** The VM cut the line, so the last checks and their counts may be lost. */
  readonly isCut: boolean;
  /** `cache` is what the program did. `targets` is the compiler's summary, which merges classes and drops some. */
  readonly source: 'cache' | 'targets';
}

/** The VM's `--max-polymorphic-checks`. A cache with more receiver classes is megamorphic, which text does not print. */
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
  // The VM counts the unused checks too, but only in a cache that tests the receiver alone.
  const testsReceiverOnly = checks.every(({ classes }) => classes.length === 1);
  const receivers = countReceivers(used);
  const isMegamorphic =
    cache?.isMegamorphic === true || (testsReceiverOnly ? checks.length : receivers) > MAX_POLYMORPHIC_CHECKS;
  return {
    selector: selectorOf(call) ?? '',
    kind: isMegamorphic ? 'megamorphic' : kindFor(receivers),
    // The target list lacks the targets that were inlined, and one of its ranges may stand for one class or for many.
    isKindLowerBound: !isMegamorphic && (source === 'targets' || call.isCut),
    count: totalCount({ checks }),
    countKind: isMegamorphic && source === 'targets' ? 'estimate' : 'warm-up',
    checks: checks
      .map(({ classes, target, count }) => ({ classes, target: targetNameOf(target) ?? '', count }))
      .sort((a, b) => b.count - a.count),
    manyClassesOneTarget: receivers > 1 && hasOneTarget({ checks: used }),
    deoptReasons: [...(cache?.deoptReasons ?? [])],
    isCut: call.isCut,
    source,
  };
}

/** Text names a class without its library. No check is in a cache twice, so two that read alike are of namesakes. */
function countReceivers(checks: readonly ICCheck[]): number {
  const repeats = new Map<string, number>();
  const namesakes = new Map<ClassReference | undefined, number>();
  for (const { classes } of checks) {
    increment(repeats, classes.join());
    namesakes.set(classes[0], Math.max(namesakes.get(classes[0]) ?? 0, repeats.get(classes.join())!));
  }
  return [...namesakes.values()].reduce((sum, count) => sum + count, 0);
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
