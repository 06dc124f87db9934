/* Keeps the graphs that a file's comparisons need, as text and mostly on disk. */
import { detached } from '../../common/memoize.js';
import { blindSpotsOf } from '../../compare/diff.js';
import { type Diagnostic, isError } from '../../diagnostics/diagnostic.js';
import { type Place, sourceOf } from '../../diagnostics/source.js';
import { readPiece } from '../../dump/read.js';
import { readSexp } from '../../formats/sexp/read.js';
import type { FlowGraph, ReadResult } from '../../il/graph.js';
import { type Piece, sourceOfPiece } from '../../input/piece.js';
import { goldenTextOf } from '../../testing/golden.js';
import type { StoredGraph, TestedGraph } from '../../testing/golden-sets.js';
import { digestOfText, Spool } from '../spool.js';

/** A checkout may have changed the line ends. */
function digestOf(text: string): string {
  return digestOfText(text.replaceAll('\r\n', '\n').trimEnd());
}

export class GraphStore {
  readonly #spool = new Spool();
  /** What was wrong with the graphs that were loaded. */
  readonly #errors: Diagnostic[] = [];

  /** Keeps a graph in normal form. */
  keepGraph(graph: FlowGraph): TestedGraph {
    const text = goldenTextOf(graph);
    return {
      name: detached(graph.name),
      digest: digestOf(text),
      isAnnotated: graph.facts.has('annotated'),
      hidden: blindSpotsOf(graph),
      ...this.#readersOf(this.#spool.keepText(text), graph.source?.file, graph.source?.start),
    };
  }

  /** Keeps a graph of a golden file, unread. One that is among `known` needs no second copy. */
  keepPiece(piece: Piece, known: ReadonlyMap<string, StoredGraph>): StoredGraph {
    const digest = digestOf(sourceOfPiece(piece).text);
    return known.get(digest) ?? this.#unread(piece.name, digest, this.#spool.keepPiece(piece));
  }

  takeErrors(): Diagnostic[] {
    return this.#errors.splice(0);
  }

  close(): void {
    this.#spool.close();
  }

  // The closures are made in methods of their own, so that they hold on to no graph and no chunk of input.

  #unread(name: string, digest: string, fetch: () => Piece): StoredGraph {
    const load = (): FlowGraph | undefined => this.#graphOf(readPiece(fetch()));
    return { name, digest, load, text: () => goldenTextOf(load()!) };
  }

  /** A diff's heading gives the place of the graph in its dump. */
  #readersOf(
    text: () => string,
    file: string | undefined,
    start: Place | undefined,
  ): Pick<StoredGraph, 'load' | 'text'> {
    const load = (): FlowGraph | undefined => {
      const graph = this.#graphOf(readSexp(sourceOf(text(), file)));
      if (graph?.source !== undefined && start !== undefined) graph.source = { ...graph.source, start };
      return graph;
    };
    return { load, text };
  }

  #graphOf({ graph, diagnostics }: ReadResult): FlowGraph | undefined {
    for (const diagnostic of diagnostics) if (isError(diagnostic)) this.#errors.push(diagnostic);
    return graph;
  }
}
