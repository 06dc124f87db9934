/*
 * A parameter of a catch lives in its stack slot for as long as it is needed. An exception fills the slots of the catch that
 * takes it, so no other catch's parameter may still be waiting in one of them.
 */
import { Analyses } from '../analysis/analyses.js';
import { allSuccessorsIn } from '../analysis/implicit-edges.js';
import { Block } from '../il/block.js';
import { effectsOf } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import { framesOf, type Instruction } from '../il/instruction.js';
import { originalOf } from '../interpret/setting.js';

export interface SlotClash {
  readonly lost: Instruction;
  readonly overwriter: Instruction;
}

const hasSlot = ({ attributes }: Instruction): boolean => attributes.location?.startsWith('fp[') === true;

/** Whether something in its try hands the parameter another value than `other`. */
function mayDiffer(graph: FlowGraph, parameter: Instruction, other: Instruction): boolean {
  const throwers = graph.blocks
    .filter(({ tryIndex }) => tryIndex === parameter.block!.catchTryIndex)
    .flatMap(({ body }) => body);
  return throwers.some((each) => {
    const entry = framesOf(each.environment).at(-1)?.entries[parameter.attributes.index ?? -1];
    return entry !== undefined && effectsOf(each, graph).throws && originalOf(entry.value) !== other.result;
  });
}

function isNeededFrom(start: Block, value: Instruction, { graph, uses }: Analyses): boolean {
  const successorsOf = allSuccessorsIn(graph);
  const reached = new Set([start]);
  for (const block of reached)
    for (const next of successorsOf(block)) if (next !== value.block) reached.add(next);
  return (uses.get(value.result!) ?? []).some(({ user, use, inEnvironment }) => {
    if (inEnvironment || user instanceof Block) return false;
    return reached.has(
      user.opcode.classes.has('phi') ? user.block!.predecessors[user.inputs.indexOf(use)]! : user.block!,
    );
  });
}

export function findSlotClash(graph: FlowGraph): SlotClash | undefined {
  const parameters = graph.blocks
    .filter(({ kind }) => kind === 'catch')
    .flatMap(({ initialDefinitions }) => initialDefinitions.filter(hasSlot));
  const analyses = new Analyses(graph);
  for (const lost of parameters) {
    const overwriter = parameters.find(
      (each) =>
        each.block !== lost.block &&
        each.attributes.location === lost.attributes.location &&
        analyses.dominators.dominates(lost.block!, each.block!) &&
        isNeededFrom(each.block!, lost, analyses) &&
        mayDiffer(graph, each, lost),
    );
    if (overwriter !== undefined) return { lost, overwriter };
  }
  return undefined;
}
