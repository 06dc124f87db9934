import { append, getOrAdd } from '../../common/maps.js';
import { type Block, terminatorOf } from '../../il/block.js';
import { GraphBuilder } from '../../il/builder.js';
import { eachInstruction, type FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';
import type { CodeLine } from '../../il/machine-code.js';
import type { Frame } from '../../il/origin.js';
import { Cursor } from './cursor.js';
import { withoutLastToken } from './cuts.js';
import { HeadlessBlocks, LineOrder } from './headless.js';
import { ELLIPSIS, looksLikeIl, SOURCE_COMMENT } from './lines.js';
import { blockNamedBy, commentIn, isCodeLine, readMachineLine } from './listing-lines.js';
import { printMoves } from './moves.js';
import { printInstruction } from './print.js';
import { readInstruction, readPosition } from './read-instruction.js';
import { mentionsIl, type PassOver } from './unread-lines.js';
import { firstLineOf } from './values.js';

const SLOW_PATH = /slow ?path/i;
const HIDDEN_MOVE = /^\s*;; (?:ParallelMove|MoveArgument)\b/;

export interface Line {
  readonly text: string;
  readonly offset: number;
  /** The line of Dart below a source comment. */
  quotation?: string;
}

/** What the comments of a listing refer to. */
interface Owners {
  /** The owner of the code above the first comment that names one. */
  start(): Block;
  block(id: number, offset: number): Block | undefined;
  instruction(block: Block | undefined, repeated: Instruction, line: string): Instruction | undefined;
  /** Hears of a line that is no machine instruction and names no owner. */
  other(line: Line, comment: string): void;
}

/** The frames that a listing's source comments name. It does not tell their files, nor how they came to be inlined. */
function namedFrames(graph: FlowGraph): (name: string, inliningId: number | undefined) => Frame {
  const frames = new Map<string, Frame>();
  return (name, inliningId) => {
    const isOwn = name === graph.name && !inliningId;
    return getOrAdd(frames, isOwn ? '' : `${inliningId} ${name}`, () => ({
      id: isOwn ? 0 : frames.size + 1,
      function: name,
    }));
  };
}

/**
 * Hands each line of a listing to the block or instruction named last above it, but a source comment to the
 * instruction below it. Returns the slow paths.
 */
function distribute(
  lines: readonly Line[],
  cursor: Cursor,
  graph: FlowGraph,
  owners: Owners,
): CodeLine[] | undefined {
  const frameNamed = namedFrames(graph);
  const slowPaths: CodeLine[] = [];
  let block: Block | undefined;
  let code: CodeLine[] | undefined;
  let hasEnded = false;
  const add = (line: CodeLine): void => {
    if (code === undefined) owners.start().code = code = [];
    code.push(line);
  };
  let source: { line: number; name: string; comment: CodeLine } | undefined;
  for (const { text, offset, quotation = '' } of lines) {
    const above = source;
    source = undefined;
    const machine = readMachineLine(text);
    if (machine !== undefined) {
      if (above !== undefined) add(above.comment);
      add(machine);
      continue;
    }
    const comment = commentIn(text);
    const commentOffset = offset + text.length - comment.length;
    const id = blockNamedBy(comment);
    const named = id === undefined ? undefined : owners.block(id, commentOffset);
    const repeated = looksLikeIl(comment) ? readComment(cursor, comment, commentOffset) : undefined;
    const instruction = repeated && owners.instruction(block, repeated, text);
    const owner = named ?? instruction;
    if (above !== undefined && instruction === undefined) add(above.comment);
    if (owner !== undefined) {
      owner.code = code = [...(owner.code ?? [])];
      if (above !== undefined && instruction !== undefined) {
        code.unshift(above.comment);
        instruction.origin = { frame: frameNamed(above.name, instruction.inliningId), line: above.line };
      }
      block = named ?? block;
      hasEnded = instruction?.opcode.isControl ?? false;
      continue;
    }
    owners.other({ text, offset }, comment);
    if (hasEnded && SLOW_PATH.test(comment)) code = slowPaths;
    const [, line, name] = SOURCE_COMMENT.exec(text) ?? [];
    if (name === undefined) add({ kind: 'comment', text: comment });
    else source = { line: Number(line), name, comment: { kind: 'source', text: comment, quotation } };
  }
  if (source !== undefined) add(source.comment);
  return slowPaths.length > 0 ? slowPaths : undefined;
}

function readComment(cursor: Cursor, comment: string, offset: number): Instruction | undefined {
  cursor.moveTo(comment, offset, false);
  const whole = readInstruction(cursor, readPosition(cursor));
  if (whole !== undefined) return whole;
  // Comments go through a smaller buffer than the graph's lines.
  cursor.moveTo(withoutLastToken(comment), offset, true);
  return readInstruction(cursor, readPosition(cursor));
}

/** Tells an instruction from its neighbours; the types in a comment may be later than the graph's. */
function signatureOf({ opcode, result, inputs, attributes }: Instruction): string {
  const moves = opcode.isControl || attributes.moves === undefined ? '' : printMoves(attributes.moves);
  return `${opcode.name} ${result?.name} ${inputs[0]?.value.name} ${moves}`;
}

/** Attaches a listing to the graph that it was compiled from. */
export function attachCode(graph: FlowGraph, lines: readonly Line[], passOver: PassOver): void {
  const blocks = new Map(graph.blocks.map((block) => [block.id, block]));
  const waiting = new Map<string, Instruction[]>();
  for (const block of graph.blocks) {
    for (const instruction of block.body.toReversed()) {
      const key = `${block.id} ${signatureOf(instruction)}`;
      append(waiting, key, instruction);
    }
  }
  graph.slowPaths = distribute(lines, new Cursor(new GraphBuilder()), graph, {
    start: () => graph.blocks[0] ?? graph.entry,
    block: (id) => blocks.get(id),
    // The VM marks its comments, so an unmarked instruction came from somewhere else.
    instruction: (block, repeated, line) =>
      isCodeLine(line) ? waiting.get(`${block?.id} ${signatureOf(repeated)}`)?.pop() : undefined,
    other({ text, offset }) {
      // The graph's text hides the moves that do nothing and those into registers. They stay among the comments.
      if (!HIDDEN_MOVE.test(text)) passOver(text, offset);
    },
  });
}

/** Rebuilds what a listing shows of its graph: no headers, so no constants, parameters or phis. */
export function graphFromCode(builder: GraphBuilder, lines: readonly Line[], passOver: PassOver): void {
  const { graph } = builder;
  const headless = new HeadlessBlocks(builder);
  const ids = lines.flatMap(({ text }) => blockNamedBy(commentIn(text)) ?? []);
  const entry = ids.includes(0) ? builder.defineBlock(0, 'graph', lines[0]!.offset) : undefined;
  let current: Block | undefined;
  let order = new LineOrder(false);
  const place = (instruction: Instruction): Instruction => {
    if (current === undefined || !order.admits(instruction)) {
      current = headless.start(instruction.offset);
      order = new LineOrder(false);
    }
    order.add(instruction);
    builder.append(current, instruction);
    return instruction;
  };
  graph.missing = ['it comes from a disassembly, which has no block headers'];
  graph.slowPaths = distribute(lines, new Cursor(builder), graph, {
    start: () => entry ?? (current = headless.start(lines[0]!.offset)),
    block(id, offset) {
      current = id === 0 ? undefined : builder.defineBlock(id, 'unknown', offset);
      order = new LineOrder(false);
      return current ?? entry;
    },
    instruction: (_, repeated) => place(repeated),
    other({ text, offset }, comment) {
      passOver(text, offset);
      // What follows may belong to a block whose name was left out too.
      if (ELLIPSIS.test(comment) || mentionsIl(comment)) current = undefined;
    },
  });
  headless.number();
  for (const block of graph.blocks) {
    const successors = terminatorOf(block)?.successors ?? [];
    for (const successor of successors) {
      if (successor !== entry) successor.kind = successors.length === 1 ? 'join' : 'target';
    }
  }
  for (const pending of builder.pendingBlocks()) pending.kind = 'unknown';
  const first = graph.blocks[1];
  if (first?.kind === 'unknown' && ids[0] === 0 && first.id === ids[1]) first.kind = 'normal';
}

/** The graph's machine code as the VM lists it, or no lines if it has none. */
export function printCode(graph: FlowGraph): string[] {
  let hasCode = graph.slowPaths !== undefined || graph.blocks.some((block) => block.code !== undefined);
  eachInstruction(graph, (instruction) => {
    hasCode ||= instruction.code !== undefined;
  });
  if (!hasCode) return [];
  const kind = graph.functionKind === undefined ? '' : ` (${firstLineOf(graph.functionKind)})`;
  const lines = [`Code for optimized function '${firstLineOf(graph.name)}'${kind} {`];
  const comment = (text: string): number => lines.push(`        ;; ${firstLineOf(text)}`);
  const add = (code: readonly CodeLine[] | undefined): void => {
    for (const line of code ?? []) {
      if (line.kind !== 'instruction') comment(line.text);
      else lines.push(firstLineOf(`${line.address}    ${line.bytes.padEnd(22)} ${line.text}`));
      if (line.kind === 'source') lines.push(firstLineOf(line.quotation));
    }
  };
  for (const block of graph.blocks) {
    if (block.code === undefined && block.body.every(({ code }) => code === undefined)) continue;
    comment(block.name);
    add(block.code);
    for (const instruction of block.body) {
      const { code } = instruction;
      if (code === undefined) continue;
      const above = code[0]?.kind === 'source' ? 1 : 0;
      add(code.slice(0, above));
      comment(printInstruction(instruction, { environments: false }));
      add(code.slice(above));
    }
  }
  add(graph.slowPaths);
  lines.push('}');
  return lines;
}
