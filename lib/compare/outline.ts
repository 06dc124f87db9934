/* A graph as items in canonical order: what the normal form numbers, and what a diff matches. */
import { mayShift, type ProgramNumbers } from '../analysis/program-numbers.js';
import { type Block, instructionsOf } from '../il/block.js';
import { callArguments } from '../il/calls.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import { orderHeaders, orderPool, orderPredecessors } from './canonical-order.js';
import { dart3NameOf, type Dialect } from '../vm/dialect.js';
import {
  blockProperties,
  type Properties,
  instructionProperties,
  useNotes,
  type Criteria,
} from './properties.js';
import { Item, jumpOf, type Role } from './item.js';
import { ShiftingNumbers, spellNumbers, standInsFor } from './shifting-numbers.js';
import { assertionUrisOf } from '../vm/stable.js';

export interface Outline {
  readonly headers: readonly Item[];
  /** Each header followed by its members; then the dangling items, in the order that they are named. */
  readonly items: readonly Item[];
  readonly shifting: ShiftingNumbers | undefined;
}

/** The blocks that a phi's inputs come from. A fragment declares some that it does not hold. */
export function phiSourcesOf(block: Block): readonly Block[] {
  const declared = block.declaredPredecessors;
  const isCutShort = block.isCut && declared !== undefined && declared.length < block.predecessors.length;
  return declared === undefined || isCutShort ? block.predecessors : declared;
}

function keyOf(subject: Block | Instruction, { distance }: Criteria): string {
  if ('opcode' in subject) return distance === 'same' ? subject.opcode.name : dart3NameOf(subject.opcode);
  // JSON calls every function entry by one name.
  return `[${distance === 'other-format' && subject.kind === 'unchecked' ? 'normal' : subject.kind}]`;
}

function propertiesOf(subject: Block | Instruction, criteria: Criteria): Properties {
  return 'opcode' in subject ? instructionProperties(subject, criteria) : blockProperties(subject, criteria);
}

function statedProperties(graph: FlowGraph, criteria: Criteria): Set<string> {
  const stated = new Set<string>();
  for (const subject of graph.blocks.flatMap((block) => [block, ...instructionsOf(block)])) {
    for (const name of propertiesOf(subject, criteria).required.keys())
      stated.add(keyOf(subject, criteria) + name);
  }
  return stated;
}

/**
 * The properties that both graphs state for each opcode. With only those in its label, an item looks the same in both.
 */
export function sharedProperties(a: FlowGraph, b: FlowGraph, criteria: Criteria): Set<string> {
  const stated = statedProperties(a, criteria);
  return new Set([...statedProperties(b, criteria)].filter((property) => stated.has(property)));
}

class OutlineBuilder {
  readonly #items = new Map<Block | Instruction | Value | string, Item>();

  constructor(
    readonly criteria: Criteria,
    readonly hasOrderedTables: boolean,
  ) {}

  get items(): Item[] {
    return [...this.#items.values()];
  }

  /** Printers differ in which moves of arguments they show. */
  #isCompared(instruction: Instruction): boolean {
    const { classes } = instruction.opcode;
    if (this.criteria.shifting?.constants.has(instruction)) return false;
    if (classes.has('move')) return this.criteria.details.moves;
    return !classes.has('argument') || this.criteria.distance === 'same';
  }

  #add(subject: Block | Instruction | Value | string, item: Item): Item {
    item.index = this.#items.size;
    this.#items.set(subject, item);
    return item;
  }

  #addDefined(subject: Block | Instruction, role: Role): Item {
    const key = keyOf(subject, this.criteria);
    const properties = propertiesOf(subject, this.criteria);
    const { shared } = this.criteria;
    if (shared !== undefined)
      for (const name of properties.required.keys())
        if (!shared.has(key + name)) properties.required.delete(name);
    return this.#add(subject, new Item(role, key, properties));
  }

  addBlock(block: Block): Item {
    const header = this.#addDefined(block, 'block');
    header.block = block;
    header.hasUnorderedSuccessors = block.kind === 'graph';
    const headCount = block.initialDefinitions.length + block.phis.length;
    let previous = header;
    instructionsOf(block).forEach((instruction, place) => {
      if (!this.#isCompared(instruction)) return;
      const role = place < headCount ? 'head' : 'body';
      const item = this.#addDefined(instruction, role);
      item.instruction = instruction;
      item.value = instruction.result;
      item.header = header;
      item.hasUnorderedSuccessors =
        instruction.opcode.successorCount === 'any' &&
        (!this.hasOrderedTables || this.criteria.distance !== 'same');
      header.members.push(item);
      if (role === 'head') return;
      item.previous = previous;
      previous.next = item;
      previous = item;
    });
    return header;
  }

  #headerOf(block: Block): Item {
    return (
      this.#items.get(block) ??
      this.#add(block, Object.assign(new Item('dangling', '[undefined]'), { block }))
    );
  }

  #itemOf(value: Value): Item {
    const defined = value.definition && this.#items.get(value.definition);
    if (defined !== undefined) return defined;
    const subject = value.kind === 'ssa' ? value : value.name;
    const key = value.kind === 'ssa' ? 'v' : value.name;
    return (
      this.#items.get(subject) ?? this.#add(subject, Object.assign(new Item('dangling', key), { value }))
    );
  }

  /** A number that may shift is no constant to compare, but an input that all of its kind share. */
  #linkNumbers(item: Item, found: ProgramNumbers): void {
    item.numbers = spellNumbers(found);
    const standIns = standInsFor(found);
    found.places.forEach((place, at) => {
      if (!mayShift(found.kind, found.numbers[at]!)) return;
      const key = `${found.kind} ${standIns[at]}`;
      // Another printer's call may have its moved arguments in front.
      item.inputs[item.inputs.length - item.instruction!.inputs.length + place] =
        this.#items.get(key) ?? this.#add(key, new Item('dangling', key));
    });
  }

  link(header: Item): void {
    const block = header.block!;
    header.successors = block.entrySuccessors.map((successor) => this.#headerOf(successor));
    header.mentions = header.properties.mentions.map((value) => this.#itemOf(value));
    header.predecessors = phiSourcesOf(block).map((source) => {
      const from = this.#headerOf(source);
      return jumpOf(from) ?? from;
    });
    let moved: Value[] = [];
    for (const instruction of instructionsOf(block)) {
      let inputs = instruction.inputs.map((use) => use.value);
      if (this.criteria.distance !== 'same' && instruction.opcode.classes.has('argument'))
        moved.push(...inputs.slice(0, 1));
      const passed = callArguments(instruction);
      // Each printer has calls whose arguments it shows only in the moves before them.
      if (passed?.length === 0) inputs = moved.concat(inputs);
      if (passed !== undefined) moved = [];
      const item = this.#items.get(instruction);
      if (item === undefined) continue;
      item.inputs = inputs.map((value) => this.#itemOf(value));
      const found = this.criteria.shifting?.byUser.get(instruction);
      if (found !== undefined) this.#linkNumbers(item, found);
      if (this.criteria.distance === 'same') item.notes = useNotes(instruction, this.criteria);
      item.mentions = item.properties.mentions.map((value) => this.#itemOf(value));
      item.successors = instruction.successors.map((successor) => this.#headerOf(successor));
    }
  }
}

/** With several jump tables the text lists the targets of none, so those of another format must not count. */
function forgetTableEdges(headers: readonly Item[]): void {
  const tables = headers
    .flatMap((header) => jumpOf(header) ?? [])
    .filter((jump) => jump.hasUnorderedSuccessors);
  if (tables.length < 2) return;
  for (const table of tables) {
    for (const target of table.successors) target.predecessors = [];
    table.successors = [];
  }
}

function listItems(headers: readonly Item[]): Item[] {
  const items = headers.flatMap((header) => [header, ...header.members]);
  const dangling = new Set<Item>();
  for (const item of items) {
    for (const links of [item.inputs, item.mentions, item.successors, item.predecessors]) {
      for (const linked of links) if (linked.role === 'dangling') dangling.add(linked);
    }
  }
  const all = items.concat([...dangling]);
  all.forEach((item, index) => {
    item.index = index;
  });
  return all;
}

export function hasOrderedTables(graph: FlowGraph, { printer }: Dialect): boolean {
  return printer === 'json' || graph.facts.has('ordered_tables');
}

export function outlineOf(graph: FlowGraph, criteria: Criteria, dialect: Dialect): Outline {
  // JSON may have no constants, and then the two sides would not agree on what is such a number.
  const mayBeRenumbered = criteria.isOfAnyBuild === true && criteria.distance !== 'other-format';
  const shifting = mayBeRenumbered ? new ShiftingNumbers(graph) : undefined;
  const builder = new OutlineBuilder(
    { ...criteria, graph, shifting, assertionUris: assertionUrisOf(graph) },
    hasOrderedTables(graph, dialect) && criteria.ignoresTableOrder !== true,
  );
  const inDumpOrder = graph.blocks.map((block) => builder.addBlock(block));
  for (const header of inDumpOrder) builder.link(header);
  if (criteria.distance !== 'same' || criteria.ignoresTableOrder === true) forgetTableEdges(inDumpOrder);
  const headers = orderHeaders(graph, inDumpOrder, builder.items);
  orderPredecessors(headers);
  if (headers[0]?.block!.kind === 'graph') orderPool(headers[0], headers);
  return { headers, items: listItems(headers), shifting };
}
