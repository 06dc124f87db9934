/* What the interpreter gathers from the graphs that are to run on the same inputs, before it runs any of them. */
import { computeUses, type UseSite } from '../analysis/uses.js';
import { getOrAdd } from '../common/maps.js';
import { Block } from '../il/block.js';
import { resolveConstant } from '../il/dart-value.js';
import { testsType } from '../il/effects.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import { isOpaqueConstant, isStringConstant } from '../il/hidden.js';
import { type Instruction, typeAtUse } from '../il/instruction.js';
import { type HeapPlace, placeOf } from '../il/places.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import type { Value } from '../il/value.js';
import { dialectOf } from '../vm/dialect.js';
import {
  bothOf,
  type Claim,
  claimOf,
  claimOfType,
  type Kind,
  LARGE_SMI,
  NO_CLAIM,
  SMALL_SMI,
} from './claims.js';
import { DartObject, type Datum, OPTIMIZED_OUT, SENTINEL } from './data.js';
import type { Demand, InputSpace } from './input.js';

/** What holds for every graph of one compilation, though only some of them show it. */
export interface Target {
  readonly hasLargeSmis: boolean;
  /** A type with no relation is a class, and not a static type. */
  readonly namesClasses: boolean;
}

/** The last graph of a compilation tells the most, since it has ranges and registers. */
export function targetOf(graph: FlowGraph): Target {
  let [isLarge, isSmall, isX64] = [false, false, false];
  eachInstruction(graph, ({ range, attributes: { location = '', moves = [] } }) => {
    const min = range?.min.kind === 'constant' ? range.min.value : undefined;
    isLarge ||= min === LARGE_SMI.min;
    isSmall ||= min === SMALL_SMI.min;
    isX64 ||= [location, ...moves.map(({ to }) => to)].some((each) => /^r(?:[a-d]x|[sd]i)$/.test(each));
  });
  return {
    hasLargeSmis: isLarge || (isX64 && !isSmall),
    namesClasses: dialectOf(graph).dart === 3,
  };
}

/** How far a value is followed through phis and redefinitions, to learn what it is used as. */
const MOST_USE_DEPTH = 4;
const MOST_USES = 64;

export class Setting implements InputSpace {
  readonly integers: bigint[] = [];
  readonly doubles: number[] = [];
  readonly hasLargeSmis: boolean;
  /** By the id of the value. Passes keep the names of values, so these are one value in several graphs. */
  readonly #definitions = new Map<number, Instruction[]>();
  readonly #accesses = new Map<string, { instruction: Instruction; place: HeapPlace }[]>();
  #uses: Map<Value, UseSite[]> | undefined;

  constructor(
    readonly graphs: readonly FlowGraph[],
    readonly target: Target,
    /** The objects that stand for constants. Inputs that outlive this setting may hold them. */
    private readonly constants = new Map<string, DartObject>(),
  ) {
    this.hasLargeSmis = target.hasLargeSmis;
    for (const graph of graphs) {
      eachInstruction(graph, (instruction) => {
        if (instruction.result !== undefined)
          getOrAdd(this.#definitions, instruction.result.id, () => []).push(instruction);
        const place = placeOf(instruction);
        if (place !== undefined)
          getOrAdd(this.#accesses, place.part + place.group, () => []).push({ instruction, place });
      });
    }
    for (const [definition] of this.#definitions.values()) {
      const datum = definition!.opcode.classes.has('constant') ? this.#constantOf(definition!) : undefined;
      if (typeof datum === 'bigint') this.integers.push(datum);
      if (typeof datum === 'number') this.doubles.push(datum);
    }
  }

  /** The instruction, and those that define the same value in the other graphs. */
  #versionsOf(instruction: Instruction): Instruction[] {
    const all = (instruction.result && this.#definitions.get(instruction.result.id)) ?? [instruction];
    return all.filter(({ opcode }) => opcode === instruction.opcode);
  }

  /** The compiler prints a type only once it has needed it, so a later graph may say more of the same value. */
  claimOf(instruction: Instruction): Claim {
    return this.#versionsOf(instruction).reduce(
      (claim, each) => bothOf(claim, claimOf(each, this.target.namesClasses)),
      NO_CLAIM,
    );
  }

  /** For a value that comes from the input. */
  demandOf(instruction: Instruction): Demand {
    const claim = this.claimOf(instruction);
    if (claim.kind !== 'any' && claim.kind !== 'unstated') return { claim };
    return { claim, ...this.#usageOf(this.#versionsOf(instruction)) };
  }

  #usageOf(versions: readonly Instruction[]): Pick<Demand, 'usedAs' | 'isTested'> {
    this.#uses ??= new Map(this.graphs.flatMap((graph) => [...computeUses(graph)]));
    let usedAs: Kind | undefined;
    let isTested = false;
    let level = versions.flatMap(({ result }) => result ?? []);
    for (let depth = 0; depth < MOST_USE_DEPTH; depth++) {
      const sites = level.flatMap((value) => this.#uses!.get(value) ?? []).slice(0, MOST_USES);
      level = [];
      for (const { user, use, inEnvironment } of sites) {
        if (inEnvironment || user instanceof Block) continue;
        const { opcode, inputs, representation } = user.comparison ?? user;
        const { classes, name } = opcode;
        isTested ||=
          (use === inputs[0] || user.comparison !== undefined) &&
          (testsType(user.comparison ?? user) || classes.has('type-check') || classes.has('null-check'));
        const { kind } = claimOfType(typeAtUse(use), this.target.namesClasses);
        if (kind === 'int' || kind === 'double' || kind === 'bool') usedAs ??= kind;
        if (/^Unbox(?:Int|Uint)|^CheckSmi$|Bound$/.test(name) || classes.has('integer-operation'))
          usedAs ??= 'int';
        if (name === 'Unbox' && representation !== 'untagged')
          usedAs ??= representation?.includes('x') ? 'object' : 'double';
        if (
          inputs.some(({ value }) => value.definition?.attributes.value?.kind === 'bool') &&
          name === 'StrictCompare'
        )
          usedAs ??= 'bool';
        if (user.result !== undefined && (classes.has('phi') || inputs[opcode.spec.redefines ?? -1] === use))
          level.push(user.result);
      }
    }
    return { usedAs, isTested };
  }

  /** Undefined for a value that is no constant. The VM does not print one that is only passed in a register. */
  constantNamed({ definition, omission, id, name }: Value): Datum | undefined {
    const stated = definition ?? (omission === 'constant' ? this.#definitions.get(id)?.[0] : undefined);
    if (stated !== undefined)
      return stated.opcode.classes.has('constant') ? this.#constantOf(stated) : undefined;
    return omission === 'constant'
      ? getOrAdd(this.constants, name, () => new DartObject(`#constant (${name})`, 'opaque'))
      : undefined;
  }

  #constantOf(instruction: Instruction): Datum {
    const typed = this.#versionsOf(instruction).find(({ type }) => type !== undefined) ?? instruction;
    const value = resolveConstant(typed.attributes.value);
    if (value?.kind === 'null') return null;
    if (value?.kind === 'bool' || value?.kind === 'double') return value.value;
    if (value?.kind === 'int')
      return /^(?:double|float)$/.test(instruction.representation ?? '') ? Number(value.value) : value.value;
    const text = value?.kind === 'printed' ? value.text : value?.kind === 'string' ? value.value : undefined;
    if (value?.kind === 'sentinel') return SENTINEL;
    if (!isStringConstant(typed)) {
      if (text === 'sentinel' || text === 'Instance of Sentinel') return SENTINEL;
      if (text === OPTIMIZED_OUT.id) return OPTIMIZED_OUT;
      // Early passes print a literal with no type, and a string would look the same. It hardly ever is one.
      const literal = typed.type === undefined ? literalOf(text) : undefined;
      if (literal !== undefined) return literal;
    }
    // Two objects that print alike are told apart by their names. Whether one is a string is not known until it has a type.
    const isAmbiguous =
      text === undefined ||
      (isOpaqueConstant(typed) && /^(?:Instance of|_\w+ len:|Closure:|Function |_Const|Record)/.test(text));
    const id = isAmbiguous ? `#${text ?? 'constant'} (${instruction.result?.name})` : `#${text}`;
    const { className, isExact } = this.claimOf(instruction);
    return getOrAdd(this.constants, id, () => new DartObject(id, 'opaque', className, isExact));
  }

  /** The loads and stores, in all the graphs, that print with the place's name. */
  accessesLike(place: HeapPlace): readonly { instruction: Instruction; place: HeapPlace }[] {
    return this.#accesses.get(place.part + place.group) ?? [];
  }

  /** The name of a field or a static in the heap. Undefined where the dump shows two of one name, and not which this is. */
  nameOfPlace(place: HeapPlace): string | undefined {
    if (place.part === 'element') return place.key && `[${place.key.replace(/.* /, '')}]`;
    if (place.part === 'length') return '.length';
    const name =
      (place.part === 'static' ? '' : '.') +
      withoutPrivateKeys(place.group).replace(/^[A-Z]\w*\.(?=\w+$)/, '');
    const keys = new Set(
      this.accessesLike(place).flatMap((each) => (each.place.hides === undefined ? each.place.key : [])),
    );
    const isQualified = [...keys].filter((key) => key !== place.group).length > 1;
    if (!isQualified) return name + (/@\d+$/.exec(place.group)?.[0] ?? '');
    return place.hides === undefined ? `${name} (${place.key})` : undefined;
  }

  /** Whether the graphs store to the place, which shows that it is not final. */
  isEverStored(place: HeapPlace): boolean {
    return this.accessesLike(place).some(({ instruction }) => instruction.opcode.classes.has('store'));
  }
}

function literalOf(text = ''): Datum | undefined {
  if (/^-?\d{1,19}$/.test(text)) return BigInt(text);
  if (/^-?(?:\d+\.\d+(?:e[+-]?\d+)?|\d+e[+-]?\d+|Infinity|NaN)$/.test(text)) return Number(text);
  return text === 'null' ? null : text === 'true' || text === 'false' ? text === 'true' : undefined;
}

/** A value behind its conversions and redefinitions. */
export function originalOf(value: Value): Value {
  let original = value;
  for (let depth = 0; depth < MOST_USES && original.definition !== undefined; depth++) {
    const { opcode, inputs } = original.definition;
    const input = inputs[opcode.classes.has('conversion') ? 0 : (opcode.spec.redefines ?? -1)];
    if (input === undefined) break;
    original = input.value;
  }
  return original;
}
