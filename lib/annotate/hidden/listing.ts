/* The questions that are put to machine code. Each CPU has a reader, and an answer that it cannot give is undefined. */
import type { Node } from '../../il/instruction.js';
import type { CodeLine } from '../../il/machine-code.js';

export type Listing = readonly Extract<CodeLine, { kind: 'instruction' }>[];

/** The VM's own empty list is loaded from the thread, and counts as the entry with this index. */
export const EMPTY_LIST_INDEX = -1;

export interface PoolLoad {
  readonly index: number;
  /** The object as the listing prints it, if it does. */
  readonly printed: string | undefined;
  /** It goes to the register in which a call passes the description of its arguments. */
  readonly isDescriptor: boolean;
}

export interface MachineReader {
  /** Whether a function's code is for this CPU. */
  recognizes(listing: Listing): boolean;
  /** Every entry of the object pool that the code reads. */
  poolLoads(listing: Listing): PoolLoad[];
  /** The byte of its object at which a field is loaded or stored. */
  fieldOffset(listing: Listing, isStore: boolean): number | undefined;
  /** How many bytes a step of an index in a register moves. */
  indexScale(listing: Listing, isIndexTagged: boolean): number | undefined;
  /** The byte of its array at which an element with a constant index is loaded or stored. */
  elementOffset(listing: Listing, isUntagged: boolean): number | undefined;
  /** The shape that is passed to a stub which allocates a record. */
  shape(listing: Listing): number | undefined;
  minOrMax(listing: Listing): string | undefined;
  rounding(listing: Listing): string | undefined;
}

/** The machine instructions of an IL instruction or of a block's header. */
export function listingOf({ code = [] }: Pick<Node, 'code'>): Listing {
  return code.filter((line) => line.kind === 'instruction');
}
