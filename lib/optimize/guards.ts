/*
 * What keeps an instruction safe where it stands. The VM ties a use to its guard with a Redefinition, but only
 * for part of its pipeline, and checks such as CheckClass have no result. So guards are also found by their subject.
 */
import type { Loop } from '../analysis/loops.js';
import type { CompileType } from '../il/compile-type.js';
import { constantBehind, isCheck, takesAnyObject, testsType } from '../il/effects.js';
import { type Instruction, typeAtUse, type Use } from '../il/instruction.js';
import type { Effects } from '../il/opcodes/row.js';
import { alwaysHasSlot, loadsLength } from '../il/places.js';
import type { Value } from '../il/value.js';
import { spell } from './identity.js';

/** A class id reaches its branch through at most a conversion, some arithmetic, a comparison and a negation. */
const MAX_TEST_DEPTH = 6;
const TOP_TYPES = new Set(['*', 'Object', 'dynamic']);

/** The guards of one loop and those inside it, or of the code outside every loop. Each entry is the first met. */
class Scope {
  readonly bySubject = new Map<Value, Instruction>();
  /** A branch on a flag, which may record a test of anything. */
  onFlag: Instruction | undefined = undefined;
  /** Any branch or check. */
  any: Instruction | undefined = undefined;
}

/** The guards met so far in a walk in reverse postorder, which are all that can come before the next instruction. */
export class Guards {
  readonly #scopes = new Map<Loop, Scope>();
  /** Where each value is first tested. */
  readonly #firstTests = new Map<Value, Instruction>();
  readonly #originals = new Map<Value, Value>();

  /** Notes an instruction that will stand in `loop`. */
  add(instruction: Instruction, effects: Effects, loop: Loop | undefined): void {
    const { opcode, inputs, result, comparison } = instruction;
    const renamed = opcode.spec.redefines === undefined ? undefined : inputs[opcode.spec.redefines];
    if (result && renamed) this.#originals.set(result, this.#originalOf(renamed.value));
    if (!renamed && !comparison && !isCheck(effects)) return;

    const tested = findTested(comparison ?? instruction);
    const direct = comparison ? [] : (renamed ? [renamed] : inputs).map(({ value }) => value);
    const subjects = [...direct, ...tested.values].map((value) => this.#originalOf(value));
    for (const subject of subjects)
      if (!this.#firstTests.has(subject)) this.#firstTests.set(subject, instruction);
    for (let around = loop; around !== undefined; around = around.parent) {
      const scope = this.#scopes.get(around) ?? new Scope();
      this.#scopes.set(around, scope);
      const fresh = subjects.filter((subject) => !scope.bySubject.has(subject));
      if (fresh.length === 0 && scope.any && (scope.onFlag || !tested.isFlag)) break;
      for (const subject of fresh) scope.bySubject.set(subject, instruction);
      scope.any ??= instruction;
      if (tested.isFlag) scope.onFlag ??= instruction;
    }
  }

  /** A guard in the loop that the instruction may depend on. */
  find(instruction: Instruction, loop: Loop): Instruction | undefined {
    const scope = this.#scopes.get(loop);
    if (scope === undefined || takesAnyObject(instruction)) return undefined;
    for (const use of instruction.inputs) {
      const { value } = use;
      // An unboxed number has no class to be wrong about.
      if (value.definition?.representation !== undefined) continue;
      if (isFittingConstant(value, instruction)) continue;
      if (alwaysHasSlot(value.definition?.type, instruction.attributes.slot)) continue;
      const original = this.#originalOf(value);
      const guard = scope.bySubject.get(original);
      if (guard) return guard;
      if (scope.onFlag && !isExact(value.definition?.type)) return scope.onFlag;
      if (scope.any && needsNarrowing(use) && !this.#firstTests.has(original)) return scope.any;
    }
    return undefined;
  }

  /** Whether an indexed load takes its index from a check against the length of its own array. */
  isInBounds({ inputs: [array, index] }: Instruction): boolean {
    const check = index && beforeConversions(index.value).definition;
    if (!array || !check?.opcode.is['bounds-check'] || !check.inputs[0]) return false;
    const length = beforeConversions(check.inputs[0].value).definition;
    const owner = length && loadsLength(length) ? length.inputs[0] : undefined;
    return owner !== undefined && this.#originalOf(owner.value) === this.#originalOf(array.value);
  }

  #originalOf(value: Value): Value {
    return this.#originals.get(value) ?? value;
  }
}

/** One that does not fit, as in the unboxing of null, stands behind a guard that never lets control pass. */
function isFittingConstant(value: Value, { opcode: { is } }: Instruction): boolean {
  const kind = constantBehind(value)?.kind;
  if (kind === undefined || is.load) return false;
  if (!is.conversion && !is['integer-operation']) return true;
  return kind === (is['any-representation'] ? 'double' : 'int');
}

function beforeConversions(value: Value): Value {
  let source = value;
  while (source.definition?.opcode.is.conversion && source.definition.inputs[0]) {
    source = source.definition.inputs[0].value;
  }
  return source;
}

/** The values whose classes a condition tells something about. */
function findTested(condition: Instruction): { values: Value[]; isFlag: boolean } {
  const values: Value[] = [];
  let isFlag = false;
  let level = new Set([condition]);
  for (let depth = 0; depth < MAX_TEST_DEPTH; depth++) {
    const next = new Set<Instruction>();
    for (const instruction of level) {
      const { opcode, inputs } = instruction;
      if (opcode.is.phi) isFlag ||= inputs.some(({ value }) => constantBehind(value)?.kind === 'bool');
      if (testsType(instruction)) for (const { value } of inputs) values.push(value);
      const passesOn = opcode.spec.redefines !== undefined || (!opcode.effects.pinned && !opcode.is.load);
      if (passesOn) for (const { value } of inputs) if (value.definition) next.add(value.definition);
    }
    level = next;
  }
  return { values, isFlag };
}

/** Whether the type names one class and excludes null, so that no test could narrow it. */
function isExact(type: CompileType | undefined): boolean {
  if (type === undefined || type.nullable || type.canBeSentinel) return false;
  // Dart 2 prints a class and a static type alike, but only the VM's own classes start with an underscore.
  return type.kind === 'printed'
    ? type.relation === '==' || (type.relation === '' && type.name.startsWith('_'))
    : false;
}

/** Whether the dump shows that the use relies on more than its definition's type promises. */
function needsNarrowing(use: Use): boolean {
  const defined = use.value.definition?.type;
  if (defined === undefined) return false;
  if (defined.nullable || defined.canBeSentinel) return true;
  if (TOP_TYPES.has((defined.kind === 'printed' ? defined.name : defined.typeName) ?? '')) return true;
  return spell(typeAtUse(use) ?? defined) !== spell(defined);
}
