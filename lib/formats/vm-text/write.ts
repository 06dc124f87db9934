import { sourceOf } from '../../diagnostics/source.js';
import { type Block, hasInitialDefinitions } from '../../il/block.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Instruction, Node } from '../../il/instruction.js';
import { plainGraphOf, printAnnotated } from './annotations.js';
import { printCode } from './disassembly.js';
import { BEGIN_LINE, CUT_MARK, END_LINE, NAME_MARK, SHORT_MARK } from './lines.js';
import { printMoves } from './moves.js';
import { printBlockHeader, printInstruction, printLineEnd } from './print.js';
import { GAP } from './opcodes.js';
import { readVmText } from './read.js';
import { firstLineOf } from './values.js';

/** Writes a graph in the text syntax of today's VM, from the model alone. */
export function writeVmText(graph: FlowGraph): string {
  const text = writePlainVmText(graph);
  const plain = graph.facts.has('annotated') ? readVmText(sourceOf(text)).graph : undefined;
  return plain === undefined ? text : printAnnotated(plainGraphOf(plain), graph);
}

function writePlainVmText(graph: FlowGraph): string {
  const lines = [BEGIN_LINE];
  if (graph.pass !== undefined) lines.push(firstLineOf(graph.pass));
  if (graph.name !== '') {
    const name = graph.functionKind === 'IrregexpFunction' ? graph.name : firstLineOf(graph.name);
    lines.push(
      `${NAME_MARK}${name}${graph.functionKind === undefined ? '' : ` (${firstLineOf(graph.functionKind)})`}`,
    );
  }
  const cutMark = graph.missing.length === 0 ? CUT_MARK : SHORT_MARK;
  let hasGap = false;
  for (const block of graph.blocks) {
    writeHeader(block, lines, cutMark);
    for (const instruction of block.body) {
      hasGap ||= instruction.opcode === GAP;
      lines.push(`${positionOf(instruction)}    ${lineOf(instruction, cutMark)}`);
    }
  }
  // The closing line would otherwise pass a partial graph off as whole.
  if (graph.missing.length > 0 && !hasGap) lines.push('    ...');
  lines.push(END_LINE);
  return `${lines.concat(printCode(graph)).join('\n')}\n`;
}

function positionOf(node: Node): string {
  return node.position === undefined ? '' : `${String(node.position).padStart(3)}: `;
}

function endOf(node: Node): string {
  return node.inliningId === undefined ? '' : ` iid: ${node.inliningId}`;
}

function lineOf(instruction: Instruction, cutMark: string): string {
  return printInstruction(instruction) + endOf(instruction) + (instruction.isCut ? cutMark : '');
}

function writeHeader(block: Block, lines: string[], cutMark: string): void {
  let line = positionOf(block) + printBlockHeader(block);
  const isEntry = hasInitialDefinitions(block.kind);
  if (isEntry && block.moves !== undefined) {
    lines.push(line);
    line = printMoves(block.moves);
  }
  const definitions = [...block.initialDefinitions, ...block.phis];
  if (definitions.length > 0 || block.hasEmptyBraces) {
    lines.push(`${line} {`);
    for (const definition of definitions) lines.push(`      ${lineOf(definition, cutMark)}`);
    line = '}';
  }
  if (!isEntry && block.moves !== undefined) line += ` ${printMoves(block.moves)}`;
  lines.push(line + printLineEnd(block, {}) + endOf(block) + (block.isCut ? CUT_MARK : ''));
}
