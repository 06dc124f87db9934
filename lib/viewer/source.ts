/* The Dart lines that a graph comes from, gathered into the declarations that hold them. */
import { append, getOrAdd } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import { lineNameOf } from '../explain/graph-report.js';
import { Block } from '../il/block.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { chainOf, type Origin } from '../il/origin.js';
import { isSdkFunction, shortFunctionName } from '../vm/function-name.js';
import type { Dump } from './dump.js';
import type { History } from './history.js';
import type { Passage } from './payload.js';
import type { Subject } from './subject.js';

interface SourceLine {
  readonly origin: Origin;
  /** With those that were inlined at a call on this line. */
  readonly instructions: Instruction[];
  /** The line as a disassembly quotes it. */
  quotation?: string;
}

/** The places that a subject comes from, innermost first, as far as their lines are known. */
export function placesOf(subject: Subject | undefined): Origin[] {
  const origin = subject instanceof Block ? undefined : subject?.origin;
  return origin === undefined ? [] : chainOf(origin).filter(({ line }) => line !== undefined);
}

/** The innermost place that the user can change, which is where its time and its remarks are charged. */
export function chargedPlaceOf(subject: Subject | undefined): Origin | undefined {
  const places = placesOf(subject);
  return places.find(({ frame }) => frame.id === 0 || !isSdkFunction(frame.function)) ?? places[0];
}

/** `buf.dart:7`, or with no file `line 7`. */
export function shortPlace({ file, line }: { file?: string | undefined; line: number | undefined }): string {
  return file === undefined ? `line ${line}` : `${file.split(/[\\/]/).at(-1)}:${line}`;
}

/** By `lineName`. */
export const linesOf = oncePer((graph: FlowGraph): ReadonlyMap<string, SourceLine> => {
  const lines = new Map<string, SourceLine>();
  eachInstruction(graph, (instruction) => {
    for (const origin of placesOf(instruction)) {
      const line = getOrAdd(lines, lineNameOf(origin), (): SourceLine => ({ origin, instructions: [] }));
      if (line.instructions.at(-1) !== instruction) line.instructions.push(instruction);
      const above = instruction.code?.[0];
      if (origin === instruction.origin && above?.kind === 'source') line.quotation ??= above.quotation;
    }
  });
  return lines;
});

/** The full name of the line that a link names as `passes --line` would: `21` or `buf.dart:7`. */
export function findLine(history: History, text: string): string | undefined {
  for (let pass = history.length - 1; pass >= 0; pass--) {
    const { graph } = history.snapshot(pass);
    for (const [name, { origin }] of graph === undefined ? [] : linesOf(graph)) {
      const isOwn = origin.frame.id === 0 && String(origin.line) === text;
      if (isOwn || `/${name.replaceAll('\\', '/')}`.endsWith(`/${text}`) || name === text) return name;
    }
  }
  return undefined;
}

interface ListedLine {
  readonly name: string;
  readonly number: number;
}

/** One declaration, or where its text is not at hand, the lines of one function. */
export interface Listing {
  /** The same in every pass. */
  readonly key: string;
  readonly title: string;
  readonly file: string | undefined;
  readonly lines: readonly ListedLine[];
  /** One line for each of `lines`. */
  readonly text: string;
  readonly hasText: boolean;
}

const passagesIn = oncePer(({ sources = [] }: Dump) => {
  const counted = (passage: Passage): [Passage, number] => [passage, passage.text.split('\n').length];
  return new Map(
    sources.map(({ file, checksum, passages }) => [`${checksum} ${file}`, passages.map(counted)]),
  );
});

/** The graph's own function, then the user's functions that were inlined into it, then the SDK's. */
export function listingsOf(dump: Dump, graphs: readonly FlowGraph[]): Listing[] {
  const groups = new Map<Passage | string, SourceLine[]>();
  for (const line of new Map(graphs.flatMap((graph) => [...linesOf(graph)])).values()) {
    const { frame, line: number } = line.origin;
    const [passage] =
      passagesIn(dump)
        .get(`${frame.checksum} ${frame.file}`)
        ?.find(([{ firstLine }, count]) => firstLine <= number! && number! < firstLine + count) ?? [];
    append(groups, passage ?? `${frame.file} ${frame.function}`, line);
  }
  const rankOf = (lines: readonly SourceLine[]): number =>
    lines.some(({ origin }) => origin.frame.id === 0)
      ? 0
      : isSdkFunction(lines[0]!.origin.frame.function)
        ? 2
        : 1;
  return [...groups]
    .sort((a, b) => rankOf(a[1]) - rankOf(b[1]))
    .map(([passage, known]) => {
      const [{ origin }] = known.sort((a, b) => a.origin.line! - b.origin.line!) as [SourceLine];
      const { frame } = origin;
      const hasText = typeof passage !== 'string';
      const numbers = hasText
        ? passage.text.split('\n').map((_, at) => passage.firstLine + at)
        : known.map((each) => each.origin.line!);
      return {
        key: hasText ? `${frame.file}:${passage.firstLine}` : passage,
        title: shortFunctionName(frame.function),
        file: frame.file,
        lines: numbers.map((number) => ({ number, name: lineNameOf({ frame, line: number }) })),
        text: hasText
          ? passage.text
          : known.map(({ quotation = '' }) => quotation.replace(/^\s*;;/, '')).join('\n'),
        hasText,
      };
    });
}
