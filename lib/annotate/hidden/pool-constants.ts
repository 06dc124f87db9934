/*
 * Finds the object of the snapshot that a constant of the graph is. The listing says only `rax <- C` and which entry of
 * the object pool that loads. But a constant must have been loaded on every path to each of its uses, and after the
 * last call on it, since no register outlives a call. Mostly that leaves one entry that prints like the constant.
 */
import { append } from '../../common/maps.js';
import type { Attributes } from '../../il/attributes.js';
import { type Block, instructionsOf } from '../../il/block.js';
import { hiddenPartOfOperand, isStringConstant } from '../../il/hidden.js';
import type { Instruction, Node } from '../../il/instruction.js';
import { withoutPrivateKeys } from '../../il/private-keys.js';
import { parseFunctionName } from '../../vm/function-name.js';
import { contentsOf } from './contents.js';
import type { Compiled } from './findings.js';
import { type Heap, type HeapObject, heapOf } from './heap.js';
import { EMPTY_LIST_INDEX, listingOf, type MachineReader, type PoolLoad } from './listing.js';

/** These leave a constant where it is, in no register. */
const NEEDS_NO_LOAD = new Set(['ReachabilityFence', 'MaterializeObject']);

/** The kinds of object whose contents can be read, by how a constant of that kind prints. */
const KINDS: readonly (readonly [printed: RegExp, kind: RegExp])[] = [
  [/^Instance of '/, /^Instance$/],
  [/^_ImmutableList len:|^_List len:/, /^Array$|^ArgumentsDescriptor$/],
  [/^_(?:Const|Immutable\w*)Map len:/, /Map$/],
  [/^_(?:Const|Immutable\w*)Set len:/, /Set$/],
  [/^Record \(/, /^Record$/],
  [/^Closure: /, /^Closure$/],
  [/^Type: /, /^Type$/],
  [/^TypeArguments: /, /^TypeArguments$/],
];

function printedFormOf({ attributes: { value } }: Instruction): string {
  return value?.kind === 'printed' ? value.text : '';
}

function mayBe(constant: Instruction, load: PoolLoad, heap: Heap): boolean {
  const text = printedFormOf(constant);
  const object = heap.pool.get(load.index);
  if (load.printed !== undefined) return load.printed === text;
  if (object === undefined) return false;
  const kind = heap.kindOf(object);
  if (!KINDS.some(([printed, kinds]) => printed.test(text) && kinds.test(kind))) return false;
  if (kind === 'Array') return text.endsWith(` len:${heap.elementsOf(object).size}`);
  const owner = heap.get(object, '<class>');
  const name = /^Instance of '([^<']*)/.exec(withoutPrivateKeys(text))?.[1];
  // The SDK's private classes may print under a public name.
  const own = owner === undefined ? '_' : withoutPrivateKeys(heap.nameOf(owner));
  return own === name || own.startsWith('_');
}

type Loaded = ReadonlySet<number>;

const both = (a: Loaded, b: Loaded): Loaded => new Set([...a].filter((index) => b.has(index)));

/** For each of the constants that is used, the entries among `loads` that are surely loaded at all its uses. */
function loadedAtUses(
  blocks: readonly Block[],
  loads: ReadonlyMap<Node, readonly PoolLoad[]>,
  constants: ReadonlySet<Instruction>,
): Map<Instruction, Loaded> {
  const atEnd = new Map<Block, Loaded>();
  const atUses = new Map<Instruction, Loaded>();
  const use = (constant: Instruction | undefined, loaded: Loaded | undefined): void => {
    if (constant !== undefined && loaded !== undefined && constants.has(constant))
      atUses.set(constant, both(atUses.get(constant) ?? loaded, loaded));
  };
  // A loop's way back is left out. That can only keep too many entries, which is safe.
  for (const block of blocks) {
    const [first = [], ...others] = block.predecessors.flatMap((from) => atEnd.get(from) ?? []);
    let loaded = new Set(others.reduce(both, new Set(first)));
    for (const node of [block, ...block.body]) {
      const own = loads.get(node)?.map(({ index }) => index) ?? [];
      for (const index of own) loaded.add(index);
      if (!('opcode' in node) || NEEDS_NO_LOAD.has(node.opcode.name)) continue;
      for (const { value } of node.inputs) use(value.definition, loaded);
      // Code that the listing does not tell from the call's may follow it.
      if (node.opcode.inputsAfterArguments !== undefined && node.code !== undefined) loaded = new Set(own);
    }
    atEnd.set(block, loaded);
  }
  for (const { phis, predecessors } of blocks) {
    for (const { inputs } of phis)
      inputs.forEach(({ value }, place) => use(value.definition, atEnd.get(predecessors[place]!)));
  }
  return atUses;
}

/** Two constants are two objects, so one that is settled is ruled out for the others. */
function settle(candidates: Map<Instruction, Set<HeapObject | undefined>>): Map<HeapObject, Instruction[]> {
  const settled = new Map<HeapObject, Instruction[]>();
  for (let isDone = false; !isDone; ) {
    const round = [...candidates].filter(([, objects]) => objects.size === 1);
    for (const [constant, [object]] of round) {
      candidates.delete(constant);
      if (object !== undefined) append(settled, object, constant);
    }
    for (const objects of candidates.values())
      for (const object of objects) if (object !== undefined && settled.has(object)) objects.delete(object);
    isDone = round.length === 0;
  }
  return settled;
}

function poolLoadsByNode(blocks: readonly Block[], machine: MachineReader): Map<Node, PoolLoad[]> {
  const nodes = blocks.flatMap((block) => [block, ...instructionsOf(block)]);
  return new Map(nodes.map((node) => [node, machine.poolLoads(listingOf(node))]));
}

export function* findConstants(compiled: Compiled): Generator<[Instruction, Attributes]> {
  const { record, program, final, machine, instructions } = compiled;
  const constants = new Set<Instruction>();
  for (const { value } of instructions.flatMap(({ inputs }) => inputs)) {
    const constant = value.definition;
    if (constant === undefined || !constant.opcode.classes.has('constant') || isStringConstant(constant))
      continue;
    const isReadable = KINDS.some(([printed]) => printed.test(printedFormOf(constant)));
    if (isReadable && hiddenPartOfOperand(value, final) !== undefined) constants.add(constant);
  }
  const heap = machine && constants.size > 0 ? heapOf(program) : undefined;
  if (machine === undefined || heap === undefined) return;
  const loads = poolLoadsByNode(final.blocks, machine);
  const byIndex = new Map([...loads.values()].flat().map((load) => [load.index, load]));
  const candidates = new Map<Instruction, Set<HeapObject | undefined>>();
  for (const [constant, loaded] of loadedAtUses(final.blocks, loads, constants)) {
    const fitting = [...loaded].filter((index) => mayBe(constant, byIndex.get(index)!, heap));
    candidates.set(
      constant,
      new Set(fitting.map((index) => (index === EMPTY_LIST_INDEX ? heap.emptyList : heap.pool.get(index)))),
    );
  }
  const home = parseFunctionName(record.name).library;
  for (const [object, [constant, rival]] of settle(candidates))
    if (rival === undefined) yield [constant!, { contents: contentsOf(object, home, program) }];
}
