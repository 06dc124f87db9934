/*
 * What keeps an instruction safe where it stands. A load or an unboxing is right only on objects of some classes, and
 * the graph need not show why its input is one. The VM ties a use to its guard with a Redefinition, but only for part
 * of its pipeline, and checks such as CheckClass have no result. Worse, type flow analysis looks at each caller's
 * arguments apart: if `flag` is true only where `x` is a String, then `if (flag) x.length` becomes a bare load, with
 * no test of `x` anywhere. So unless the input's own type settles the matter, whatever decides whether control reaches
 * the instruction counts as its guard. The exception is a test of arithmetic, which tells the compiler no class.
 */
import { viewOfType } from '../il/compile-type.js';
import type { DominatorTree } from './dominators.js';
import type { Loop } from './loops.js';
import { append } from '../common/maps.js';
import type { Block } from '../il/block.js';
import { constantBehind, isCheck, takesAnyObject, testsType } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import { type Instruction, typeAtUse, type Use } from '../il/instruction.js';
import type { Effects } from '../il/opcodes/row.js';
import { alwaysHasPlace, loadsLength, placeOf } from '../il/places.js';
import type { Value } from '../il/value.js';
import { spell } from './identity.js';

/** A class id reaches its branch through at most a conversion, some arithmetic, a comparison and a negation. */
const MAX_TEST_DEPTH = 6;
const TOP_TYPES = new Set(['*', 'Object', 'dynamic']);
const NUMBER_KINDS = new Map([
  ['int', 'int'],
  ['_Smi', 'int'],
  ['_Mint', 'int'],
  ['double', 'double'],
  ['_Double', 'double'],
]);

/** An instruction, or a catch block standing for whatever threw. */
type Guard = Instruction | Block;

/** The guards in one loop, inner loops included. Only the first of each kind is kept. */
class Scope {
  readonly bySubject = new Map<Value, Instruction>();
  /** One from which the compiler may have learned the class of any value. */
  ofAnyClass: Guard | undefined = undefined;
  /** Any branch or check. */
  any: Instruction | undefined = undefined;
}

/** The guards met so far in a walk in reverse postorder, which are all that can come before the next instruction. */
export class Guards {
  readonly #scopes = new Map<Loop, Scope>();
  /** For each value, the blocks by whose end a test of the value is known to have had a particular outcome. */
  readonly #testedIn = new Map<Value, Block[]>();
  readonly #originals = new Map<Value, Value>();

  constructor(
    private readonly graph: FlowGraph,
    private readonly dominators: DominatorTree,
  ) {}

  /** Notes the start of a block in `loop`. */
  enter(block: Block, loop: Loop | undefined): void {
    if (block.kind === 'catch') this.#addOfAnyClass(block, loop);
  }

  /** Notes an instruction that will stand in `loop`. */
  add(instruction: Instruction, effects: Effects, loop: Loop | undefined): void {
    const { opcode, inputs, result, comparison, successors, block } = instruction;
    const renamed = opcode.spec.redefines === undefined ? undefined : inputs[opcode.spec.redefines];
    if (result && renamed) this.#originals.set(result, this.#originalOf(renamed.value));
    if (mayRevealClasses(instruction, effects)) this.#addOfAnyClass(instruction, loop);
    if (!renamed && !comparison && !isCheck(effects)) return;

    const direct = comparison ? [] : (renamed ? [renamed] : inputs).map(({ value }) => value);
    const tested = findTested(comparison ?? instruction);
    const subjects = [...direct, ...tested].map((value) => this.#originalOf(value));
    for (const subject of subjects)
      for (const after of comparison ? successors : [block!]) append(this.#testedIn, subject, after);
    for (let around = loop; around !== undefined; around = around.parent) {
      const scope = this.#scopeOf(around);
      const fresh = subjects.filter((subject) => !scope.bySubject.has(subject));
      if (fresh.length === 0 && scope.any) break;
      for (const subject of fresh) scope.bySubject.set(subject, instruction);
      scope.any ??= instruction;
    }
  }

  /** A guard in the loop that the instruction may depend on. */
  find(instruction: Instruction, loop: Loop): Guard | undefined {
    const scope = this.#scopes.get(loop);
    if (scope === undefined || takesAnyObject(instruction, this.graph)) return undefined;
    const { inputs, opcode } = instruction;
    for (const use of inputs) {
      const { value } = use;
      // An unboxed number has no class to be wrong about.
      if (value.definition?.representation !== undefined) continue;
      const isObjectRead = opcode.classes.has('load') && use === inputs[0];
      if (isObjectRead && alwaysHasPlace(value.definition?.type, instruction)) continue;
      const fits = !isObjectRead && hasFittingKind(value, instruction);
      if (fits && constantBehind(value) !== undefined) continue;
      const original = this.#originalOf(value);
      const guard = scope.bySubject.get(original) ?? (fits ? undefined : scope.ofAnyClass);
      if (guard) return guard;
      if (scope.any && needsNarrowing(use) && !this.#isTestedBefore(original, loop)) return scope.any;
    }
    return undefined;
  }

  /** Whether an indexed load takes its index from a check against the length of its own array. */
  isInBounds(load: Instruction): boolean {
    const [array, index] = load.inputs;
    const check = index && beforeConversions(index.value).definition;
    if (!array || !check?.opcode.classes.has('bounds-check') || !check.inputs[0]) return false;
    if (check.attributes.is_phantom) return false;
    // A wide load from a ByteData has a second check, of its last byte.
    if (
      (placeOf(load)?.hides === 'index-scale' || load.attributes.index_scale !== undefined) &&
      !alwaysHasPlace(typeAtUse(array) ?? array.value.definition?.type, load)
    )
      return false;
    const length = beforeConversions(check.inputs[0].value).definition;
    const owner = length && loadsLength(length) ? length.inputs[0] : undefined;
    return owner !== undefined && this.#originalOf(owner.value) === this.#originalOf(array.value);
  }

  #addOfAnyClass(guard: Guard, loop: Loop | undefined): void {
    for (let around = loop; around && !this.#scopeOf(around).ofAnyClass; around = around.parent)
      this.#scopeOf(around).ofAnyClass = guard;
  }

  /** A test on only some of the paths to the loop does not count. */
  #isTestedBefore(value: Value, { header }: Loop): boolean {
    const isOnEveryPath = (block: Block): boolean =>
      block !== header && this.dominators.dominates(block, header);
    return this.#testedIn.get(value)?.some(isOnEveryPath) ?? false;
  }

  #scopeOf(loop: Loop): Scope {
    const scope = this.#scopes.get(loop) ?? new Scope();
    this.#scopes.set(loop, scope);
    return scope;
  }

  #originalOf(value: Value): Value {
    return this.#originals.get(value) ?? value;
  }
}

/**
 * Whether getting past the instruction may have told the compiler the class of a value that it does not mention.
 * A call counts, since it may throw for some callers only. A check that deoptimizes tells only of its own input.
 */
function mayRevealClasses({ opcode, comparison }: Instruction, effects: Effects): boolean {
  if (comparison) return !testsArithmetic(comparison);
  if (opcode.successorCount === 'any') return true;
  const failsOnNumbers =
    opcode.classes.has('bounds-check') ||
    opcode.classes.has('integer-operation') ||
    opcode.classes.has('allocation');
  return effects.throws && !failsOnNumbers;
}

/** Whether the condition is like `i < n` or `i == 7`, on numbers that are not class ids. */
function testsArithmetic(condition: Instruction): boolean {
  // Early passes compare the result of a comparison with `true`.
  const [left, right] = condition.inputs;
  const test = constantBehind(right?.value)?.kind === 'bool' ? left?.value.definition : condition;
  if (!test?.opcode.classes.has('comparison')) return false;
  const operands = test.inputs.flatMap(({ value }) => beforeConversions(value).definition ?? []);
  if (operands.some((operand) => findTested(operand).length > 0)) return false;
  // Any other value may be a constant that each caller passes, or stand for an object.
  return test.opcode.name === 'RelationalOp' || operands.some(isComputedInteger);
}

/** The result of integer arithmetic, or a counter. */
function isComputedInteger(definition: Instruction): boolean {
  const sources = definition.opcode.classes.has('phi')
    ? definition.inputs.map(({ value }) => beforeConversions(value).definition)
    : [definition];
  return sources.some((source) => source?.opcode.classes.has('integer-operation'));
}

/**
 * Whether the value is always the kind of constant or number that the instruction takes. If it is not, as in the
 * unboxing of null, the instruction is safe only because some guard never lets control reach it.
 */
function hasFittingKind(value: Value, { opcode: { classes } }: Instruction): boolean {
  const { definition } = value;
  const { name = '', isNonNull } = viewOfType(definition?.type);
  const kindOfType = isNonNull ? NUMBER_KINDS.get(name) : undefined;
  const kind =
    constantBehind(value)?.kind ?? (definition?.opcode.classes.has('integer-operation') ? 'int' : kindOfType);
  if (kind === undefined) return false;
  if (!classes.has('conversion') && !classes.has('integer-operation') && !classes.has('load')) return true;
  return kind === (classes.has('any-representation') ? 'double' : 'int');
}

function beforeConversions(value: Value): Value {
  let source = value;
  while (source.definition?.opcode.classes.has('conversion') && source.definition.inputs[0]) {
    source = source.definition.inputs[0].value;
  }
  return source;
}

/** The values whose classes a condition tells something about. */
function findTested(condition: Instruction): Value[] {
  const values: Value[] = [];
  let level = new Set([condition]);
  for (let depth = 0; depth < MAX_TEST_DEPTH; depth++) {
    const next = new Set<Instruction>();
    for (const instruction of level) {
      const { opcode, inputs } = instruction;
      if (testsType(instruction)) for (const { value } of inputs) values.push(value);
      const passesOn =
        opcode.spec.redefines !== undefined || (!opcode.effects.pinned && !opcode.classes.has('load'));
      if (passesOn) for (const { value } of inputs) if (value.definition) next.add(value.definition);
    }
    level = next;
  }
  return values;
}

/** Whether the dump shows that the use relies on more than its definition's type promises. */
function needsNarrowing(use: Use): boolean {
  const defined = use.value.definition?.type;
  if (defined === undefined) return false;
  if (defined.nullable || defined.canBeSentinel) return true;
  if (TOP_TYPES.has((defined.kind === 'printed' ? defined.name : defined.typeName) ?? '')) return true;
  return spell(typeAtUse(use) ?? defined) !== spell(defined);
}
