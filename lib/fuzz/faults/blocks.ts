import { Block, type BlockKind, isFunctionEntryKind } from '../../il/block.js';
import { Instruction } from '../../il/instruction.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import { atBlock, atInstruction, type Planters, type Victim } from './fault.js';

const isGoto = ({ opcode }: Instruction): boolean => opcode.successorCount === 1;
const isBranch = ({ opcode }: Instruction): boolean => opcode.successorCount === 2;
const isJump = (instruction: Instruction): boolean => isGoto(instruction) || isBranch(instruction);
const isTry = ({ kind }: Block): boolean => kind === 'try';
const hasBody = ({ body }: Block): boolean => body.length > 0;
const stop = (): Instruction => new Instruction(opcodeNamed('Stop'));

function freshBlock({ graph }: Victim): Block {
  return new Block(graph.blocks.reduce((most, { id }) => Math.max(most, id), 0) + 1);
}

function addBlock(victim: Victim, kind: BlockKind): Block {
  const block = Object.assign(freshBlock(victim), { kind, body: [stop()] });
  victim.graph.blocks.push(block);
  return block;
}

/** Faults in blocks and edges. */
export const BLOCK_FAULTS: Planters = {
  'duplicate-block': [
    atBlock(
      ({ kind }) => kind === 'join' || kind === 'target',
      ({ id, kind }, victim) => void (addBlock(victim, kind).id = id),
    ),
  ],
  'undefined-block': [
    atInstruction(isJump, (jump, victim) => {
      jump.successors = jump.successors.with(victim.random.below(jump.successors.length), freshBlock(victim));
    }),
    atBlock(
      isTry,
      (block, victim) => void (block.entrySuccessors[victim.random.below(2)] = freshBlock(victim)),
    ),
  ],
  'missing-terminator': [atBlock(hasBody, ({ body }) => void body.pop())],
  'misplaced-terminator': [
    atBlock(hasBody, ({ body }, { random }) => void body.splice(random.below(body.length), 0, stop())),
  ],
  'successor-count': [atInstruction(isJump, (jump) => void (jump.successors = jump.successors.slice(1)))],
  'bad-jump-target': [
    atInstruction(isBranch, (jump, { random }) => void (random.pick(jump.successors).kind = 'join')),
    atInstruction(isGoto, (jump, victim) => void (jump.successors = [addBlock(victim, 'target')])),
  ],
  'entry-wiring': [
    (victim) => {
      victim.graph.entry.body.push(victim.define('LoadThread'));
      return true;
    },
    atBlock(
      ({ kind }) => isFunctionEntryKind(kind),
      ({ kind }, victim) =>
        void victim.graph.entry.entrySuccessors.push(addBlock(victim, victim.random.pick([kind, 'join']))),
    ),
    atBlock(hasBody, (block, victim) => void block.entrySuccessors.push(addBlock(victim, 'join'))),
  ],
  'try-wiring': [
    atBlock(isTry, ({ entrySuccessors }) => void entrySuccessors.reverse()),
    atBlock(isTry, ({ entrySuccessors }) => void entrySuccessors.pop()),
    atBlock(
      (block) => isTry(block) && block.tryIndex !== undefined,
      ({ entrySuccessors, tryIndex }) => void (entrySuccessors[1]!.catchTryIndex = tryIndex! + 1),
    ),
  ],
  'predecessor-mismatch': [
    atBlock(
      ({ kind }) => kind === 'join',
      (block, { random, graph }) => {
        const { predecessors } = block;
        block.declaredPredecessors = random.oneIn(2) ? predecessors.slice(1) : [graph.entry, ...predecessors];
      },
    ),
    atBlock(
      ({ predecessors }) => predecessors.length > 1,
      (block) => void (block.declaredPredecessors = block.predecessors.toReversed()),
    ),
  ],
  'multiple-predecessors': [
    atInstruction(isBranch, (jump) => void (jump.successors = [jump.successors[0]!, jump.successors[0]!])),
  ],
  'unreachable-block': [
    (victim) => {
      const block = addBlock(victim, 'join');
      if (victim.random.oneIn(2))
        block.body = [Object.assign(new Instruction(opcodeNamed('Goto')), { successors: [block] })];
      return true;
    },
  ],
  'initial-definition': [
    atBlock(
      ({ kind }) => isFunctionEntryKind(kind),
      (block, victim) => {
        const parameter = victim.define('Parameter');
        parameter.attributes.index = 0;
        victim.random.pick([
          () => block.initialDefinitions.push(victim.define('LoadThread')),
          () => victim.graph.entry.initialDefinitions.push(parameter),
          () => block.body.unshift(parameter),
        ])();
      },
    ),
  ],
};
