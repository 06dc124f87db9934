/* Charges observations and samples to the user's lines, merges those of one line and cause, and puts them in order. */
import { groupBy } from '../common/maps.js';
import { spanOfLine } from '../diagnostics/source.js';
import { chainOf, type Origin } from '../il/origin.js';
import type { SourceFinder } from '../query/describe-hits.js';
import { isSdkFunction, shortFunctionName } from '../vm/function-name.js';
import { needsLoop } from './advice.js';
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

type Stack = Profile['stacks'][number];

const samplesIn = (stacks: readonly Stack[]): number => stacks.reduce((sum, { count }) => sum + count, 0);

const hasLine = (stacks: readonly Stack[]): boolean => stacks[0]!.places[0]!.line !== undefined;

function isSamePlace(a: StackPlace, b: StackPlace | undefined): boolean {
  return a.function === b?.function && (a.line === undefined || b.line === undefined || a.line === b.line);
}

const lineKey = ({ function: name, file, line }: StackPlace): string =>
  file === undefined || line === undefined ? name : `${line} ${file}`;

export class Report {
  readonly #observations: Observation[] = [];
  readonly #samples: number;
  /** By the line that is charged, with which each of these stacks begins. */
  readonly #stacksByLine: Map<string, Stack[]>;
  readonly #hasLines: boolean;

  constructor(
    private readonly scope: ReportScope,
    private readonly sourceOf: SourceFinder,
    private readonly profile?: Profile,
  ) {
    this.#samples = samplesIn(profile?.stacks ?? []);
    const charged = (profile?.stacks ?? []).flatMap(({ places, count }) => {
      const index = places.findIndex((each) => scope.isCharged(each));
      return index < 0 ? [] : { places: places.slice(index), count };
    });
    this.#stacksByLine = groupBy(charged, ({ places }) => lineKey(places[0]!));
    this.#hasLines = [...this.#stacksByLine.values()].some(hasLine);
  }

  /** Whether something found at this place could be among the remarks. */
  readonly wants = (found: Located & Pick<Observation, 'loopDepth'>): boolean => {
    const places = placesOf(found);
    if (this.#chargedIn(places) < 0 || !places.some((each) => this.scope.isSelected(each))) return false;
    return found.loopDepth > 0 || this.scope.outsideLoops || (this.#shareOf([found]) ?? 0) >= LEAST_HOT_SHARE;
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
    return this.remarksWithObservations().map(({ remark }) => remark);
  }

  /** The same, each with what it stands for. */
  remarksWithObservations(): { remark: Remark; observations: readonly Observation[] }[] {
    const remarks = this.#observations
      .map((each) => ({ ...this.#remarkOn(each), share: this.#shareOf([each]), observation: each }))
      .sort(
        (a, b) =>
          (b.share ?? 0) - (a.share ?? 0) ||
          b.loopDepth - a.loopDepth ||
          Number(a.advice === undefined) - Number(b.advice === undefined),
      );
    const groups = groupBy(
      remarks,
      (remark) =>
        `${remark.kind} ${remark.reason} ${lineKey(remark)} ${remark.line === undefined ? remark.message : ''}`,
    );
    return [...groups.values()]
      .map((group) => {
        const { observation: _, ...first } = group[0]!;
        const observations = group.map((each) => each.observation);
        return {
          remark: { ...first, count: group.length, share: this.#shareOf(observations) },
          observations,
        };
      })
      .sort(
        ({ remark: a }, { remark: b }) =>
          (b.share ?? 0) - (a.share ?? 0) ||
          b.loopDepth - a.loopDepth ||
          (a.file ?? a.function).localeCompare(b.file ?? b.function, 'en') ||
          (a.line ?? 0) - (b.line ?? 0),
      );
  }

  summary(): ProfileSummary | undefined {
    if (this.profile === undefined) return undefined;
    const ownStacks = this.profile.stacks.flatMap(({ places, count }) => {
      const place =
        places.find((each) => each.file !== undefined && !isSdkFunction(each.function)) ?? places[0];
      return place === undefined ? [] : { places: [{ function: place.function, file: place.file }], count };
    });
    const hottest = (groups: Iterable<readonly Stack[]>): HotPlace[] =>
      Array.from(groups, (stacks) => ({
        ...shown(stacks[0]!.places[0]!),
        share: samplesIn(stacks) / this.#samples,
      }))
        .filter(({ share }) => share >= LEAST_HOT_SHARE)
        .sort((a, b) => b.share - a.share)
        .slice(0, MOST_HOT_PLACES);
    return {
      method: this.profile.method,
      samples: this.#samples,
      functions: hottest(groupBy(ownStacks, ({ places }) => places[0]!.function).values()),
      lines: hottest([...this.#stacksByLine.values()].filter(hasLine)),
    };
  }

  /** The innermost place that is charged and has a line. Where no line is known, the innermost that is charged. */
  #chargedIn(places: readonly StackPlace[]): number {
    const placed = places.findIndex((place) => place.line !== undefined && this.scope.isCharged(place));
    return placed >= 0 ? placed : places.findIndex((place) => this.scope.isCharged(place));
  }

  /** One copy of a line may be hot and another cold, so a sample counts only if it came through the same calls. */
  #shareOf(found: readonly Located[]): number | undefined {
    if (this.profile === undefined) return undefined;
    const chains = found.map(placesOf).map((places) => places.slice(this.#chargedIn(places)));
    const place = chains[0]![0]!;
    const stacks = this.#stacksByLine.get(this.#hasLines ? lineKey(place) : place.function) ?? [];
    const matching = stacks.filter(({ places }) =>
      chains.some((chain) => chain.every((each, index) => isSamePlace(each, places[index]))),
    );
    return samplesIn(matching) / this.#samples;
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
      advice:
        isInLibrary || (loopDepth === 0 && needsLoop(observation.advice)) ? undefined : observation.advice,
      count: 1,
      isShareOfFunction: this.profile === undefined || this.#hasLines ? undefined : true,
      excerpt:
        source && place.line !== undefined ? spanOfLine(source, place.line).excerpt?.text.trim() : undefined,
    };
  }
}
