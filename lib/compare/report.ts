/* Totals and words for the differences between two programs. */
import { counted } from '../common/counted.js';
import { instructionsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import { type GraphDiff, isMove } from './diff.js';
import type { FunctionDiff } from './programs.js';
import { type DiffLine, unifiedLines } from './unified.js';

/** Instructions, but for the last three. Those that moved count as changed too. */
export interface DiffCounts {
  added: number;
  removed: number;
  changed: number;
  moved: number;
  /** Blocks whose header changed. */
  changedBlocks: number;
  unseenOperands: number;
  opaqueOperands: number;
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
  };
}

export function addCounts(total: DiffCounts, counts: DiffCounts): void {
  for (const name of Object.keys(total) as (keyof DiffCounts)[]) total[name] += counts[name];
}

export function countsOf(result: FunctionDiff): DiffCounts {
  if ('graph' in result) {
    const instructions = result.graph.blocks.flatMap(instructionsOf);
    return {
      ...noCounts(),
      [result.status]: instructions.filter(({ opcode }) => !opcode.is.move).length,
    };
  }
  const { added, removed, changed, changedBlocks, unseenOperands, opaqueOperands } = result.diff;
  return {
    added: added.length,
    removed: removed.length,
    changed: changed.length,
    moved: changed.filter(isMove).length,
    changedBlocks: changedBlocks.length,
    unseenOperands,
    opaqueOperands,
  };
}

/** `4 added, 1 changed`. */
export function describeCounts({ added, removed, changed, moved, changedBlocks }: DiffCounts): string {
  const parts = Object.entries({ added, removed, changed: changed - moved, moved })
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `${count} ${what}`);
  if (changedBlocks > 0) parts.push(`${counted(changedBlocks, 'block header')} changed`);
  return parts.join(', ') || 'only blocks differ';
}

/** What a comparison could not see, a sentence for each cause. */
export function describeBlindSpots(counts: Pick<DiffCounts, 'unseenOperands' | 'opaqueOperands'>): string[] {
  const sentences: string[] = [];
  if (counts.unseenOperands > 0) {
    sentences.push(
      `could not see ${counted(counts.unseenOperands, 'operand')}: the dump hides some constants, so f(1) and f(2) ` +
        'may look alike (--print-redundant-il shows them)',
    );
  }
  if (counts.opaqueOperands > 0) {
    sentences.push(
      `compared ${counted(counts.opaqueOperands, 'operand')} only as printed, like "_ImmutableList len:5"`,
    );
  }
  return sentences;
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
