/* A compilation: the graphs that one run of the compiler's pipeline printed for one function. */
import { groupBy } from '../common/maps.js';
import type { FlowGraph } from '../il/graph.js';
import { compilationKeyOf, type Piece } from '../input/piece.js';
import { readPiece } from './read.js';
import { isChosen, parsePassChoice } from './selection.js';

/** Parses a piece. It gives no graph for one that cannot be read, and may report why. */
export type PieceParser = (piece: Piece) => FlowGraph | undefined;

/** Two neighbouring graphs of a compilation. In a dump of every pass, they show what one pass did. */
export interface CompilationStep {
  readonly before: FlowGraph;
  readonly after: FlowGraph;
  /** The piece of `after`, which names the pass. */
  readonly piece: Piece;
}

/** One run of the compiler over one function. It holds its graphs unparsed. */
export class Compilation {
  /** The function, as the dump spells it. */
  readonly name: string;

  constructor(
    /** In the order of the passes. There is at least one. */
    readonly pieces: readonly Piece[],
    private readonly parse: PieceParser = (piece) => readPiece(piece).graph,
  ) {
    this.name = pieces[0]!.name;
  }

  /** Whether it makes the function's own code, and is not a copy for inlining or an intrinsic. */
  get isOwn(): boolean {
    return this.pieces.at(-1)!.role === 'main';
  }

  /** The index in `pieces` of a pass that is named as for `--pass`. */
  findPass(label: string): number | undefined {
    const choice = parsePassChoice(label);
    if (typeof choice === 'string') return this.pieces.length - 1;
    const index = this.pieces.findIndex((piece) => isChosen(piece, choice));
    return index < 0 ? undefined : index;
  }

  /** Each graph with the one before it, parsed when it is reached. A graph that cannot be read is passed over. */
  *steps(parse: PieceParser = this.parse): Generator<CompilationStep> {
    let before: FlowGraph | undefined;
    for (const piece of this.pieces) {
      const after = parse(piece);
      if (before !== undefined && after !== undefined) yield { before, after, piece };
      before = after ?? before;
    }
  }
}

/** Groups the pieces of one or more inputs into compilations, in the order in which those began. */
export function compilationsOf(pieces: readonly Piece[]): Compilation[] {
  return [...groupBy(pieces, compilationKeyOf).values()].map((group) => new Compilation(group));
}
