/*
 * The verifier. `diagnostics/rules.ts` lists the invariants, and each family of them has a file here.
 *
 * It reads only the graph, never the pass's name, so a verdict survives a round trip. An error means that something
 * is certainly wrong: where a line was cut, lost or not understood, a rule holds back. Blocks and edges are judged
 * first, so that a fault there is not reported again as a fault of every value that crosses it.
 */
import { type Diagnostic, isError } from '../diagnostics/diagnostic.js';
import { type Block, instructionsOf } from '../il/block.js';
import { mayHaveInlineCache } from '../il/calls.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { checkDeoptIds, checkInliningIds, checkRange, checkSmiConstant } from './annotations.js';
import { ArgumentChecker } from './arguments.js';
import { checkBarriers } from './barriers.js';
import { checkBlocks } from './blocks.js';
import { ConstantChecker } from './constants.js';
import { checkEdges } from './edges.js';
import { checkEntries } from './entries.js';
import { checkInlineCache } from './feedback.js';
import { TrustedFlow } from './flow.js';
import { checkParallelMove, showsArgumentMoves } from './locations.js';
import { checkOperands, isUnderstood } from './operands.js';
import { checkInnerPointers, loadsInnerPointer } from './pointers.js';
import { labelOf, Reporter } from './reporter.js';
import { checkRepresentations, checkReturns } from './representations.js';
import { checkExpressionStack, checkMovedArguments, checkPushedArguments } from './stack.js';
import { ValueChecker } from './values.js';

/** `invalid`: something is certainly wrong. `incomplete`: part is missing, and nothing present is certainly wrong. */
export type Verdict = 'valid' | 'invalid' | 'incomplete';

/** The verdict on a graph, and the diagnostics behind it. A valid graph may have warnings and notes. */
export interface Verification {
  readonly verdict: Verdict;
  readonly diagnostics: readonly Diagnostic[];
}

/** Checks every rule on a linked graph, and reports each cause once. It does not change the graph. */
export function verifyGraph(graph: FlowGraph): Verification {
  const reporter = new Reporter(graph);
  const flow = new TrustedFlow(graph);
  if (!flow.isWhole) reportIncomplete(graph, reporter);
  checkBlocks(flow, reporter);
  checkEntries(flow, reporter);
  checkEdges(flow, reporter);
  new InstructionWalk(flow, reporter).run();
  const found = reporter.finish();
  const diagnostics = graph.facts.has('garbled') && !flow.isWhole ? found.map(asDoubtful) : found;
  const isInvalid = diagnostics.some(isError);
  return { verdict: isInvalid ? 'invalid' : flow.isWhole ? 'valid' : 'incomplete', diagnostics };
}

/** Demotes an error to a note, since in text with a broken line no fault is certain. */
function asDoubtful(diagnostic: Diagnostic): Diagnostic {
  if (diagnostic.severity !== 'error') return diagnostic;
  const notes = [
    ...(diagnostic.notes ?? []),
    'a line of this graph was broken in two, which may be the cause',
  ];
  return { ...diagnostic, severity: 'note', notes };
}

/** Points at the first gap; without one, at the start if that is missing, and else at the end. */
function reportIncomplete(graph: FlowGraph, reporter: Reporter): void {
  const instructions = graph.blocks.flatMap(instructionsOf);
  const gap = instructions.find(({ opcode }) => opcode.classes.has('gap'));
  const edge = graph.entry.kind === 'graph' ? (instructions.at(-1) ?? graph.blocks.at(-1)) : graph.blocks[0];
  const at = gap ?? edge ?? graph.entry;
  const message = `the graph is incomplete: ${graph.missing.join('; ')}`;
  reporter.report('incomplete', 'opcode' in at ? at.block! : at, message, { offset: at.offset });
}

/** Visits each instruction once. A rule that needs a pass of its own runs only if this walk met something for it. */
class InstructionWalk {
  readonly #values: ValueChecker;
  readonly #constants: ConstantChecker;
  readonly #arguments: ArgumentChecker;
  readonly #checksRepresentations: boolean;
  readonly #showsMoves: boolean;
  readonly #returns: Instruction[] = [];
  readonly #storesWithoutBarrier: Instruction[] = [];
  #hasPushes = false;
  #blockHasMoves = false;
  #hasInliningIds = false;
  #hasInnerPointers = false;

  constructor(
    private readonly flow: TrustedFlow,
    private readonly reporter: Reporter,
  ) {
    this.#values = new ValueChecker(flow, reporter);
    this.#constants = new ConstantChecker(reporter);
    this.#arguments = new ArgumentChecker(reporter);
    this.#checksRepresentations = flow.graph.facts.has('representations_final');
    this.#showsMoves = this.#values.isSsa && showsArgumentMoves(flow.graph);
  }

  run(): void {
    const { flow, reporter } = this;
    let hasTryRegions = false;
    for (const block of flow.graph.blocks) {
      hasTryRegions ||= block.tryIndex !== undefined;
      this.#checkBlock(block);
    }
    this.#values.finish();
    this.#constants.finish();
    if (!this.#values.isSsa) checkExpressionStack(flow, reporter);
    else if (this.#hasPushes) checkPushedArguments(flow, reporter);
    if (hasTryRegions) checkDeoptIds(flow.graph, reporter);
    if (this.#hasInliningIds) checkInliningIds(flow.graph, reporter);
    if (this.#hasInnerPointers) checkInnerPointers(flow, reporter);
    if (this.#returns.length > 0) checkReturns(this.#returns, reporter);
    if (this.#storesWithoutBarrier.length > 0 && flow.isWhole && !reporter.hasErrors)
      checkBarriers(this.#storesWithoutBarrier, flow, reporter);
  }

  #checkBlock(block: Block): void {
    if (block.isCut) this.reporter.report('cut-line', block, `the VM cut the header of ${block.name} short`);
    this.#values.checkHeader(block);
    if (block.moves !== undefined) checkParallelMove(block.moves, block, this.reporter);
    this.#blockHasMoves = false;
    this.#checkAll(block.initialDefinitions, block);
    this.#checkAll(block.phis, block);
    this.#checkAll(block.body, block);
    const showsMoves = this.#showsMoves && !this.#hasPushes;
    if (this.#blockHasMoves || showsMoves) checkMovedArguments(block, showsMoves, this.flow, this.reporter);
  }

  #checkAll(instructions: readonly Instruction[], block: Block): void {
    for (let at = 0; at < instructions.length; at++) this.#checkInstruction(instructions[at]!, block);
  }

  #checkInstruction(instruction: Instruction, block: Block): void {
    const { reporter } = this;
    const { opcode, attributes, range, comparison } = instruction;
    if (instruction.isCut)
      reporter.report('cut-line', instruction, `the line of ${labelOf(instruction)} was cut short`);
    this.#values.checkInstruction(instruction, block);
    if (range !== undefined) checkRange(instruction, range, reporter);
    if (opcode.classes.has('argument')) {
      if (opcode.classes.has('push')) this.#hasPushes = true;
      else this.#blockHasMoves = true;
    }
    this.#hasInliningIds ||= instruction.inliningId !== undefined;
    if (!checkOperands(instruction, reporter)) return;

    this.#constants.check(instruction, instruction);
    if (comparison !== undefined) this.#constants.check(comparison, instruction);
    if (instruction.inputs.length === 0) {
      checkSmiConstant(instruction, reporter);
      if (attributes.moves !== undefined) checkParallelMove(attributes.moves, instruction, reporter);
    } else {
      this.#arguments.check(instruction);
      if (this.#checksRepresentations) {
        checkRepresentations(instruction, reporter);
        if (opcode.isControl && opcode.classes.has('return')) this.#returns.push(instruction);
      }
      if (!opcode.defines && attributes.emit_barrier === false && isUnderstood(instruction))
        this.#storesWithoutBarrier.push(instruction);
      this.#hasInnerPointers ||= loadsInnerPointer(instruction);
    }
    if (mayHaveInlineCache(opcode) && attributes.ic_data !== undefined)
      checkInlineCache(instruction, attributes.ic_data, reporter);
  }
}
