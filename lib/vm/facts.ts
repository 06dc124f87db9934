/*
 * What the VM's text and JSON printers leave unsaid, worked out from the pass's name and the graph itself.
 * A value counts as left out by the printer only under narrow conditions. Otherwise the verifier reports it.
 */
import { memoize } from '../common/memoize.js';
import { type Block, isFunctionEntryKind } from '../il/block.js';
import { callArguments } from '../il/calls.js';
import { showsJitCode } from '../il/facts.js';
import { eachUse, type FlowGraph, isUnoptimized } from '../il/graph.js';
import type { Environment, Instruction, Use } from '../il/instruction.js';
import type { Omission, Value } from '../il/value.js';
import { dialectOf } from './dialect.js';
import { STAGE, stagesAt } from './passes.js';

type Format = 'text' | 'json';

/** All that `inferFacts` takes from a pass's name. Two passes with equal bounds are read alike. */
export interface StageBounds {
  /** Decides the graph's facts. */
  readonly least: number;
  /** Decides which undefined values the printer may have hidden, so it matters only to a graph that has one. */
  readonly greatest: number;
}

export const stageBoundsOf = memoize((pass): StageBounds => {
  const [least, greatest] = stagesAt(pass);
  // No fact tells whether materializations are detached, so those two stages count as one.
  return { least: least === STAGE.materializationsDetached ? STAGE.representationsFinal : least, greatest };
});

/** What one walk over the graph shows. */
class Evidence {
  isJit = false;
  isAot = false;
  statesRepresentations = false;
  hasPositions = false;
  hasConstants = false;
  /** The graph holds something that is gone once materializations are detached. */
  isBeforeDetaching = false;
  hasCutHeader = false;
  repeatsConstant = false;
  hasUndefinedValue = false;

  constructor(graph: FlowGraph) {
    for (const block of graph.blocks) {
      this.#noteHeader(block);
      const { initialDefinitions, phis, body } = block;
      for (let at = 0; at < initialDefinitions.length; at++) {
        const instruction = initialDefinitions[at]!;
        const first = instruction.result?.definition;
        if (first !== instruction && first?.block === graph.entry) this.repeatsConstant = true;
        this.#note(instruction);
      }
      for (let at = 0; at < phis.length; at++) this.#noteUses(phis[at]!.inputs);
      for (let at = 0; at < body.length; at++) this.#note(body[at]!);
    }
  }

  #noteHeader(block: Block): void {
    this.isJit ||= showsJitCode(block);
    this.hasPositions ||= block.position !== undefined;
    this.hasCutHeader ||= block.isCut;
    if (block.environment === undefined) return;
    // EliminateEnvironments leaves one only on a catch block.
    if (isFunctionEntryKind(block.kind)) this.isBeforeDetaching = true;
    this.#noteFrames(block.environment);
  }

  #note(instruction: Instruction): void {
    const { classes } = instruction.opcode;
    this.hasConstants ||= classes.has('constant');
    this.isAot ||= classes.has('aot-only');
    this.isBeforeDetaching ||= classes.has('materialization');
    if (instruction.representation !== undefined && !this.statesRepresentations) {
      // Dart 2 states those of constants, phis and native parameters too.
      this.statesRepresentations = instruction.inputs.length > 0 || classes.has('parameter');
    }
    this.#noteUses(instruction.inputs);
    this.#noteFrames(instruction.environment);
  }

  #noteFrames(innermost: Environment | undefined): void {
    for (let frame = innermost; frame !== undefined; frame = frame.outer) this.#noteUses(frame.entries);
  }

  #noteUses(uses: readonly Use[]): void {
    for (let at = 0; at < uses.length; at++) if (isUndefined(uses[at]!.value)) this.hasUndefinedValue = true;
  }
}

function isUndefined(value: Value): boolean {
  return value.definition === undefined && value.kind === 'ssa';
}

/** Sets `graph.facts`, and `Value.omission` where the printer is known to hide a definition. */
export function inferFacts(graph: FlowGraph, format: Format): void {
  const evidence = new Evidence(graph);
  const least = evidence.hasPositions ? STAGE.registersAllocated : stageBoundsOf(graph.pass ?? '').least;
  const { facts } = graph;
  if (evidence.isAot) facts.add('aot');
  else if (evidence.isJit) facts.add('jit');
  if (least >= STAGE.representationsFinal) facts.add('representations_final');
  if (format === 'text' && evidence.statesRepresentations) facts.add('representations_stated');
  if (least >= STAGE.registersAllocated) facts.add('registers_allocated');
  if (format === 'json') facts.add('no_deopt_ids').add('no_flags');
  if (evidence.repeatsConstant && !facts.has('representations_stated') && !dialectOf(graph).hasDart3Entries) {
    facts.add('repeats_constants');
  }
  if (!evidence.hasConstants && isUnoptimized(graph) && !dialectOf(graph).hasRetiredOpcodes) {
    facts.add('hides_stack_constants');
  }
  if (evidence.hasUndefinedValue) markOmittedValues(graph, format, evidence);
}

/** The greatest stage that both the pass and the graph allow. */
function greatestStage(graph: FlowGraph, format: Format, evidence: Evidence): number {
  if (evidence.hasPositions) return STAGE.registersAllocated;
  const { least, greatest } = stageBoundsOf(graph.pass ?? '');
  if (evidence.isBeforeDetaching) return Math.min(greatest, STAGE.representationsFinal);
  const mayBeAllocated =
    format === 'json' || least >= STAGE.registersAllocated || graph.blocks.some(hasMoves);
  return mayBeAllocated ? greatest : Math.min(greatest, STAGE.materializationsDetached);
}

function hasMoves({ initialDefinitions, body }: Block): boolean {
  return [...initialDefinitions, ...body].some(({ attributes }) => attributes.moves !== undefined);
}

/** Says why each undefined value has no definition in the dump, where the printer is known to leave it out. */
function markOmittedValues(graph: FlowGraph, format: Format, evidence: Evidence): void {
  const stage = greatestStage(graph, format, evidence);
  const mayHideConstants =
    stage >= STAGE.registersAllocated && !evidence.isJit && !dialectOf(graph).hasRetiredOpcodes;
  const omissionAt = (use: Use, user: Instruction | Block, inEnvironment: boolean): Omission | undefined => {
    if (inEnvironment) {
      return stage >= STAGE.materializationsDetached && use.location === undefined
        ? 'materialization'
        : undefined;
    }
    return mayHideConstants && 'opcode' in user && isRegisterArgument(use, user, format)
      ? 'constant'
      : undefined;
  };
  // A value counts as omitted only if the same reason fits every use of it.
  const omissions = new Map<Value, Omission | undefined>();
  eachUse(graph, (use, user, inEnvironment) => {
    if (!isUndefined(use.value)) return;
    const omission = omissionAt(use, user, inEnvironment);
    omissions.set(
      use.value,
      !omissions.has(use.value) || omissions.get(use.value) === omission ? omission : undefined,
    );
  });
  for (const [value, omission] of omissions)
    value.omission = omission ?? (evidence.hasCutHeader ? 'cut' : undefined);
}

function isRegisterArgument(use: Use, user: Instruction, format: Format): boolean {
  const { classes } = user.opcode;
  // The text shows only the moves to the stack, and a constant that one of those uses is not hidden.
  if (classes.has('argument')) return format === 'json';
  if (!classes.has('register-arguments')) return false;
  const passed = callArguments(user)!;
  return passed.includes(use) && (format === 'json' || !areAllMoved(user, passed.length));
}

/** Whether a move to the stack stands before the call for each of its arguments, as always in JIT code. */
function areAllMoved(call: Instruction, count: number): boolean {
  const { body, initialDefinitions, phis } = call.block!;
  let moved = 0;
  for (let at = call.index - initialDefinitions.length - phis.length - 1; at >= 0 && moved < count; at--) {
    const { opcode, attributes } = body[at]!;
    if (opcode.classes.has('argument')) moved++;
    else if (attributes.moves === undefined) break;
  }
  return moved === count;
}
