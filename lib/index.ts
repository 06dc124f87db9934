/* The entry point of `dartil`. It runs in a browser too. What is exported here keeps working in later releases. */

// Reading and writing.
export { writeJson } from './formats/json/write.js';
export { deserializeGraph, type DeserializeResult } from './formats/sexp/read.js';
export { allUnhandledInstructions, type Unhandled } from './formats/sexp/unhandled.js';
export { serializeGraph, writeSexp } from './formats/sexp/write.js';
export { type PrintOptions, printInstruction } from './formats/vm-text/print.js';
export { writeVmText } from './formats/vm-text/write.js';
export { shortFunctionName } from './vm/function-name.js';
export type { Piece, PieceText, RawPiece } from './input/piece.js';
export { Compilation, compilationsOf, type CompilationStep, type PieceParser } from './dump/compilation.js';
export { type ReadOptions, readGraphs, readPiece, splitGraphs } from './dump/read.js';
export { type PictureOptions, writeDot, writeMermaid, writeSvg } from './render/write.js';

// Diagnostics.
export type { Diagnostic, Note } from './diagnostics/diagnostic.js';
export type { RuleId, Severity } from './diagnostics/rules.js';
export { type DiagnosticPalette, renderDiagnostic } from './diagnostics/render.js';
export { type Source, sourceOf, type Span } from './diagnostics/source.js';

// S-expressions, and the grammars that define them, canonical names and expectations.
export { canonicalNames } from '../grammar/canonical-name.js';
export { type Expectation, type ParsedExpectation, parseExpectation } from '../grammar/expectation.js';
export { type GrammarResult, runGrammar } from '../grammar/run.js';
export { sexpFile, sexpNode } from '../grammar/sexp.js';
export { type FormatResult, formatSexps } from './sexp/format.js';
export { type Layout, printSexp } from './sexp/print.js';
export { type ScanResult, scanSexps } from './sexp/scan.js';
export type { SAtom, SExp, SList } from './sexp/tree.js';

// The model.
export type { Attributes, Slot } from './il/attributes.js';
export { Block, type BlockKind, instructionsOf, successorsOf, terminatorOf } from './il/block.js';
export { GraphBuilder } from './il/builder.js';
export { calleeOf, selectorOf } from './il/calls.js';
export { type CanonicalName, type NameKind, parseCanonicalName } from './il/canonical-name.js';
export { cloneGraph } from './il/clone.js';
export type { CompileType } from './il/compile-type.js';
export { type DartValue, type PoolReference, resolveConstant } from './il/dart-value.js';
export { effectsOf } from './il/effects.js';
export {
  type CallTarget,
  type CidRange,
  type ClassReference,
  EMPTY_IC_DATA,
  type ICCheck,
  type ICData,
} from './il/feedback.js';
export { eachInstruction, eachUse, FlowGraph, type ReadResult } from './il/graph.js';
export {
  addCheck,
  addDeoptReason,
  allReceiversAreNumbers,
  allTargetsHaveOneOwner,
  type ClassNames,
  hasOneTarget,
  projectOntoArgument,
  targetForReceiver,
  totalCount,
} from './il/ic-data.js';
export { Environment, Instruction, typeAtUse, Use } from './il/instruction.js';
export { linkGraph } from './il/link.js';
export { chainOf, type Frame, type Origin } from './il/origin.js';
export { type CodeLine, codeSize } from './il/machine-code.js';
export type { Effects, Opcode } from './il/opcodes/row.js';
export { OPCODES, opcodeNamed } from './il/opcodes/table.js';
export type { Range, RangeBound } from './il/range.js';
export { Value, type ValueKind } from './il/value.js';

// Analysing and checking.
export { computeDominators, type DominatorTree } from './analysis/dominators.js';
export { computeLoops, type Loop, type LoopForest } from './analysis/loops.js';
export { type BlockOrder, computeOrder } from './analysis/order.js';
export { computeUses, type UseSite } from './analysis/uses.js';
export type { Callees } from './query/allocating-calls.js';
export { type Census, takeCensus } from './query/census.js';
export { checkExpectation } from './query/expect.js';
export { checkPattern } from './query/pattern/check.js';
export type { Pattern } from './query/pattern/forms.js';
export { type ParsedPattern, parsePattern } from './query/pattern/parse.js';
export { RULES, type RuleName } from './diagnostics/rules.js';
export { type Verdict, type Verification, verifyGraph } from './verify/verify.js';

// Comparing.
export type { BlindSpot, HiddenCounts } from './compare/blind-spots.js';
export type { DetailOptions } from './compare/details.js';
export { type DiffOptions, diffGraphs, type GraphDiff } from './compare/diff.js';
export { type Difference, firstDifference } from './compare/equality.js';
export { normalizeGraph } from './compare/normalize.js';
export { type InstructionFilter, passHistory, type PassStep } from './compare/pass-history.js';
export { diffPrograms, programEntryOf, type FunctionDiff, type ProgramEntry } from './compare/programs.js';
export { roundTrip, type RoundTrip, type Serializer } from './compare/roundtrip.js';
export { type DiffLine, unifiedLines } from './compare/unified.js';

// Validating a pass.
export type { ValidationRule } from './diagnostics/rules.js';
export type { Validation } from './validate/compilation.js';
export type { PassFinding, StepFinding } from './validate/finding.js';
export { type StepVerdict, validateStep } from './validate/step.js';

// Optimizing.
export { dce } from './optimize/dce.js';
export { gvn } from './optimize/gvn.js';
export { licm } from './optimize/licm.js';
export type { OptimizeOptions, Pass, PassContext, RemarkAction } from './optimize/pass.js';
export { type Optimization, optimizeGraph, type Remark } from './optimize/pipeline.js';

// Whole programs.
export { type CallSite, callSitesOf } from './program/call-sites.js';
export { findFunctions } from './program/find.js';
export { programFromGraphs } from './program/from-graphs.js';
export type { JsonReport } from './program/json-input.js';
export type { Entity, EntityKind, Program, ProgramEdge, ProgramEdgeKind } from './program/program.js';
export { type PrunedGraphs, pruneGraphs } from './program/prune.js';
export { computeReachability, type Reachability } from './program/reach.js';
export { computeRetention, type Retention } from './program/retained.js';
export { type ReachSummary, summarizeReachability } from './program/summary.js';
export { readTrace } from './program/trace.js';
export { explainReachability, type WhyStep } from './program/why.js';

// Fuzzing.
export { type CampaignOptions, type FuzzFinding, type Judge, judgeBy, runCampaign } from './fuzz/campaign.js';
export type { CaseRecipe, FuzzCase, FuzzPlan } from './fuzz/cases.js';
export type { FuzzFailure } from './fuzz/failure.js';
export { type GeneratorOptions, generateGraph } from './fuzz/generate/graph.js';
export type { ReductionTest } from './fuzz/reduce/chunks.js';
export { type ReduceOptions, reduceInput, ruleTest } from './fuzz/reduce/reduce.js';
