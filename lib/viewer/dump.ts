/* The compilations that the page lists, with the labels that it gives them. */
import { increment } from '../common/maps.js';
import { Compilation, compilationsOf } from '../dump/compilation.js';
import { passLabel, type Piece } from '../input/piece.js';
import { shortFunctionName } from '../vm/function-name.js';

export class ListedCompilation extends Compilation {
  readonly shortName = shortFunctionName(this.name) || '(no name)';

  constructor(
    pieces: readonly Piece[],
    /** Counts the compilations with this name, from 1. */
    readonly copy: number,
  ) {
    super(pieces);
  }
}

export interface Dump {
  /** The names of its files. */
  readonly title: string;
  readonly compilations: readonly ListedCompilation[];
}

export function dumpOf(pieces: readonly Piece[]): Dump | undefined {
  if (pieces.length === 0) return undefined;
  const copies = new Map<string, number>();
  const files = new Set(pieces.map(({ file }) => file.split(/[\\/]/).at(-1)));
  return {
    title: [...files].join(', '),
    compilations: compilationsOf(pieces).map(
      (each) => new ListedCompilation(each.pieces, increment(copies, each.name)),
    ),
  };
}

/** As lists show it: `Canonicalize#3`. */
export function shortPassLabel(piece: Piece): string {
  return passLabel(piece).replace(/^After /, '') || '(no pass)';
}

/** The graph of `other` that stands for a pass of `compilation`: the last for the last, else the same pass. */
export function matchingPass({ pieces }: Compilation, pass: number, other: Compilation): number {
  const isLast = pass === pieces.length - 1;
  return (isLast ? undefined : other.findPass(passLabel(pieces[pass]!))) ?? other.pieces.length - 1;
}
