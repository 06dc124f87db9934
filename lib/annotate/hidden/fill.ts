/* Fills in what the VM's text hides of a graph, from the compiler's other output. What is not certain stays absent. */
import { type AttributeName, type Attributes, setAttribute } from '../../il/attributes.js';
import { instructionsOf, terminatorOf } from '../../il/block.js';
import type { FlowGraph } from '../../il/graph.js';
import { isStringConstant } from '../../il/hidden.js';
import type { Instruction } from '../../il/instruction.js';
import { linkGraph } from '../../il/link.js';
import type { FunctionRecord, ProgramRecords } from '../records.js';
import { findCallees, findExtendedTypes } from './callees.js';
import { counterpartsIn } from './counterparts.js';
import { describeField, findFields } from './fields.js';
import type { Compiled, Finder } from './findings.js';
import { findJumpTables, findNegations, findStrings } from './json-twin.js';
import { listingOf } from './listing.js';
import { describeNumbers } from './numbers.js';
import { findOperations } from './operations.js';
import { findConstants } from './pool-constants.js';
import { describeStatic, findStatics } from './statics.js';
import { X64 } from './x64.js';

const FINDERS: readonly Finder[] = [
  findCallees,
  findExtendedTypes,
  findFields,
  findStatics,
  findOperations,
  findNegations,
  findStrings,
  findConstants,
];

const MACHINES = [X64];

type Counterparts = ReadonlyMap<Instruction, Instruction>;

function addAttributes(instruction: Instruction, found: Attributes): void {
  const subject = instruction.comparison ?? instruction;
  // Lines that print alike may share their attributes.
  const attributes = { ...subject.attributes };
  for (const name of Object.keys(found) as AttributeName[])
    if (found[name] !== undefined) setAttribute(attributes, name, found[name]);
  subject.attributes = attributes;
}

/** What holds of an earlier form of the instruction too. */
function lasting(found: Attributes, { comparison }: Instruction): Attributes {
  // A pass may fold a negation into the test that it negates, and a multiplication into an index's unit.
  return { ...found, index_scale: undefined, operator: comparison && found.operator };
}

function orderJumpTables(
  graph: FlowGraph,
  counterparts: Counterparts,
  tables: Map<Instruction, number[]>,
): void {
  const jumps = graph.blocks
    .flatMap((block) => terminatorOf(block) ?? [])
    .filter(({ opcode }) => opcode.successorCount === 'any');
  if (jumps.length === 0) return;
  const blocks = new Map(graph.blocks.map((block) => [block.id, block]));
  const orders = jumps.map((jump) => {
    const targets = tables.get(counterparts.get(jump)!)?.map((id) => blocks.get(id));
    const isTheSameSet =
      jump.successors.length === 0
        ? targets?.every((target) => target?.kind === 'target' && target.predecessors.length === 0)
        : targets?.length === jump.successors.length &&
          jump.successors.every((each) => targets.includes(each));
    return isTheSameSet ? targets?.filter((target) => target !== undefined) : undefined;
  });
  if (!orders.every((order) => order !== undefined)) return;
  jumps.forEach((jump, place) => {
    jump.successors = orders[place]!;
  });
  graph.facts.add('ordered_tables');
  linkGraph(graph);
}

/**
 * `final` is the function's final graph with its machine code and inlining ids. The result changes a graph of any
 * pass of that compilation in place.
 */
export function hiddenPartFiller(
  record: FunctionRecord,
  program: ProgramRecords,
  final: FlowGraph,
): (graph: FlowGraph) => void {
  const instructions = final.blocks.flatMap(instructionsOf);
  const machine = MACHINES.find((each) =>
    [...final.blocks, ...instructions].some((node) => each.recognizes(listingOf(node))),
  );
  const compiled: Compiled = { record, program, final, instructions, machine };
  const findings = new Map<Instruction | undefined, Attributes>();
  for (const find of FINDERS) {
    for (const [instruction, found] of find(compiled))
      findings.set(instruction, { ...findings.get(instruction), ...found });
  }
  const tables = findJumpTables(compiled);

  return (graph) => {
    const counterparts = counterpartsIn(graph, instructions);
    const isFinal = graph.facts.has('registers_allocated');
    const usedStrings: boolean[] = [];
    for (const instruction of graph.blocks.flatMap(instructionsOf)) {
      for (const { definition } of instruction.inputs.map(({ value }) => value)) {
        if (definition?.opcode.classes.has('constant') && isStringConstant(definition))
          usedStrings.push(findings.has(counterparts.get(definition)));
      }
      if ((instruction.comparison ?? instruction).opcode.spec.found === undefined) continue;
      const found = findings.get(counterparts.get(instruction));
      if (found !== undefined) addAttributes(instruction, isFinal ? found : lasting(found, instruction));
      else {
        addAttributes(instruction, describeField(instruction, program));
        addAttributes(instruction, describeStatic(instruction, program));
      }
    }
    for (const [instruction, found] of describeNumbers(graph, program)) addAttributes(instruction, found);
    if (usedStrings.length > 0 && usedStrings.every(Boolean)) graph.facts.add('whole_strings');
    orderJumpTables(graph, counterparts, tables);
  };
}
