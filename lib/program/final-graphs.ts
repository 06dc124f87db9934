/* The final graph of every function of an input, kept unparsed until a call leads to it. */
import { instructionsOf } from '../il/block.js';
import { append, getOrAdd } from '../common/maps.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { placeOf } from '../il/places.js';
import { canonicalMember, isSdkLibrary, parseFunctionName, readingsOf } from '../vm/function-name.js';
import { detachedPiece, type Heading, type Piece, pieceSize } from '../input/piece.js';
import { readPiece } from '../dump/read.js';
import type { Callees } from '../query/allocating-calls.js';
import { type Declaration, FunctionIndex } from './function-index.js';
import { isConstructorName } from '../vm/members.js';
import { verifyGraph } from '../verify/verify.js';
import { referenceOfCall } from './references.js';

/** Past this many bytes of graphs no more are kept, and the input counts as part of a program. */
const MOST_BYTES_KEPT = 512 * 1024 * 1024;

interface Named {
  readonly name: string;
}

interface Candidates {
  readonly names: string[];
  readonly isExact: boolean;
}

/** The callees of one input's calls. A name that the dump gives without its class stands for every namesake. */
export class FinalGraphs implements Callees {
  readonly #readers = new Map<string, (() => FlowGraph | undefined)[]>();
  readonly #index = new FunctionIndex<Named>();
  readonly #graphs = new Map<string, readonly (FlowGraph | undefined)[]>();
  #size = 0;
  #isWhole: boolean | undefined;

  /** For all the functions of an AOT program, whose graphs can be fetched one at a time. */
  static ofWholeProgram<Each extends Omit<Heading, 'pass'>>(
    functions: readonly Each[],
    read: (wanted: Each) => FlowGraph | undefined,
  ): FinalGraphs {
    const graphs = new FinalGraphs();
    for (const each of functions) graphs.#declare(each, () => read(each));
    graphs.#isWhole = true;
    return graphs;
  }

  add(piece: Piece): void {
    this.#size += pieceSize(piece);
    if (this.#size > MOST_BYTES_KEPT) return;
    const kept = detachedPiece(piece);
    this.#declare(kept, () => readPiece(kept).graph);
  }

  #declare({ name, functionKind }: Omit<Heading, 'pass'>, read: () => FlowGraph | undefined): void {
    if (!this.#readers.has(name)) this.#index.add({ name }, readingsOf(name, functionKind));
    append(this.#readers, name, read);
  }

  targetsOf(call: Instruction): readonly FlowGraph[] | string {
    const found = this.#candidatesOf(call);
    if (typeof found === 'string') return found;
    if (found.names.length === 0) return "its callee's graph is not in the input";
    if (!found.isExact && !(this.#isWhole ??= this.#holdsWholeProgram())) {
      return 'the dump does not name its callee in full, and is not a whole AOT program';
    }
    const graphs = found.names.flatMap((name) => this.#graphsOf(name));
    return graphs.every((graph) => graph !== undefined)
      ? graphs
      : "its callee's graph is invalid or incomplete";
  }

  #candidatesOf(call: Instruction): Candidates | string {
    const namesakes = (declarations: readonly Declaration<Named>[]): Candidates => ({
      names: [...new Set(declarations.map(({ entity }) => entity.name))],
      isExact: false,
    });
    if (call.opcode.classes.has('load')) {
      const declared = call.attributes.field && call.attributes.declaration;
      const field = declared ?? placeOf(call)?.group;
      return field === undefined
        ? 'the dump does not name its field'
        : { ...namesakes(this.#index.initializersOf(field)), isExact: declared !== undefined };
    }
    const reference = referenceOfCall(call);
    if (reference === undefined) return 'it runs a closure, a stub or native code';
    const { kind, name } = reference;
    if (typeof name !== 'string') return 'the dump does not name its callee';
    // Any other instance call may go to noSuchMethod, or to a closure in a field.
    if (call.opcode.classes.has('dynamic-call') && !call.opcode.classes.has('aot-only'))
      return 'it is a dynamic call';
    const named = kind === 'call' ? this.#index.withFullName(name) : undefined;
    if (kind === 'call' && (named !== undefined || canonicalMember(name) !== undefined)) {
      return { names: named === undefined ? [] : [named.name], isExact: true };
    }
    const isVisibleName = kind === 'visible-call' || kind === 'visible-send';
    return namesakes(isVisibleName ? this.#index.withVisibleName(name) : this.#index.withMember(name));
  }

  /** Sibling closures and recompilations share a name. A graph that cannot be trusted is undefined. */
  #graphsOf(name: string): readonly (FlowGraph | undefined)[] {
    return getOrAdd(this.#graphs, name, () =>
      this.#readers.get(name)!.map((read) => {
        const graph = read();
        return graph && verifyGraph(graph).verdict === 'valid' ? graph : undefined;
      }),
    );
  }

  /** The SDK's own functions are there, and so is some graph for each static call. */
  #holdsWholeProgram(): boolean {
    if (
      this.#size > MOST_BYTES_KEPT ||
      !this.#index.declarations.some(({ library }) => isSdkLibrary(library))
    ) {
      return false;
    }
    for (const [name, readers] of this.#readers) {
      // The VM compiles each constructor once on trial, and never compiles what only that code calls.
      if (isConstructorName(parseFunctionName(name).path)) continue;
      for (const read of readers) {
        const graph = read();
        if (graph === undefined || graph.facts.has('jit')) return false;
        const calls = graph.blocks.flatMap(instructionsOf).flatMap((each) => referenceOfCall(each) ?? []);
        if (calls.some((call) => this.#index.lacksCallee(call))) return false;
      }
    }
    return true;
  }
}
