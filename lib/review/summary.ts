/* The summary of a diff in words: a row for each function that matters, and one for each run of the rest. */
import { counted } from '../common/counted.js';
import { groupBy } from '../common/maps.js';
import type { LoopChange, LoopContents } from './loops.js';
import { type FunctionReview, SDK_PACKAGE } from './review.js';

export interface SummaryRow {
  readonly package: string;
  readonly status: FunctionReview['status'];
  /** One function, or the first few of those that were folded. */
  readonly names: readonly string[];
  readonly count: number;
  readonly edits: string | undefined;
  readonly bytes: string | undefined;
  readonly loops: readonly LoopLine[];
}

interface LoopLine {
  /** `loop`, `3 inner loops`. */
  readonly subject: string;
  /** Text from the dump. */
  readonly places: string;
  readonly news: string;
}

/** A summary of up to this many functions folds none. */
const MOST_UNFOLDED = 10;
/** A folded row names functions until it has this many characters of names. */
const ROOM_FOR_NAMES = 40;

function listed(counts: readonly (readonly [string, number])[]): string {
  return counts
    .map(([name, count]) => {
      if (name === 'branch') return count === 1 ? '1 branch' : `${count} branches`;
      return `${count} ${name === 'cannot tell' ? 'in doubt' : name}`;
    })
    .join(', ');
}

/** What `a` has more of than `b`. */
function surplus(a: LoopContents, b?: LoopContents): string {
  const others: Partial<Record<string, number>> = b?.counts ?? {};
  return listed(
    Object.entries(a.counts)
      .map(([name, count]) => [name, count - (others[name] ?? 0)] as const)
      .filter(([, count]) => count > 0),
  );
}

function turnOf(loops: readonly LoopContents[]): string {
  const least = loops.reduce((known, { turn }) => Math.min(known, turn[0]), Infinity);
  const most = loops.reduce((known, { turn }) => Math.max(known, turn[1]), 0);
  return least === most ? String(least) : `${least}-${most}`;
}

function costsOf({ before, after }: LoopChange): string {
  if (before === undefined || after === undefined) return surplus((before ?? after)!);
  const parts = Object.entries({ lost: surplus(before, after), gained: surplus(after, before) });
  return parts.flatMap(([verb, what]) => (what === '' ? [] : `${verb} ${what}`)).join('; ');
}

/** `md5.dart:111, 120`. */
function placesOf(loops: readonly LoopContents[]): string {
  const fileOf = (place = ''): string => place.slice(0, place.lastIndexOf(':') + 1);
  return loops
    .map(({ place }, at) =>
      fileOf(place) === fileOf(loops[at - 1]?.place) ? place.slice(fileOf(place).length) : place,
    )
    .join(', ');
}

/** The loops that came from one, and gained and lost the same, share a line. */
function describeLoops({ status, loops }: FunctionReview): LoopLine[] {
  return [...groupBy(loops, (change) => (change.after && change.before) ?? change).values()].flatMap(
    (family) =>
      [...groupBy(family, costsOf)].map(([costs, changes]) => {
        const { before, after } = changes[0]!;
        const shown = changes.map((change) => (change.after ?? change.before)!);
        const kind = shown[0]!.depth > 1 ? 'inner loop' : 'loop';
        const isPaired = before !== undefined && after !== undefined;
        const state = isPaired || status !== 'changed' ? '' : after === undefined ? 'removed ' : 'new ';
        const turns = new Set([...(isPaired ? [turnOf([before])] : []), turnOf(shown)]);
        const news = [
          family.length > 1 ? `split from 1 into ${family.length}` : '',
          costs,
          `${[...turns].join(' -> ')} instructions a turn`,
        ];
        return {
          subject: shown.length > 1 ? counted(shown.length, kind) : state + kind,
          places: placesOf(shown),
          news: news.filter((part) => part !== '').join('; '),
        };
      }),
  );
}

function describeBytes(reviews: readonly FunctionReview[]): string | undefined {
  const { status } = reviews[0]!;
  const sides =
    status === 'changed'
      ? (['before', 'after'] as const)
      : ([status === 'added' ? 'after' : 'before'] as const);
  const sums = sides.map((side) => reviews.reduce((sum, { bytes }) => sum + (bytes[side] ?? NaN), 0));
  return sums.some(Number.isNaN) ? undefined : `${[...new Set(sums)].join(' -> ')} bytes`;
}

function firstNames(names: readonly string[]): string[] {
  let room = ROOM_FOR_NAMES;
  return names.filter((name) => (room -= name.length) + name.length > 0);
}

/**
 * `reviews` are in reading order. In a long summary, the functions that were added or removed and have no loop are
 * folded, and so are the SDK's unless their loops changed or nothing else did.
 */
export function summaryRows(reviews: readonly FunctionReview[]): SummaryRow[] {
  const hasOwn = reviews.some((review) => review.package !== SDK_PACKAGE);
  const hasPasses = new Set(reviews.map(({ pass }) => pass)).size > 1;
  const isFolded = ({ status, loops, package: owner }: FunctionReview): boolean => {
    if (reviews.length <= MOST_UNFOLDED) return false;
    if (status === 'changed') return owner === SDK_PACKAGE && hasOwn && loops.length === 0;
    return owner === SDK_PACKAGE || loops.length === 0;
  };
  const runs = groupBy(reviews, (review) =>
    isFolded(review) ? `${review.package} ${review.status}` : review,
  );
  return [...runs.values()].map((run) => {
    const first = run[0]!;
    const isLone = run.length === 1;
    return {
      package: first.package,
      status: first.status,
      names: firstNames(run.map(({ name, pass }) => (hasPasses && pass ? `${name}, ${pass}` : name))),
      count: run.length,
      edits: isLone && first.status === 'changed' ? first.edits : undefined,
      bytes: describeBytes(run),
      loops: isLone ? describeLoops(first) : [],
    };
  });
}

/** `a, b, c and 4 more`, with each name as `quote` gives it. */
export function describeNames({ names, count }: SummaryRow, quote: (name: string) => string): string {
  return names.map(quote).join(', ') + (count > names.length ? ` and ${count - names.length} more` : '');
}

/** The summary for a terminal. A line may hold any text from the dump. */
export function summaryLines(rows: readonly SummaryRow[]): string[] {
  return rows.flatMap((row, place) => {
    const facts = [row.edits, row.bytes].filter((fact) => fact !== undefined).join('; ');
    return [
      ...(row.package === rows[place - 1]?.package || row.package === '' ? [] : [row.package]),
      `  ${row.status.padEnd(7)} ${describeNames(row, String)}${facts === '' ? '' : `: ${facts}`}`,
      ...row.loops.map(({ subject, places, news }) => `    ${subject} at ${places}: ${news}`),
    ];
  });
}
