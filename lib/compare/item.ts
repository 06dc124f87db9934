/* The node of the graph that a diff matches. It stands for a block's header, an instruction, or an undefined name. */
import type { Block } from '../il/block.js';
import type { Instruction } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import { noProperties, type Properties } from './properties.js';

/**
 * - `block`: a block's header.
 * - `head`: an initial definition or a phi, whose place among its neighbours means nothing.
 * - `body`: any other instruction.
 * - `dangling`: a value or block that is named and not defined.
 */
export type Role = 'block' | 'head' | 'body' | 'dangling';

/** A block or an instruction with its numbers taken away, linked to all that it touches. */
export class Item {
  /** `key` and the required properties. Items with one label differ at most in their links. */
  readonly label: string;
  instruction: Instruction | undefined = undefined;
  block: Block | undefined = undefined;
  value: Value | undefined = undefined;
  /** The header of the block that holds it. A header is its own. */
  header: Item = this;
  members: Item[] = [];
  /** For a phi, these are in the order of its header's `predecessors`. */
  inputs: Item[] = [];
  /** Empty, or one for each input: see `useNotes`. */
  notes: string[] = [];
  /** What its environment, range and attributes name. */
  mentions: Item[] = [];
  successors: Item[] = [];
  /** The dump gives its successors in no order that means anything. */
  hasUnorderedSuccessors = false;
  /** For a header: the jumps, or the headers, that lead to it. */
  predecessors: Item[] = [];
  /** Its neighbours in the chain of a header and its body. */
  previous: Item | undefined = undefined;
  next: Item | undefined = undefined;
  /** The place in `Outline.items`. */
  index = -1;
  /** The class ids or the record shape that it tests for, if another program may number them otherwise. */
  numbers: string | undefined = undefined;
  /** The same item in the other graph. */
  partner: Item | undefined = undefined;

  constructor(
    readonly role: Role,
    /** The opcode or the kind of block. Only items with one key can be partners. */
    readonly key: string,
    readonly properties: Properties = noProperties(),
  ) {
    let label = key;
    for (const [name, text] of properties.required) label += `\n${name}\t${text}`;
    this.label = label;
  }

  /** Whether it is a phi with an input for each predecessor. */
  get isWholePhi(): boolean {
    return (
      this.role === 'head' && this.inputs.length > 0 && this.inputs.length === this.header.predecessors.length
    );
  }
}

/** A block's last control instruction. */
export function jumpOf(header: Item): Item | undefined {
  return header.members.findLast((member) => member.instruction!.opcode.isControl);
}

/** The last item of a block's body, or its header if the body is empty. */
export function tailOf(header: Item): Item {
  const last = header.members.at(-1);
  return last?.role === 'body' ? last : header;
}
