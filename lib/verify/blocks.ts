/* What each kind of block holds, how it ends, and where it may lead. */
import { counted } from '../common/counted.js';
import {
  type Block,
  type BlockKind,
  hasInitialDefinitions,
  isFunctionEntryKind,
  isJoinKind,
} from '../il/block.js';
import type { Instruction } from '../il/instruction.js';
import type { TrustedFlow } from './flow.js';
import { labelOf, type Reporter } from './reporter.js';

const KIND_PHRASES: Readonly<Record<BlockKind, string>> = {
  graph: 'the graph entry',
  normal: 'a function entry',
  unchecked: 'an unchecked entry',
  native: 'a native entry',
  osr: 'an OSR entry',
  catch: 'a catch block',
  try: 'a try block',
  indirect: 'an indirect join',
  join: 'a join',
  target: 'a target block',
  unknown: 'a block of unknown kind',
};

/** The block's kind as a message names it: `a join`, `an OSR entry`. */
export function kindPhrase(block: Block): string {
  return KIND_PHRASES[block.kind];
}

/** Whether the graph is of the design that ended in 2018, where B0 defines the parameters and leads to a target. */
export function predatesFunctionEntries(blocks: readonly Block[]): boolean {
  return !blocks.some((block) => isFunctionEntryKind(block.kind));
}

/** Checks each block on its own, and records in `flow` which may lack edges and which have an edge at fault. */
export function checkBlocks(flow: TrustedFlow, reporter: Reporter): void {
  const isOldDesign = predatesFunctionEntries(flow.graph.blocks);
  for (const block of flow.graph.blocks) {
    checkHeader(block, isOldDesign, flow, reporter);
    checkBody(block, isOldDesign, flow, reporter);
  }
}

function checkHeader(block: Block, isOldDesign: boolean, flow: TrustedFlow, reporter: Reporter): void {
  if (block.kind === 'unknown') return;
  for (const definition of block.initialDefinitions) {
    const { classes, isKnown } = definition.opcode;
    if (!isKnown || flow.gapsBefore(definition) > 0) continue;
    let fault: string | undefined;
    if (!hasInitialDefinitions(block.kind)) fault = `${kindPhrase(block)} has none`;
    else if (classes.has('constant')) continue;
    else if (!classes.has('parameter')) fault = 'only constants and parameters may be';
    else if (block.kind === 'graph' && !isOldDesign) fault = 'parameters belong to the function entries';
    else continue;
    const message = `${labelOf(definition)} is an initial definition of ${block.name}, but ${fault}`;
    reporter.report('initial-definition', definition, message);
  }
  const phi = block.phis[0];
  if (phi !== undefined && !isJoinKind(block.kind)) {
    const message = `${labelOf(phi)} is in ${block.name}, which is ${kindPhrase(block)}, not a join`;
    reporter.report('misplaced-phi', phi, message);
  }
}

function checkBody(block: Block, isOldDesign: boolean, flow: TrustedFlow, reporter: Reporter): void {
  const { body } = block;
  let terminator: Instruction | undefined;
  for (let index = 0; index < body.length; index++) {
    const instruction = body[index]!;
    const { opcode } = instruction;
    if (opcode.isControl) {
      if (index < body.length - 1 && opcode.classes.has('may-be-followed')) continue;
      terminator = instruction;
      const next = body[index + 1];
      if (next !== undefined && flow.gapsBefore(next) === flow.gapsBefore(instruction)) {
        const message = `${opcode.name} must end ${block.name}, but ${labelOf(next)} follows it`;
        reporter.report('misplaced-terminator', instruction, message);
        flow.mayLackEdges.add(block);
      }
    } else if (opcode.maxInputs !== 1 && flow.gapsBefore(instruction) === 0 && block.kind !== 'unknown') {
      checkPlace(instruction, block, isOldDesign, reporter);
    }
    if (opcode.isControl || instruction.successors.length > 0)
      checkSuccessors(instruction, block, flow, reporter);
  }
  if (!flow.ownsItsEdges(block)) flow.mayLackEdges.add(block);
  if (terminator !== undefined || block.kind === 'graph' || block.kind === 'try') return;

  flow.mayLackEdges.add(block);
  const last = body.at(-1);
  // The VM prints a goto on the line of the move before it. An unknown opcode may be a new way to end a block.
  const mayEndUnseen =
    last !== undefined && ((last.isCut && last.opcode.classes.has('move')) || !last.opcode.isKnown);
  if (!flow.isWhole || mayEndUnseen) return;
  const ending = last === undefined ? 'has no instructions' : `ends in ${labelOf(last)}`;
  reporter.report(
    'missing-terminator',
    block,
    `${block.name} ${ending}; it needs a goto, branch, return or throw`,
    {
      offset: last?.offset,
    },
  );
}

function checkPlace(instruction: Instruction, block: Block, isOldDesign: boolean, reporter: Reporter): void {
  const { classes } = instruction.opcode;
  if (classes.has('phi')) {
    const message = `${labelOf(instruction)} follows other instructions of ${block.name}; phis come first`;
    reporter.report('misplaced-phi', instruction, message);
  } else if (classes.has('parameter') && instruction.result?.kind === 'ssa' && !isOldDesign) {
    const message = `${labelOf(instruction)} is in the body of ${block.name}, but must be an initial definition`;
    reporter.report('initial-definition', instruction, message);
  }
}

function checkSuccessors(jump: Instruction, block: Block, flow: TrustedFlow, reporter: Reporter): void {
  const { opcode, successors } = jump;
  const expected = opcode.successorCount;
  if (!opcode.isKnown) return;
  if (expected !== 'any' && successors.length !== expected) {
    flow.mayLackEdges.add(block);
    if (!jump.isCut && jump.attributes.text === undefined) {
      const message = `${opcode.name} has ${counted(successors.length, 'successor')}, but takes ${expected}`;
      reporter.report('successor-count', jump, message);
    }
  }
  if (expected === 'any' && successors.length === 0) flow.unlistedJumps.push(jump);
  const needsJoin = expected === 1;
  for (let at = 0; at < successors.length; at++) {
    const successor = successors[at]!;
    if (!successor.isDefined) {
      if (!flow.isWhole) continue;
      flow.mayLackEdges.add(block);
      const message = `${opcode.name} in ${block.name} leads to ${successor.name}, which is not defined`;
      reporter.report('undefined-block', jump, message);
    } else if (
      successor.kind !== 'unknown' &&
      (needsJoin ? !isJoinKind(successor.kind) : successor.kind !== 'target')
    ) {
      flow.mayLackEdges.add(block);
      flow.distrustPredecessors(successor);
      const needed = KIND_PHRASES[needsJoin ? 'join' : 'target'];
      const message = `${opcode.name} in ${block.name} leads to ${successor.name}, which is ${kindPhrase(successor)}, not ${needed}`;
      reporter.report('bad-jump-target', jump, message);
    }
  }
}
