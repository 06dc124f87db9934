/* The normal form: one text for a graph, whatever its numbering, its order of blocks and its checkout. */
import { getOrAdd } from '../common/maps.js';
import { type Block, terminatorOf } from '../il/block.js';
import { cloneGraph, replaceValues } from '../il/clone.js';
import { eachInstruction, eachUse, type FlowGraph } from '../il/graph.js';
import type { Instruction, Node, Use } from '../il/instruction.js';
import { linkGraph } from '../il/link.js';
import type { Value } from '../il/value.js';
import { ALL_DETAILS, chooseDetails, type DetailOptions, type Details } from './details.js';
import { dialectOf } from '../vm/dialect.js';
import { isIdentifiedByType } from './properties.js';
import { replaceShiftingNumbers } from './shifting-numbers.js';
import { type Outline, outlineOf, phiSourcesOf } from './outline.js';
import { assertionUrisOf, type HashLabeler, stableAttributes, stableData, stableName } from '../vm/stable.js';

/** What a normal form keeps unless told otherwise. */
const NORMAL_DETAILS: Details = { ...ALL_DETAILS, moves: false };

/** Hands out dense numbers, one for each old one. */
class Numbering<Old> {
  readonly #numbers = new Map<Old, number>();

  numberFor(old: Old): number {
    return getOrAdd(this.#numbers, old, () => this.#numbers.size);
  }
}

/**
 * Drops register moves. One stays if the verifier needs it: the VM cut the goto off its line, or it is out of place.
 */
function dropMoves(block: Block): void {
  block.moves = undefined;
  const end = block.body.findIndex(({ opcode }) => opcode.isControl);
  const strayPhi = block.body.findLastIndex(({ opcode }) => opcode.classes.has('phi'));
  block.body = block.body.filter((instruction, place) => {
    delete instruction.attributes.moves;
    if (!instruction.opcode.classes.has('move') || instruction.isCut) return true;
    return (end >= 0 && place > end) || place < strayPhi;
  });
}

function stripNode(node: Node, details: Details): void {
  node.deoptId = node.tokenPosition = node.inliningId = node.origin = node.position = node.code = undefined;
  if (!details.moves) node.trailer = undefined;
  if (!details.environments) node.environment = undefined;
  for (let frame = node.environment; frame !== undefined; frame = frame.outer) frame.deoptId = undefined;
}

function stripInstruction(instruction: Instruction, details: Details): void {
  stripNode(instruction, details);
  if (!details.ranges) instruction.range = undefined;
  if (details.types) return;
  if (!isIdentifiedByType(instruction)) instruction.type = undefined;
  delete instruction.attributes.result_type;
}

function strip(graph: FlowGraph, details: Details): void {
  graph.name = stableName(graph.name);
  graph.functionKind &&= stableName(graph.functionKind);
  graph.pass &&= stableName(graph.pass);
  graph.llvmIndex = graph.slowPaths = graph.codeBytes = undefined;
  // An OSR id is a deopt id. All that stays is that there is one.
  graph.osrId &&= 0;
  graph.facts.add('no_deopt_ids');
  for (const block of graph.blocks) {
    stripNode(block, details);
    if (!details.moves) dropMoves(block);
  }
  eachInstruction(graph, (instruction) => {
    stripInstruction(instruction, details);
    if (instruction.comparison !== undefined) stripInstruction(instruction.comparison, details);
  });
  eachUse(graph, (use) => {
    if (!details.moves) use.location = undefined;
    if (!details.types) use.type = undefined;
  });
  linkGraph(graph);
}

/** Rearranges a phi's inputs. One that the VM cut short keeps those that still lead the list. */
function permuteInputs(phi: Instruction, places: readonly number[], isCut: boolean): void {
  const { inputs } = phi;
  if (inputs.length !== places.length && !(isCut && inputs.length < places.length)) return;
  const permuted = places.map((place): Use | undefined => inputs[place]);
  inputs.length = 0;
  for (const use of permuted) {
    if (use === undefined) break;
    inputs.push(use);
  }
}

function renumberBlocks(graph: FlowGraph, { headers, items }: Outline): void {
  const sources = graph.blocks.map(phiSourcesOf);
  const named = new Set([graph.entry, ...items.flatMap((item) => item.block ?? [])]);
  for (const block of graph.blocks) for (const source of block.declaredPredecessors ?? []) named.add(source);
  const numbering = new Numbering<number>();
  for (const block of named) block.id = numbering.numberFor(block.id);

  for (const block of graph.blocks) {
    const from = sources[block.index]!;
    const places = from.map((_, place) => place).sort((a, b) => from[a]!.id - from[b]!.id);
    for (const phi of block.phis) permuteInputs(phi, places, phi.isCut || block.isCut);
    block.declaredPredecessors &&= block.declaredPredecessors.toSorted((a, b) => a.id - b.id);
  }
  for (const item of items) {
    if (!item.hasUnorderedSuccessors) continue;
    // A reader finds these edges in the order of the blocks.
    const successors = item.successors.map((successor) => successor.block!);
    if (item.block !== undefined) item.block.entrySuccessors = successors;
    else if (item.instruction === terminatorOf(item.header.block!)) {
      item.instruction!.successors = successors.sort((a, b) => a.id - b.id);
    }
  }
  graph.blocks = headers.map((header) => header.block!);
  for (const { block, members } of headers) {
    block!.initialDefinitions = members
      .slice(0, block!.initialDefinitions.length)
      .map((item) => item.instruction!);
  }
}

function renumberValues(graph: FlowGraph, { items }: Outline): void {
  const values = new Set<Value>();
  const note = (value: Value): Value => {
    if (value.kind === 'ssa') values.add(value);
    return value;
  };
  for (const { value } of items) if (value !== undefined) note(value);
  // The second half of a pair is a value of its own where it is used alone.
  for (const { properties } of items) properties.mentions.forEach(note);
  eachUse(graph, ({ value, type }) => {
    note(value);
    replaceValues(type, note);
  });
  const pairs = new Set([...values].filter((value) => value.isPair).map((value) => value.id));
  const numbering = new Numbering<number>();
  for (const value of values) {
    let first = value.id;
    while (pairs.has(first - 1)) first--;
    for (let id = first; pairs.has(id); id++) numbering.numberFor(id);
    if (pairs.has(value.id)) numbering.numberFor(value.id + 1);
    value.id = numbering.numberFor(value.id);
  }
}

function stabilize(graph: FlowGraph): void {
  const hashes = new Numbering<bigint>();
  const labelHash: HashLabeler = (hash) => BigInt(hashes.numberFor(hash) + 1);
  const assertionUris = assertionUrisOf(graph);
  eachInstruction(graph, (outer) => {
    for (const instruction of outer.comparison === undefined ? [outer] : [outer, outer.comparison]) {
      instruction.attributes = stableAttributes(instruction, labelHash, assertionUris);
      instruction.type = stableData(instruction.type, labelHash);
    }
  });
  eachUse(graph, (use) => {
    use.type = stableData(use.type, labelHash);
  });
}

/**
 * A copy of `graph` with blocks and values numbered in a canonical order, and without the checkout's path,
 * private-name suffixes, type hashes, call counts, deopt ids, positions, origins, machine code or register moves. A
 * class id whose class is known has a stand-in.
 */
export function normalizeGraph(graph: FlowGraph, options: DetailOptions = {}): FlowGraph {
  return normalFormOf(graph, chooseDetails(NORMAL_DETAILS, options), false);
}

/** The normal form with all details, and with one stand-in for every class id and record shape that may shift. */
export function withBlurredNumbers(graph: FlowGraph): FlowGraph {
  return normalFormOf(graph, ALL_DETAILS, true);
}

function normalFormOf(graph: FlowGraph, details: Details, blursNumbers: boolean): FlowGraph {
  const normal = cloneGraph(graph);
  const dialect = dialectOf(graph);
  strip(normal, details);
  replaceShiftingNumbers(normal, blursNumbers);
  // What is left is all numbered, so the outline must see all of it.
  const outline = outlineOf(normal, { details: ALL_DETAILS, distance: 'same' }, dialect);
  renumberBlocks(normal, outline);
  renumberValues(normal, outline);
  linkGraph(normal);
  stabilize(normal);
  return normal;
}
