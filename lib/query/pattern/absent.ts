/* What it means that an instruction is printed without a key: it has the default, it has none, or the dump hides it. */
import { findProgramNumbers } from '../../analysis/program-numbers.js';
import { oncePer } from '../../common/memoize.js';
import { VM_KEYS } from '../../formats/sexp/attributes.js';
import { type AttributeName, attributeSpec } from '../../il/attributes.js';
import { calleeOf, selectorOf } from '../../il/calls.js';
import type { FlowGraph } from '../../il/graph.js';
import { isOpaqueConstant } from '../../il/hidden.js';
import { Instruction } from '../../il/instruction.js';
import type { Opcode } from '../../il/opcodes/row.js';
import { attributesOfTemplate, parseTemplate } from '../../il/opcodes/template.js';
import { booleanNode, integerNode, type SExp, stringNode, symbolNode } from '../../sexp/tree.js';
import { isMurky, type Listing } from './listing.js';

export type Absence = SExp | 'none' | 'hidden';

/** The attributes that a format which shows them leaves out only when there is none. */
const OPTIONAL: ReadonlySet<AttributeName> = new Set<AttributeName>([
  ...(['recognized_kind', 'result_type', 'memory_order', 'slot_representation', 'constrained_type'] as const),
  ...(['ic_data', 'targets', 'yield_index', 'mask', 'instantiator_class'] as const),
]);

/** These tell of the dump and not of the code, so what is not printed is not there. */
const ABOUT_THE_DUMP: ReadonlySet<string> = new Set(['text', 'moves', 'llvm_index']);

const attributesInText = oncePer(
  ({ spec }: Opcode) => new Set(spec.text?.flatMap((text) => attributesOfTemplate(parseTemplate(text)))),
);

function showsAttribute({ printer }: Listing, opcode: Opcode, name: AttributeName): boolean {
  if (printer === 'text') return attributesInText(opcode).has(name);
  return printer === 'json' ? Object.values(opcode.spec.json ?? {}).includes(name) : VM_KEYS.has(name);
}

const usersOfNumbers = oncePer(
  (graph: FlowGraph) =>
    new Set(Array.from(findProgramNumbers(graph).byUser.keys(), (user) => user.comparison ?? user)),
);

/** Whether the instruction has a number that shifts with the program, such as a class id. */
function mayStandForSomething(instruction: Instruction, { graph }: Listing): boolean {
  return (
    usersOfNumbers(graph).has(instruction) ||
    /#\d/.test(calleeOf(instruction) ?? instruction.attributes.qualified_name ?? '')
  );
}

function nodeOf(value: boolean | number | string): SExp {
  if (typeof value === 'boolean') return booleanNode(value);
  return typeof value === 'number' ? integerNode(value) : symbolNode(value);
}

export function absentAttribute(instruction: Instruction, key: string, listing: Listing): Absence {
  const { opcode, attributes, isCut } = instruction;
  const name = opcode.attributes.find((each) => each === key);
  if (name === undefined || ABOUT_THE_DUMP.has(name)) return isCut ? 'hidden' : 'none';
  // The VM's own S-expressions leave out a barrier that is known to be absent.
  if (name === 'emit_barrier' && attributes[name] !== undefined) return booleanNode(attributes[name]);
  if (name === 'contents' && !isOpaqueConstant(instruction)) return 'none';
  if (name === 'stands_for' && !mayStandForSomething(instruction, listing)) return 'none';
  const selector = name === 'function_name' ? selectorOf(instruction) : undefined;
  if (selector !== undefined) return stringNode(selector);
  if (isMurky(instruction) || !showsAttribute(listing, opcode, name)) return 'hidden';
  const standard = attributeSpec(name).default;
  if (standard !== undefined) return nodeOf(standard);
  return OPTIONAL.has(name) ? 'none' : 'hidden';
}

/** For a key of a `def`. The VM prints a type or a range only where it has computed one. */
export function absentOnDef({ isCut, result }: Instruction, key: string, listing: Listing): Absence {
  const { graph } = listing;
  // The normal form drops the range of a class id, and the other listing then answers.
  const original = result && listing.definitionOf(result.name)?.original;
  if (key === 'range' && original instanceof Instruction && original.range !== undefined) return 'none';
  if (key === 'representation' && !isCut && graph.facts.has('representations_stated'))
    return symbolNode('tagged');
  return 'hidden';
}

/** For a key of a block or a section. */
export function absentOnGroup(tag: string, key: string, { printer }: Listing): Absence {
  if (tag === 'Block' && key === 'block_type') return symbolNode('Target');
  return printer === 'json' && ['predecessors', 'try_index'].includes(key) ? 'hidden' : 'none';
}
