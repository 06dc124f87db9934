/*
 * What the VM's text and JSON printers leave unsaid, worked out from the pass's name and the graph itself.
 * Each excuse has narrow conditions: outside them, the same picture is a fault for the verifier to report.
 */
import { memoize } from '../common/memoize.js';
import { type Block, isFunctionEntryKind } from '../il/block.js';
import { callArguments } from '../il/calls.js';
import { showsJitCode } from '../il/facts.js';
import { eachUse, type FlowGraph, isUnoptimized } from '../il/graph.js';
import type { Environment, Instruction, Use } from '../il/instruction.js';
import type { Omission, Value } from '../il/value.js';

type Format = 'text' | 'json';

/** How far the pipeline has come. Each stage includes those before it. */
const STAGE = {
  early: 0,
  representationsFinal: 1,
  materializationsDetached: 2,
  registersAllocated: 3,
} as const;

/** The least and the greatest stage that a graph can be at. */
type StageRange = readonly [least: number, greatest: number];

const ANY_STAGE: StageRange = [STAGE.early, STAGE.registersAllocated];

function passes(names: string, least: number, greatest = least): [string, StageRange][] {
  return names.split(' ').map((name) => [name, [least, greatest]]);
}

/** The stage after each pass, in any SDK. */
const STAGE_AFTER = new Map([
  ...passes(
    'ComputeSSA ApplyClassIds ApplyICData TryOptimizePatterns SetOuterInliningId Inlining BranchSimplify ' +
      'IfConvert ConstantPropagation OptimisticallySpecializeSmiPhis OptimizeTypedDataAccesses ' +
      'WidenSmiToInt32 CSE LICM DSE RangeAnalysis OptimizeBranches TryCatchOptimization EliminateEnvironments ' +
      'EliminateDeadPhis DCE DelayAllocations AllocationSinking_Sink TypePropagation SelectRepresentations',
    STAGE.early,
  ),
  ...passes('Canonicalize', STAGE.early, STAGE.materializationsDetached),
  ...passes(
    'SelectRepresentations_Final UseTableDispatch EliminateStackOverflowChecks',
    STAGE.representationsFinal,
  ),
  ...passes(
    'AllocationSinking_DetachMaterializations EliminateWriteBarriers LoweringAfterCodeMotionDisabled FinalizeGraph',
    STAGE.materializationsDetached,
  ),
  ...passes('ReorderBlocks', STAGE.materializationsDetached, STAGE.registersAllocated),
  ...passes('AllocateRegisters TestILSerialization GenerateCode', STAGE.registersAllocated),
]);

/** The passes that begin a stage in every SDK. */
const STAGE_OPENERS = new Set(['AllocationSinking_DetachMaterializations', 'AllocateRegisters']);

function stageOfPass(pass: string): StageRange {
  const [first = '', second = ''] = pass.split(' ', 2);
  if (first === 'After') return STAGE_AFTER.get(second) ?? ANY_STAGE;
  // Before a pass, or in the middle of one as in a crash report, the previous stage may still hold.
  const after = STAGE_AFTER.get(first === 'Before' ? second : first);
  if (after === undefined) return ANY_STAGE;
  const previous = Math.max(STAGE.early, after[0] - 1);
  return [previous, first === 'Before' && STAGE_OPENERS.has(second) ? previous : after[1]];
}

/** All that `inferFacts` takes from a pass's name. Two passes with equal numbers are read alike. */
export interface PassBearing {
  /** Decides the graph's facts. */
  readonly onFacts: number;
  /** Decides which undefined values are excused, so it matters only to a graph that has one. */
  readonly onExcuses: number;
}

export const bearingOfPass = memoize((pass): PassBearing => {
  const [least, greatest] = stageOfPass(pass);
  // No fact tells whether materializations are detached.
  const onFacts = least === STAGE.materializationsDetached ? STAGE.representationsFinal : least;
  return { onFacts, onExcuses: greatest };
});

/** What one walk over the graph shows. */
class Evidence {
  isJit = false;
  isAot = false;
  isOldSdk = false;
  statesRepresentations = false;
  hasPositions = false;
  hasConstants = false;
  /** Something is there that is gone by the time materializations are detached. */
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
    this.isOldSdk ||= classes.has('retired');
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
  const least = evidence.hasPositions ? STAGE.registersAllocated : bearingOfPass(graph.pass ?? '').onFacts;
  const { facts } = graph;
  if (evidence.isAot) facts.add('aot');
  else if (evidence.isJit) facts.add('jit');
  if (least >= STAGE.representationsFinal) facts.add('representations_final');
  if (format === 'text' && evidence.statesRepresentations) facts.add('representations_stated');
  if (least >= STAGE.registersAllocated) facts.add('registers_allocated');
  if (format === 'json') facts.add('no_deopt_ids').add('no_flags');
  if (evidence.repeatsConstant && !facts.has('representations_stated') && !hasDart3Design(graph)) {
    facts.add('repeats_constants');
  }
  if (!evidence.hasConstants && !evidence.isOldSdk && isUnoptimized(graph)) {
    facts.add('hides_stack_constants');
  }
  if (evidence.hasUndefinedValue) excuseUndefinedValues(graph, format, evidence);
}

/** The greatest stage that both the pass and the graph allow. */
function greatestStage(graph: FlowGraph, format: Format, evidence: Evidence): number {
  if (evidence.hasPositions) return STAGE.registersAllocated;
  const { onFacts, onExcuses } = bearingOfPass(graph.pass ?? '');
  if (evidence.isBeforeDetaching) return Math.min(onExcuses, STAGE.representationsFinal);
  const mayBeAllocated =
    format === 'json' || onFacts >= STAGE.registersAllocated || graph.blocks.some(hasMoves);
  return mayBeAllocated ? onExcuses : Math.min(onExcuses, STAGE.materializationsDetached);
}

function hasMoves({ initialDefinitions, body }: Block): boolean {
  return [...initialDefinitions, ...body].some(({ attributes }) => attributes.moves !== undefined);
}

/** Try blocks, and parameters that say where they arrive. */
function hasDart3Design(graph: FlowGraph): boolean {
  return graph.blocks.some(
    (block) =>
      block.kind === 'try' ||
      block.initialDefinitions.some(
        ({ attributes }) => (attributes.location ?? attributes.location_kind) !== undefined,
      ),
  );
}

function excuseUndefinedValues(graph: FlowGraph, format: Format, evidence: Evidence): void {
  const stage = greatestStage(graph, format, evidence);
  const mayHideConstants = stage >= STAGE.registersAllocated && !evidence.isJit && !evidence.isOldSdk;
  const excuseFor = (use: Use, user: Instruction | Block, inEnvironment: boolean): Omission | undefined => {
    if (inEnvironment) {
      return stage >= STAGE.materializationsDetached && use.location === undefined
        ? 'materialization'
        : undefined;
    }
    return mayHideConstants && 'opcode' in user && isRegisterArgument(use, user, format)
      ? 'constant'
      : undefined;
  };
  // An excuse must fit every use of the value.
  const excuses = new Map<Value, Omission | undefined>();
  eachUse(graph, (use, user, inEnvironment) => {
    if (!isUndefined(use.value)) return;
    const excuse = excuseFor(use, user, inEnvironment);
    excuses.set(use.value, !excuses.has(use.value) || excuses.get(use.value) === excuse ? excuse : undefined);
  });
  for (const [value, excuse] of excuses)
    value.omission = excuse ?? (evidence.hasCutHeader ? 'cut' : undefined);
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
