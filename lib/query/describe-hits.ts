/* The notes of a failed expectation: each Dart line with its excerpt, then the instructions that came of it. */
import type { Loop, LoopForest } from '../analysis/loops.js';
import { groupBy } from '../common/maps.js';
import { OPERANDS_ONLY } from '../compare/details.js';
import { type Diagnostic, diagnose, type Finding, type Note } from '../diagnostics/diagnostic.js';
import { type Source, type Span, spanOfLine } from '../diagnostics/source.js';
import { printInstruction } from '../formats/vm-text/print.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { chainOf, type Frame, type Origin } from '../il/origin.js';
import { describeCalls, describeOrigin, usersPlace } from '../vm/describe-origin.js';
import { shortFunctionName } from '../vm/function-name.js';

/** Gives the file of a frame, if it is at hand and is still as it was compiled. */
export type SourceFinder = (frame: Frame) => Source | undefined;

/** An instruction that counts, or may. */
export interface Hit {
  readonly instruction: Instruction;
  /** What is in doubt, if anything is. */
  readonly doubt: 'kind' | 'place' | 'owner' | 'text' | undefined;
  /** For a call that counts as an allocation, how it comes to allocate. */
  readonly chain?: string;
}

const MOST_LISTED = 20;

function describeLoop(loop: Loop, forest: LoopForest): string {
  const names = forest.blocksOf(loop).map(({ name }) => name);
  const blocks = names.slice(0, MOST_LISTED).join(', ') + (names.length > MOST_LISTED ? ', …' : '');
  return `the loop at ${loop.header.name} has depth ${loop.depth} and holds ${blocks}`;
}

function describeDoubt({ instruction, doubt }: Hit): string | undefined {
  const { opcode } = instruction.comparison ?? instruction;
  if (doubt === 'place')
    return 'it may be in a loop, since the dump does not say which blocks throw to a catch';
  if (doubt === 'owner') return 'it may be part of the inlined function, since its origin is not known';
  if (doubt === 'text') return 'it may match, since the dump does not show all of it, such as the class';
  if (doubt === undefined) return undefined;
  return opcode.isKnown
    ? 'it may count, since the dump leaves out what decides that'
    : `it may do anything, since dartil does not know ${opcode.name}`;
}

/** The user's Dart line that an instruction comes from, with its text where that can be had. */
export function spanOfOrigin(origin: Origin | undefined, sourceOf?: SourceFinder): Span | undefined {
  const { frame, line } = usersPlace(origin) ?? {};
  if (frame?.file === undefined || line === undefined) return undefined;
  const source = sourceOf?.(frame);
  return source === undefined ? { file: frame.file, line, column: 1 } : spanOfLine(source, line);
}

/** A note that shows the Dart line of an origin. */
export function dartNote(origin: Origin | undefined, sourceOf: SourceFinder | undefined): Note | undefined {
  const place = usersPlace(origin);
  if (origin === undefined || place === undefined) return undefined;
  const span = spanOfOrigin(origin, sourceOf);
  if (span === undefined) return describeOrigin(origin);
  const [own, inner] = [place, origin].map(({ frame }) => shortFunctionName(frame.function));
  const subject = `${origin.isInferred ? 'added for' : 'from'} ${own}`;
  const within = place.frame === origin.frame ? '' : `, where ${inner} is inlined`;
  return { subject, span, rest: within + describeCalls(place), showsExcerpt: true };
}

export function describeHits(hits: readonly Hit[], forest: LoopForest, sourceOf?: SourceFinder): Note[] {
  const loops = new Set<Loop>();
  const describe = (hit: Hit): string[] => {
    const block = hit.instruction.block!;
    const loop = forest.loopOf(block);
    if (loop !== undefined) loops.add(loop);
    const where = block.name + (loop === undefined ? '' : `, in the loop at ${loop.header.name}`);
    const why = describeDoubt(hit) ?? hit.chain;
    return [`${where}: ${printInstruction(hit.instruction, OPERANDS_ONLY)}`, ...(why ? [`  ${why}`] : [])];
  };
  const groups = groupBy(hits.slice(0, MOST_LISTED), ({ instruction }) => describeOrigin(instruction.origin));
  const notes = [...groups.values()].flatMap((group): Note[] => {
    const unknown = groups.size > 1 ? 'from no known line' : [];
    return [dartNote(group[0]!.instruction.origin, sourceOf) ?? unknown, group.flatMap(describe)].flat();
  });
  if (hits.length > MOST_LISTED) notes.push(`and ${hits.length - MOST_LISTED} more`);
  return notes.concat([...loops].map((loop) => describeLoop(loop, forest)));
}

/** The first line of which the graph has code, in its own function or else in the copy `frame`. */
function firstPlaceIn(graph: FlowGraph, frame: Frame | undefined): Origin | undefined {
  let first: Origin | undefined;
  eachInstruction(graph, ({ origin }) => {
    const place = origin && chainOf(origin).find((each) => each.frame.id === (frame?.id ?? 0));
    if (place?.line !== undefined && place.line < (first?.line ?? Infinity)) first = place;
  });
  return first;
}

/** What a failure is about. Without an instruction it is about a whole graph, or one inlined copy in it. */
interface FailureSite {
  readonly graph: FlowGraph;
  readonly instruction?: Instruction | undefined;
  readonly frame?: Frame | undefined;
}

/** An error at the instruction's Dart line, or else the function's first. With no lines, it points into the dump. */
export function errorAt(
  { graph, instruction, frame }: FailureSite,
  finding: Omit<Finding, 'severity'>,
  sourceOf: SourceFinder | undefined,
): Diagnostic {
  const error = diagnose(graph.source, instruction?.offset ?? -1, Infinity, {
    severity: 'error',
    function: graph.name || undefined,
    pass: graph.pass,
    block: instruction?.block?.name,
    value: instruction?.result?.name,
    ...finding,
  });
  const span =
    spanOfOrigin(instruction?.origin, sourceOf) ?? spanOfOrigin(firstPlaceIn(graph, frame), sourceOf);
  return span === undefined ? error : { ...error, excerpt: undefined, ...span };
}
