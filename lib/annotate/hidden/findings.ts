/* What has been found out about the instructions of a function's final graph. */
import type { Attributes } from '../../il/attributes.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';
import type { FunctionRecord, ProgramRecords } from '../records.js';
import type { MachineReader } from './listing.js';

/** A function as it is in the binary. */
export interface Compiled {
  readonly record: FunctionRecord;
  readonly program: ProgramRecords;
  readonly final: FlowGraph;
  /** Those of `final`, in the order of the code. */
  readonly instructions: readonly Instruction[];
  /** Undefined when the machine code is for a CPU that dartil cannot read. */
  readonly machine: MachineReader | undefined;
}

/** Gives an instruction of the final graph the attributes that it lacks. */
export type Finder = (compiled: Compiled) => Iterable<readonly [Instruction, Attributes]>;
