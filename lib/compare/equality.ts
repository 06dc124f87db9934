/*
 * Exact equality of graphs. It walks whatever fields the objects have, and names only those that it skips, so
 * a field that is added to the model and forgotten by a format is still compared.
 */
import { shortened } from '../common/shortened.js';
import { Block } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import { Environment, Instruction, Use } from '../il/instruction.js';
import type { Opcode } from '../il/opcodes/row.js';
import { Value } from '../il/value.js';

/** A field in which two graphs are not identical. */
export interface Difference {
  /** The way to the field: `B5.body[2].attributes.slot.name`. */
  readonly path: string;
  /** What each graph has there, in brief. */
  readonly a: string;
  readonly b: string;
}

/**
 * The first field in which two graphs differ, or undefined when they are identical. Derived fields, offsets
 * and the order of maps and sets do not count. Doubles are equal as by `Object.is`.
 */
export function firstDifference(a: FlowGraph, b: FlowGraph): Difference | undefined {
  const found = compareFields(a, b, GRAPH_SKIPS) ?? compareBlockLists(a.blocks, b.blocks);
  return found && { path: found.path.replace(/^\./, ''), a: brief(found.a), b: brief(found.b) };
}

/** A difference that was found. Each caller puts its own step before the path, so equal graphs build no strings. */
interface Mismatch {
  path: string;
  readonly a: unknown;
  readonly b: unknown;
}

type Fields = Record<string, unknown>;

/** When several fields of an instruction or a block differ, the first of these is reported, and then any other. */
const FIELD_ORDER = 'deoptId environment comparison result inputs successors attributes'.split(' ');

// Each of these is derived from other fields, is a place in the source, or is compared by other means.
const GRAPH_SKIPS = new Set(['source', 'blocks']);
const BLOCK_SKIPS = new Set(['offset', 'index', 'predecessors']);
const INSTRUCTION_SKIPS = new Set(['offset', 'index', 'block', 'opcode']);
const VALUE_SKIPS = new Set(['definition']);
const FRAME_SKIPS = new Set(['outer']);
const OFFSET_SKIPS = new Set(['offset']);
const NO_SKIPS = new Set<string>();

function mismatch(a: unknown, b: unknown, path = ''): Mismatch {
  return { path, a, b };
}

function under(step: string, found: Mismatch): Mismatch {
  found.path = step + found.path;
  return found;
}

function compareBlockLists(a: readonly Block[], b: readonly Block[]): Mismatch | undefined {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const first = a[index];
    const second = b[index];
    if (first === undefined || first.id !== second?.id) return mismatch(first, second, `blocks[${index}]`);
    const found = compareNodes(first, second, BLOCK_SKIPS);
    if (found !== undefined) return under(first.name, found);
  }
  return undefined;
}

function compareNodes(a: object, b: object, skips: ReadonlySet<string>): Mismatch | undefined {
  const found = compareFields(a, b, skips);
  if (found === undefined) return undefined;
  for (const field of FIELD_ORDER) {
    const earlier = compare((a as Fields)[field], (b as Fields)[field]);
    if (earlier !== undefined) return under(`.${field}`, earlier);
  }
  return found;
}

function compareFields(a: object, b: object, skips: ReadonlySet<string>): Mismatch | undefined {
  const first = a as Fields;
  const second = b as Fields;
  for (const field in first) {
    if (Object.is(first[field], second[field]) || skips.has(field)) continue;
    const found = compare(first[field], second[field]);
    if (found !== undefined) return under(`.${field}`, found);
  }
  // Two instances of a class have the same fields, but a plain object may lack some.
  if (a.constructor !== Object) return undefined;
  for (const field in second) {
    if (second[field] !== undefined && !(field in first) && !skips.has(field)) {
      return mismatch(undefined, second[field], `.${field}`);
    }
  }
  return undefined;
}

function compare(a: unknown, b: unknown): Mismatch | undefined {
  if (Object.is(a, b)) return undefined;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return mismatch(a, b);
  if (Array.isArray(a) && Array.isArray(b)) return compareArrays(a, b);
  if (a.constructor !== b.constructor) return mismatch(a, b);
  if (a.constructor === Object) {
    const { kind } = a as { kind?: unknown };
    return compareFields(a, b, kind === 'reference' || kind === 'typeRef' ? OFFSET_SKIPS : NO_SKIPS);
  }
  if (a instanceof Use) return compareFields(a, b, OFFSET_SKIPS);
  if (a instanceof Value) return compareFields(a, b, VALUE_SKIPS);
  if (a instanceof Instruction) {
    return compareOpcodes(a.opcode, (b as Instruction).opcode) ?? compareNodes(a, b, INSTRUCTION_SKIPS);
  }
  // Here a block is only named: the list of blocks holds its contents.
  if (a instanceof Block) return a.id === (b as Block).id ? undefined : mismatch(a, b);
  if (a instanceof Environment) return compareEnvironments(a, b as Environment);
  if (a instanceof Map) return compareMaps(a as Map<string, unknown>, b as Map<string, unknown>);
  if (a instanceof Set) return compareSets(a, b as Set<unknown>);
  return compareFields(a, b, NO_SKIPS);
}

function compareOpcodes(a: Opcode, b: Opcode): Mismatch | undefined {
  return a.name === b.name ? undefined : mismatch(a.name, b.name, '.opcode');
}

function compareArrays(a: readonly unknown[], b: readonly unknown[]): Mismatch | undefined {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const found = compare(a[index], b[index]);
    if (found !== undefined) return under(`[${index}]`, found);
  }
  return undefined;
}

function compareEnvironments(a: Environment, b: Environment): Mismatch | undefined {
  let first: Environment | undefined = a;
  let second: Environment | undefined = b;
  for (let depth = 0; first !== undefined || second !== undefined; depth++) {
    const found = first && second ? compareFields(first, second, FRAME_SKIPS) : mismatch(first, second);
    if (found !== undefined) return under(depth > 3 ? `.outer×${depth}` : '.outer'.repeat(depth), found);
    first = first?.outer;
    second = second?.outer;
  }
  return undefined;
}

function compareMaps(a: ReadonlyMap<string, unknown>, b: ReadonlyMap<string, unknown>): Mismatch | undefined {
  for (const key of new Set([...a.keys(), ...b.keys()])) {
    const found = compare(a.get(key), b.get(key));
    if (found !== undefined) return under(`[${JSON.stringify(key)}]`, found);
  }
  return undefined;
}

function compareSets(a: ReadonlySet<unknown>, b: ReadonlySet<unknown>): Mismatch | undefined {
  return a.size === b.size && [...a].every((member) => b.has(member)) ? undefined : mismatch(a, b);
}

const MAX_BRIEF = 80;

function brief(thing: unknown): string {
  if (thing === undefined) return 'nothing';
  if (thing instanceof Block || thing instanceof Value) return thing.name;
  if (thing instanceof Use) return thing.value.name;
  if (thing instanceof Instruction) return thing.opcode.name;
  if (thing instanceof Environment) return 'an environment';
  if (Object.is(thing, -0)) return '-0';
  if (typeof thing === 'number' || typeof thing === 'bigint') return String(thing);
  const text = JSON.stringify(thing, (_, part: unknown) => {
    if (part instanceof Set || part instanceof Map) return Array.from<unknown>(part);
    const isPlain = typeof part !== 'object' || part?.constructor === Object || Array.isArray(part);
    return typeof part === 'bigint' || !isPlain ? brief(part) : part;
  });
  return shortened(text, MAX_BRIEF);
}
