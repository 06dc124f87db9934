/*
 * Once representations are final, no pass inserts conversions, so each input must already have the one that its user
 * takes.
 */
import { memoize } from '../common/memoize.js';
import type { Note } from '../diagnostics/diagnostic.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction, Use } from '../il/instruction.js';
import type { Representation } from '../il/vocabulary.js';
import { isUnderstood } from './operands.js';
import { labelOf, type Reporter } from './reporter.js';

/** Where the exact representation is hidden, or differs between SDKs and targets, its family is still known. */
const FAMILIES = {
  'an unboxed value': /^(?!(?:un)?tagged)/,
  'an unboxed integer': /^u?int\d+$/,
  'an unboxed floating-point number': /^(?:double|float)$/,
  'an unboxed vector': /\dx\d$/,
};

type Demand = Representation | keyof typeof FAMILIES;

const ELEMENTS: readonly (readonly [arrayClass: RegExp, Demand])[] = [
  [/^_(?:Immutable)?List$/, 'tagged'],
  [/^_\w*\dx\d(?:List|Array|ArrayView)$/, 'an unboxed vector'],
  [/^_\w*Float\d\d(?:List|Array|ArrayView)$/, 'an unboxed floating-point number'],
  [
    /^_\w*(?:Int|Uint)\d+(?:Clamped)?(?:List|Array|ArrayView)$|^_(?:One|Two)ByteString$/,
    'an unboxed integer',
  ],
];

const elementOf = memoize((arrayClass) => ELEMENTS.find(([pattern]) => pattern.test(arrayClass))?.[1]);

const NEVER_RETURNED = /^(?:u?int(?:8|16|32)|float)$/;

/** These are called without knowing which function it is, so no caller could expect an unboxed result. */
const RETURNS_TAGGED =
  /^(?:(?:Implicit)?ClosureFunction|DynamicInvocationForwarder|MethodExtractor|\w+Dispatcher)\b/;

function fits(given: Representation, taken: Demand): boolean {
  if (given === taken) return true;
  return Object.hasOwn(FAMILIES, taken) && FAMILIES[taken as keyof typeof FAMILIES].test(given);
}

/** In a damaged graph, any line may have lost its end. */
function statesEveryRepresentation({ facts, missing }: FlowGraph): boolean {
  return facts.has('representations_stated') && missing.length === 0;
}

/** A dump hides what a function is declared to return, but that is one representation for all its returns. */
export function checkReturns(returns: readonly Instruction[], reporter: Reporter): void {
  const statesAll = statesEveryRepresentation(reporter.graph);
  const returned = returns.flatMap((exit) => {
    const use = exit.inputs[0]!;
    const isJudged = exit.opcode.maxInputs === 1 && isUnderstood(exit) && !reporter.isBlamed(use.value);
    const given = isJudged ? givenRepresentation(use, statesAll) : undefined;
    return given === undefined ? [] : [{ exit, use, given }];
  });
  const report = (
    { exit, use, given }: (typeof returned)[number],
    objection: string,
    notes?: Note[],
  ): void => {
    const message = `${labelOf(exit)} returns ${use.value.name} as ${given}, but ${objection}`;
    reporter.report('return-representation', exit, message, { use, notes });
  };
  const impossible = returned.find(({ given }) => NEVER_RETURNED.test(given));
  if (impossible !== undefined) return report(impossible, 'no function returns that');
  const unboxed = returned.find(({ given }) => given !== 'tagged');
  if (unboxed === undefined) return;
  if (RETURNS_TAGGED.test(reporter.graph.functionKind ?? ''))
    return report(unboxed, 'a function of this kind returns a tagged value');
  const other = returned.find(({ given }) => given !== unboxed.given);
  if (other === undefined) return;
  const { name } = other.use.value;
  report(unboxed, `${name} is returned as ${other.given}`, [
    reporter.noteAt(`${name} is returned`, other.exit),
  ]);
}

export function checkRepresentations(instruction: Instruction, reporter: Reporter): void {
  const { inputs } = instruction;
  const subject = instruction.comparison ?? instruction;
  const statesAll = statesEveryRepresentation(reporter.graph);
  for (let at = 0; at < inputs.length; at++) {
    const taken = takenRepresentation(subject, at, statesAll);
    if (taken === undefined) continue;
    const use = inputs[at]!;
    const given = givenRepresentation(use, statesAll);
    if (given === undefined || fits(given, taken) || !isUnderstood(instruction) || !isStated(instruction))
      continue;
    if (
      at > 0 &&
      inputs[at - 1]!.value === use.value &&
      takenRepresentation(subject, at - 1, statesAll) === taken
    )
      continue;
    const message = `${labelOf(subject)} takes ${use.value.name} as ${taken}, but it is ${given}`;
    const notes = [reporter.noteAt(`${use.value.name} is defined`, use.value.definition!)];
    reporter.reportConsequence('representation-mismatch', instruction, message, { use, notes });
  }
}

function takenRepresentation(instruction: Instruction, at: number, statesAll: boolean): Demand | undefined {
  const { opcode, attributes, inputs } = instruction;
  if (inputs.length < opcode.minInputs || inputs.length > opcode.maxInputs) return undefined;
  const stated = attributes.from ?? opcode.operands[at]?.representation;
  if (stated !== undefined) return stated;
  if (opcode.classes.has('phi')) return instruction.representation ?? (statesAll ? 'tagged' : undefined);
  if (opcode.classes.has('box')) return 'an unboxed value';
  if (at === inputs.length - 1 && opcode.classes.has('store')) {
    if (attributes.array_class !== undefined) return elementOf(attributes.array_class);
    return attributes.slot && (attributes.slot_representation ?? (statesAll ? 'tagged' : undefined));
  }
  if (!opcode.classes.has('uniform-inputs')) return undefined;
  if (instruction.representation !== undefined && !opcode.classes.has('comparison'))
    return instruction.representation;
  return at > 0 ? givenRepresentation(inputs[0]!, statesAll) : undefined;
}

function givenRepresentation({ value: { definition } }: Use, statesAll: boolean): Representation | undefined {
  // On a cut line, `float` may have been `float32x4`.
  if (definition === undefined || definition.isCut) return undefined;
  return definition.representation ?? (statesAll && isStated(definition) ? 'tagged' : undefined);
}

/** Whether the end of the instruction's line, where its representation stands, was read. */
function isStated(instruction: Instruction): boolean {
  const block = instruction.block!;
  const endsCutHeader =
    block.isCut && instruction.index === block.initialDefinitions.length + block.phis.length - 1;
  return !endsCutHeader && isUnderstood(instruction) && instruction.trailer === undefined;
}
