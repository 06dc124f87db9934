/* The instructions whose lines have a syntax of their own. */
import { opcodeNamed } from '../../il/opcodes/table.js';

export const PHI = opcodeNamed('Phi');
export const GOTO = opcodeNamed('Goto');
export const INDIRECT_GOTO = opcodeNamed('IndirectGoto');
export const BRANCH = opcodeNamed('Branch');
export const PARALLEL_MOVE = opcodeNamed('ParallelMove');
export const GAP = opcodeNamed('Gap');
