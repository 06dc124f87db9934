/* Holds a graph to an expectation. */
import type { Expectation, LoopPlace } from '../../grammar/expectation.js';
import type { Loop, LoopForest } from '../analysis/loops.js';
import { OPERANDS_ONLY } from '../compare/details.js';
import { stableName } from '../compare/stable.js';
import { type Diagnostic, diagnose } from '../diagnostics/diagnostic.js';
import { printInstruction } from '../formats/vm-text/print.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { computeLoops } from '../analysis/loops.js';
import { isNamed } from './names.js';

const MOST_LISTED = 20;

/** Types are searched only on request, or `matching "int"` would hit nearly everything. */
function containsText(instruction: Instruction, text: string): boolean {
  // Only its type says what some allocations make.
  const types = text.includes('T{') || instruction.opcode.is.allocation;
  const printed = printInstruction(instruction, { ...OPERANDS_ONLY, types });
  return printed.includes(text) || stableName(printed).includes(stableName(text));
}

function isInPlace(loop: Loop | undefined, place: LoopPlace): boolean {
  if (place === 'anywhere') return true;
  if (loop === undefined) return place === 'outside loop';
  return place === 'loop' || (place === 'innermost loop' && loop.children.length === 0);
}

function describeLoop(loop: Loop, forest: LoopForest): string {
  const names = forest.blocksOf(loop).map(({ name }) => name);
  const blocks = names.slice(0, MOST_LISTED).join(', ') + (names.length > MOST_LISTED ? ', …' : '');
  return `the loop at ${loop.header.name} has depth ${loop.depth} and holds ${blocks}`;
}

function describeOffenders(found: readonly Instruction[], forest: LoopForest): string[] {
  const loops = new Set<Loop>();
  const notes = found.slice(0, MOST_LISTED).map((instruction) => {
    const loop = forest.loopOf(instruction.block!);
    if (loop !== undefined) loops.add(loop);
    const where =
      instruction.block!.name + (loop === undefined ? '' : `, in the loop at ${loop.header.name}`);
    return `${where}: ${printInstruction(instruction, OPERANDS_ONLY)}`;
  });
  if (found.length > MOST_LISTED) notes.push(`and ${found.length - MOST_LISTED} more`);
  return notes.concat([...loops].map((loop) => describeLoop(loop, forest)));
}

/** Undefined when the graph meets the expectation. Otherwise it names the instructions and their loops. */
export function checkExpectation(graph: FlowGraph, expectation: Expectation): Diagnostic | undefined {
  const { text, min, max, names, matching, place } = expectation;
  const forest = computeLoops(graph);
  const found: Instruction[] = [];
  eachInstruction(graph, (instruction) => {
    if (!names.some((name) => isNamed(instruction, name))) return;
    if (!isInPlace(forest.loopOf(instruction.block!), place)) return;
    if (matching === undefined || containsText(instruction, matching)) found.push(instruction);
  });
  if (found.length >= min && found.length <= max) return undefined;

  const notes = describeOffenders(found, forest);
  if (forest.loops.length === 0 && (place === 'loop' || place === 'innermost loop'))
    notes.push('the graph has no loop');
  const [first] = found;
  return diagnose(graph.source, first?.offset ?? -1, Infinity, {
    severity: 'error',
    rule: 'expectation',
    message: `expected ${text}, found ${found.length}`,
    function: graph.name || undefined,
    pass: graph.pass,
    block: first?.block?.name,
    value: first?.result?.name,
    notes,
  });
}
