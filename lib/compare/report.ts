/* Totals and words for the differences between two programs. */
import { counted } from '../common/counted.js';
import { instructionsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import { addHidden, describeHidden, type HiddenCounts } from './blind-spots.js';
import { type GraphDiff, isMove } from './diff.js';
import type { FunctionDiff } from './programs.js';
import { type DiffLine, unifiedLines } from './unified.js';

/** The first four count instructions. Those that moved count as changed too. */
export interface DiffCounts {
  added: number;
  removed: number;
  changed: number;
  moved: number;
  /** Blocks whose header changed. */
  changedBlocks: number;
  unseenOperands: number;
  opaqueOperands: number;
  hidden: HiddenCounts;
}

export function noCounts(): DiffCounts {
  return {
    added: 0,
    removed: 0,
    changed: 0,
    moved: 0,
    changedBlocks: 0,
    unseenOperands: 0,
    opaqueOperands: 0,
    hidden: {},
  };
}

export function addCounts(total: DiffCounts, counts: DiffCounts): void {
  const { hidden, ...numbers } = counts;
  for (const name of Object.keys(numbers) as (keyof typeof numbers)[]) total[name] += numbers[name];
  addHidden(total.hidden, hidden);
}

export function countsOf(result: FunctionDiff): DiffCounts {
  if ('graph' in result) {
    const instructions = result.graph.blocks.flatMap(instructionsOf);
    return {
      ...noCounts(),
      [result.status]: instructions.filter(({ opcode }) => !opcode.classes.has('move')).length,
    };
  }
  const { added, removed, changed, changedBlocks, unseenOperands, opaqueOperands, hidden } = result.diff;
  return {
    added: added.length,
    removed: removed.length,
    changed: changed.length,
    moved: changed.filter(isMove).length,
    changedBlocks: changedBlocks.length,
    unseenOperands,
    opaqueOperands,
    hidden,
  };
}

/** `4 added, 1 changed`. Of those that moved, `reordered` are counted apart. */
export function describeCounts(
  { added, removed, changed, moved, changedBlocks }: DiffCounts,
  reordered = 0,
): string {
  const parts = Object.entries({
    added,
    removed,
    changed: changed - moved,
    moved: moved - reordered,
    reordered,
  })
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `${count} ${what}`);
  if (changedBlocks > 0) parts.push(`${counted(changedBlocks, 'block header')} changed`);
  return parts.join(', ') || 'only blocks differ';
}

/** What could not be seen, and what would show it. */
export function describeBlindSpots(hidden: HiddenCounts): string {
  const advice =
    hidden.constant === undefined ? '' : '\n--print-redundant-il makes a Dart 3 dump show its constants';
  return describeHidden(hidden) + advice;
}

export function titleOf({ name, pass }: FlowGraph): string {
  return (name || '(no name)') + (pass === undefined ? '' : `, ${pass}`);
}

function placeOf(graph: FlowGraph): string {
  return graph.source === undefined ? '' : `  ${graph.source.file}:${graph.source.start.line}`;
}

function headingLines({ before, after }: GraphDiff): DiffLine[] {
  return [
    { sign: '-', text: `-- ${titleOf(before)}${placeOf(before)}` },
    { sign: '+', text: `++ ${titleOf(after)}${placeOf(after)}` },
  ];
}

/** One function's part of a unified diff. Empty when it is the same. */
export function functionDiffLines(result: FunctionDiff, context?: number): DiffLine[] {
  if (!('graph' in result)) {
    return result.diff.isSame ? [] : headingLines(result.diff).concat(unifiedLines(result.diff, context));
  }
  const text = `${titleOf(result.graph)}${placeOf(result.graph)}  ; function ${result.status}`;
  return [result.status === 'added' ? { sign: '+', text: `++ ${text}` } : { sign: '-', text: `-- ${text}` }];
}
