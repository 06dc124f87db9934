import type { GraphBuilder } from '../../il/builder.js';
import { Instruction, Use } from '../../il/instruction.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import type { Random } from '../../common/random.js';
import { addAttributes } from './attributes.js';
import type { SkeletonBlock } from './skeleton.js';
import type { Vocabulary } from './vocabulary.js';

const TERMINATORS = { exit: 'Return', goto: 'Goto', branch: 'Branch', indirect: 'IndirectGoto' } as const;

/** Fills a block with code from before SSA, in which the expression stack is empty between blocks. */
export function addStackCode(
  random: Random,
  builder: GraphBuilder,
  vocabulary: Vocabulary,
  node: SkeletonBlock,
): void {
  const { block, ending } = node;
  block.deoptId = 2 * block.id;
  if (ending === 'none') return;
  let depth = 0;

  function make(name: string, inputCount: number): Instruction {
    while (depth < inputCount) push(make(random.pick(['LoadLocal', 'Constant']), 0));
    const instruction = new Instruction(opcodeNamed(name));
    depth -= inputCount;
    for (let slot = depth; slot < depth + inputCount; slot++) {
      instruction.inputs.push(new Use(builder.value(slot, 'temporary')));
    }
    addAttributes(random, vocabulary, instruction);
    instruction.deoptId = 2 * block.body.length;
    return instruction;
  }

  function push(instruction: Instruction): void {
    instruction.result = builder.value(depth++, 'temporary');
    block.body.push(instruction);
  }

  for (let count = random.between(1, 3); count > 0; count--) {
    push(make(random.pick(['StaticCall', 'InstanceCall']), random.between(1, 3)));
    if (random.oneIn(2)) block.body.push(make('StoreLocal', 1));
  }
  while (depth > 0) block.body.push(make('StoreLocal', 1));
  const name = TERMINATORS[ending];
  const opcode = opcodeNamed(name);
  const last =
    ending === 'branch'
      ? new Instruction(opcode, [], make('StrictCompare', 2))
      : make(name, opcode.minInputs);
  last.successors = node.successors.map((successor) => successor.block);
  block.body.push(last);
}
