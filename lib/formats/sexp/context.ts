import { GraphBuilder } from '../../il/builder.js';
import type { Use } from '../../il/instruction.js';
import type { Frame, Origin } from '../../il/origin.js';
import type { Value } from '../../il/value.js';
import { vmKeyOrder } from '../../sexp/key-order.js';
import { type Entry, listNode, NO_ENTRIES, type SExp, type SList } from '../../sexp/tree.js';

/** The key that marks a graph which uses an extension; see docs/sexp-format.md. */
export const VERSION_KEY = 'dartil_format';
export const FORMAT_VERSION = 1;

/** A node that makes no sense where it stands. It is thrown up to `Reader.attempt` and no further. */
export class Malformed {
  constructor(
    readonly node: SExp,
    /** What should have stood there, or else the whole problem. */
    readonly cause: { readonly expected: string; readonly because?: string } | { readonly problem: string },
  ) {}
}

export function unexpected(node: SExp, expected: string): never {
  throw new Malformed(node, { expected });
}

export function reject(node: SExp, problem: string): never {
  throw new Malformed(node, { problem });
}

// Enough to be useful; more would bury the first, and each costs a walk of the tree to describe.
const MAX_FAULTS = 20;

/** The state of reading one graph. */
export class Reader {
  readonly frames = new Map<number, Frame>();
  readonly faults: Malformed[] = [];
  /** The values named so far. */
  readonly metValues = new Set<Value>();
  /** Entries written `arg[N]`, which count from their own frame's first argument. */
  readonly frameArguments = new Set<Use>();
  /** Whether something was met that is older than the late-2020 dialect, or extends it. */
  leavesLate2020 = false;
  /** The graph is from before `block_type` was written. */
  hasNoBlockTypes = false;
  hasPushedArguments = false;
  readonly #demands: (() => void)[] = [];

  constructor(
    readonly isVersioned: boolean,
    readonly builder = new GraphBuilder(),
  ) {}

  /** Reads one part, so that a fault in it does not hide those in the others. */
  attempt(read: () => void): void {
    if (this.faults.length === MAX_FAULTS) return;
    try {
      read();
    } catch (thrown) {
      if (!(thrown instanceof Malformed)) throw thrown;
      this.faults.push(thrown);
    }
  }

  /** Queues a check of what the VM always writes, to run once all names are bound. */
  demand(check: () => void): void {
    this.#demands.push(check);
  }

  checkDemands(): void {
    for (const check of this.#demands) this.attempt(check);
  }
}

/** The state of writing one graph, either in the VM's dialect or with a version. */
export class Writer {
  /** Set on meeting what the VM's dialect cannot say. Without a version, the tree is then of no use. */
  usesExtension = false;
  /** The values met so far whose definitions the VM's printer left out. */
  readonly omitted = new Set<Value>();
  /** The origins met so far, whose frames the graph must list. */
  readonly origins: Origin[] = [];

  constructor(readonly isVersioned: boolean) {}

  /** Passes on a node that is an extension. */
  extension<T>(node: T): T {
    this.usesExtension = true;
    return node;
  }

  /** In the VM's dialect, keys take the VM's order. */
  list(elements: readonly SExp[], entries: readonly Entry[] = NO_ENTRIES): SList {
    return listNode(elements, this.isVersioned ? entries : vmKeyOrder(entries));
  }
}
