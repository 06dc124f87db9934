import { NO_OFFSET } from '../diagnostics/source.js';
import type { Attributes } from './attributes.js';
import type { Block } from './block.js';
import type { CompileType } from './compile-type.js';
import type { UnknownKeys } from './dart-value.js';
import type { CodeLine } from './machine-code.js';
import { type Opcode } from './opcodes/row.js';
import type { Origin } from './origin.js';
import type { Range } from './range.js';
import type { Value } from './value.js';
import type { Representation } from './vocabulary.js';

/** One mention of a value, as an input or in an environment. */
export class Use {
  /** The type at this use. `inherited` shares the definition's; see `typeAtUse`. */
  type: CompileType | 'inherited' | undefined = undefined;
  /** Where an environment's entry lives once registers are allocated. */
  location: string | undefined = undefined;
  unknownKeys: UnknownKeys | undefined = undefined;

  constructor(
    public value: Value,
    /** In the graph's source. Like every `offset`, it takes no part in equality. */
    public offset: number = NO_OFFSET,
  ) {}
}

/** The frame that deoptimization would rebuild: parameters, locals, then the expression stack. */
export class Environment {
  /** The frame of the caller that this code is inlined into. Chains may be long: loop, do not recurse. */
  outer: Environment | undefined = undefined;
  deoptId: number | undefined = undefined;
  fixedParameterCount: number | undefined = undefined;
  unknownKeys: UnknownKeys | undefined = undefined;

  constructor(readonly entries: Use[] = []) {}
}

/** What an instruction and a block's header both have. */
export abstract class Node {
  deoptId: number | undefined = undefined;
  environment: Environment | undefined = undefined;
  tokenPosition: number | undefined = undefined;
  inliningId: number | undefined = undefined;
  /** Only instructions get one. A Branch holds that of its comparison. */
  origin: Origin | undefined = undefined;
  /** The register allocator's lifetime position. */
  position: number | undefined = undefined;
  /** The VM cut this line at its buffer's end, so its last inputs, entries or attributes may be lost. */
  isCut = false;
  /** Text at the end of the line that was not understood, such as a location summary. */
  trailer: string | undefined = undefined;
  code: readonly CodeLine[] | undefined = undefined;
  unknownKeys: UnknownKeys | undefined = undefined;
  offset: number = NO_OFFSET;
}

/** The one shape of every instruction. What differs between opcodes is in `opcode` and `attributes`. */
export class Instruction extends Node {
  readonly opcode: Opcode;
  result: Value | undefined = undefined;
  /** In the VM's operand order. A Branch and its comparison share one array. */
  readonly inputs: Use[];
  /** A Branch's are the true block, then the false one. An IndirectGoto has none when they are not known. */
  successors: readonly Block[] = NO_SUCCESSORS;
  attributes: Attributes = {};
  type: CompileType | undefined = undefined;
  range: Range | undefined = undefined;
  /** Of the result. Absent if it is tagged or not stated. */
  representation: Representation | undefined = undefined;
  /** Derived by `linkGraph`. */
  block: Block | undefined = undefined;
  /** Derived by `linkGraph`: the place in its block, counting initial definitions, phis and body. */
  index = -1;

  constructor(
    opcode: Opcode,
    inputs: Use[] = [],
    /** What a Branch tests. Its inputs replace `inputs`. */
    readonly comparison?: Instruction,
  ) {
    super();
    this.opcode = opcode;
    this.inputs = comparison?.inputs ?? inputs;
  }
}

const NO_SUCCESSORS: readonly Block[] = Object.freeze([]);

/** The type recorded at a use, with an inherited one taken from the definition. */
export function typeAtUse(use: Use): CompileType | undefined {
  return use.type === 'inherited' ? use.value.definition?.type : use.type;
}

/** An environment and its outer frames, innermost first. */
export function framesOf(innermost: Environment | undefined): Environment[] {
  const frames: Environment[] = [];
  for (let frame = innermost; frame !== undefined; frame = frame.outer) frames.push(frame);
  return frames;
}

/** Visits the entries of a node's environment at every depth, innermost frame first. */
export function eachEnvironmentUse(node: Node, visit: (use: Use) => void): void {
  for (let frame = node.environment; frame !== undefined; frame = frame.outer) {
    for (const use of frame.entries) visit(use);
  }
}
