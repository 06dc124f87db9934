// The reports of `reach` and `calls`, for people.

import { counted } from '../lib/common/counted.js';
import { harmlessLine } from '../lib/diagnostics/render.js';
import type { ClassNames } from '../lib/il/ic-data.js';
import type { CallSite } from '../lib/program/call-sites.js';
import type { FunctionDeopts } from '../lib/program/deopt-log.js';
import type { Retention } from '../lib/program/retained.js';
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
  const shown = lines.slice(0, top).map((line) => `  ${harmlessLine(line)}\n`);
  return `${colors.bold(heading)}\n${shown.join('')}${more}\n`;
}

function columns(...cells: readonly (string | number | undefined)[]): string {
  return cells.map((cell) => (cell === undefined ? '' : `${String(cell).padStart(COLUMN)}  `)).join('');
}

export function printReachLists(
  colors: Colors,
  { dropped, missing }: Pick<ReachSummary, 'dropped' | 'missing'>,
  retained: readonly Retention[],
  top: number,
): string {
  const bytes = retained[0]?.bytes === undefined ? undefined : 'bytes';
  const heading = `Reachable, and what each alone keeps alive\n  ${columns(bytes, 'functions')}`.trimEnd();
  const rows = retained.map((row) => columns(row.bytes, row.functions) + row.function);
  const callees = missing.map(({ callee, callers: [first, ...others] }) => {
    return `${callee}, called by ${first}${others.length === 0 ? '' : ` and ${counted(others.length, 'other')}`}`;
  });
  return (
    section(colors, heading, rows, top) +
    section(colors, 'Dropped', dropped, top) +
    section(colors, 'Callees that have no graph', callees, top)
  );
}

export function printReachCounts({ counts, dropped, missing }: ReachSummary): string {
  const size = (bytes: number | undefined): string =>
    bytes === undefined ? '' : ` (${counted(bytes, 'byte')})`;
  const lines = [
    `${counted(counts.functions, 'function')} reachable${size(counts.bytes)}, ` +
      `${counted(dropped.length, 'function')} dropped${size(counts.droppedBytes)}; ` +
      `${counted(counts.classes, 'class', 'classes')} allocated, ${counted(counts.selectors, 'selector')} sent`,
  ];
  if (missing.length > 0) lines.push(`${counted(missing.length, 'callee')} without a graph`);
  if (counts.guessedEdges > 0) {
    lines.push(
      `${counted(counts.guessedEdges, 'guess', 'guesses')} among ${counted(counts.edges, 'edge')}; ` +
        `${counted(counts.guessedFunctions, 'function')} reachable only by a guess`,
    );
  }
  return `${lines.join('\n')}\n`;
}

export function printChain(colors: Colors, name: string, steps: readonly WhyStep[]): string {
  if (steps.length === 0)
    return `${colors.bold(harmlessLine(name))} is dropped: no chain leads to it from a root\n`;
  return steps
    .map(({ function: step, reason, isGuess }) => {
      const guess = isGuess ? colors.yellow(' (a guess)') : '';
      return `${colors.bold(harmlessLine(step))}\n    ${harmlessLine(reason)}${guess}\n`;
    })
    .join('');
}

export function printCallSite(colors: Colors, site: CallSite, classNames: ClassNames): string {
  const traits = [
    site.kind === 'megamorphic' ? colors.red(site.kind) : site.kind,
    site.inLoop && 'in a loop',
    site.isInlined && 'inlined',
    site.isCut && 'line cut by the VM',
    site.manyClassesOneTarget && colors.yellow('many classes, one target'),
    site.deoptReasons.length > 0 && `deoptimized by ${harmlessLine(site.deoptReasons.join(', '))}`,
  ].filter((trait) => trait !== false);
  const place =
    harmlessLine(site.function) + (site.deoptId === undefined ? '' : `, deopt id ${site.deoptId}`);
  const checks = site.checks.map(({ classes, target, count }) => {
    const names = classes.map((each) =>
      typeof each === 'string' ? each : (classNames.get(each) ?? `cid ${each}`),
    );
    return `${columns('', count)}${harmlessLine(`${names.join(', ')} -> ${target}`.trimStart())}\n`;
  });
  const selector = colors.bold(harmlessLine(site.selector));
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
  const kinds = (['megamorphic', 'polymorphic', 'monomorphic', 'never run'] as const).map(
    (kind) => `${sites.filter((site) => site.kind === kind).length} ${kind}`,
  );
  return `${counted(sites.length, 'call site')}: ${kinds.join(', ')}\n`;
}
