/* What a page holds beside its graphs, and only this machine has: Dart source, machine code, and what a build tells. */
import { withoutInliningIds } from '../annotate/annotate.js';
import type { FunctionRecord } from '../annotate/records.js';
import { getOrAdd, groupBy } from '../common/maps.js';
import { countLeading } from '../common/search.js';
import { declarationsOf } from '../dart/declarations.js';
import { parameterNamesOf } from '../dart/parameters.js';
import { dartTokens } from '../dart/tokens.js';
import { locate, type Source, sourceOf } from '../diagnostics/source.js';
import { compilationsOf } from '../dump/compilation.js';
import { calleesAmong, type GraphReport, reportOnGraph } from '../explain/graph-report.js';
import type { Profile } from '../explain/profile.js';
import { SOURCE_COMMENT } from '../formats/vm-text/lines.js';
import { readVmText } from '../formats/vm-text/read.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import { chainOf, type Frame } from '../il/origin.js';
import { compilationKeyOf, type Piece, sourceOfPiece } from '../input/piece.js';
import type { Callees } from '../query/allocating-calls.js';
import type { Passage, Payload, SourceExcerpt } from '../viewer/payload.js';
import type { Build } from './build/build.js';
import { calleesOf } from './build/dump.js';
import { sourceFinder } from './program-files.js';

/** The most machine code that is added to a page, in characters. */
const MOST_CODE = 48 * 1024 * 1024;

/** The members and top-level declarations that hold some lines. A line outside them all stands alone. */
function passagesOf(source: Source, wanted: ReadonlySet<number>): Passage[] {
  const lines = source.text.split('\n');
  const code = dartTokens(source.text).filter(({ kind }) => kind !== 'comment');
  // The comments before a declaration may begin on the last line of the one above it.
  const startOf = (from: number): number =>
    code[countLeading(code, ({ offset }) => offset < from)]?.offset ?? from;
  const members = declarationsOf(source.text)
    .filter(({ container }) => container === undefined)
    .map(({ from, to }) => [locate(source, startOf(from)).line, locate(source, to).line] as const);
  const ranges: [number, number][] = [];
  for (const line of [...wanted].filter((each) => each >= 1 && each <= lines.length).sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last !== undefined && line <= last[1]) continue;
    const [from, to] = members.findLast(([from, to]) => from <= line && line <= to) ?? [line, line];
    ranges.push([Math.max(from, (last?.[1] ?? 0) + 1), to]);
  }
  return ranges.map(([from, to]) => ({ firstLine: from, text: lines.slice(from - 1, to).join('\n') }));
}

/** Equal for two printings of one graph, whatever has been filled in since. */
function shapeOf({ blocks }: FlowGraph): string {
  const shapes = blocks.map(({ name, body }) => [
    name,
    body
      .filter(({ opcode }) => !opcode.classes.has('move'))
      .map((each) => [each.opcode.name, each.result?.name]),
  ]);
  return JSON.stringify(shapes);
}

/** A record's disassembly, if it is that of this graph. The Dart that it quotes is left to the source pane. */
function listingOf(record: FunctionRecord, graph: FlowGraph): string | undefined {
  const text = record.real();
  const start = text.lastIndexOf('\nCode for ');
  const hasRegisters = graph.blocks.some(({ position }) => position !== undefined);
  const final = start >= 0 && hasRegisters ? readVmText(sourceOf(text.slice(0, start + 1))).graph : undefined;
  if (final === undefined || shapeOf(final) !== shapeOf(graph)) return undefined;
  const lines = withoutInliningIds(text.slice(start + 1, text.indexOf('\n}\n', start))).split('\n');
  const isSource = (at: number): boolean => SOURCE_COMMENT.test(lines[at] ?? '');
  const isQuotation = (at: number): boolean => isSource(at - 1);
  return `${lines.filter((_, at) => !isSource(at) && !isQuotation(at)).join('\n')}\n}\n`;
}

interface ContentOptions {
  readonly withSource: boolean;
  readonly profile: Profile | undefined;
  /** The build that a piece was printed from, if any. */
  readonly buildOf: (piece: Piece) => Build | undefined;
  readonly read: (piece: Piece) => FlowGraph | undefined;
}

interface PageContents extends Required<Pick<Payload, 'pieces' | 'sources' | 'reports' | 'parameterNames'>> {
  /** How many functions have machine code for which there was no room. */
  readonly withoutCode: number;
}

/** Reads each piece once. A piece that is a build's final graph comes back with its machine code. */
export function pageContentsOf(pieces: readonly Piece[], options: ContentOptions): PageContents {
  const { withSource, profile, buildOf, read } = options;
  const findSource = withSource ? sourceFinder() : () => undefined;
  const wanted = new Map<Source, { frame: Frame; lines: Set<number> }>();
  const compilations = compilationsOf(pieces);
  const stepped = new Set(compilations.flatMap((each) => each.pieces.slice(1).slice(-1)));
  const finals = compilations.flatMap((each) => (each.isOwn ? each.pieces.at(-1)! : []));
  const namesakes = groupBy(finals, ({ file, name }) => `${file}\n${name}`);
  const builds = new Map<Build, { callees: Callees; records: Map<string, FunctionRecord[]> }>();
  const finalsByFile = groupBy(finals, ({ file }) => file);
  const dumped = new Map<string, Callees>();
  const reports: Record<string, GraphReport> = {};
  const parameterNames: Record<string, string[]> = {};
  const codes: { piece: Piece; listing: string; report: GraphReport }[] = [];
  for (const piece of pieces) {
    const graph = read(piece);
    if (graph === undefined) continue;
    eachInstruction(graph, ({ origin }) => {
      for (const { frame, line } of origin === undefined ? [] : chainOf(origin)) {
        const source = findSource(frame);
        if (source !== undefined && line !== undefined)
          getOrAdd(wanted, source, () => ({ frame, lines: new Set<number>() })).lines.add(line);
      }
    });
    const siblings = namesakes.get(`${piece.file}\n${piece.name}`) ?? [];
    if (stepped.has(piece)) parameterNames[compilationKeyOf(piece)] = parameterNamesOf(graph, findSource);
    const build = buildOf(piece);
    if (!siblings.includes(piece)) continue;
    const known =
      build &&
      getOrAdd(builds, build, () => ({
        callees: calleesOf(build),
        records: groupBy(build.functions, ({ name }) => name),
      }));
    const callees =
      known?.callees ?? getOrAdd(dumped, piece.file, () => calleesAmong(finalsByFile.get(piece.file)!));
    const report = reportOnGraph(graph, { callees, sourceOf: findSource }, profile);
    if (report.remarks.length > 0 || profile !== undefined) reports[compilationKeyOf(piece)] = report;
    const records = known?.records.get(piece.name) ?? [];
    const listing =
      records.length === siblings.length && graph.blocks.every(({ code }) => code === undefined)
        ? listingOf(records[siblings.indexOf(piece)]!, graph)
        : undefined;
    if (listing !== undefined) codes.push({ piece, listing, report });
  }

  const shareOf = ({ shares }: GraphReport): number => shares?.share ?? 0;
  codes.sort(
    ({ report: a }, { report: b }) => shareOf(b) - shareOf(a) || b.remarks.length - a.remarks.length,
  );
  const withCode = new Map<Piece, Piece>();
  let room = MOST_CODE;
  for (const { piece, listing } of codes) {
    if (listing.length > room) continue;
    room -= listing.length;
    const source = sourceOfPiece(piece);
    withCode.set(piece, { ...piece, content: { ...source, text: `${source.text.trimEnd()}\n${listing}` } });
  }
  return {
    pieces: pieces.map((piece) => withCode.get(piece) ?? piece),
    sources: Array.from(wanted, ([source, { frame, lines }]): SourceExcerpt => {
      return { file: frame.file!, checksum: frame.checksum!, passages: passagesOf(source, lines) };
    }),
    reports,
    parameterNames,
    withoutCode: codes.length - withCode.size,
  };
}
