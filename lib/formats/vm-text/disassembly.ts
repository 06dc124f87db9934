import { append, getOrAdd } from '../../common/maps.js';
import { type Block, terminatorOf } from '../../il/block.js';
import { GraphBuilder } from '../../il/builder.js';
import { eachInstruction, type FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';
import type { CodeLine } from '../../il/machine-code.js';
import type { Frame } from '../../il/origin.js';
import { Cursor } from './cursor.js';
import { withoutLastToken } from './cuts.js';
import { looksLikeIl, SOURCE_COMMENT } from './lines.js';
import { printMoves } from './moves.js';
import { printInstruction } from './print.js';
import { readInstruction } from './read-instruction.js';
import { firstLineOf } from './values.js';

const MACHINE_INSTRUCTION = /^\s*(0x[\da-f]+)\s+((?:[\da-f]{2})+)(?:\s+(.*))?$/s;
const COMMENT = /^\s*;; ?(.*)$/s;
const BLOCK_COMMENT = /^B(\d{1,15})$/;
const SLOW_PATH = /slow ?path/i;

export function isCodeLine(line: string): boolean {
  return COMMENT.test(line) || MACHINE_INSTRUCTION.test(line);
}

export interface Line {
  readonly text: string;
  readonly offset: number;
  /** The line of Dart below a source comment. */
  quotation?: string;
}

/** What the comments of a listing refer to. */
interface Owners {
  block(id: number, offset: number): Block | undefined;
  instruction(block: Block | undefined, repeated: Instruction): Instruction | undefined;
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
  const entry = graph.blocks[0] ?? graph.entry;
  const frameNamed = namedFrames(graph);
  const slowPaths: CodeLine[] = [];
  let block: Block | undefined;
  let code: CodeLine[] | undefined;
  let hasEnded = false;
  const add = (line: CodeLine): void => {
    if (code === undefined) entry.code = code = [];
    code.push(line);
  };
  let source: { line: number; name: string; comment: CodeLine } | undefined;
  for (const { text, offset, quotation = '' } of lines) {
    const above = source;
    source = undefined;
    const machine = MACHINE_INSTRUCTION.exec(text);
    if (machine !== null) {
      if (above !== undefined) add(above.comment);
      add({ kind: 'instruction', address: machine[1]!, bytes: machine[2]!, text: machine[3] ?? '' });
      continue;
    }
    const comment = COMMENT.exec(text)?.[1] ?? text;
    const commentOffset = offset + text.length - comment.length;
    const id = BLOCK_COMMENT.exec(comment)?.[1];
    const named = id === undefined ? undefined : owners.block(Number(id), commentOffset);
    const repeated = looksLikeIl(comment) ? readComment(cursor, comment, commentOffset) : undefined;
    const instruction = repeated && owners.instruction(block, repeated);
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
  const whole = readInstruction(cursor, undefined);
  if (whole !== undefined) return whole;
  // Comments go through a smaller buffer than the graph's lines.
  cursor.moveTo(withoutLastToken(comment), offset, true);
  return readInstruction(cursor, undefined);
}

/** Tells an instruction from its neighbours; the types in a comment may be later than the graph's. */
function signatureOf({ opcode, result, inputs, attributes }: Instruction): string {
  const moves = opcode.isControl || attributes.moves === undefined ? '' : printMoves(attributes.moves);
  return `${opcode.name} ${result?.name} ${inputs[0]?.value.name} ${moves}`;
}

/** Attaches a listing to the graph that it was compiled from. */
export function attachCode(graph: FlowGraph, lines: readonly Line[]): void {
  const blocks = new Map(graph.blocks.map((block) => [block.id, block]));
  const waiting = new Map<string, Instruction[]>();
  for (const block of graph.blocks) {
    for (const instruction of block.body.toReversed()) {
      const key = `${block.id} ${signatureOf(instruction)}`;
      append(waiting, key, instruction);
    }
  }
  graph.slowPaths = distribute(lines, new Cursor(new GraphBuilder()), graph, {
    block: (id) => blocks.get(id),
    instruction: (block, repeated) => waiting.get(`${block?.id} ${signatureOf(repeated)}`)?.pop(),
  });
}

/** Rebuilds what a listing shows of its graph: no headers, so no constants, parameters or phis. */
export function graphFromCode(builder: GraphBuilder, lines: readonly Line[]): void {
  const { graph } = builder;
  const entry = builder.defineBlock(0, 'graph', lines[0]?.offset ?? 0);
  graph.missing = ['it comes from a disassembly, which has no block headers'];
  graph.slowPaths = distribute(lines, new Cursor(builder), graph, {
    block: (id, offset) => (id === 0 ? entry : builder.defineBlock(id, 'unknown', offset)),
    instruction(block, repeated) {
      if (block === undefined || block === entry) return undefined;
      builder.append(block, repeated);
      return repeated;
    },
  });
  const first = graph.blocks[1];
  for (const block of graph.blocks) {
    const successors = terminatorOf(block)?.successors ?? [];
    for (const successor of successors) {
      if (successor !== entry) successor.kind = successors.length === 1 ? 'join' : 'target';
    }
  }
  for (const pending of builder.pendingBlocks()) pending.kind = 'unknown';
  if (first?.kind === 'unknown' && BLOCK_COMMENT.exec(firstComment(lines))?.[1] === '0')
    first.kind = 'normal';
}

function firstComment(lines: readonly Line[]): string {
  return (
    lines.map(({ text }) => COMMENT.exec(text)?.[1] ?? '').find((comment) => BLOCK_COMMENT.test(comment)) ??
    ''
  );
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
    if (block.code === undefined) continue;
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
