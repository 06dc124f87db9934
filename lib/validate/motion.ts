/* Rules about where a pass may move an instruction. They need no lucky input. */
import { Analyses } from '../analysis/analyses.js';
import type { Loop } from '../analysis/loops.js';
import { Block } from '../il/block.js';
import { effectsOf } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import { framesOf, type Instruction } from '../il/instruction.js';
import { isFinal, isNativeSlot, placeOf } from '../il/places.js';
import type { Value } from '../il/value.js';
import { catchBlocksOf } from '../analysis/implicit-edges.js';
import { originalOf, type Setting } from '../interpret/setting.js';
import type { Changes } from './changes.js';
import { mayHaveNamesake } from './namesakes.js';

export interface BadMotion {
  readonly rule: 'moved-above-guard' | 'moved-past-store' | 'moved-past-effect';
  /** In the graph after. A load that an earlier value has replaced is in the graph before. */
  readonly moved: Instruction;
  readonly isReplaced: boolean;
  /** What it crossed, in the graph before. */
  readonly crossed: Instruction;
  /** What `crossed` is to it. */
  readonly relation: string;
}

type Crossing = Omit<BadMotion, 'moved' | 'isReplaced'>;

const isSameValue = (a: Value | undefined, b: Value | undefined): boolean =>
  a !== undefined && b !== undefined && originalOf(a).id === originalOf(b).id;

/** Whether the value may be an object that the graph made, or one that it has put in such an object. */
function mayBeNew(value: Value | undefined): boolean {
  const reached = new Set(value === undefined ? [] : [originalOf(value)]);
  for (const { definition } of reached) {
    if (definition === undefined) continue;
    const { opcode, attributes, inputs } = definition;
    if (opcode.classes.has('allocation') || /List(?:@\d+)?\./.test(attributes.function_name ?? ''))
      return true;
    const sources = opcode.classes.has('phi') ? inputs : opcode.classes.has('load') ? inputs.slice(0, 1) : [];
    for (const source of sources) reached.add(originalOf(source.value));
  }
  return false;
}

/** The compiler takes any call to write every field that can be written, unless the object is new and is not given to it. */
function callAmong(code: readonly Instruction[], load: Instruction): Crossing | undefined {
  const { slot } = load.attributes;
  if (
    slot === undefined ||
    isFinal(load) ||
    (isNativeSlot(slot) && slot.name?.startsWith('Growable') !== true)
  )
    return undefined;
  const object = load.inputs[0]?.value;
  const crossed = code.find(
    ({ opcode, attributes, inputs }) =>
      opcode.inputsAfterArguments !== undefined &&
      attributes.recognized_kind === undefined &&
      (!mayBeNew(object) || inputs.some(({ value }) => isSameValue(value, object))),
  );
  return crossed && { rule: 'moved-past-store', crossed, relation: 'which may write what it reads' };
}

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
          this.#writerAmong([...overtaken, ...this.#codeOf(left)], was))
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

  /** In the graph before, as far back as the block `last`. */
  #alwaysBefore(instruction: Instruction, last?: Block): Instruction[] {
    const { dominators } = this.#old;
    const code: Instruction[] = [];
    for (let block = instruction.block; block !== undefined; block = dominators.immediateDominator(block)) {
      for (const each of block.body) if (dominators.precedes(each, instruction)) code.push(each);
      if (block.id === last?.id) break;
    }
    return code;
  }

  /** What always ran before the instruction, and now always runs after it. */
  #overtakenBy(was: Instruction, is: Instruction): Instruction[] {
    return this.#alwaysBefore(was, is.block).filter((each) => {
      const partner = this.changes.partners.get(each);
      return partner !== undefined && this.#now.dominators.precedes(is, partner);
    });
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
        opcode.name === 'CheckNull' ||
        (opcode.name === 'StrictCompare' && inputs[1]?.value.definition?.attributes.value?.kind === 'null');
      return testsNull ? nullable === 'yes' : opcode.name === 'AssertAssignable' && kind === 'any';
    };
    const isStillGuarded = this.#now.graph.blocks.some(({ body }) =>
      body.some((each) => guards(each) && this.#now.dominators.precedes(each, is)),
    );
    const crossed = overtaken.find(guards);
    // A comparison of the index may make its check needless. Only a run can tell.
    const mayBeNeedless =
      crossed?.opcode.classes.has('bounds-check') === true &&
      this.#alwaysBefore(crossed).some(
        ({ comparison, inputs }) =>
          comparison?.opcode.name === 'RelationalOp' && inputs.some(({ value }) => isSameValue(value, index)),
      );
    return crossed && !isStillGuarded && !mayBeNeedless
      ? { rule: 'moved-above-guard', crossed, relation: 'which guards it' }
      : undefined;
  }

  #writerAmong(code: readonly Instruction[], load: Instruction): Crossing | undefined {
    return this.#storeAmong(code, load) ?? callAmong(code, load);
  }

  /** For a load that is gone: a call that always runs between it and the access whose value now stands for it. */
  staleReuseOf(load: Instruction): Crossing | undefined {
    const { partners } = this.changes;
    const { dominators, uses } = this.#old;
    const place = placeOf(load);
    const site = uses
      .get(load.result!)
      ?.find(
        ({ user, inEnvironment }) =>
          !inEnvironment && !(user instanceof Block) && partners.has(user) && !user.opcode.classes.has('phi'),
      );
    if (place === undefined || site === undefined || site.user instanceof Block) return undefined;
    const standIn = partners.get(site.user)!.inputs[site.user.inputs.indexOf(site.use)]?.value;
    if (standIn === undefined || originalOf(standIn).definition?.opcode.classes.has('constant') !== false)
      return undefined;
    const alike = this.setting
      .accessesLike(place)
      .map(({ instruction }) => instruction)
      .filter(({ block }) => this.before.blocks[block!.index] === block);
    const sources = alike.filter(
      (each) =>
        isSameValue(each.result ?? each.inputs.at(-1)!.value, standIn) && !dominators.precedes(load, each),
    );
    const isAfterSources = (call: Instruction): boolean =>
      sources.length > 0 && sources.every((source) => dominators.precedes(source, call));
    return callAmong(
      this.#alwaysBefore(load).filter((each) => partners.has(each) && isAfterSources(each)),
      load,
    );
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
        (!mayBeNew(owner) &&
          !mayBeNew(object) &&
          typeOf(object!) !== '' &&
          typeOf(owner!) === typeOf(object!))
      );
    });
    return crossed && { rule: 'moved-past-store', crossed, relation: 'which may write what it reads' };
  }

  #effectAmong(overtaken: readonly Instruction[]): Crossing | undefined {
    const crossed = overtaken.find(
      ({ opcode, inputs }) =>
        opcode.inputsAfterArguments !== undefined ||
        (opcode.classes.has('store') && (opcode.name === 'StoreStaticField' || !mayBeNew(inputs[0]?.value))),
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
    if (before.blocks[was.block!.index] !== was.block) continue;
    const crossing =
      moved === undefined
        ? was.opcode.name === 'LoadField' && motion.staleReuseOf(was)
        : (was.block!.id !== moved.block!.id || was.index > moved.index) && motion.crossingOf(was, moved);
    if (crossing) return { ...crossing, moved: moved ?? was, isReplaced: moved === undefined };
  }
  return undefined;
}
