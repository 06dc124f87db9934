import { hidesTryRegions, unlistedJumps } from '../../analysis/implicit-edges.js';
import { Block, type BlockKind, isFunctionEntryKind } from '../../il/block.js';
import { Instruction, Use } from '../../il/instruction.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import { atBlock, atInstruction, type Planters, type FaultTarget } from './fault.js';

const isGoto = ({ opcode }: Instruction): boolean => opcode.successorCount === 1;
const isBranch = ({ opcode }: Instruction): boolean => opcode.successorCount === 2;
const isJump = (instruction: Instruction): boolean => isGoto(instruction) || isBranch(instruction);
const isTry = ({ kind }: Block): boolean => kind === 'try';
const hasBody = ({ body }: Block): boolean => body.length > 0;
const stop = (): Instruction => new Instruction(opcodeNamed('Stop'));

function freshBlock({ graph }: FaultTarget): Block {
  return new Block(graph.blocks.reduce((most, { id }) => Math.max(most, id), 0) + 1);
}

function addBlock(target: FaultTarget, kind: BlockKind): Block {
  const block = Object.assign(freshBlock(target), { kind, body: [stop()] });
  target.graph.blocks.push(block);
  return block;
}

export const BLOCK_FAULTS: Planters = {
  'duplicate-block': [
    atBlock(
      ({ kind }) => kind === 'join' || kind === 'target',
      ({ id, kind }, target) => void (addBlock(target, kind).id = id),
    ),
  ],
  'undefined-block': [
    atInstruction(isJump, (jump, target) => {
      jump.successors = jump.successors.with(target.random.below(jump.successors.length), freshBlock(target));
    }),
    atBlock(
      isTry,
      (block, target) => void (block.entrySuccessors[target.random.below(2)] = freshBlock(target)),
    ),
  ],
  'missing-terminator': [
    atBlock(
      ({ body }) => body.length > 0 && !body.at(-2)?.opcode.isControl,
      ({ body }) => void body.pop(),
    ),
  ],
  'misplaced-terminator': [
    atBlock(hasBody, ({ body }, { random }) => {
      const exit = Object.assign(new Instruction(opcodeNamed('Throw')), { deoptId: 0 });
      body.splice(random.below(body.length), 0, exit);
    }),
  ],
  'successor-count': [
    atInstruction(isJump, (jump) => void (jump.successors = jump.successors.slice(1))),
    atInstruction(
      ({ opcode }, { graph }) =>
        opcode.isControl && opcode.successorCount === 0 && unlistedJumps(graph).jumps.length === 0,
      ({ block }, target) =>
        void block!.body.splice(
          -1,
          1,
          new Instruction(opcodeNamed('IndirectGoto'), [new Use(target.constant())]),
        ),
    ),
  ],
  'bad-jump-target': [
    atInstruction(isBranch, (jump, { random }) => void (random.pick(jump.successors).kind = 'join')),
    atInstruction(isGoto, (jump, target) => void (jump.successors = [addBlock(target, 'target')])),
  ],
  'entry-wiring': [
    (target) => {
      target.graph.entry.body.push(target.define('LoadThread'));
      return true;
    },
    atBlock(
      ({ kind }) => isFunctionEntryKind(kind),
      ({ kind }, target) =>
        void target.graph.entry.entrySuccessors.push(addBlock(target, target.random.pick([kind, 'join']))),
    ),
    atBlock(hasBody, (block, target) => void block.entrySuccessors.push(addBlock(target, 'join'))),
  ],
  'try-wiring': [
    atBlock(isTry, ({ entrySuccessors }) => void entrySuccessors.reverse()),
    atBlock(isTry, ({ entrySuccessors }) => void entrySuccessors.pop()),
    atBlock(
      (block) => isTry(block) && block.tryIndex !== undefined,
      ({ entrySuccessors, tryIndex }) => void (entrySuccessors[1]!.catchTryIndex = tryIndex! + 1),
    ),
  ],
  'missing-catch': [
    (target) => {
      const { graph } = target;
      const isInner = ({ kind }: Block): boolean => kind === 'join' || kind === 'target';
      if (hidesTryRegions(graph) || graph.blocks.filter(isInner).length < 2) return undefined;
      const regions = graph.blocks.flatMap(({ tryIndex, catchTryIndex }) => [
        tryIndex ?? 0,
        catchTryIndex ?? 0,
      ]);
      const block = target.block(isInner)!;
      block.tryIndex = regions.reduce((most, index) => Math.max(most, index)) + 1;
      for (const each of block.body) if (each.opcode.effects.throws) each.deoptId ??= 0;
      return true;
    },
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
    (target) => {
      const block = addBlock(target, 'join');
      if (target.random.oneIn(2))
        block.body = [Object.assign(new Instruction(opcodeNamed('Goto')), { successors: [block] })];
      return true;
    },
  ],
  'initial-definition': [
    atBlock(
      ({ kind }) => isFunctionEntryKind(kind),
      (block, target) => {
        const parameter = target.define('Parameter');
        parameter.attributes.index = 0;
        target.random.pick([
          () => block.initialDefinitions.push(target.define('LoadThread')),
          () => target.graph.entry.initialDefinitions.push(parameter),
          () => block.body.unshift(parameter),
        ])();
      },
    ),
  ],
};
