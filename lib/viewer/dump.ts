import { increment } from '../common/maps.js';
import { shortFunctionName } from '../vm/function-name.js';
import { parsePassName } from '../vm/passes.js';
import { compilationKeyOf, isOwnCompilation, passLabel, type Piece } from '../input/piece.js';
import { parsePassChoice } from '../dump/selection.js';

/** One run of the compiler over one function. */
export interface Compilation {
  readonly name: string;
  readonly shortName: string;
  /** Counts the compilations with this name, from 1. */
  readonly copy: number;
  readonly graphs: Piece[];
}

export interface Dump {
  /** Its files. */
  readonly title: string;
  readonly compilations: readonly Compilation[];
}

export function dumpOf(pieces: readonly Piece[]): Dump | undefined {
  const compilations = new Map<string, Compilation>();
  const copies = new Map<string, number>();
  for (const piece of pieces) {
    const { name } = piece;
    const key = compilationKeyOf(piece);
    if (!compilations.has(key)) {
      const copy = increment(copies, name);
      compilations.set(key, { name, shortName: shortFunctionName(name) || '(no name)', copy, graphs: [] });
    }
    compilations.get(key)!.graphs.push(piece);
  }
  const files = new Set(pieces.map(({ file }) => file.split(/[\\/]/).at(-1)));
  return pieces.length === 0
    ? undefined
    : { title: [...files].join(', '), compilations: [...compilations.values()] };
}

export function isOwn({ graphs }: Compilation): boolean {
  return isOwnCompilation(graphs);
}

/** As lists show it: `Canonicalize#3`. */
export function shortPassLabel(piece: Piece): string {
  return passLabel(piece).replace(/^After /, '') || '(no pass)';
}

/** The place of a pass that is named as for `--pass`. */
export function findPass({ graphs }: Compilation, label: string): number | undefined {
  const wanted = parsePassChoice(label);
  if (typeof wanted === 'string') return graphs.length - 1;
  const place = graphs.findIndex(({ pass = '', occurrence }) => {
    const { when, name } = parsePassName(pass);
    return when === wanted.when && name === wanted.name && occurrence === (wanted.occurrence ?? occurrence);
  });
  return place < 0 ? undefined : place;
}

/** The graph of `other` that stands for a pass of `compilation`: the last for the last, else the same pass. */
export function matchingPass(compilation: Compilation, pass: number, other: Compilation): number {
  const isLast = pass === compilation.graphs.length - 1;
  return (
    (isLast ? undefined : findPass(other, passLabel(compilation.graphs[pass]!))) ?? other.graphs.length - 1
  );
}
