import { Analyses } from '../../analysis/analyses.js';
import type { AttributeName, Attributes } from '../../il/attributes.js';
import { type Block, instructionsOf, successorsOf } from '../../il/block.js';
import { type CompileType, printedTypeText } from '../../il/compile-type.js';
import type { FlowGraph } from '../../il/graph.js';
import { framesOf, type Instruction, type Node, typeAtUse } from '../../il/instruction.js';
import { codeSize } from '../../il/machine-code.js';
import { chainOf, hasWholeChain, type Origin } from '../../il/origin.js';
import type { RangeBound } from '../../il/range.js';
import { Value } from '../../il/value.js';
import { shortFunctionName } from '../../vm/function-name.js';
import { printBound, printConstraint } from '../vm-text/range.js';

/** One line of JSON for scripts to read. It has no places in the source, so one graph always gives one text. */
export function writeJson(graph: FlowGraph): string {
  const { dominators, loops } = new Analyses(graph);
  const document = {
    function: graph.name,
    pass: graph.pass ?? null,
    functionKind: graph.functionKind,
    missing: graph.missing.length > 0 ? graph.missing : undefined,
    blocks: graph.blocks.map((block) => ({
      id: block.name,
      kind: block.kind,
      predecessors: namesOf(block.predecessors),
      successors: namesOf(successorsOf(block)),
      idom: dominators.immediateDominator(block)?.name ?? null,
      loopDepth: loops.depthOf(block),
      tryIndex: block.tryIndex,
      catchTryIndex: block.catchTryIndex,
      moves: block.moves,
      ...nodeFields(block),
      instructions: instructionsOf(block).map(instructionFields),
    })),
    slowPaths: graph.slowPaths,
    codeBytes: graph.codeBytes,
  };
  return `${stringify(document)}\n`;
}

function namesOf(blocks: readonly Block[]): string[] {
  return blocks.map(({ name }) => name);
}

function instructionFields(instruction: Instruction): object {
  const { opcode, result, inputs, successors, comparison, attributes, range } = instruction;
  const inputTypes = inputs.map((use) => typeField(typeAtUse(use)));
  return {
    op: opcode.name,
    result,
    inputs: inputs.map((use) => use.value),
    inputTypes:
      comparison === undefined && inputTypes.some((type) => type !== undefined) ? inputTypes : undefined,
    successors: successors.length > 0 ? namesOf(successors) : undefined,
    comparison: comparison && instructionFields(comparison),
    attributes:
      Object.keys(attributes).length === 0
        ? undefined
        : new Map(opcode.attributes.map((name) => [name, attributeField(attributes, name)])),
    type: typeField(instruction.type),
    range: range && { min: boundField(range.min), max: boundField(range.max) },
    representation: instruction.representation,
    ...nodeFields(instruction),
  };
}

function nodeFields(node: Node): object {
  const frames = framesOf(node.environment).map(({ entries, deoptId }) => ({
    values: entries.map((use) => use.value),
    locations: entries.some((use) => use.location !== undefined)
      ? entries.map((use) => use.location)
      : undefined,
    deoptId,
  }));
  return {
    deoptId: node.deoptId,
    tokenPosition: node.tokenPosition,
    inliningId: node.inliningId,
    origin: originField(node.origin),
    position: node.position,
    environment: frames.length > 0 ? frames : undefined,
    cut: node.isCut || undefined,
    trailer: node.trailer,
    codeSize: node.code && codeSize(node.code),
    code: node.code,
    unknownKeys: node.unknownKeys,
  };
}

/** An origin as every JSON output spells it. One that has no line is left out. */
export function originField(origin: Origin | undefined): object | undefined {
  if (origin?.line === undefined) return undefined;
  const [own, ...callers] = chainOf(origin).map(({ frame, line }) => ({
    function: shortFunctionName(frame.function),
    file: frame.file,
    line,
  }));
  return {
    ...own,
    inlinedInto: hasWholeChain(origin) ? callers : undefined,
    isInferred: origin.isInferred === true,
  };
}

function attributeField(attributes: Attributes, name: AttributeName): unknown {
  const { constraint } = attributes;
  return name === 'constraint' && constraint !== undefined ? printConstraint(constraint) : attributes[name];
}

function typeField(type: CompileType | undefined): CompileType | string | undefined {
  return type?.kind === 'printed' ? printedTypeText(type) : type;
}

function boundField(bound: RangeBound): bigint | string {
  return bound.kind === 'constant' ? bound.value : printBound(bound);
}

/** Like JSON.stringify, but integers are exact, and the doubles that JSON cannot spell are strings. */
function stringify(data: unknown): string {
  if (typeof data === 'bigint') return String(data);
  if (typeof data === 'number' && !Number.isFinite(data)) return `"${data}"`;
  if (Object.is(data, -0)) return '-0.0';
  if (typeof data !== 'object' || data === null) return JSON.stringify(data ?? null);
  if (data instanceof Value) return `"${data.name}"`;
  if (Array.isArray(data) || data instanceof Set)
    return `[${Array.from(data as Iterable<unknown>, stringify).join(',')}]`;
  // Dart values keep their `offset` in the source; an attribute of that name comes in a Map.
  const entries: [string, unknown][] =
    data instanceof Map
      ? [...(data as Map<string, unknown>)]
      : Object.entries(data).filter(([key]) => key !== 'offset');
  const members = entries.filter(([, value]) => value !== undefined);
  return `{${members.map(([key, value]) => `${JSON.stringify(key)}:${stringify(value)}`).join(',')}}`;
}
