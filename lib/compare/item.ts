import type { Block } from '../il/block.js';
import type { Instruction } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import type { Facets } from './facets.js';

/**
 * - `block`: a block's header.
 * - `listed`: an initial definition or a phi, whose place among its neighbours means nothing.
 * - `body`: any other instruction.
 * - `loose`: a value or block that is named and not defined.
 */
export type Role = 'block' | 'listed' | 'body' | 'loose';

const NO_FACETS: Facets = { firm: new Map(), optional: new Map(), mentions: [] };

/** A block or an instruction with its numbers taken away, linked to all that it touches. */
export class Item {
  /** `key` and the firm facets. Items with one label differ at most in their links. */
  readonly label: string;
  instruction: Instruction | undefined = undefined;
  block: Block | undefined = undefined;
  value: Value | undefined = undefined;
  /** The header of the block that holds it. A header is its own. */
  header: Item = this;
  /** A header's instructions. */
  members: Item[] = [];
  /** A phi's follow its header's `predecessors`. */
  inputs: Item[] = [];
  /** Empty, or one for each input: see `useNotes`. */
  notes: string[] = [];
  /** What its environment, range and attributes name. */
  mentions: Item[] = [];
  /** The items that have it among their `inputs`. */
  readonly users: Item[] = [];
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
  /** The same item in the other graph. */
  partner: Item | undefined = undefined;

  constructor(
    readonly role: Role,
    /** The opcode or the kind of block. Only items with one key can be partners. */
    readonly key: string,
    readonly facets: Facets = NO_FACETS,
  ) {
    let label = key;
    for (const [name, text] of facets.firm) label += `\n${name}\t${text}`;
    this.label = label;
  }

  /** Whether it is a phi with an input for each predecessor. */
  get isWholePhi(): boolean {
    return (
      this.role === 'listed' &&
      this.inputs.length > 0 &&
      this.inputs.length === this.header.predecessors.length
    );
  }
}

/** A block's last control instruction. */
export function jumpOf(header: Item): Item | undefined {
  return header.members.findLast((member) => member.instruction!.opcode.isControl);
}

/** The last of a header's chain: its jump, or with an empty body the header itself. */
export function tailOf(header: Item): Item {
  const last = header.members.at(-1);
  return last?.role === 'body' ? last : header;
}
