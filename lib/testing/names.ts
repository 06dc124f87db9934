/* The names that users give instructions: opcodes, globs over opcodes, and classes. */
import type { Finding } from '../diagnostics/diagnostic.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { type Opcode, USER_CLASSES } from '../il/opcodes/row.js';
import { isAlsoNamed, OPCODES } from '../il/opcodes/table.js';
import { matchesGlob } from '../input/glob.js';
import { nearNames } from '../input/suggest.js';
import { isInClass, type UserClass } from './census.js';

function isClass(name: string): name is UserClass {
  return (USER_CLASSES as readonly string[]).includes(name);
}

function namesOpcode(name: string, opcode: Opcode): boolean {
  return matchesGlob(name, opcode.name) || isAlsoNamed(opcode, name);
}

/** A Branch answers to its comparison's name too. */
export function isNamed(instruction: Instruction, name: string): boolean {
  if (isClass(name)) return isInClass(instruction, name);
  const { opcode, comparison } = instruction;
  return namesOpcode(name, opcode) || (comparison !== undefined && namesOpcode(name, comparison.opcode));
}

/** Catches typos: the names that mean no class, no known opcode, and none that was seen. */
export class NameAudit {
  #unknown: string[];

  constructor(names: readonly string[]) {
    this.#unknown = names.filter(
      (name) => !isClass(name) && !OPCODES.some((opcode) => namesOpcode(name, opcode)),
    );
  }

  see(graph: FlowGraph): void {
    if (this.#unknown.length === 0) return;
    eachInstruction(graph, (instruction) => {
      this.#unknown = this.#unknown.filter((name) => !isNamed(instruction, name));
    });
  }

  findings(): Finding[] {
    return this.#unknown.map((name) => {
      const near = nearNames(name.replace(/[*?]/g, ''), [
        ...USER_CLASSES,
        ...OPCODES.map((opcode) => opcode.name),
      ]);
      return {
        severity: 'error',
        rule: 'unknown-name',
        message: `'${name}' is not a class, and matches no opcode that is known or in the graphs`,
        notes: [
          near.length > 0 ? `did you mean ${near.join(', ')}?` : `the classes are ${USER_CLASSES.join(', ')}`,
        ],
      };
    });
  }
}
