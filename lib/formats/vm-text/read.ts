import { CodeBuffer, isVisibleAscii } from '../../common/codes.js';
import { type Diagnostic, diagnose } from '../../diagnostics/diagnostic.js';
import type { RuleId, Severity } from '../../diagnostics/rules.js';
import { LIMITS } from '../../diagnostics/limits.js';
import { locate, type Source, spanAt } from '../../diagnostics/source.js';
import { GraphBuilder } from '../../il/builder.js';
import { eachInstruction, type FlowGraph, type ReadResult } from '../../il/graph.js';
import type { Instruction, Node } from '../../il/instruction.js';
import { inferFacts } from '../../vm/facts.js';
import { applyAnnotations, takeAnnotations } from './annotations.js';
import { attachCode, graphFromCode, type Line } from './disassembly.js';
import {
  BEGIN_LINE,
  CODE_HEADER,
  END_LINE,
  looksLikeIl,
  NAME_MARK,
  SOURCE_COMMENT,
  splitNameLine,
} from './lines.js';
import { blockNamedBy, isCodeLine, isIlComment, isListingFrom } from './listing-lines.js';
import { GAP } from './opcodes.js';
import { BlockReader } from './read-blocks.js';
import { mentionsIl, type PassOver, warnOfUnreadLines } from './unread-lines.js';

/** Dart 3.11 puts a regular expression's raw pattern in the name, line breaks included. */
const PATTERN_END = /^(?:(?!B0\[graph\]).){0,20000}? \(IrregexpFunction\)(?=\r?\n)/s;

const RUN_TOGETHER = 'some lines ran together';

const textCodes = new CodeBuffer();

/** Hands out a text's lines. Only LF ends one: a constant may hold any other line separator. */
class LineReader {
  text = '';
  offset = 0;
  next = 0;
  readonly codes: Uint8Array;

  constructor(private readonly whole: string) {
    this.codes = textCodes.of(whole);
  }

  advance(): boolean {
    const { whole } = this;
    if (this.next >= whole.length) return false;
    this.offset = this.next;
    const found = whole.indexOf('\n', this.offset);
    const end = found < 0 ? whole.length : found;
    this.next = end + 1;
    this.text = whole.slice(this.offset, end > this.offset && this.codes[end - 1] === 0x0d ? end - 1 : end);
    return true;
  }

  /** The code of the line's first character that is not white space. */
  get first(): number {
    let at = this.offset;
    while (this.codes[at] === 0x20) at++;
    return isVisibleAscii(this.codes[at]!) ? this.codes[at]! : (this.text.trimStart().codePointAt(0) ?? 0);
  }

  /** Makes `advance` give the current line again. */
  back(): void {
    this.next = this.offset;
  }
}

function endsTitle(line: string): boolean {
  return (
    line === END_LINE ||
    CODE_HEADER.test(line) ||
    looksLikeIl(line) ||
    isCodeLine(line) ||
    isIlComment(line) ||
    blockNamedBy(line) !== undefined
  );
}

/** Reads the lines above the first block: the pass and the name. */
function readTitle(lines: LineReader, graph: FlowGraph, text: string, passOver: PassOver): void {
  let above: string | undefined;
  while (lines.advance()) {
    const line = lines.text.trim();
    if (line.startsWith(NAME_MARK)) {
      let title = line.slice(NAME_MARK.length);
      const start = lines.offset + lines.text.indexOf(NAME_MARK) + NAME_MARK.length;
      const pattern = title.includes('RegExp') ? PATTERN_END.exec(text.slice(start))?.[0] : undefined;
      if (pattern !== undefined) {
        title = pattern;
        lines.next = start + pattern.length;
      }
      ({ name: graph.name, functionKind: graph.functionKind } = splitNameLine(title));
      graph.pass = above;
      return;
    }
    if (line !== BEGIN_LINE && endsTitle(line)) {
      lines.back();
      if (above !== undefined && /^(?:After|Before) /.test(above)) graph.pass = above;
      return;
    }
    passOver(lines.text, lines.offset);
    if (line !== '') above = line === BEGIN_LINE ? undefined : line;
  }
}

function readCodeLines(
  lines: LineReader,
  graph: FlowGraph,
  isInListing: boolean,
  passOver: PassOver,
): Line[] {
  const code: Line[] = [];
  let hasBegun = isInListing;
  let isQuoting = false;
  while (lines.advance()) {
    // Dart may look like anything, such as the brace that ends the listing.
    const isQuotation: boolean = isQuoting && !isCodeLine(lines.text);
    isQuoting = !isQuotation && SOURCE_COMMENT.test(lines.text);
    if (isQuotation) {
      code.at(-1)!.quotation = lines.text.trimEnd();
      continue;
    }
    const header = code.length === 0 ? CODE_HEADER.exec(lines.text) : null;
    if (header !== null && graph.name === '') {
      graph.name = header[1]!;
      graph.functionKind = header[2];
    }
    const text = lines.text.trimEnd();
    // A fragment may have the brace of a header that it has lost.
    if (!isInListing && text.trimStart() === '}') break;
    hasBegun ||= header !== null || isCodeLine(text);
    if (hasBegun && header === null && text !== '') code.push({ text, offset: lines.offset });
    else if (header === null) passOver(text, lines.offset);
  }
  while (lines.advance()) passOver(lines.text, lines.offset);
  return code;
}

/** Reads one graph of the VM's text dump, whole or in part, with the machine code that follows it. */
export function readVmText(source: Source): ReadResult {
  const builder = new GraphBuilder();
  const annotated = takeAnnotations(source);
  if (annotated === undefined) return readPlainText(source, builder);
  const { graph, diagnostics } = readPlainText(annotated.plain, builder);
  return {
    graph,
    diagnostics: graph ? [...diagnostics, ...applyAnnotations(annotated, builder)] : diagnostics,
  };
}

function readPlainText(source: Source, builder: GraphBuilder): ReadResult {
  const { graph } = builder;
  graph.source = source;
  const lines = new LineReader(source.text);
  const unread: number[] = [];
  const passOver: PassOver = (line, offset) => {
    if (mentionsIl(line)) unread.push(offset + line.search(/\S/));
  };
  readTitle(lines, graph, source.text, passOver);

  const blocks = new BlockReader(builder, source.text, lines.codes, passOver);
  const isInListing = isListingFrom(source.text, lines.next);
  let sawEnd = false;
  while (!isInListing && !sawEnd && lines.advance()) {
    const { text, offset } = lines;
    if (text.length > LIMITS.tokenSize) {
      const message = `this line has ${text.length} characters; an instruction may have ${LIMITS.tokenSize}`;
      return { graph: undefined, diagnostics: [report(graph, offset, 'error', 'limit', message)] };
    }
    const { first } = lines;
    if (first === 0x43 && CODE_HEADER.test(text)) {
      lines.back();
      break;
    }
    if (first === 0x2a && text.trim() === END_LINE) sawEnd = true;
    else blocks.read(text, offset);
  }

  const code = readCodeLines(lines, graph, isInListing, passOver);
  if (graph.blocks.length === 0 && code.length > 0) graphFromCode(builder, code, passOver);
  else {
    blocks.finish(sawEnd);
    if (code.length > 0) attachCode(graph, code, passOver);
  }
  if (graph.blocks.length === 0 && graph.name === '' && !source.text.includes(BEGIN_LINE)) {
    const message = 'expected a block header such as `B1[function entry]:2`, or an instruction';
    return {
      graph: undefined,
      diagnostics: [report(graph, 0, 'error', 'syntax', message), ...warningsOn(graph, unread)],
    };
  }
  builder.finish();
  inferFacts(graph, 'text');
  const notes = notesOn(graph, unread);
  return { graph, diagnostics: unread.length === 0 ? notes : warningsOn(graph, unread).concat(notes) };
}

function warningsOn({ source, name, pass }: FlowGraph, offsets: readonly number[]): Diagnostic[] {
  const lines = offsets.map((offset) => ({ offset, line: locate(source!, offset).line }));
  return warnOfUnreadLines(lines, ({ offset }) => spanAt(source!, offset, Infinity), {
    function: name || undefined,
    pass,
  });
}

function report(
  graph: FlowGraph,
  offset: number,
  severity: Severity,
  rule: RuleId,
  message: string,
): Diagnostic {
  return diagnose(graph.source, offset, 1, {
    severity,
    rule,
    message,
    function: graph.name || undefined,
    pass: graph.pass,
  });
}

/** Counts what was kept without being understood. Where that is more IL, it adds the place to `unread`. */
function notesOn(graph: FlowGraph, unread: number[]): Diagnostic[] {
  const notes: Diagnostic[] = [];
  const note = ({ offset }: Instruction, message: string): void => {
    notes.push(report(graph, offset, 'note', 'not-understood', message));
  };
  const checkEnd = ({ trailer, offset }: Node): void => {
    if (trailer === undefined || !mentionsIl(trailer)) return;
    unread.push(offset);
    if (!graph.missing.includes(RUN_TOGETHER)) graph.missing.push(RUN_TOGETHER);
    graph.facts.add('garbled');
  };
  const check = (instruction: Instruction): void => {
    const { opcode, attributes, trailer, comparison } = instruction;
    if (!opcode.isKnown)
      note(instruction, `${opcode.name} is not a known opcode; its inputs and text are kept`);
    else if (attributes.text !== undefined && opcode !== GAP)
      note(instruction, `the operands of this ${opcode.name} are kept as text`);
    if (trailer !== undefined) note(instruction, 'the end of this line is kept as text');
    checkEnd(instruction);
    if (comparison !== undefined) check(comparison);
  };
  graph.blocks.forEach(checkEnd);
  eachInstruction(graph, check);
  return notes;
}
