import { type Block, terminatorOf } from '../../il/block.js';
import { impliedEntries } from '../../il/builder.js';
import { GRAPH_FACTS } from '../../il/facts.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';
import { impliedIndirectEdges } from '../../il/link.js';
import { framesIn } from '../../il/origin.js';
import { type Layout, printSexp } from '../../sexp/print.js';
import {
  booleanNode,
  type Entry,
  entryOf,
  integerNode,
  listNode,
  type SExp,
  type SList,
  symbolNode,
} from '../../sexp/tree.js';
import { NAME } from './codec.js';
import { FORMAT_VERSION, VERSION_KEY, Writer } from './context.js';
import { FACTS, FRAMES, GRAPH_KEYS, MISSING, OMITTED } from './graph-keys.js';
import { writeInstruction, writePoolEntry } from './instruction.js';
import { writeUnknown } from './keys.js';
import { BLOCK, BLOCK_KIND, ENTRY_KIND, ENTRY_KINDS } from './names.js';
import { BLOCK_KEYS, BLOCKS, CODE_LINE } from './node-keys.js';

/** One graph's text. It ends in two line breaks, as the VM's does, so that graphs can be joined into a file. */
export function writeSexp(graph: FlowGraph, layout: Layout = 'lines'): string {
  return `${printSexp(serializeGraph(graph), layout)}\n\n`;
}

/** The graph in the VM's late-2020 dialect if that can say all of it, and else with a format version. */
export function serializeGraph(graph: FlowGraph): SList {
  // Nearly every graph from today's dumps is settled by this, and spared a first attempt.
  if (graph.pass === undefined && graph.functionKind === undefined && graph.facts.size === 0) {
    const writer = new Writer(false);
    const tree = new GraphSerializer(graph, writer).serialize();
    if (!writer.usesExtension) return tree;
  }
  return new GraphSerializer(graph, new Writer(true)).serialize();
}

function sameIds(a: readonly Block[], b: readonly Block[]): boolean {
  return a.length === b.length && a.every((block, index) => block.id === b[index]!.id);
}

class GraphSerializer {
  /** B0, when the FlowGraph form can stand for it. */
  readonly #entry: Block | undefined;
  readonly #blocks: readonly Block[];
  /** The blocks under `Entries`. */
  readonly #listed: ReadonlySet<Block>;
  readonly #listsEntrySuccessors: boolean;
  readonly #impliedJump: Instruction | undefined;
  readonly #jumpWithoutEdges: Instruction | undefined;

  constructor(
    readonly graph: FlowGraph,
    readonly writer: Writer,
  ) {
    const first = graph.blocks[0];
    const isPlainEntry =
      first?.kind === 'graph' && first.id === 0 && first.phis.length + first.body.length === 0;
    this.#entry = isPlainEntry ? first : undefined;
    this.#blocks = isPlainEntry ? graph.blocks.slice(1) : graph.blocks;
    this.#listed = new Set(this.#listEntries());
    const implied = writer.isVersioned
      ? impliedEntries(graph)
      : [...this.#listed].filter(({ kind }) => kind !== 'indirect');
    this.#listsEntrySuccessors = first?.kind === 'graph' && !sameIds(first.entrySuccessors, implied);
    if (!isPlainEntry || implied.length === 0) writer.usesExtension = true;
    const edges = impliedIndirectEdges(graph);
    const isImplied =
      edges !== undefined && !this.#listsEntrySuccessors && sameIds(edges.jump.successors, edges.targets);
    this.#impliedJump = isImplied ? edges.jump : undefined;
    this.#jumpWithoutEdges = !isImplied && edges?.jump.successors.length === 0 ? edges.jump : undefined;
  }

  /** An id under `Entries` means the first block that has it. In the VM's dialect their order is B0's edges'. */
  #listEntries(): Block[] {
    const seen = new Set<number>(this.#entry === undefined ? [] : [0]);
    const entries = this.#blocks.filter(
      ({ id, kind }) => !seen.has(id) && seen.add(id) && ENTRY_KINDS.includes(kind),
    );
    if (this.writer.isVersioned) return entries;
    const ranks = new Map(this.graph.entry.entrySuccessors.map((block, index) => [block, index]));
    return entries.sort((a, b) => (ranks.get(a) ?? ranks.size) - (ranks.get(b) ?? ranks.size));
  }

  serialize(): SList {
    const { graph, writer } = this;
    const elements: SExp[] = [symbolNode('FlowGraph'), NAME.write(graph.name, writer)];
    const pool = this.#entry?.initialDefinitions.map((constant) => writePoolEntry(constant, writer)) ?? [];
    this.#addSection('Constants', pool, elements);
    this.#addSection(
      'Entries',
      Array.from(this.#listed, (block) => this.#writeEntry(block)),
      elements,
    );
    for (const block of this.#blocks) elements.push(this.#writeBlock(block));
    if (graph.slowPaths !== undefined) {
      const code = graph.slowPaths.map((line) => CODE_LINE.write(line, writer));
      elements.push(writer.extension(listNode([symbolNode('SlowPaths'), ...code])));
    }
    return writer.list(elements, this.#graphKeys());
  }

  #addSection(tag: string, items: readonly SExp[], elements: SExp[]): void {
    const entries: Entry[] = [];
    writeUnknown(this.#entry?.unknownKeys, entries, tag);
    if (items.length + entries.length > 0)
      elements.push(this.writer.list([symbolNode(tag), ...items], entries));
  }

  /** These come last, since `omitted` and `frames` list what was met on the way. */
  #graphKeys(): Entry[] {
    const { graph, writer } = this;
    const entries: Entry[] = writer.isVersioned ? [entryOf(VERSION_KEY, integerNode(FORMAT_VERSION))] : [];
    const addExtension = (name: string, value: SExp): void => {
      entries.push(writer.extension(entryOf(name, value)));
    };
    GRAPH_KEYS.write(graph, entries, writer);
    if (graph.facts.size > 0)
      addExtension(
        'facts',
        FACTS.write(
          GRAPH_FACTS.filter((fact) => graph.facts.has(fact)),
          writer,
        ),
      );
    if (graph.missing.length > 0) addExtension('missing', MISSING.write(graph.missing, writer));
    if (this.#entry === undefined) addExtension('is_graph_entry', booleanNode(false));
    else {
      if (this.#entry.deoptId === undefined && !writer.isVersioned)
        entries.push(entryOf('deopt_id', integerNode(-1)));
      this.#addBlockKeys(this.#entry, entries);
    }
    if (writer.origins.length > 0) addExtension('frames', FRAMES.write(framesIn(writer.origins), writer));
    if (writer.omitted.size > 0) {
      const omitted = Array.from(writer.omitted, (value) => [value, value.omission!] as const);
      addExtension('omitted', OMITTED.write(omitted, writer));
    }
    return entries;
  }

  #addBlockKeys(block: Block, entries: Entry[]): Entry[] {
    const { writer } = this;
    BLOCK_KEYS.write(block, entries, writer);
    if (block !== this.#entry && block.kind !== 'target') {
      const kind = entryOf('block_type', BLOCK_KIND.write(block.kind, writer));
      if (writer.isVersioned) entries.unshift(kind);
      else entries.push(kind);
    }
    const isGraphEntry = block === this.graph.blocks[0] && block.kind === 'graph';
    if (isGraphEntry ? this.#listsEntrySuccessors : block.entrySuccessors.length > 0) {
      entries.push(writer.extension(entryOf('successors', BLOCKS.write(block.entrySuccessors, writer))));
    }
    if (this.#jumpWithoutEdges !== undefined && terminatorOf(block) === this.#jumpWithoutEdges) {
      entries.push(writer.extension(entryOf('implies_edges', booleanNode(false))));
    }
    writeUnknown(block.unknownKeys, entries);
    return entries;
  }

  #writeDefinitions(head: SExp[], block: Block): SExp[] {
    for (const definition of block.initialDefinitions) head.push(writeInstruction(definition, this.writer));
    return head;
  }

  #writeEntry(block: Block): SExp {
    const { writer } = this;
    const elements = this.#writeDefinitions(
      [ENTRY_KIND.write(block.kind, writer), BLOCK.write(block, writer)],
      block,
    );
    return writer.list(elements, writer.isVersioned ? [] : this.#addBlockKeys(block, []));
  }

  #writeBlock(block: Block): SExp {
    const { writer } = this;
    const elements = [symbolNode('Block'), BLOCK.write(block, writer)];
    if (block.initialDefinitions.length > 0 && !this.#listed.has(block)) {
      elements.push(writer.extension(listNode(this.#writeDefinitions([symbolNode('Initial')], block))));
    }
    for (const phi of block.phis) elements.push(writeInstruction(phi, writer));
    for (const instruction of block.body) {
      const successors = instruction === this.#impliedJump ? [] : instruction.successors;
      if (instruction.opcode.successorCount === 'any' && successors.length > 0) writer.usesExtension = true;
      elements.push(writeInstruction(instruction, writer, successors));
    }
    return writer.list(elements, this.#addBlockKeys(block, []));
  }
}
