// The reports of `reach` and `calls`, for people.

import { counted } from '../lib/common/counted.js';
import { escapeLine } from '../lib/diagnostics/render.js';
import type { ClassNames } from '../lib/il/ic-data.js';
import type { CallSite } from '../lib/program/call-sites.js';
import type { FunctionDeopts } from '../lib/program/deopt-log.js';
import type { Retention } from '../lib/program/retained.js';
import { SITE_KINDS } from '../lib/program/site-feedback.js';
import type { ReachSummary } from '../lib/program/summary.js';
import type { WhyStep } from '../lib/program/why.js';
import { wholeNumberOption } from './numbers.js';
import type { Colors } from './terminal.js';

const COLUMN = 9;

export const TOP_OPTION = {
  top: wholeNumberOption('top', 0, 'Show only the first N of each list', 'all'),
} as const;

/** A heading and the first `top` of its lines. Nothing when there are none. */
function section(colors: Colors, heading: string, lines: readonly string[], top: number): string {
  if (lines.length === 0) return '';
  const more = lines.length > top ? `  … and ${lines.length - top} more\n` : '';
  const shown = lines.slice(0, top).map((line) => `  ${escapeLine(line)}\n`);
  return `${colors.bold(heading)}\n${shown.join('')}${more}\n`;
}

function columns(...cells: readonly (string | number | undefined)[]): string {
  return cells.map((cell) => (cell === undefined ? '' : `${String(cell).padStart(COLUMN)}  `)).join('');
}

export function printReachLists(
  colors: Colors,
  { dropped, undecided, missing }: Pick<ReachSummary, 'dropped' | 'undecided' | 'missing'>,
  retained: readonly Retention[],
  top: number,
): string {
  const bytes = retained[0]?.bytes === undefined ? undefined : 'bytes';
  const scope = undecided.length === 0 ? '' : ', unless a function that may run needs it too';
  const heading =
    `Reachable, and what each alone keeps alive${scope}\n  ${columns(bytes, 'functions')}`.trimEnd();
  const rows = retained.map((row) => columns(row.bytes, row.functions) + row.function);
  const callees = missing.map(({ callee, callers: [first, ...others] }) => {
    return `${callee}, called by ${first}${others.length === 0 ? '' : ` and ${counted(others.length, 'other')}`}`;
  });
  const mayRun = new Set(undecided);
  return (
    section(colors, heading, rows, top) +
    section(
      colors,
      'Dropped',
      dropped.filter((name) => !mayRun.has(name)),
      top,
    ) +
    section(colors, 'Not reached, but may run', undecided, top) +
    section(colors, 'Callees that have no graph', callees, top)
  );
}

export function printReachCounts({
  counts,
  dropped,
  undecided,
  undecidedBecause,
  missing,
}: ReachSummary): string {
  const size = (bytes: number | undefined): string =>
    bytes === undefined ? '' : ` (${counted(bytes, 'byte')})`;
  const lines = [
    `${counted(counts.functions, 'function')} reachable${size(counts.bytes)}, ` +
      `${counted(dropped.length - undecided.length, 'function')} dropped${size(counts.droppedBytes)}; ` +
      `${counted(counts.classes, 'class', 'classes')} allocated, ${counted(counts.selectors, 'selector')} sent`,
  ];
  if (undecidedBecause !== undefined) {
    lines.push(
      `cannot tell whether ${counted(undecided.length, 'other function')} can run: ${escapeLine(undecidedBecause)}`,
    );
  }
  if (missing.length > 0) lines.push(`${counted(missing.length, 'callee')} without a graph`);
  if (counts.guessedEdges > 0) {
    lines.push(
      `${counted(counts.guessedEdges, 'guess', 'guesses')} among ${counted(counts.edges, 'edge')}; ` +
        `${counted(counts.guessedFunctions, 'function')} reachable only by a guess`,
    );
  }
  return `${lines.join('\n')}\n`;
}

/** `doubt` is why a function that no chain reaches may run all the same. */
export function printChain(colors: Colors, name: string, steps: readonly WhyStep[], doubt?: string): string {
  if (steps.length === 0) {
    const subject = colors.bold(escapeLine(name));
    return doubt === undefined
      ? `${subject} is dropped: no chain leads to it from a root\n`
      : `cannot tell whether ${subject} can run: no chain leads to it from a root, but ${escapeLine(doubt)}\n`;
  }
  return steps
    .map(({ function: step, reason, isGuess }) => {
      const guess = isGuess ? colors.yellow(' (a guess)') : '';
      return `${colors.bold(escapeLine(step))}\n    ${escapeLine(reason)}${guess}\n`;
    })
    .join('');
}

function kindOf({ kind, isKindLowerBound }: CallSite): string {
  if (!isKindLowerBound) return kind === 'never run' ? 'never run during warm-up' : kind;
  return kind === 'never run' ? 'receivers not shown' : `at least ${kind}`;
}

export function printCallSite(colors: Colors, site: CallSite, classNames: ClassNames): string {
  const traits = [
    site.kind === 'megamorphic' ? colors.red(site.kind) : kindOf(site),
    site.countKind === 'estimate' && 'counts estimated by the compiler',
    site.inLoop && 'in a loop',
    site.isInlined && 'inlined',
    site.isCut && 'line cut short',
    site.manyClassesOneTarget && colors.yellow('many classes, one target'),
    site.deoptReasons.length > 0 && `deoptimized by ${escapeLine(site.deoptReasons.join(', '))}`,
  ].filter((trait) => trait !== false);
  const place = escapeLine(site.function) + (site.deoptId === undefined ? '' : `, deopt id ${site.deoptId}`);
  const checks = site.checks.map(({ classes, target, count }) => {
    const names = classes.map((each) =>
      typeof each === 'string' ? each : (classNames.get(each) ?? `cid ${each}`),
    );
    return `${columns('', count)}${escapeLine(`${names.join(', ')} -> ${target}`.trimStart())}\n`;
  });
  const selector = colors.bold(escapeLine(site.selector));
  return `${columns(site.count)}${selector} in ${place}: ${traits.join(', ')}\n${checks.join('')}`;
}

export function printDeopts(colors: Colors, deopts: readonly FunctionDeopts[], top: number): string {
  const lines = deopts.map(
    ({ function: name, reasons }) =>
      `${name}: ${reasons.map(({ reason, count }) => `${reason} (${count})`).join(', ')}`,
  );
  return section(colors, 'Deoptimizations', lines, top);
}

export function printSiteCounts(sites: readonly CallSite[]): string {
  const known = sites.filter((site) => !site.isKindLowerBound);
  const kinds = SITE_KINDS.toReversed().map(
    (kind) => `${known.filter((site) => site.kind === kind).length} ${kind}`,
  );
  if (known.length < sites.length)
    kinds.push(`${sites.length - known.length} that the dump shows only in part`);
  const meaning =
    'These are warm-up counts, not how hot a site is: a cache counts only until its function is optimized.\n';
  return `${counted(sites.length, 'call site')}: ${kinds.join(', ')}\n${sites.length > 0 ? meaning : ''}`;
}
