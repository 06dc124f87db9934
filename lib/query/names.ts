/* The names that users give instructions: opcodes, globs over opcodes, and classes. */
import type { Answer } from '../common/answer.js';
import type { Finding } from '../diagnostics/diagnostic.js';
import type { Block } from '../il/block.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Opcode } from '../il/opcodes/row.js';
import { isAlsoNamed, OPCODES } from '../il/opcodes/table.js';
import { matchesGlob } from '../common/glob.js';
import { nearNames } from '../common/suggest.js';
import { COST_CLASSES, Costs, isCostClass } from './costs.js';

export function namesOpcode(name: string, opcode: Opcode): boolean {
  return matchesGlob(name, opcode.name) || isAlsoNamed(opcode, name);
}

/** A Branch answers to its comparison's name too. */
function hasOpcodeNamed({ opcode, comparison }: Instruction, name: string): boolean {
  return namesOpcode(name, opcode) || (comparison !== undefined && namesOpcode(name, comparison.opcode));
}

/** Whether a name fits the instruction itself. An unknown opcode may be another SDK's name for any that is known. */
export function isNamed(instruction: Instruction, name: string, costs: Costs): Answer {
  if (isCostClass(name)) return costs.has(instruction, name);
  if (hasOpcodeNamed(instruction, name)) return 'yes';
  return (instruction.comparison ?? instruction).opcode.isKnown ? 'no' : 'cannot tell';
}

/** Picks, among the instructions of some graphs, those that one of the names fits or, being a class, may fit. */
export function nameFilter(
  names: readonly string[],
  graphs: readonly FlowGraph[],
): (instruction: Instruction) => boolean {
  const costsByBlock = new Map<Block | undefined, Costs>();
  for (const graph of names.some(isCostClass) ? graphs : []) {
    const costs = new Costs(graph);
    for (const block of graph.blocks) costsByBlock.set(block, costs);
  }
  return (instruction) =>
    names.some((name) =>
      isCostClass(name)
        ? costsByBlock.get(instruction.block)!.has(instruction, name) !== 'no'
        : hasOpcodeNamed(instruction, name),
    );
}

/** Catches typos: the names that mean no class, no known opcode, and none that was seen. */
export class NameAudit {
  #unknown: string[];

  constructor(names: readonly string[]) {
    this.#unknown = names.filter(
      (name) => !isCostClass(name) && !OPCODES.some((opcode) => namesOpcode(name, opcode)),
    );
  }

  see(graph: FlowGraph): void {
    if (this.#unknown.length === 0) return;
    eachInstruction(graph, (instruction) => {
      this.#unknown = this.#unknown.filter((name) => !hasOpcodeNamed(instruction, name));
    });
  }

  findings(): Finding[] {
    return this.#unknown.map((name) => {
      const near = nearNames(name.replace(/[*?]/g, ''), [
        ...COST_CLASSES,
        ...OPCODES.map((opcode) => opcode.name),
      ]);
      return {
        severity: 'error',
        rule: 'unknown-name',
        message: `'${name}' is not a class, and matches no opcode that is known or in the graphs`,
        notes: [
          near.length > 0 ? `did you mean ${near.join(', ')}?` : `the classes are ${COST_CLASSES.join(', ')}`,
        ],
      };
    });
  }
}
