/* The rule of pastes: a line of IL is in a graph, or else a diagnostic names it. */
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { locate } from '../diagnostics/source.js';
import { isBlockHeader } from '../formats/vm-text/lines.js';
import { instructionsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';

/** The lines of the input that gave the graphs an instruction or a block's header. */
export function linesReadInto(graphs: readonly FlowGraph[]): Set<number> {
  const lines = new Set<number>();
  for (const { blocks, source } of graphs) {
    const instructions = blocks.flatMap(instructionsOf).filter(({ opcode }) => !opcode.classes.has('gap'));
    for (const { offset } of instructions) lines.add(locate(source!, offset).line);
    // A block that a disassembly names, or that nothing names, has no header.
    for (const { offset } of blocks)
      if (isBlockHeader(source!.text.slice(offset, offset + 20))) lines.add(locate(source!, offset).line);
    // An entry's moves may have a line of their own.
    for (const { offset, moves } of blocks) {
      const movesAt = moves === undefined ? -1 : source!.text.indexOf('ParallelMove', offset);
      if (movesAt >= 0) lines.add(locate(source!, movesAt).line);
    }
  }
  return lines;
}

/** The comments of a disassembly that follows its graph. They repeat its instructions, and are kept with its code. */
function repeatedLinesOf({ source }: FlowGraph): number[] {
  const { text } = source!;
  const start = text.search(/^\s*Code for .*\{$/m);
  if (start < 0 || !text.slice(0, start).split('\n').some(isBlockHeader)) return [];
  return Array.from(
    text.slice(start).matchAll(/^ *;;/gm),
    ({ index }) => locate(source!, start + index).line,
  );
}

function names({ rule, message }: Diagnostic, line: number): boolean {
  if (rule !== 'unread-line') return false;
  return Array.from(message.matchAll(/(\d+)(?:-(\d+))?/g)).some(
    ([, first, last = first]) => Number(first) <= line && line <= Number(last),
  );
}

/** Those of `ilLines` that are neither in a graph nor named in a warning. */
export function lostLines(
  ilLines: readonly number[],
  graphs: readonly FlowGraph[],
  diagnostics: readonly Diagnostic[],
): number[] {
  const read = new Set([...linesReadInto(graphs), ...graphs.flatMap(repeatedLinesOf)]);
  return ilLines.filter(
    (line) => !read.has(line) && !diagnostics.some((diagnostic) => names(diagnostic, line)),
  );
}
