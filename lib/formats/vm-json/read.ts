import { type Diagnostic, diagnose } from '../../diagnostics/diagnostic.js';
import type { RuleId, Severity } from '../../diagnostics/rules.js';
import { LIMITS } from '../../diagnostics/limits.js';
import type { Source } from '../../diagnostics/source.js';
import { type Block, type BlockKind, markUncheckedEntry } from '../../il/block.js';
import { GraphBuilder } from '../../il/builder.js';
import type { ReadResult } from '../../il/graph.js';
import { Instruction, Use } from '../../il/instruction.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import { inferFacts } from '../../vm/facts.js';
import { applyData, typeFrom } from './data.js';
import { findTooDeep, isObject, type Json, type JsonObject, parseJson } from './parse.js';

export const BLOCK_KINDS = new Map<string, BlockKind>([
  ['GraphEntry', 'graph'],
  ['FunctionEntry', 'normal'],
  ['NativeEntry', 'native'],
  ['OsrEntry', 'osr'],
  ['CatchBlockEntry', 'catch'],
  ['TryEntry', 'try'],
  ['IndirectEntry', 'indirect'],
  ['JoinEntry', 'join'],
  ['TargetEntry', 'target'],
]);

/** Unwinds the reader at the first value of the wrong shape. It never leaves this file. */
class Malformed extends Error {}

function describe(json: Json | undefined): string {
  if (json === undefined) return 'nothing';
  if (typeof json !== 'object' || json === null) return JSON.stringify(json).slice(0, 40);
  return Array.isArray(json) ? 'an array' : 'an object';
}

function expected(what: string, found: Json | undefined): never {
  throw new Malformed(`expected ${what}, found ${describe(found)}`);
}

function objectOf(json: Json | undefined, what: string): JsonObject {
  return isObject(json) ? json : expected(`${what} to be an object`, json);
}

function listOf(json: Json | undefined, key: string): Json[] {
  return json === undefined ? [] : Array.isArray(json) ? json : expected(`"${key}" to be an array`, json);
}

function idOf(json: Json | undefined, what: string): number {
  return typeof json === 'number' && Number.isSafeInteger(json) && json >= 0
    ? json + 0
    : expected(what, json);
}

function nameOf(json: Json | undefined, what: string): string {
  return typeof json === 'string' ? json : expected(what, json);
}

class JsonGraphReader {
  readonly builder = new GraphBuilder();
  readonly diagnostics: Diagnostic[] = [];
  /** The `"o"` key of the block or instruction being read. JSON.parse keeps no places, but each has one such key. */
  offset = 0;
  readonly #opcodeKeys = /"o"\s*:/g;
  #descriptions: JsonObject = {};

  constructor(private readonly source: Source) {
    this.builder.graph.source = source;
  }

  report(severity: Severity, rule: RuleId, message: string): void {
    const { name, pass } = this.builder.graph;
    this.diagnostics.push(
      diagnose(this.source, this.offset, 3, { severity, rule, message, function: name || undefined, pass }),
    );
  }

  readGraph(json: Json): void {
    const root = objectOf(json, 'a graph');
    const { graph } = this.builder;
    if (root.f !== undefined) graph.name = nameOf(root.f, 'the function\'s name in "f"');
    if (root.p !== undefined) graph.pass = nameOf(root.p, 'the pass\'s name in "p"');
    if (root.desc !== undefined) this.#descriptions = objectOf(root.desc, '"desc"');
    if (!Array.isArray(root.b) || root.b.length === 0) expected('the blocks in "b"', root.b);
    const blocks = root.b.map((block) => this.#readBlock(objectOf(block, 'a block')));
    markUncheckedEntry(blocks);
    if (graph.blocks[0] !== graph.entry || graph.entry.kind !== 'graph')
      graph.missing.push('its start is missing');

    // The text dump lists blocks in code order, so this keeps `cbo` and makes the two alike.
    const ordered = listOf(root.cbo, 'cbo').map((index) => blocks[idOf(index, 'a place in "b" in "cbo"')]);
    const placed = new Set(ordered.filter((block) => block !== undefined));
    if (placed.size === blocks.length && ordered[0] === graph.entry) graph.blocks = [...placed];
  }

  #advance(): number {
    this.offset = this.#opcodeKeys.exec(this.source.text)?.index ?? this.offset;
    return this.offset;
  }

  #blockNamed(json: Json | undefined, key: string): Block {
    return this.builder.block(idOf(json, `a block's id in "${key}"`));
  }

  #readBlock(json: JsonObject): Block {
    const offset = this.#advance();
    const kindName = nameOf(json.o, 'the block\'s kind in "o"');
    const kind = BLOCK_KINDS.get(kindName) ?? 'unknown';
    if (kind === 'unknown') this.builder.graph.missing.push(`the block kind ${kindName} is not known`);
    const block = this.builder.defineBlock(idOf(json.b, 'the block\'s id in "b"'), kind, offset);
    if (kind === 'try')
      block.entrySuccessors = [
        this.#blockNamed(json.tryBody, 'tryBody'),
        this.#blockNamed(json.catches, 'catches'),
      ];
    block.initialDefinitions = listOf(json.d, 'd').map((definition) => this.#readInstruction(definition));
    for (const instruction of listOf(json.is, 'is'))
      this.builder.append(block, this.#readInstruction(instruction));
    return block;
  }

  #readInstruction(item: Json, isComparison = false): Instruction {
    const offset = this.#advance();
    const json = objectOf(item, 'an instruction');
    const opcode = opcodeNamed(nameOf(json.o, 'the opcode in "o"') || expected('the opcode in "o"', ''));
    const isBranch = opcode.successorCount === 2;
    if (isBranch && isComparison) expected('a comparison in "cc"', json.o);
    const comparison = isBranch
      ? this.#readInstruction(objectOf(json.cc, 'a Branch\'s "cc"'), true)
      : undefined;
    const inputs = listOf(json.i, 'i').map((id) => {
      const value =
        id === -1
          ? this.builder.value(0, 'unnamed')
          : this.builder.value(idOf(id, 'a value\'s number in "i"'));
      return new Use(value, offset);
    });
    const instruction = new Instruction(opcode, inputs, comparison);
    instruction.offset = offset;
    if (json.v !== undefined)
      instruction.result = this.builder.value(idOf(json.v, 'a value\'s number in "v"'));
    if (json.T !== undefined) instruction.type = typeFrom(objectOf(json.T, '"T"'));
    if (json.s !== undefined)
      instruction.successors = listOf(json.s, 's').map((id) => this.#blockNamed(id, 's'));

    const names = Object.hasOwn(this.#descriptions, opcode.name)
      ? this.#descriptions[opcode.name]
      : undefined;
    const unplaced = applyData(instruction, listOf(names, 'desc'), listOf(json.d, 'd'));
    if (unplaced.length > 0) instruction.trailer = unplaced.join(', ');
    if (!opcode.isKnown)
      this.report(
        'note',
        'not-understood',
        `${opcode.name} is not a known opcode; its inputs and data are kept`,
      );
    else if (unplaced.length > 0)
      this.report('note', 'not-understood', `some data of this ${opcode.name} is kept as text`);
    return instruction;
  }
}

/** Reads one graph of a `--print-flow-graph-as-json` dump. */
export function readVmJson(source: Source): ReadResult {
  const reader = new JsonGraphReader(source);
  const tooDeep = findTooDeep(source.text);
  if (tooDeep >= 0) {
    reader.offset = tooDeep;
    reader.report(
      'error',
      'limit',
      `arrays and objects are nested deeper than the limit of ${LIMITS.nestingDepth}`,
    );
    return { graph: undefined, diagnostics: reader.diagnostics };
  }
  try {
    reader.readGraph(parseJson(source.text));
  } catch (error) {
    if (error instanceof Malformed) reader.report('error', 'malformed', error.message);
    else if (error instanceof SyntaxError) reportSyntaxError(reader, error, source.text);
    else throw error;
    return { graph: undefined, diagnostics: reader.diagnostics };
  }
  const graph = reader.builder.finish();
  inferFacts(graph, 'json');
  return { graph, diagnostics: reader.diagnostics };
}

function reportSyntaxError(reader: JsonGraphReader, { message }: SyntaxError, text: string): void {
  const end = text.trimEnd().length;
  const stated = /at position (\d+)/.exec(message)?.[1];
  reader.offset = Math.min(
    end,
    stated === undefined ? (message.includes('end of') ? end : 0) : Number(stated),
  );
  const cause =
    reader.offset >= end
      ? 'it stops in the middle of a graph'
      : message.replace(/ in JSON at position.*/s, '');
  reader.report('error', 'syntax', `this is not valid JSON: ${cause}`);
}
