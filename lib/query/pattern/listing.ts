/*
 * A graph's S-expression as a list of lines, which is what a pattern is matched against. A graph is printed in two
 * ways, as `convert` does and as a golden has it, and a form may have been pasted from either.
 */
import { append, getOrAdd } from '../../common/maps.js';
import { normalizeGraph } from '../../compare/normalize.js';
import { isBlockName, isValueName } from '../../formats/sexp/names.js';
import { serializeGraph } from '../../formats/sexp/write.js';
import { Block, instructionsOf } from '../../il/block.js';
import { cloneGraph } from '../../il/clone.js';
import { eachUse, type FlowGraph } from '../../il/graph.js';
import { Instruction } from '../../il/instruction.js';
import { listNode, type SExp, type SList, symbolNode, tagOf } from '../../sexp/tree.js';
import { type Dialect, dialectOf } from '../../vm/dialect.js';
import { namesOpcode } from '../names.js';

/** An instruction, or the head of a block or a section. */
export interface Line {
  readonly position: number;
  /** The position of the last line that this one holds, or else its own. */
  end: number;
  /** The tag of a block or a section. An instruction has none. */
  readonly group: string | undefined;
  readonly tree: SList;
  readonly node: Instruction | Block | undefined;
  /** The same in the graph that was given, which has the origins and the offsets. */
  readonly original: Instruction | Block | undefined;
  /** The same for the line in both listings. */
  readonly id: string;
  /** A parameter is printed under `Entries`. It is listed again in its block, where only a `Block` form sees it. */
  readonly isRepeat: boolean;
}

/** The name in `v1`, `(v1 v2)`, `(value v1)` or `(at v1 rax)`, or that of a block. */
export function nameIn(node: SExp | undefined): string | undefined {
  if (node?.kind === 'symbol') return isValueName(node.value) || isBlockName(node) ? node.value : undefined;
  if (node?.kind !== 'list') return undefined;
  const tag = tagOf(node);
  return nameIn(node.elements[tag === 'value' || tag === 'at' ? 1 : 0]);
}

/** The list of the instruction itself, without its `def`. The pool prints a `Constant` as its value alone. */
export function bodyOf(tree: SList, { opcode }: Instruction): SList {
  const held = tagOf(tree) === 'def' ? tree.elements[2]! : tree;
  if (held.kind === 'list' && (opcode.name !== 'Constant' || tagOf(held) === 'Constant')) return held;
  return listNode([symbolNode('Constant'), held]);
}

/** Whether the instruction may have operands, or be of a kind, that the dump does not show. */
export function isMurky(instruction: Instruction): boolean {
  const { opcode, attributes, comparison, isCut } = instruction;
  if (isCut || !opcode.isKnown || opcode.spec.hidesInputs === true || attributes.text !== undefined)
    return true;
  return comparison === undefined ? opcode.successorCount === 2 : isMurky(comparison);
}

function nodesOf(graph: FlowGraph): (Block | Instruction)[] {
  return graph.blocks.flatMap((block) => [block, ...instructionsOf(block)]);
}

/** The block that each section prints. A broken graph may have a name twice; under `Entries` it then means the first. */
function blocksOfSections({ elements }: SList, { blocks }: FlowGraph): Map<SExp, Block> {
  const sections = elements.filter((section) => tagOf(section) === 'Block');
  // The graph entry may have no section.
  const printed = blocks.slice(blocks.length - sections.length);
  const byName = new Map(printed.toReversed().map((block) => [block.name, block]));
  const found = new Map(sections.map((section, at) => [section, printed[at]!]));
  const entries = elements.find((section) => tagOf(section) === 'Entries') as SList | undefined;
  for (const entry of entries?.elements.slice(1) ?? [])
    found.set(entry, byName.get(nameIn((entry as SList).elements[1])!)!);
  return found;
}

export class Listing {
  readonly lines: Line[] = [];
  /** Some value is used whose constant the VM did not print. */
  hidesConstants = false;
  readonly #byId = new Map<string, Line>();
  readonly #definitions = new Map<string, Line>();
  readonly #mentions = new Map<string, Line[]>();
  readonly #byHead = new Map<string, Line[]>();
  /** The lines that may mention any name. */
  readonly #murky: Line[] = [];
  readonly #blocks: ReadonlyMap<SExp, Block>;

  /** `numberOf` gives the place of one of the graph's blocks and instructions among `originals`. */
  constructor(
    readonly graph: FlowGraph,
    readonly printer: Dialect['printer'],
    private readonly originals: readonly (Block | Instruction)[],
    private readonly numberOf: (node: Block | Instruction) => number,
  ) {
    const tree = serializeGraph(graph);
    this.#blocks = blocksOfSections(tree, graph);
    const whole = this.#add('FlowGraph', tree, undefined);
    const entries = new Map<Block | undefined, readonly SExp[]>();
    for (const section of tree.elements.slice(2)) {
      if (section.kind === 'list' && tagOf(section) !== 'SlowPaths') this.#addSection(section, entries);
    }
    whole.end = this.lines.length - 1;
    eachUse(graph, ({ value }) => {
      this.hidesConstants ||= value.omission === 'constant' || value.omission === 'cut';
    });
  }

  #addSection(tree: SList, entries: Map<Block | undefined, readonly SExp[]>): void {
    const tag = tagOf(tree)!;
    const block = this.#blocks.get(tree);
    const line = this.#add(tag, tree, block);
    const held = tree.elements.slice(block === undefined ? 1 : 2);
    if (tag === 'Entries') for (const entry of held) this.#addSection(entry as SList, entries);
    else if (block === undefined) this.#addInstructions(held, this.graph.entry.initialDefinitions);
    else if (tag !== 'Block') {
      entries.set(block, held);
      this.#addInstructions(held, block.initialDefinitions);
    } else {
      const initial = tagOf(held[0]) === 'Initial' ? (held.shift() as SList).elements.slice(1) : undefined;
      this.#addInstructions(initial ?? entries.get(block) ?? [], block.initialDefinitions, !initial);
      this.#addInstructions(held, [...block.phis, ...block.body]);
    }
    line.end = this.lines.length - 1;
  }

  #addInstructions(trees: readonly SExp[], instructions: readonly Instruction[], isRepeat = false): void {
    for (const [at, tree] of trees.entries()) this.#add(undefined, tree as SList, instructions[at], isRepeat);
  }

  #add(group: string | undefined, tree: SList, node: Line['node'], isRepeat = false): Line {
    const position = this.lines.length;
    const number = node === undefined ? -1 : this.numberOf(node);
    const id = `${group ?? isRepeat} ${number}`;
    const line = {
      position,
      end: position,
      group,
      tree,
      node,
      original: this.originals[number],
      id,
      isRepeat,
    };
    this.lines.push(line);
    this.#byId.set(id, line);
    const isDefinition = node instanceof Block ? group === 'Block' : !isRepeat;
    const name = node instanceof Block ? node.name : node?.result?.name;
    if (name !== undefined && isDefinition) this.#definitions.set(name, line);
    if (node instanceof Block) append(this.#mentions, node.name, line);
    else if (node !== undefined && (isMurky(node) || node.opcode.successorCount === 'any'))
      this.#murky.push(line);
    else if (node !== undefined) this.#noteMentions(tree, line);
    return line;
  }

  #noteMentions(node: SExp, line: Line): void {
    if (node.kind === 'list') for (const element of node.elements) this.#noteMentions(element, line);
    const name = node.kind === 'symbol' ? nameIn(node) : undefined;
    if (name !== undefined && this.#mentions.get(name)?.at(-1) !== line) append(this.#mentions, name, line);
  }

  /** The line that defines an SSA value or a block. */
  definitionOf(name: string): Line | undefined {
    return /^[vB]/.test(name) ? this.#definitions.get(name) : undefined;
  }

  /** This listing's line for one of the other listing. */
  twinOf(line: Line): Line | undefined {
    return this.#byId.get(line.id);
  }

  /** The lines that may have this name outside their maps, in order. */
  mentioning(name: string): readonly Line[] {
    const lines = this.#mentions.get(name) ?? [];
    if (this.#murky.length === 0) return lines;
    return getOrAdd(this.#byHead, `?${name}`, () =>
      lines.concat(this.#murky).sort((a, b) => a.position - b.position),
    );
  }

  groupsTagged(tag: string): readonly Line[] {
    return getOrAdd(this.#byHead, `(${tag}`, () => this.lines.filter(({ group }) => group === tag));
  }

  /** The instructions that an opcode's name or a glob may fit. */
  instructionsNamed(name: string): readonly Line[] {
    const mayFit = (instruction: Instruction): boolean =>
      isMurky(instruction) ||
      namesOpcode(name, instruction.opcode) ||
      (instruction.comparison !== undefined && mayFit(instruction.comparison));
    return getOrAdd(this.#byHead, ` ${name}`, () =>
      this.lines.filter(({ node }) => node instanceof Instruction && mayFit(node)),
    );
  }
}

/** Both listings of a graph. The normal form costs more, and is made when it is first asked for. */
export class Listings {
  readonly printed: Listing;
  readonly #nodes: readonly (Block | Instruction)[];
  #normal: Listing | undefined;

  constructor(readonly graph: FlowGraph) {
    this.#nodes = nodesOf(graph);
    const numbers = new Map(this.#nodes.map((node, number) => [node, number]));
    this.printed = new Listing(graph, dialectOf(graph).printer, this.#nodes, (node) => numbers.get(node)!);
  }

  get normal(): Listing {
    if (this.#normal !== undefined) return this.#normal;
    // The normal form keeps offsets and nothing reads them, so they can carry each node's number through it.
    const copy = cloneGraph(this.graph);
    for (const [number, node] of nodesOf(copy).entries()) node.offset = number;
    const normal = normalizeGraph(copy);
    return (this.#normal = new Listing(normal, this.printed.printer, this.#nodes, ({ offset }) => offset));
  }

  otherThan(listing: Listing): Listing {
    return listing === this.printed ? this.normal : this.printed;
  }
}
