/* Charges observations and samples to the user's lines, merges those of one line and cause, and puts them in order. */
import { groupBy } from '../common/maps.js';
import { spanOfLine } from '../diagnostics/source.js';
import { chainOf, type Origin } from '../il/origin.js';
import type { SourceFinder } from '../query/describe-hits.js';
import { isSdkFunction, shortFunctionName } from '../vm/function-name.js';
import type { Profile, StackPlace } from './profile.js';
import type { Observation, Remark, RemarkKind, RemarkPlace } from './remark.js';

/** Which remarks are wanted. */
export interface ReportScope {
  /** Whether costs are charged to this function. Those of any other go to the line that called it. */
  isCharged(place: StackPlace): boolean;
  /** Narrows the remarks to those with such a place in their chain of calls. */
  isSelected(place: StackPlace): boolean;
  readonly kinds: readonly RemarkKind[] | undefined;
  readonly outsideLoops: boolean;
}

export interface HotPlace extends RemarkPlace {
  readonly share: number;
  readonly excerpt?: string | undefined;
}

/** What a profile measured. The lists have the hottest first. */
export interface ProfileSummary {
  readonly method: string;
  readonly samples: number;
  /** In any package. Time in the SDK, in stubs and in the runtime counts as that of its caller. */
  readonly functions: readonly HotPlace[];
  /** In the packages that were asked about. */
  readonly lines: readonly HotPlace[];
}

/** With a profile, a line outside loops gets its remarks from this share on: its caller may be the loop. */
const LEAST_HOT_SHARE = 0.01;
const MOST_HOT_PLACES = 10;

/** These go away with a cost of another kind on the same line, and are shown only when that kind is not. */
const ECHOES = new Map<string, RemarkKind>([
  ['boxing dynamic-call', 'dynamic-call'],
  ['write-barrier boxed-number-store', 'boxing'],
]);

type Located = Pick<Observation, 'origin' | 'graphName'>;

function placesOf({ origin, graphName }: Located): (StackPlace & { readonly origin?: Origin })[] {
  if (origin === undefined) return [{ function: graphName }];
  const chain = chainOf(origin).map((each) => ({
    function: each.frame.function,
    file: each.frame.file,
    line: each.line,
    origin: each,
  }));
  return chain.at(-1)!.origin.frame.id === 0 ? chain : [...chain, { function: graphName }];
}

function shown({ function: name, file, line }: StackPlace): RemarkPlace {
  return { function: shortFunctionName(name), file, line };
}

const lineKey = ({ function: name, file, line }: StackPlace): string =>
  file === undefined || line === undefined ? name : `${line} ${file}`;

export class Report {
  readonly #observations: Observation[] = [];
  readonly #samples: number;
  readonly #samplesByLine = new Map<string, number>();
  readonly #hasLines: boolean;
  readonly #hotLines = new Map<string, StackPlace>();

  constructor(
    private readonly scope: ReportScope,
    private readonly sourceOf: SourceFinder,
    private readonly profile?: Profile,
  ) {
    this.#samples = profile?.stacks.reduce((sum, { count }) => sum + count, 0) ?? 0;
    for (const { places, count } of profile?.stacks ?? []) {
      const place = places.find((each) => scope.isCharged(each));
      if (place === undefined) continue;
      this.#samplesByLine.set(lineKey(place), (this.#samplesByLine.get(lineKey(place)) ?? 0) + count);
      this.#hotLines.set(lineKey(place), place);
    }
    this.#hasLines = [...this.#hotLines.values()].some(({ line }) => line !== undefined);
  }

  /** Whether something found at this place could be among the remarks. */
  readonly wants = (found: Located & Pick<Observation, 'loopDepth'>): boolean => {
    const places = placesOf(found);
    const place = places[this.#chargedIn(places)];
    if (place === undefined || !places.some((each) => this.scope.isSelected(each))) return false;
    return found.loopDepth > 0 || this.scope.outsideLoops || (this.#shareOf(place) ?? 0) >= LEAST_HOT_SHARE;
  };

  add(observations: readonly Observation[]): void {
    const { kinds } = this.scope;
    for (const each of observations) {
      // A deoptimization is one event, and matters wherever it is.
      const loopDepth = each.kind === 'deoptimization' || each.kind === 'megamorphic' ? 1 : each.loopDepth;
      const echoed = ECHOES.get(`${each.kind} ${each.reason}`);
      const isEcho = echoed !== undefined && (kinds?.includes(echoed) ?? true);
      if ((kinds?.includes(each.kind) ?? true) && !isEcho && this.wants({ ...each, loopDepth }))
        this.#observations.push(each);
    }
  }

  /** The hottest first, and then the deepest in loops. */
  remarks(): Remark[] {
    const remarks = this.#observations
      .map((each) => this.#remarkOn(each))
      .sort(
        (a, b) =>
          b.loopDepth - a.loopDepth || Number(a.advice === undefined) - Number(b.advice === undefined),
      );
    const groups = groupBy(
      remarks,
      (remark) =>
        `${remark.kind} ${remark.reason} ${lineKey(remark)} ${remark.line === undefined ? remark.message : ''}`,
    );
    return [...groups.values()]
      .map((group) => ({ ...group[0]!, count: group.length }))
      .sort(
        (a, b) =>
          (b.share ?? 0) - (a.share ?? 0) ||
          b.loopDepth - a.loopDepth ||
          (a.file ?? a.function).localeCompare(b.file ?? b.function, 'en') ||
          (a.line ?? 0) - (b.line ?? 0),
      );
  }

  summary(): ProfileSummary | undefined {
    if (this.profile === undefined) return undefined;
    const samplesByFunction = new Map<string, number>();
    const files = new Map<string, string | undefined>();
    for (const { places, count } of this.profile.stacks) {
      const place =
        places.find((each) => each.file !== undefined && !isSdkFunction(each.function)) ?? places[0];
      if (place === undefined) continue;
      samplesByFunction.set(place.function, (samplesByFunction.get(place.function) ?? 0) + count);
      files.set(place.function, place.file);
    }
    const hottest = (counts: Map<string, number>, placeOf: (key: string) => StackPlace): HotPlace[] =>
      [...counts]
        .sort(([, a], [, b]) => b - a)
        .map(([key, count]) => ({ ...shown(placeOf(key)), share: count / this.#samples }))
        .filter(({ share }) => share >= LEAST_HOT_SHARE);
    const lines = hottest(this.#samplesByLine, (key) => this.#hotLines.get(key)!).filter(
      ({ line }) => line !== undefined,
    );
    return {
      method: this.profile.method,
      samples: this.#samples,
      functions: hottest(samplesByFunction, (name) => ({ function: name, file: files.get(name) })).slice(
        0,
        MOST_HOT_PLACES,
      ),
      lines: lines.slice(0, MOST_HOT_PLACES),
    };
  }

  /** The innermost place that is charged and has a line. Where no line is known, the innermost that is charged. */
  #chargedIn(places: readonly StackPlace[]): number {
    const placed = places.findIndex((place) => place.line !== undefined && this.scope.isCharged(place));
    return placed >= 0 ? placed : places.findIndex((place) => this.scope.isCharged(place));
  }

  #shareOf(place: StackPlace): number | undefined {
    if (this.profile === undefined) return undefined;
    return (this.#samplesByLine.get(this.#hasLines ? lineKey(place) : place.function) ?? 0) / this.#samples;
  }

  #remarkOn(observation: Observation): Remark {
    const { kind, reason, loopDepth } = observation;
    const places = placesOf(observation);
    const index = this.#chargedIn(places);
    const place = places[index]!;
    const source = place.origin && this.sourceOf(place.origin.frame);
    // The user cannot change the code of a library, so advice about that is of no use. A list's constructor is an
    // exception, since the list is the user's.
    const isOwnList = kind === 'allocation' && index > 0 && /List\.\w*$/.test(places[index - 1]!.function);
    const isInLibrary = !this.scope.isCharged(places[0]!) && !isOwnList;
    const within = isInLibrary
      ? `in \`${shortFunctionName(places[index - 1]!.function).replace(/^.*&|(?<=\.)[gs]et_/g, '')}\`, which is inlined here, `
      : '';
    return {
      kind,
      reason,
      ...shown(place),
      inlinedInto: places.slice(index + 1).map(shown),
      loopDepth,
      message: within + observation.message,
      advice: isInLibrary ? undefined : observation.advice,
      count: 1,
      share: this.#shareOf(place),
      excerpt:
        source && place.line !== undefined ? spanOfLine(source, place.line).excerpt?.text.trim() : undefined,
    };
  }
}
