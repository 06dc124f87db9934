/* The edits by which the reducer makes a graph smaller, grouped into passes of one kind each. */
import { type AttributeName, setAttribute } from '../../il/attributes.js';
import { type Block, instructionsOf, successorsOf, terminatorOf } from '../../il/block.js';
import { partsOf } from '../../il/dart-value.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Instruction, Node } from '../../il/instruction.js';
import type { GraphEditor } from './editor.js';

/** One way to make the graph smaller. Any run of a pass's edits may be made together. */
type Edit = (editor: GraphEditor) => void;

/** Lists the edits of one kind that a graph offers, without changing it. */
export type EditPass = (graph: FlowGraph) => Edit[];

function forBlocks(
  applies: (block: Block) => boolean,
  edit: (block: Block, editor: GraphEditor) => void,
): EditPass {
  return (graph) =>
    graph.blocks
      .filter((block) => block !== graph.entry && applies(block))
      .map((block) => (editor) => {
        // An earlier edit of the same run may have changed the block.
        if (!editor.isRemoved(block) && applies(block)) edit(block, editor);
      });
}

function allInstructions(graph: FlowGraph): Instruction[] {
  return graph.blocks
    .flatMap(instructionsOf)
    .flatMap((each) => (each.comparison ? [each, each.comparison] : each));
}

function gotoTarget(block: Block): Block | undefined {
  const last = terminatorOf(block);
  return last?.opcode.successorCount === 1 && last === block.body.at(-1) ? last.successors[0] : undefined;
}

const keepSuccessor = (place: number): EditPass =>
  forBlocks(
    (block) => (successorsOf(block)[place]?.kind ?? 'catch') !== 'catch' && gotoTarget(block) === undefined,
    (block, editor) => editor.endWith(block, successorsOf(block)[place]),
  );

const exitEarly = forBlocks(
  (block) => successorsOf(block).length > 0,
  (block, editor) => editor.endWith(block, undefined),
);

const removeOrphans = forBlocks(
  (block) => block.predecessors.length === 0,
  (block, editor) => editor.removeBlock(block),
);

const removeEntries: EditPass = ({ entry }) =>
  entry.entrySuccessors.map((removed) => () => {
    const others = entry.entrySuccessors.filter((block) => block !== removed);
    if (others.some(({ kind }) => kind !== 'catch')) entry.entrySuccessors = others;
  });

const mergeBlocks = forBlocks(
  (block) => {
    const next = gotoTarget(block);
    return next?.kind === 'join' && next !== block && next.predecessors.length === 1;
  },
  (block, editor) => editor.merge(block, gotoTarget(block)!),
);

/** Sends the predecessors of a join that only jumps on straight to where it jumps. */
const skipEmptyJoins = forBlocks(
  (block) =>
    block.kind === 'join' &&
    block.phis.length + block.body.length === 1 &&
    (gotoTarget(block) ?? block) !== block &&
    block.predecessors.every((predecessor) => gotoTarget(predecessor) === block),
  (block, editor) => {
    const next = gotoTarget(block)!;
    for (const predecessor of block.predecessors) {
      editor.addEdgeLike(block, predecessor, next);
      terminatorOf(predecessor)!.successors = [next];
    }
    editor.removeBlock(block);
  },
);

const removeInstructions: EditPass = (graph) =>
  graph.blocks
    .flatMap(instructionsOf)
    .filter((instruction) => !instruction.opcode.isControl || instruction !== instruction.block?.body.at(-1))
    .map((instruction) => (editor) => editor.removeInstruction(instruction));

function removeFrom<T>(list: T[], item: T): void {
  list.splice(list.indexOf(item), 1);
}

const removeOperands: EditPass = (graph) =>
  allInstructions(graph).flatMap(({ opcode, inputs, attributes, comparison }) => {
    if (comparison !== undefined || opcode.classes.has('phi')) return [];
    const fewest = Math.max(opcode.minInputs, opcode.classes.has('dynamic-call') ? opcode.minInputs + 1 : 0);
    return (inputs.length > fewest ? inputs : []).map((use) => () => {
      if (inputs.length <= fewest) return;
      setAttribute(attributes, 'slot_names', attributes.slot_names?.toSpliced(inputs.indexOf(use), 1));
      if (attributes.args_len) attributes.args_len--;
      removeFrom(inputs, use);
    });
  });

const allNodes = (graph: FlowGraph): Node[] => [...graph.blocks, ...allInstructions(graph)];

const removeFrames: EditPass = (graph) =>
  allNodes(graph).flatMap((node) => {
    const frame = node.environment;
    if (frame?.outer === undefined) return [];
    return [() => void (frame.outer = undefined), () => void (node.environment = frame.outer)];
  });

const removeEnvironmentEntries: EditPass = (graph) =>
  allNodes(graph).flatMap((node) => {
    const edits: Edit[][] = [];
    for (let frame = node.environment; frame !== undefined; frame = frame.outer) {
      const { entries } = frame;
      edits.push(entries.map((use) => () => removeFrom(entries, use)));
    }
    return edits.flat();
  });

/** An edit for each of the optional fields that is set. */
function clearing<T>(holder: T, fields: readonly (keyof T)[]): Edit[] {
  const optional: Partial<T> = holder;
  return fields
    .filter((field) => holder[field] !== undefined)
    .map((field) => () => void (optional[field] = undefined));
}

/** A block keeps its deopt id, since the VM always prints one. */
const NODE_FIELDS = [
  'tokenPosition',
  'inliningId',
  'origin',
  'position',
  'trailer',
  'code',
  'unknownKeys',
] as const;

const removeEnvironments: EditPass = (graph) =>
  allNodes(graph).flatMap((node) => clearing(node, ['environment']));

const removeAnnotations: EditPass = (graph) => [
  ...clearing(graph, ['slowPaths', 'llvmIndex', 'codeBytes']),
  ...graph.blocks.flatMap((block) => clearing(block, [...NODE_FIELDS, 'moves', 'tryIndex'])),
  ...allInstructions(graph).flatMap((instruction) => [
    ...clearing(instruction, [...NODE_FIELDS, 'deoptId', 'type', 'range']),
    ...instruction.inputs.flatMap((use) => clearing(use, ['type', 'unknownKeys'])),
  ]),
];

/** A call without its callee is no longer something that the VM could print. */
const CALLEE: readonly AttributeName[] = ['function_name', 'qualified_name', 'args_len'];

const removeAttributes: EditPass = (graph) =>
  allInstructions(graph).flatMap(({ opcode, attributes }) => {
    const { required = [], identity = [], sexp = [] } = opcode.spec;
    const kept = [...CALLEE, ...required, ...identity.flat(), ...sexp];
    return opcode.attributes
      .filter((name) => attributes[name] !== undefined && !kept.includes(name))
      .map((name) => () => setAttribute(attributes, name, undefined));
  });

const simplifyConstants: EditPass = (graph) =>
  allInstructions(graph)
    .filter(({ attributes: { value } }) => value !== undefined && partsOf(value).length > 0)
    .map(
      ({ attributes }) =>
        () =>
          setAttribute(attributes, 'value', { kind: 'null' }),
    );

/** Those that can remove most come first. */
export const EDIT_PASSES: readonly EditPass[] = [
  removeEntries,
  exitEarly,
  keepSuccessor(0),
  keepSuccessor(1),
  removeOrphans,
  removeEnvironments,
  removeInstructions,
  mergeBlocks,
  skipEmptyJoins,
  removeOperands,
  removeFrames,
  removeEnvironmentEntries,
  removeAnnotations,
  removeAttributes,
  simplifyConstants,
];
