/*
 * The garbage collector must hear of each pointer that is stored into an old object. The compiler may leave that write
 * barrier out when the value needs none, or when the object is fresh: allocated here, with no Dart call since.
 */
import { append } from '../common/maps.js';
import type { Block } from '../il/block.js';
import { viewOfType } from '../il/compile-type.js';
import { type Instruction, typeAtUse, type Use } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import type { TrustedFlow } from './flow.js';
import { isUnderstood } from './operands.js';
import { labelOf, type Reporter } from './reporter.js';

/**
 * Values of these types need no barrier, or may not: the VM's own code stores a number without one where it knows
 * more than the type says, and Dart 2 does not show that a field is unboxed.
 */
const MAY_NEED_NO_BARRIER =
  /^_?(?:Null|Never|Sentinel|bool|Smi|Mint|int|IntegerImplementation|num|[dD]ouble|(?:Float32|Int32)x4|Float64x2)$/;

/** The VM's chains of redefinitions are short. Past this length, or in a cycle, nothing is concluded. */
const LONGEST_CHAIN = 32;

/** Judges `stores`, which have no barrier. The graph must be whole, and its edges and values sound. */
export function checkBarriers(stores: readonly Instruction[], flow: TrustedFlow, reporter: Reporter): void {
  let freshness: Freshness | undefined;
  for (const store of stores) {
    const [target, stored] = [store.inputs[0]!, store.inputs.at(-1)!];
    const object = originOf(target.value);
    if (object === undefined || object === originOf(stored.value) || !surelyNeedsBarrier(stored)) continue;
    if (object.representation !== undefined || store.attributes.slot_representation !== undefined) continue;
    freshness ??= new Freshness(flow);
    const doubt = freshness.doubtAbout(object, store);
    if (doubt === undefined) continue;
    const { name } = target.value;
    const message = `${labelOf(store)} stores ${stored.value.name} into ${name} with no write barrier, but ${name} may be old`;
    const subject = doubt.isCall
      ? `${labelOf(doubt.cause)} may run after it is allocated,`
      : `it may be ${labelOf(doubt.cause)}, which is no allocation,`;
    const notes = [reporter.noteAt(subject, doubt.cause)];
    reporter.report('missing-write-barrier', store, message, { use: target, notes });
  }
}

function redefinedUse({ opcode, inputs }: Instruction): Use | undefined {
  return opcode.spec.redefines === undefined ? undefined : inputs[opcode.spec.redefines];
}

/** The definition that a value is another name for. Undefined if the dump does not tell. */
function originOf(value: Value): Instruction | undefined {
  let { definition } = value;
  for (let step = 0; step < LONGEST_CHAIN && definition !== undefined && isUnderstood(definition); step++) {
    const renamed = redefinedUse(definition);
    if (renamed === undefined) return definition;
    definition = renamed.value.definition;
  }
  return undefined;
}

/** Only the text says `NoStoreBarrier` of a decision. Other dumps say it of every value that needs none. */
function surelyNeedsBarrier(stored: Use): boolean {
  const origin = originOf(stored.value);
  if (origin === undefined || origin.opcode.classes.has('constant')) return false;
  let isObject = false;
  for (let use: Use | undefined = stored; use !== undefined; use = redefinedUse(use.value.definition!)) {
    const definition = use.value.definition!;
    if (definition.representation !== undefined) return false;
    for (const { isFromText, plainName } of [viewOfType(typeAtUse(use)), viewOfType(definition.type)]) {
      if (MAY_NEED_NO_BARRIER.test(plainName?.replace(/\?$/, '') ?? '')) return false;
      isObject ||= isFromText;
    }
  }
  return isObject;
}

/** An initializer runs Dart code too, but by way of the runtime, which keeps the caller's objects fresh. */
function callsDart({ opcode }: Instruction): boolean {
  return opcode.inputsAfterArguments !== undefined;
}

/** Why an object may be old: a call that follows its allocation, or a definition that is no allocation. */
interface Doubt {
  readonly cause: Instruction;
  readonly isCall: boolean;
}

/** A call may come between this place and every definition that dominates it and stands before `position`. */
interface Horizon {
  readonly position: number;
  readonly call: Instruction;
}

/** Answers for every object and place, after linear work. Places are numbered in reverse postorder. */
class Freshness {
  readonly #starts = new Map<Block, number>();
  readonly #entryHorizons = new Map<Block, Horizon>();
  /** The last call before an instruction that has no barrier or ends its block, within that block. */
  readonly #lastCalls = new Map<Instruction, Instruction>();
  readonly #phiDoubts = new Map<Instruction, Doubt>();

  constructor(private readonly flow: TrustedFlow) {
    const blocks = flow.order.reversePostorder;
    let position = 0;
    for (const block of blocks) {
      this.#starts.set(block, position);
      position += 1 + block.initialDefinitions.length + block.phis.length + block.body.length;
      let call: Instruction | undefined;
      for (const instruction of block.body) {
        const isAsked = instruction.attributes.emit_barrier === false || instruction === block.body.at(-1);
        if (isAsked && call !== undefined) this.#lastCalls.set(instruction, call);
        if (callsDart(instruction)) call = instruction;
      }
    }
    for (const block of blocks.toReversed()) this.#spreadFrom(block);
    this.#findDoubtfulPhis(blocks);
  }

  /** Undefined if `object` is surely fresh at `place`, which it dominates, or the dump does not tell. */
  doubtAbout(object: Instruction, place: Instruction): Doubt | undefined {
    return this.#phiDoubts.get(object) ?? this.#ownDoubt(object, this.#horizonAt(place.block!, place));
  }

  #ownDoubt(object: Instruction, horizon: Horizon | undefined): Doubt | undefined {
    const { classes } = object.opcode;
    if (!classes.has('allocation') && !classes.has('box') && !classes.has('phi'))
      return { cause: object, isCall: false };
    const isBehind = horizon !== undefined && this.#positionOf(object) < horizon.position;
    return isBehind ? { cause: horizon.call, isCall: true } : undefined;
  }

  #positionOf({ block, index }: Instruction): number {
    return this.#starts.get(block!)! + 1 + index;
  }

  /** By default, at the end of the block. */
  #horizonAt(block: Block, place = block.body.at(-1)): Horizon | undefined {
    const call = place && this.#lastCalls.get(place);
    return call === undefined ? this.#entryHorizons.get(block) : { position: this.#positionOf(call), call };
  }

  /**
   * Carries the horizon at the end of a block to the blocks that it leads to. Later blocks go first, so the first
   * horizon to arrive is the latest. A back edge lowers it to the loop's header, since what the loop defines is made
   * anew, and it spreads on from there in the header's turn.
   */
  #spreadFrom(first: Block): void {
    const horizon = this.#horizonAt(first);
    if (horizon === undefined) return;
    const work = [first];
    for (let block = work.pop(); block !== undefined; block = work.pop()) {
      for (const next of this.flow.trustedSuccessors(block)) {
        if (this.#entryHorizons.has(next)) continue;
        const start = this.#starts.get(next)!;
        const isBack = start < horizon.position;
        this.#entryHorizons.set(next, isBack ? { position: start, call: horizon.call } : horizon);
        if (!isBack) work.push(next);
      }
    }
  }

  /** A phi is fresh if each input is, at the end of its predecessor. */
  #findDoubtfulPhis(blocks: readonly Block[]): void {
    const users = new Map<Instruction, Instruction[]>();
    for (const block of blocks) {
      for (const phi of block.phis) {
        block.predecessors.forEach((predecessor, at) => {
          const input = phi.inputs[at] && originOf(phi.inputs[at].value);
          if (input === undefined) return;
          const doubt = this.#ownDoubt(input, this.#horizonAt(predecessor));
          if (doubt === undefined) append(users, input, phi);
          else this.#phiDoubts.set(phi, doubt);
        });
      }
    }
    for (const [phi, doubt] of this.#phiDoubts) {
      for (const user of users.get(phi) ?? [])
        if (!this.#phiDoubts.has(user)) this.#phiDoubts.set(user, doubt);
    }
  }
}
