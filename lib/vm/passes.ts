/*
 * The one table of the VM's compiler passes, and the reader of the line that names a graph's pass.
 * A pass that is not in the table is still read: nothing is assumed about it.
 */

/** How far the pipeline has come. Each stage includes those before it. */
export const STAGE = {
  early: 0,
  representationsFinal: 1,
  materializationsDetached: 2,
  registersAllocated: 3,
} as const;

/** The least and the greatest stage that a graph can be at. */
type StageRange = readonly [least: number, greatest: number];

/** The points by which compilations are told apart in a dump, which does not mark them. */
type Landmark =
  | 'optimized-start'
  | 'unoptimized-start'
  | 'callee-before-passes'
  | 'first-callee-pass'
  | 'last-callee-pass'
  | 'callee-after-passes'
  | 'inliner'
  | 'register-allocator'
  | 'end';

interface PassRow {
  /** Where the graph can be after the pass, in any SDK. */
  readonly stages?: StageRange;
  /** In every SDK, the graph before the pass is still at the previous stage. */
  readonly opensStage?: true;
  /** It also runs on a callee that is about to be inlined. Such a pass may always repeat. */
  readonly runsOnCallees?: true;
  /** One compilation may run it more than once. */
  readonly repeats?: true;
  /** It may put other instructions in the place of any call, or call something else. */
  readonly replacesCalls?: true;
  /** It runs only after the inliner and all the passes that replace calls. */
  readonly isLate?: true;
  readonly landmark?: Landmark;
}

const EARLY: PassRow = { stages: [STAGE.early, STAGE.early] };
const LATE: PassRow = { ...EARLY, isLate: true };
const FINAL: PassRow = { stages: [STAGE.representationsFinal, STAGE.representationsFinal], isLate: true };
const DETACHED: PassRow = {
  stages: [STAGE.materializationsDetached, STAGE.materializationsDetached],
  isLate: true,
};
const ALLOCATED: PassRow = { stages: [STAGE.registersAllocated, STAGE.registersAllocated], isLate: true };

const PASSES: Readonly<Record<string, PassRow>> = {
  'Unoptimized Compilation': { landmark: 'unoptimized-start' },
  ComputeSSA: { ...EARLY, landmark: 'optimized-start' },
  'Callee graph (unoptimized)': { runsOnCallees: true, landmark: 'callee-before-passes' },
  'Callee graph (optimized)': { runsOnCallees: true, landmark: 'callee-after-passes' },
  ApplyClassIds: { ...EARLY, runsOnCallees: true, replacesCalls: true, landmark: 'first-callee-pass' },
  TypePropagation: { ...EARLY, runsOnCallees: true },
  ApplyICData: { ...EARLY, runsOnCallees: true, replacesCalls: true },
  Canonicalize: { stages: [STAGE.early, STAGE.materializationsDetached], runsOnCallees: true },
  ConstantPropagation: { ...EARLY, runsOnCallees: true },
  TryOptimizePatterns: { ...EARLY, runsOnCallees: true, landmark: 'last-callee-pass' },
  SetOuterInliningId: EARLY,
  Inlining: { ...EARLY, landmark: 'inliner' },
  BranchSimplify: EARLY,
  IfConvert: EARLY,
  OptimisticallySpecializeSmiPhis: EARLY,
  OptimizeTypedDataAccesses: { ...EARLY, replacesCalls: true },
  WidenSmiToInt32: EARLY,
  SelectRepresentations: { ...LATE, repeats: true },
  CSE: LATE,
  LICM: LATE,
  DSE: LATE,
  RangeAnalysis: LATE,
  OptimizeBranches: { ...LATE, repeats: true },
  TryCatchOptimization: LATE,
  EliminateEnvironments: LATE,
  EliminateDeadPhis: { ...LATE, repeats: true },
  DCE: { ...LATE, repeats: true },
  DelayAllocations: LATE,
  AllocationSinking_Sink: LATE,
  SelectRepresentations_Final: FINAL,
  UseTableDispatch: FINAL,
  EliminateStackOverflowChecks: FINAL,
  AllocationSinking_DetachMaterializations: { ...DETACHED, opensStage: true },
  EliminateWriteBarriers: DETACHED,
  LoweringAfterCodeMotionDisabled: DETACHED,
  FinalizeGraph: DETACHED,
  ReorderBlocks: { stages: [STAGE.materializationsDetached, STAGE.registersAllocated] },
  AllocateRegisters: { ...ALLOCATED, opensStage: true, landmark: 'register-allocator' },
  TestILSerialization: ALLOCATED,
  GenerateCode: { ...ALLOCATED, landmark: 'end' },
};

const ROWS = new Map(Object.entries(PASSES).map(([name, row]) => [name.toLowerCase(), row]));

/** The name of the pass at a landmark, as the VM's flags spell it. */
export function passAt(landmark: Landmark): string {
  return Object.keys(PASSES).find((name) => PASSES[name]!.landmark === landmark)!;
}

/** A graph's pass line taken apart, with what the table says of the pass. */
export interface PassName extends PassRow {
  readonly when: 'before' | 'after';
  /** The line names the pass alone, as a crash report does in the middle of one. It is selected as `after`. */
  readonly isBare: boolean;
  /** In lower case: `cse`, `cse (round 2)`, `unoptimized compilation`. */
  readonly name: string;
  /** The graph is a function's intrinsic entry, which the VM compiles apart from its body. */
  readonly isIntrinsic: boolean;
}

/** Reads a pass line, or a pass as a user names it. The function that `--trace-inlining` adds is left out. */
export function parsePassName(text: string): PassName {
  const [, when, rest] = /^(?:(before|after)\s+)?(.*)$/s.exec(text.trim().toLowerCase())!;
  const name = rest!
    .replace(/^inlining of .*/s, 'inlining')
    .replace(/^callee graph for .*?( \(\w+\))?$/s, 'callee graph$1');
  return {
    ...(ROWS.get(name) ?? ROWS.get(name.split(' ', 1)[0]!)),
    when: when === 'before' ? 'before' : 'after',
    isBare: when === undefined,
    name,
    isIntrinsic: name.includes('intrinsic'),
  };
}

/** The stages that a graph with this pass line can be at. */
export function stagesAt(passLine: string): StageRange {
  const { stages, opensStage, when, isBare } = parsePassName(passLine);
  if (stages === undefined) return [STAGE.early, STAGE.registersAllocated];
  if (when === 'after' && !isBare) return stages;
  // Before a pass, or in the middle of one, the previous stage may still hold.
  const previous = Math.max(STAGE.early, stages[0] - 1);
  return [previous, when === 'before' && opensStage ? previous : stages[1]];
}

/** The usual pass line. It is read as a pass and as nothing else, and no repair of a paste can take it for evidence. */
export const PLAIN_PASS = /^(?:After|Before) \w+(?: \(round \d+\))?$/;

const PASS_SHAPE =
  /^(?:(?:After|Before) [A-Z]\w*(?: \(round \d+\)| of \S.*)?|Intrinsic graph \w+|Callee graph for .*|(?:[A-Z]+[a-z_]+){2,8})$/;

/** Whether the line above a graph with no `*** BEGIN CFG` is its pass, and not prose or the program's output. */
export function looksLikePass(line: string): boolean {
  return Object.hasOwn(PASSES, line) || PASS_SHAPE.test(line);
}
