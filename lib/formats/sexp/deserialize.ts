import { type Block, type BlockKind, terminatorOf } from '../../il/block.js';
import type { GraphFact } from '../../il/facts.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';
import { linkGraph } from '../../il/link.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import type { Omission, Value } from '../../il/value.js';
import { treeDifference } from '../../sexp/difference.js';
import { flatText } from '../../sexp/flat.js';
import { type Entry, NO_ENTRIES, type SExp, type SList, tagOf, valueAt } from '../../sexp/tree.js';
import { FLAG, INTEGER, NAME, Operands, refuseKeys } from './codec.js';
import { type Reader, reject, unexpected, VERSION_KEY } from './context.js';
import { FACTS, FRAMES, GRAPH_KEYS, MISSING, OMITTED } from './graph-keys.js';
import { readInstruction, readPoolEntry } from './instruction.js';
import { extensionKey, KeyTable, keepUnknown } from './keys.js';
import { BLOCK_ID, BLOCK_KIND, ENTRY_KIND } from './names.js';
import { BLOCK_KEYS, BLOCKS, CODE_LINE } from './node-keys.js';
import { inferJoins, resolvePushedArguments } from './older.js';

/** The earliest dialect's entries, which stand directly in the root. */
const EARLIEST_ENTRIES = new Map<string | undefined, BlockKind>(
  (['normal', 'unchecked', 'osr', 'catch', 'indirect'] as const).map((kind) => [`${kind}-entry`, kind]),
);

/** The keys of the root that are no plain field of the graph. */
interface RootKeys {
  version?: number;
  facts?: GraphFact[];
  missing?: string[];
  isGraphEntry?: boolean;
  omitted?: (readonly [Value, Omission])[];
}

const ROOT_KEYS = new KeyTable<RootKeys>({
  version: extensionKey(VERSION_KEY, INTEGER),
  facts: extensionKey('facts', FACTS),
  missing: extensionKey('missing', MISSING),
  isGraphEntry: extensionKey('is_graph_entry', FLAG),
  omitted: extensionKey('omitted', OMITTED),
});

interface EdgeKeys {
  successors?: Block[];
  impliesEdges?: boolean;
}

const EDGE_KEYS = new KeyTable<EdgeKeys>({
  successors: extensionKey('successors', BLOCKS),
  impliesEdges: extensionKey('implies_edges', FLAG),
});

/** An item of `Entries`, waiting for its Block. */
interface ListedEntry {
  readonly kind: BlockKind;
  readonly form: SList;
}

/** Has the reader's builder make the graph of one `(FlowGraph …)`. It is of use only if the reader then has no faults. */
export function buildGraph(root: SList, reader: Reader): void {
  reader.attempt(() => new GraphDeserializer(root, reader).deserialize());
  if (reader.faults.length === 0) reader.checkDemands();
}

function isBlockForm(node: SExp): node is SList {
  const tag = tagOf(node);
  return tag === 'Block' || tag === 'block';
}

function isPush(node: SExp): boolean {
  const tag = tagOf(node.kind === 'list' && tagOf(node) === 'def' ? node.elements[2] : node);
  return tag !== undefined && opcodeNamed(tag).classes.has('push');
}

class GraphDeserializer {
  readonly #listed = new Map<number, ListedEntry>();
  readonly #unmatched = new Set<number>();
  /** Blocks whose edges are as written, even if there are none. */
  readonly #statedEdges = new Map<Block, EdgeKeys>();
  readonly #sections = new Set<string>();
  #entry: Block | undefined;

  constructor(
    readonly root: SList,
    readonly reader: Reader,
  ) {}

  deserialize(): void {
    const { root, reader } = this;
    const { graph } = reader.builder;
    graph.name = new Operands(root, reader).take({ ...NAME, expected: "the function's name" });
    const parts = root.elements.slice(2);
    const blocks = parts.filter(isBlockForm);
    if (!reader.isVersioned) {
      reader.hasNoBlockTypes = !blocks.some((block) => valueAt(block, 'block_type') !== undefined);
      reader.hasPushedArguments = blocks.some((block) => block.elements.some(isPush));
      reader.leavesLate2020 = reader.hasNoBlockTypes || tagOf(root) === 'function';
    }
    const isGraphEntry = valueAt(root, 'is_graph_entry');
    if (isGraphEntry === undefined || FLAG.read(isGraphEntry, reader)) {
      this.#entry = reader.builder.defineBlock(0, 'graph', root.offset);
    }
    const frames = valueAt(root, 'frames');
    if (frames !== undefined) FRAMES.read(frames, reader);
    for (const part of parts) if (!isBlockForm(part)) reader.attempt(() => this.#readSection(part));
    for (const block of blocks) reader.attempt(() => this.#readBlock(block));
    this.#readRootKeys(graph);
    if (reader.faults.length === 0) this.#finish(graph);
  }

  #readRootKeys(graph: FlowGraph): void {
    const { root, reader } = this;
    const keys: RootKeys = {};
    const unread = root.entries.filter(({ key }) => key !== 'frames');
    const others = GRAPH_KEYS.read(ROOT_KEYS.read(unread, keys, reader), graph, reader);
    for (const fact of keys.facts ?? []) graph.facts.add(fact);
    graph.missing = keys.missing ?? [];
    for (const [value, omission] of keys.omitted ?? []) value.omission = omission;
    if (this.#entry !== undefined) this.#readBlockKeys(others, this.#entry);
    else if (others[0] !== undefined)
      reject(root, `the key ${others[0].key} is B0's, but is_graph_entry is false`);
  }

  #readSection(node: SExp): void {
    const { reader } = this;
    const tag = tagOf(node);
    const earliestKind = EARLIEST_ENTRIES.get(tag);
    const expected = '(Constants …), (Entries …) or (Block …)';
    if (node.kind !== 'list') unexpected(node, expected);
    if (earliestKind !== undefined || tag === 'constants') reader.leavesLate2020 = true;
    if (earliestKind !== undefined) this.#list(node, earliestKind);
    else if (tag === 'Constants' || tag === 'constants') this.#readPool(node);
    else if (tag === 'Entries') this.#readEntries(node);
    else if (tag === 'SlowPaths') {
      refuseKeys(node);
      const { graph } = reader.builder;
      graph.slowPaths = [...(graph.slowPaths ?? []), ...new Operands(node, reader).takeRest(CODE_LINE)];
    } else unexpected(node, expected);
  }

  #openSection(node: SList, tag: string): void {
    if (this.#sections.has(tag)) reject(node, `the graph has a second ${tag}`);
    this.#sections.add(tag);
    if (this.#entry === undefined) refuseKeys(node);
    else this.#entry.unknownKeys = keepUnknown(node.entries, this.#entry.unknownKeys, tag);
  }

  #readPool(node: SList): void {
    const { reader } = this;
    const pool =
      this.#entry?.initialDefinitions ?? reject(node, "the pool is B0's, but is_graph_entry is false");
    this.#openSection(node, 'Constants');
    for (const item of node.elements.slice(1)) reader.attempt(() => pool.push(readPoolEntry(item, reader)));
  }

  #readEntries(node: SList): void {
    this.#openSection(node, 'Entries');
    for (const item of node.elements.slice(1)) {
      if (item.kind !== 'list') unexpected(item, 'an entry such as (Normal B1 …)');
      this.#list(item, new Operands(item, this.reader, 0).take(ENTRY_KIND));
    }
  }

  #list(form: SList, kind: BlockKind): void {
    const id = new Operands(form, this.reader).take(BLOCK_ID);
    if (this.#listed.has(id)) reject(form, `the entry B${id} is repeated`);
    if (id === 0 && this.#entry !== undefined) reject(form, 'B0 is the graph itself, and cannot be an entry');
    this.#listed.set(id, { kind, form });
    this.#unmatched.add(id);
  }

  #readBlock(node: SList): void {
    const { reader } = this;
    const { builder } = reader;
    if (tagOf(node) === 'block') reader.leavesLate2020 = true;
    const id = new Operands(node, reader).take(BLOCK_ID);
    const listed = this.#unmatched.delete(id) ? this.#listed.get(id) : undefined;
    const entries = mergeKeys(node, listed?.form.entries ?? NO_ENTRIES);
    const stated = entries.find(({ key }) => key === 'block_type');
    const kind = stated === undefined ? (listed?.kind ?? 'target') : BLOCK_KIND.read(stated.value, reader);
    if (stated !== undefined && listed !== undefined && kind !== listed.kind) {
      reject(
        stated.value,
        `B${id} is a ${flatText(stated.value)} here, but a ${tagOf(listed.form)} among the entries`,
      );
    }
    const block = builder.defineBlock(id, kind, node.elements[1]!.offset);
    // The earliest dialect's indirect entry repeats its block's phis.
    if (listed !== undefined && tagOf(listed.form) !== 'indirect-entry')
      this.#readDefinitions(listed.form.elements.slice(2), block);
    for (const item of node.elements.slice(2)) {
      if (item === node.elements[2] && item.kind === 'list' && tagOf(item) === 'Initial') {
        refuseKeys(item);
        this.#readDefinitions(item.elements.slice(1), block);
      } else {
        reader.attempt(() => builder.append(block, readInstruction(item, reader)));
      }
    }
    this.#readBlockKeys(
      entries.filter((entry) => entry !== stated),
      block,
    );
  }

  #readDefinitions(items: readonly SExp[], block: Block): void {
    const { reader } = this;
    for (const item of items)
      reader.attempt(() => block.initialDefinitions.push(readInstruction(item, reader)));
  }

  #readBlockKeys(entries: readonly Entry[], block: Block): void {
    const others = BLOCK_KEYS.read(entries, block, this.reader);
    if (others.length === 0) return;
    const edges: EdgeKeys = {};
    block.unknownKeys = keepUnknown(EDGE_KEYS.read(others, edges, this.reader), block.unknownKeys);
    block.entrySuccessors = edges.successors ?? [];
    this.#statedEdges.set(block, edges);
  }

  #finish(graph: FlowGraph): void {
    const { root, reader } = this;
    for (const id of this.#unmatched)
      reject(this.#listed.get(id)!.form, `the entry B${id} has no (Block B${id} …)`);
    if (reader.isVersioned) {
      this.#link(graph);
      return;
    }
    const entries = [...this.#listed].filter(([, { kind }]) => kind !== 'indirect');
    if (entries.length === 0) reject(root, 'the graph has no entry: expected (Entries (Normal B1 …))');
    if (this.#statedEdges.get(graph.entry)?.successors === undefined) {
      graph.entry.entrySuccessors = entries.map(([id]) => reader.builder.block(id));
    }
    if (reader.hasNoBlockTypes) inferJoins(graph);
    this.#link(graph);
    resolvePushedArguments(graph, reader);
  }

  /** Lets the builder add the implied edges, but not where the text states its own. */
  #link(graph: FlowGraph): void {
    const jumps: { jump: Instruction; successors: readonly Block[] }[] = [];
    for (const block of graph.blocks) {
      const jump = terminatorOf(block);
      if (jump?.opcode.successorCount !== 'any') continue;
      const isStated = jump.successors.length > 0 || this.#statedEdges.get(block)?.impliesEdges === false;
      if (isStated) jumps.push({ jump, successors: jump.successors });
    }
    this.reader.builder.finish();
    const hasNoEntries = this.#statedEdges.get(graph.entry)?.successors?.length === 0;
    if (!hasNoEntries && jumps.length === 0) return;
    if (hasNoEntries) graph.entry.entrySuccessors = [];
    this.reader.leavesLate2020 = true;
    for (const { jump, successors } of jumps) jump.successors = successors;
    linkGraph(graph);
  }
}

/** The VM gives an entry the same map in both its places. */
function mergeKeys(block: SList, repeated: readonly Entry[]): readonly Entry[] {
  if (repeated.length === 0) return block.entries;
  const merged = new Map(block.entries.map((entry) => [entry.key, entry]));
  for (const entry of repeated) {
    const own = merged.get(entry.key);
    if (own === undefined) merged.set(entry.key, entry);
    else if (treeDifference(own.value, entry.value) !== undefined) {
      reject(
        own.value,
        `the ${entry.key} of this block differs from that of its entry, ${flatText(entry.value)}`,
      );
    }
  }
  return [...merged.values()];
}
