// With background compilation one graph can break into another, even in mid-line. Usually the intruder is whole
// and the rest of the first follows it. But the two threads may also take turns, so that the intruder ends in the
// first one's text. Neither outcome may look like a faulty graph.

import type { Line } from './line-buffer.js';
import { blockIdOf, kindOfLine, positionOf } from './line-kinds.js';
import { plainLine } from './repair.js';
import { TextDraft } from './text-draft.js';

export interface Interleaving {
  readonly broken: TextDraft;
  /** The start of the line in which the intruder began. */
  readonly lineStart: string;
  readonly intruder: TextDraft;
  /** The line after the intruder's end, when `lineStart` needs one to finish it. */
  lineEnd?: Line;
  /** What follows, up to the next end of a graph. */
  rest?: TextDraft;
}

interface Untangled {
  /** In the order in which they began. */
  readonly drafts: readonly TextDraft[];
  /** The lines that may be either graph's. */
  readonly dropped: readonly Line[];
}

// The moves that the VM hides leave small holes among the positions of a graph.
const LARGEST_POSITION_STEP = 20;
// The C library writes this much at once, so no other text comes sooner.
const WRITE_SIZE = 4096;
const EDGES = /goto:\d* B\d+(?= |$)|goto \(\d+, \d+\)|pred\([B\d, ]+\)/;
const DEFINITION = /^(?:\d+:\s*)?(v\d+) <- (\w*Constant\(.{0,12})?/;

const plainTexts = (lines: readonly Line[]): string[] => lines.map(({ text }) => plainLine(text));

/** The first line that defines a block or a value again, or -1. */
function findRepeat(lines: readonly string[]): number {
  const defined = new Map<number | string, string | undefined>();
  return lines.findIndex((line) => {
    const [, value, constant] = DEFINITION.exec(line) ?? [];
    const name = kindOfLine(line) === 'block' ? blockIdOf(line) : value;
    if (name === undefined) return false;
    // Dart 2 lists a constant in two blocks.
    const isRepeat = defined.has(name) && (constant === undefined || defined.get(name) !== constant);
    defined.set(name, constant);
    return isRepeat;
  });
}

/** Whether the lines define nothing twice, and define each block that they jump to or come from. */
function isCoherent(lines: readonly string[]): boolean {
  const blocks = new Set(lines.filter((line) => kindOfLine(line) === 'block').map(blockIdOf));
  const named = lines.flatMap(
    (line) =>
      EDGES.exec(line)?.[0]
        .replace(/^goto:\d*/, '')
        .match(/\d+/g) ?? [],
  );
  return findRepeat(lines) < 0 && named.every((id) => blocks.has(Number(id)));
}

/** The first line that is not IL or whose position leaps, or -1. */
function findBreak(lines: readonly string[]): number {
  let last: number | undefined;
  let hasBegun = false;
  return lines.findIndex((line) => {
    const kind = kindOfLine(line);
    if (kind === 'other') return hasBegun;
    hasBegun ||= kind === 'block' || kind === 'instruction';
    const position = positionOf(line) ?? last;
    const step = position === undefined ? 0 : position - (last ?? position);
    last = position;
    return step < -1 || step > LARGEST_POSITION_STEP;
  });
}

function restContinuesBroken({ broken, lineStart, lineEnd }: Interleaving, rest: TextDraft): boolean {
  const before = plainTexts(broken.buffer.lines);
  const mended = plainLine(lineStart + (lineEnd?.text ?? ''));
  const after = plainTexts(rest.buffer.lines);
  const hasPosition = (line: string): boolean => positionOf(line) !== undefined;
  const seam = [before.findLast(hasPosition) ?? '', mended, after.find(hasPosition) ?? ''];
  // Only a disassembly has IL in comments, and what was broken is a graph.
  const isOfGraph = !['other', 'il-comment'].includes(kindOfLine(mended));
  return isOfGraph && findBreak(seam) < 0 && isCoherent([...before, mended, ...after]);
}

/** The graph up to the last line that is surely its own. */
function soundPartOf(draft: TextDraft): Untangled {
  const { lines, firstLine } = draft.buffer;
  const texts = plainTexts(lines);
  let size = 0;
  const pastFirstWrite = lines.findIndex(({ text }) => (size += text.length + 1) > WRITE_SIZE);
  const signs = [findRepeat(texts), findBreak(texts), pastFirstWrite, texts.length - 1];
  // The other thread's text may have begun a little earlier without showing, so the whole block is dropped.
  const firstSign = Math.min(...signs.filter((index) => index >= 0));
  const end = Math.max(
    texts.findLastIndex((text, index) => index < firstSign && kindOfLine(text) === 'block'),
    texts.findIndex((text) => kindOfLine(text) === 'name') + 1,
  );
  const part = new TextDraft(firstLine, true);
  part.heading = draft.heading;
  part.stage = 'ended';
  part.overlaps = draft.overlaps;
  for (const line of lines.slice(0, end)) part.buffer.add(line);
  part.addGap(lines[end]?.line ?? firstLine);
  return { drafts: [part], dropped: lines.slice(end).concat(draft.undecided) };
}

export function untangle(interleaving: Interleaving): Untangled {
  const { broken, lineStart, lineEnd, intruder, rest } = interleaving;
  const hasRest = rest !== undefined && rest.buffer.lines.length > 0;
  const isNested =
    hasRest && isCoherent(plainTexts(intruder.buffer.lines)) && restContinuesBroken(interleaving, rest);
  const line = intruder.buffer.firstLine;
  // Even a mended graph is a guess, so it is never called whole.
  broken.addGap(line);
  const halves = [{ text: lineStart, line, column: 1 }, ...(lineEnd === undefined ? [] : [lineEnd])];
  if (hasRest && !isNested) {
    const { drafts, dropped } = soundPartOf(intruder);
    return { drafts: [broken, ...drafts, rest], dropped: dropped.concat(halves) };
  }
  const isMended = isNested && lineStart !== '';
  if (isMended) broken.buffer.add({ text: lineStart + (lineEnd?.text ?? ''), line, column: 1 });
  for (const line of rest?.buffer.lines ?? []) broken.buffer.add(line);
  broken.undecided = broken.undecided.concat(rest?.undecided ?? []);
  return { drafts: [broken, intruder], dropped: isMended ? [] : halves };
}
