/* Rules about where a pass may move an instruction. They need no lucky input. */
import { Analyses } from '../analysis/analyses.js';
import type { Loop } from '../analysis/loops.js';
import { effectsOf } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import { framesOf, type Instruction } from '../il/instruction.js';
import { isFinal, placeOf } from '../il/places.js';
import type { Value } from '../il/value.js';
import { catchBlocksOf } from '../analysis/implicit-edges.js';
import { originalOf, type Setting } from '../interpret/setting.js';
import type { Changes } from './changes.js';
import { mayHaveNamesake } from './namesakes.js';

export interface BadMotion {
  readonly rule: 'moved-above-guard' | 'moved-past-store' | 'moved-past-effect';
  /** In the graph after. */
  readonly moved: Instruction;
  /** What it crossed, in the graph before. */
  readonly crossed: Instruction;
  /** What `crossed` is to it. */
  readonly relation: string;
}

type Crossing = Omit<BadMotion, 'moved'>;

const isSameValue = (a: Value | undefined, b: Value | undefined): boolean =>
  a !== undefined && b !== undefined && originalOf(a).id === originalOf(b).id;
const isNew = (value: Value | undefined): boolean => {
  const { definition } = value === undefined ? {} : originalOf(value);
  return (
    definition?.opcode.classes.has('allocation') === true ||
    /List\./.test(definition?.attributes.function_name ?? '')
  );
};

class Motion {
  readonly #old: Analyses;
  readonly #now: Analyses;

  constructor(
    private readonly before: FlowGraph,
    after: FlowGraph,
    private readonly changes: Changes,
    private readonly setting: Setting,
  ) {
    [this.#old, this.#now] = [new Analyses(before), new Analyses(after)];
  }

  /** `was` is the instruction in the graph before, and `is` in the graph after. */
  crossingOf(was: Instruction, is: Instruction): Crossing | undefined {
    const isLoad = was.opcode.classes.has('load');
    const throws =
      effectsOf(was, this.before).throws &&
      !was.opcode.effects.pinned &&
      !was.opcode.classes.has('allocation');
    if (!isLoad && !throws) return undefined;
    const left = this.#loopLeft(was, is);
    const overtaken = this.#overtakenBy(was, is);
    return (
      (isLoad
        ? (this.#guardAmong(overtaken, was, is) ??
          this.#storeAmong([...overtaken, ...this.#codeOf(left)], was))
        : undefined) ??
      (throws ? (this.#effectAmong(overtaken) ?? this.#assignmentSkipped(was, is, left)) : undefined)
    );
  }

  /** The outermost loop that the instruction is no longer in. */
  #loopLeft(was: Instruction, is: Instruction): Loop | undefined {
    const depth = this.#now.loops.depthOf(is.block!);
    let left: Loop | undefined;
    for (
      let loop = this.#old.loops.loopOf(was.block!);
      loop !== undefined && loop.depth > depth;
      loop = loop.parent
    )
      left = loop;
    // A loop that the pass has undone was not left.
    const isKept = this.#now.loops.loops.some(({ header }) => header.id === left?.header.id);
    return isKept && this.#old.loops.loops.length === this.#now.loops.loops.length ? left : undefined;
  }

  #codeOf(loop: Loop | undefined): Instruction[] {
    return loop === undefined
      ? []
      : this.#old.loops
          .blocksOf(loop)
          .flatMap(({ body }) => body)
          .filter((each) => this.changes.partners.has(each));
  }

  /** What always ran before the instruction, and now always runs after it. */
  #overtakenBy(was: Instruction, is: Instruction): Instruction[] {
    const overtaken: Instruction[] = [];
    for (let block = was.block; block !== undefined; block = this.#old.dominators.immediateDominator(block)) {
      for (const each of block.body) {
        const partner = this.changes.partners.get(each);
        if (
          partner !== undefined &&
          this.#old.dominators.precedes(each, was) &&
          this.#now.dominators.precedes(is, partner)
        )
          overtaken.push(each);
      }
      if (block.id === is.block!.id) break;
    }
    return overtaken;
  }

  #guardAmong(overtaken: readonly Instruction[], was: Instruction, is: Instruction): Crossing | undefined {
    const [object, index] = was.inputs.map(({ value }) => value);
    const definition = object && originalOf(object).definition;
    const { kind, nullable } =
      definition === undefined ? { kind: 'unstated', nullable: 'no' } : this.setting.claimOf(definition);
    const guards = (check: Instruction): boolean => {
      const { opcode, inputs, attributes } = check.comparison ?? check;
      if (opcode.classes.has('bounds-check'))
        return (
          !attributes.is_phantom &&
          isSameValue(inputs[1]?.value, index) &&
          originalOf(index!).definition?.opcode.classes.has('constant') === false
        );
      if (!isSameValue(inputs[0]?.value, object)) return false;
      const testsNull =
        opcode.name === 'CheckNull' || inputs[1]?.value.definition?.attributes.value?.kind === 'null';
      return testsNull ? nullable === 'yes' : opcode.name === 'AssertAssignable' && kind === 'any';
    };
    const isStillGuarded = this.#now.graph.blocks.some(({ body }) =>
      body.some((each) => guards(each) && this.#now.dominators.precedes(each, is)),
    );
    const crossed = overtaken.find(guards);
    return crossed && !isStillGuarded
      ? { rule: 'moved-above-guard', crossed, relation: 'which guards it' }
      : undefined;
  }

  #storeAmong(code: readonly Instruction[], load: Instruction): Crossing | undefined {
    const place = placeOf(load);
    if (place?.key === undefined || isFinal(load) || mayHaveNamesake(load, this.setting)) return undefined;
    const [object, index] = load.inputs.map(({ value }) => value);
    const crossed = code.find((store) => {
      const other = store.opcode.classes.has('store') ? placeOf(store) : undefined;
      if (other?.part !== place.part || other.group !== place.group) return false;
      if (place.part !== 'element' && this.setting.nameOfPlace(other) !== this.setting.nameOfPlace(place))
        return false;
      if (place.part === 'static') return true;
      const [owner, ownIndex] = store.inputs.map(({ value }) => value);
      if (place.part === 'element')
        return other.key === place.key && isSameValue(owner, object) && isSameValue(ownIndex, index);
      // Two classes may have a field of one name, so other objects count only if they have the same type.
      const typeOf = (value: Value): string =>
        value.definition === undefined ? '' : this.setting.claimOf(value.definition).className;
      return (
        isSameValue(owner, object) ||
        (!isNew(owner) && !isNew(object) && typeOf(object!) !== '' && typeOf(owner!) === typeOf(object!))
      );
    });
    return crossed && { rule: 'moved-past-store', crossed, relation: 'which may write what it reads' };
  }

  #effectAmong(overtaken: readonly Instruction[]): Crossing | undefined {
    const crossed = overtaken.find(
      ({ opcode, inputs }) =>
        opcode.inputsAfterArguments !== undefined ||
        (opcode.classes.has('store') && (opcode.name === 'StoreStaticField' || !isNew(inputs[0]?.value))),
    );
    return (
      crossed && { rule: 'moved-past-effect', crossed, relation: 'whose effect is then lost when it throws' }
    );
  }

  /** The first turn of a loop must hand its catch the same variables as the instruction now does from outside. */
  #assignmentSkipped(was: Instruction, is: Instruction, left: Loop | undefined): Crossing | undefined {
    const [old, now] = [was, is].map(({ environment }) => framesOf(environment).at(-1)?.entries);
    const handler = catchBlocksOf(this.before).get(was.block!.tryIndex ?? -1);
    if (left === undefined || old === undefined || now === undefined || handler === undefined)
      return undefined;
    for (const { attributes, result } of handler.initialDefinitions) {
      const [seen, seenNow] = [old, now].map((entries) => entries[attributes.index ?? -1]?.value);
      const crossed = seen && originalOf(seen).definition;
      const isRead = this.#old.uses.get(result!)?.some(({ inEnvironment }) => !inEnvironment) === true;
      if (!isRead || crossed === undefined || crossed.opcode.classes.has('phi') || isSameValue(seen, seenNow))
        continue;
      if (this.#old.loops.contains(left, crossed.block!))
        return { rule: 'moved-past-effect', crossed, relation: 'whose result its catch must see' };
    }
    return undefined;
  }
}

export function findBadMotion(
  before: FlowGraph,
  after: FlowGraph,
  changes: Changes,
  setting: Setting,
): BadMotion | undefined {
  const motion = new Motion(before, after, changes, setting);
  for (const was of changes.changed) {
    const moved = changes.partners.get(was);
    if (moved === undefined || before.blocks[was.block!.index] !== was.block) continue;
    const hasMoved = was.block!.id !== moved.block!.id || was.index > moved.index;
    const crossing = hasMoved ? motion.crossingOf(was, moved) : undefined;
    if (crossing !== undefined) return { ...crossing, moved };
  }
  return undefined;
}
