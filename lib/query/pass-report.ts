/* What each pass did to the instructions that a user asks about: the answer of `dartil passes`. */
import { type InstructionFilter, isQuiet, passStep, type PassStep } from '../compare/pass-history.js';
import type { Finding } from '../diagnostics/diagnostic.js';
import { type Compilation, compilationsOf, type PieceParser } from '../dump/compilation.js';
import { Selection } from '../dump/selection.js';
import { instructionsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { chainOf, type Origin } from '../il/origin.js';
import type { Piece } from '../input/piece.js';
import { NameAudit, nameFilter } from './names.js';

export interface DartLine {
  /** The end of a path, such as `buf.dart`. */
  readonly file: string | undefined;
  readonly line: number;
}

interface PassQuestion {
  /** As `--pass` takes it. It narrows what is shown and not what is read, since a step needs the graph before it. */
  readonly pass: string | undefined;
  /** Opcodes, globs or classes. With none, every instruction counts. */
  readonly names: readonly string[];
  /** Only the definition of this value, such as `v12`. */
  readonly value: string | undefined;
  /** Only what came of this Dart line, inlined callees included. With no file, it is in that of the function. */
  readonly line?: DartLine | undefined;
  /** Keep the passes that changed only operands or attributes. */
  readonly keepsChanges: boolean;
}

interface CompilationHistory {
  readonly compilation: Compilation;
  /** The passes that did something, each with the piece of the graph after it. */
  readonly steps: readonly { readonly step: PassStep; readonly piece: Piece }[];
  /** How many of the instructions the first and the last graph have. Empty if no graph could be read. */
  readonly ends: readonly { end: 'first' | 'last'; pass: string | undefined; count: number }[];
}

const ONE_PASS: Finding = {
  severity: 'error',
  rule: 'one-pass',
  message: 'the input has only one graph from each compilation of this function',
  notes: ['`dartil dump --all-passes` prints one after every pass'],
};

function countIn(graph: FlowGraph, filter: InstructionFilter): number {
  return graph.blocks.flatMap(instructionsOf).filter(filter).length;
}

function isFrom({ origin }: Instruction, { file, line }: DartLine): boolean {
  const chain = origin === undefined ? [] : chainOf(origin);
  const slashed = (path = ''): string => `/${path.replaceAll('\\', '/').replace(/^(?:\.{0,2}\/)+/, '')}`;
  const own = chain.at(-1)?.frame;
  const isInFile = ({ frame }: Origin): boolean =>
    file === undefined
      ? own?.id === 0 && (frame === own || (frame.file !== undefined && frame.file === own.file))
      : slashed(frame.file).endsWith(slashed(file));
  return chain.some((place) => place.line === line && isInFile(place));
}

function missingLine({ file, line }: DartLine, hasOrigins: boolean): Finding {
  const message = `no instruction of this function comes from ${file === undefined ? `line ${line}` : `${file}:${line}`}`;
  const note = hasOrigins
    ? 'a line that only names a value or a constant leaves no instruction; for a line of another file, write FILE:N'
    : 'this dump has no Dart lines; give the .dart file, or a dump that `dartil dump` wrote';
  return { severity: 'error', rule: 'no-match', message, notes: [note] };
}

/** Yields the history of each compilation among the pieces. What is wrong with the question goes to `refuse`. */
export function* passReport(
  pieces: readonly Piece[],
  { pass, names, value, line, keepsChanges }: PassQuestion,
  parse: PieceParser,
  refuse: (findings: readonly Finding[]) => void,
): Generator<CompilationHistory> {
  const all = compilationsOf(pieces);
  const found = all.some(({ isOwn }) => isOwn) ? all.filter(({ isOwn }) => isOwn) : all;
  const compilations = found.filter((compilation) => compilation.pieces.length > 1);
  if (found.length > 0 && compilations.length === 0) return refuse([ONE_PASS]);
  const selection = new Selection({ pass });
  const chosen = selection.chooseFrom(compilations);
  if (chosen.size === 0) return refuse(selection.misses());

  const audit = new NameAudit(names);
  const definesValue: InstructionFilter = ({ result }) => value === undefined || result?.name === value;
  const isOnLine: InstructionFilter = (each) => line === undefined || isFrom(each, line);
  let lacksValue = value !== undefined;
  let lacksLine = line !== undefined;
  let hasOrigins = false;
  for (const compilation of compilations) {
    // What a name stands for depends on the opcodes of all the graphs, so they are parsed first.
    const parsed = new Map(compilation.pieces.map((piece) => [piece, parse(piece)]));
    const graphs = [...parsed.values()].filter((graph) => graph !== undefined);
    for (const graph of graphs) audit.see(graph);
    lacksValue &&= graphs.every((graph) => countIn(graph, definesValue) === 0);
    lacksLine &&= graphs.every((graph) => countIn(graph, isOnLine) === 0);
    hasOrigins ||= graphs.some((graph) => countIn(graph, ({ origin }) => origin !== undefined) > 0);
    const isNamed = nameFilter(names, graphs);
    const filter: InstructionFilter = (each) =>
      (names.length === 0 || isNamed(each)) && definesValue(each) && isOnLine(each);
    const steps = [...compilation.steps((piece) => parsed.get(piece))]
      .filter(({ piece }) => chosen.has(piece))
      .map(({ before, after, piece }) => ({ step: passStep(before, after, filter), piece }))
      .filter(({ step }) => !isQuiet(keepsChanges ? step : { ...step, changed: [] }));
    const ends = (['first', 'last'] as const).flatMap((end) => {
      const graph = graphs.at(end === 'first' ? 0 : -1);
      return graph === undefined ? [] : { end, pass: graph.pass, count: countIn(graph, filter) };
    });
    yield { compilation, steps, ends };
  }
  refuse(audit.findings());
  if (lacksLine) refuse([missingLine(line!, hasOrigins)]);
  if (lacksValue)
    refuse([{ severity: 'error', rule: 'no-match', message: `no graph of this function defines ${value}` }]);
}
