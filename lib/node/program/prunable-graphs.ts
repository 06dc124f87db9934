/* The graphs of a program, kept as text and mostly on disk until it is known which of them may run. */
import { detached } from '../../common/memoize.js';
import { readPiece } from '../../dump/read.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Piece } from '../../input/piece.js';
import { type PrunableGraph, pruneLazily } from '../../program/prune.js';
import type { Reachability } from '../../program/reach.js';
import { digestOfText, Spool } from '../spool.js';

/** What is wrong with the graph was said when it was first read. */
function loaderOf(fetch: () => Piece): () => FlowGraph {
  return () => readPiece(fetch()).graph!;
}

/** Its file goes when the process ends. */
export class PrunableGraphs {
  readonly all: PrunableGraph[] = [];
  readonly #spool = new Spool();

  add({ name, functionKind, facts, missing }: FlowGraph, piece: Piece): void {
    this.all.push({
      name: detached(name),
      functionKind: functionKind && detached(functionKind),
      facts,
      missing: missing.map(detached),
      load: loaderOf(this.#spool.keepPiece(piece)),
    });
  }

  prune(reachability: Reachability): ReturnType<typeof pruneLazily> {
    return pruneLazily(this.all, reachability, digestOfText);
  }
}
