/*
 * Global value numbering, after dart2js's cps_ir/gvn.dart. An instruction's key is its identity, the numbers of its
 * inputs and the effect numbers of what it reads. One with the key of an instruction that dominates it is redundant.
 */
import { Analyses } from '../analysis/analyses.js';
import type { DominatorTree } from '../analysis/dominators.js';
import type { Block } from '../il/block.js';
import { constantBehind, effectsOf, mayInitialize } from '../il/effects.js';
import { eachUse, type FlowGraph } from '../il/graph.js';
import type { Instruction, Use } from '../il/instruction.js';
import type { Effects } from '../il/opcodes/row.js';
import { isFinal, type HeapPlace, placeOf } from '../il/places.js';
import type { Value } from '../il/value.js';
import { EffectNumbers } from '../analysis/effect-numbers.js';
import { cellsOfPlace, cellsRead, cellsWritten } from '../analysis/heap.js';
import { identityOf, spell } from '../analysis/identity.js';
import { mention, type Pass, type PassContext } from './pass.js';

/** Global value numbering: merges equal computations, loads and checks, and forwards stores to loads. */
export const gvn: Pass = {
  name: 'gvn',
  explainsEveryChange: true,
  run: (graph, context) => new Numbering(graph, context).run(),
};

class Numbering {
  readonly #dominators: DominatorTree;
  readonly #heap: EffectNumbers;
  /**
   * The latest instruction with each key. One is enough: the walk never returns to a dominator subtree that it has
   * left.
   */
  readonly #table = new Map<string, Instruction>();
  /** The earlier value that a value is known to equal. It stands for the value in keys. */
  readonly #leaders = new Map<Value, Value>();
  /** What takes the place of each value that is removed. */
  readonly #replacements = new Map<Value, Value>();

  constructor(
    private readonly graph: FlowGraph,
    private readonly context: PassContext,
  ) {
    const analyses = new Analyses(graph);
    this.#dominators = analyses.dominators;
    this.#heap = new EffectNumbers(analyses);
  }

  run(): void {
    // With children in reverse postorder, a block comes after the source of every forward edge to it.
    const work = [this.graph.entry];
    for (let block = work.pop(); block !== undefined; block = work.pop()) {
      this.#visitBlock(block);
      for (const child of this.#dominators.children(block).toReversed()) work.push(child);
    }
    if (this.#replacements.size > 0) eachUse(this.graph, (use) => this.#update(use));
  }

  #visitBlock(block: Block): void {
    this.#heap.enter(block);
    for (const definition of block.initialDefinitions) this.#numberPoolConstant(definition);
    block.phis = block.phis.filter((phi) => this.#visitPhi(phi));
    block.body = block.body.filter((instruction) => this.#visit(instruction));
    this.#heap.leave(block);
  }

  /** Equal constants share a number, but all stay in the pool: other constants and types may name them. */
  #numberPoolConstant(definition: Instruction): void {
    const identity = definition.opcode.classes.has('constant') && identityOf(definition, this.graph);
    const earlier = identity ? this.#findOrAdd(identity, definition) : undefined;
    if (earlier?.result && definition.result) this.#leaders.set(definition.result, earlier.result);
  }

  /** Whether the phi stays. */
  #visitPhi(phi: Instruction): boolean {
    for (const use of phi.inputs) this.#update(use);
    const values = phi.inputs.map(({ value }) => value);
    const [only, ...others] = new Set(values.filter((value) => value !== phi.result));
    if (only && others.length === 0 && fitsResultOf(only, phi)) {
      this.#replace(phi, only, 'merged', `every path gives it ${only.name}`);
      return false;
    }
    if (phi.attributes.is_dead) return true;
    const key = `phi ${phi.block!.id} ${phi.representation} ${values.map(({ name }) => name).join()}`;
    const earlier = this.#findOrAdd(key, phi);
    if (!earlier?.result || !fitsResultOf(earlier.result, phi)) return true;
    this.#replace(phi, earlier.result, 'merged', `the same as ${mention(earlier)}`);
    return false;
  }

  /** Whether the instruction stays. */
  #visit(instruction: Instruction): boolean {
    for (const use of instruction.inputs) this.#update(use);
    const { opcode, result, inputs } = instruction;
    const effects = effectsOf(instruction, this.graph);
    const renamed = opcode.spec.redefines === undefined ? undefined : inputs[opcode.spec.redefines];
    if (result && renamed) this.#leaders.set(result, this.#leaderOf(renamed.value));

    const place = this.#trustedPlaceOf(instruction);
    if (place) return this.#visitAccess(instruction, place, effects);
    this.#heap.renew(cellsWritten(instruction, effects));
    if (effects.pinned || effects.writes.length > 0 || placeOf(instruction)) return true;

    const identity = identityOf(instruction, this.graph);
    if (identity === undefined) return true;
    const key = identity + this.#spellInputs(inputs) + this.#heap.spell(cellsRead(instruction));
    const earlier = this.#findOrAdd(key, instruction);
    if (earlier === undefined) return true;
    if (renamed) return !this.#dropRepeatedCheck(instruction, renamed.value, earlier);
    if (result && !(earlier.result && fitsResultOf(earlier.result, instruction))) {
      this.#table.set(key, instruction);
      return true;
    }
    this.#replace(instruction, earlier.result, 'merged', `the same as ${mention(earlier)}`);
    return false;
  }

  /** The users of a check's result must stay below both the earlier check and the input, which may be a Redefinition. */
  #dropRepeatedCheck(check: Instruction, checked: Value, earlier: Instruction): boolean {
    const inputIsLater =
      checked.definition !== undefined && !this.#dominators.precedes(checked.definition, earlier);
    const value = inputIsLater || earlier.result?.kind !== 'ssa' ? checked : earlier.result;
    if (check.result?.kind === 'ssa' && !fitsResultOf(value, check)) return false;
    this.#replace(check, value, 'merged', `${mention(earlier)} has made this check`);
    return true;
  }

  #trustedPlaceOf(instruction: Instruction): HeapPlace | undefined {
    const place = placeOf(instruction);
    if (place?.key === undefined) return undefined;
    return place.hides === undefined || this.context.options.trustNames ? place : undefined;
  }

  /** A load or a store. The table holds the last one of each place. Returns whether it stays. */
  #visitAccess(access: Instruction, place: HeapPlace, effects: Effects): boolean {
    const isStore = access.opcode.classes.has('store');
    const address = `${place.part} ${place.key}${this.#spellInputs(isStore ? access.inputs.slice(0, -1) : access.inputs)}`;
    const keyFor = (asFinal: boolean): string =>
      `${address}${asFinal} ${this.#heap.spell(cellsOfPlace(place, asFinal))}`;
    const isPlain = isStore ? effects === access.opcode.effects : !effects.pinned;
    if (isPlain && !isStore) {
      const earlier = this.#find(keyFor(isFinal(access)), access);
      if (earlier && this.#reuse(earlier, access, place)) return false;
    }
    this.#heap.renew(cellsWritten(access, effects));
    if (!isPlain || (isStore && !place.keepsValue)) return true;
    // A store does not say whether its field is final.
    for (const asFinal of isStore ? [false, true] : [isFinal(access)])
      this.#table.set(keyFor(asFinal), access);
    return true;
  }

  /** Replaces a load by what an earlier access left in its place, if that is sure to be what it would give. */
  #reuse(earlier: Instruction, load: Instruction, place: HeapPlace): boolean {
    const assumption = assumptionAbout(place);
    const isStore = earlier.opcode.classes.has('store');
    const value = isStore ? earlier.inputs.at(-1)?.value : earlier.result;
    if (value === undefined || !fitsResultOf(value, load)) return false;
    if (load.attributes.throws_access_error && !earlier.attributes.throws_access_error) return false;
    if (mayInitialize(load, this.graph) && !earlier.attributes.calls_initializer && mayBeSentinel(value))
      return false;
    // If two loads of one field name differ in type, they read different fields.
    const differInType = earlier.type && load.type && spell(earlier.type) !== spell(load.type);
    if (!isStore && assumption !== undefined && load.attributes.array_class === undefined && differInType)
      return false;

    const caveat = assumption === undefined ? '' : ` (if ${assumption})`;
    if (isStore)
      this.#replace(load, value, 'forwarded', `${mention(earlier)} stored ${value.name} there${caveat}`);
    else this.#replace(load, value, 'merged', `the same as ${value.name}${caveat}`);
    return true;
  }

  #find(key: string, instruction: Instruction): Instruction | undefined {
    const earlier = this.#table.get(key);
    return earlier && this.#dominators.dominates(earlier.block!, instruction.block!) ? earlier : undefined;
  }

  #findOrAdd(key: string, instruction: Instruction): Instruction | undefined {
    const earlier = this.#find(key, instruction);
    if (earlier === undefined) this.#table.set(key, instruction);
    return earlier;
  }

  #leaderOf(value: Value): Value {
    return this.#leaders.get(value) ?? value;
  }

  #spellInputs(inputs: readonly Use[]): string {
    return `(${inputs.map(({ value }) => this.#leaderOf(value).name).join()})`;
  }

  #replace(instruction: Instruction, value: Value | undefined, action: string, message: string): void {
    this.context.explain(action, instruction, message);
    if (instruction.result?.kind === 'ssa' && value) this.#replacements.set(instruction.result, value);
  }

  #update(use: Use): void {
    use.value = this.#replacements.get(use.value) ?? use.value;
  }
}

/** Whether `value` can stand wherever the instruction's result is used. The second half of a pair goes by its own name. */
function fitsResultOf(value: Value, { result, representation }: Instruction): boolean {
  return (
    value.kind === 'ssa' &&
    !value.isPair &&
    !result?.isPair &&
    value.definition?.result === value &&
    value.definition.representation === representation
  );
}

/** The sentinel is what a late field holds until it is initialized. */
function mayBeSentinel(value: Value): boolean {
  const constant = constantBehind(value);
  if (constant !== undefined && constant.kind !== 'printed') return constant.kind === 'sentinel';
  return value.definition?.representation === undefined && (value.definition?.type?.canBeSentinel ?? true);
}

function assumptionAbout({ hides, group }: HeapPlace): string | undefined {
  if (hides === 'field') return `the object has only one field named ${group}`;
  if (hides === 'static') return `only one static field is named ${group}`;
  return hides && 'both indexes count in the same unit';
}
