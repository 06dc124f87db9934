/* Dead code elimination by marking from what must stay, so a cycle of phis that only feed one another goes too. */
import { Analyses } from '../analysis/analyses.js';
import { type Block, eachInstructionOf } from '../il/block.js';
import { effectsOf } from '../il/effects.js';
import { eachUse, type FlowGraph } from '../il/graph.js';
import { eachEnvironmentUse, type Instruction, type Use } from '../il/instruction.js';
import { tryMembership } from './exits.js';
import { mention, type Pass, type PassContext } from './pass.js';

/** Dead code elimination: removes what nothing uses, unless it has an effect or can throw. */
export const dce: Pass = { name: 'dce', explainsEveryChange: true, run: removeDeadCode };

function removeDeadCode(graph: FlowGraph, context: PassContext): void {
  const live = new Set<Instruction>();
  const markUse = ({ value }: Use): void => {
    if (value.definition !== undefined) live.add(value.definition);
  };
  const propagate = (): void => {
    // A Set's iterator also visits what is added on the way.
    for (const instruction of live) {
      instruction.inputs.forEach(markUse);
      eachEnvironmentUse(instruction, markUse);
      if (instruction.comparison) eachEnvironmentUse(instruction.comparison, markUse);
    }
  };

  for (const block of graph.blocks) {
    eachEnvironmentUse(block, markUse);
    for (const definition of block.initialDefinitions) live.add(definition);
    for (const instruction of block.body) {
      const { kept, throws } = effectsOf(instruction, graph);
      if (kept || throws) live.add(instruction);
    }
  }
  propagate();

  for (const [block, user] of findHiddenUsers(graph)) {
    eachInstructionOf(block, (instruction) => {
      if (live.has(instruction) || (user.block === block && user.index <= instruction.index)) return;
      context.explain(
        'kept',
        instruction,
        `${mention(user)} may use it in a way that the dump does not show`,
      );
      live.add(instruction);
    });
  }
  propagate();

  const stays = (instruction: Instruction): boolean => {
    if (!live.has(instruction)) context.explain('removed', instruction, 'nothing uses it');
    return live.has(instruction);
  };
  for (const block of graph.blocks) {
    block.phis = block.phis.filter(stays);
    block.body = block.body.filter(stays);
  }
}

/**
 * Maps a block to an instruction, in it or in a block that it dominates, that may have uses which the dump does not
 * show. Within one block the last such instruction is taken.
 */
function findHiddenUsers(graph: FlowGraph): Map<Block, Instruction> {
  let showsEnvironments = false;
  let hasDetachedObjects = false;
  eachUse(graph, ({ value }, _user, inEnvironment) => {
    showsEnvironments ||= inEnvironment;
    hasDetachedObjects ||= value.omission === 'materialization';
  });
  const isInTry = tryMembership(graph);
  const hidesUses = (instruction: Instruction): boolean => {
    const { opcode, inputs, environment, block } = instruction;
    if (opcode.spec.hidesInputs && inputs.length === 0) return true;
    if (showsEnvironments) return hasDetachedObjects && environment !== undefined;
    // An environment carries locals to a catch block, and to unoptimized code.
    const { throws, deoptimizes } = effectsOf(instruction, graph);
    return (throws && isInTry(block!)) || (deoptimizes && graph.facts.has('jit'));
  };

  const users = new Map<Block, Instruction>();
  for (const block of graph.blocks) {
    const user = block.body.findLast(hidesUses);
    if (user !== undefined) users.set(block, user);
  }
  if (users.size === 0) return users;
  const { dominators } = new Analyses(graph);
  for (const block of dominators.order.reversePostorder.toReversed()) {
    const user = users.get(block);
    const parent = dominators.immediateDominator(block);
    if (user !== undefined && parent !== undefined) users.set(parent, user);
  }
  return users;
}
