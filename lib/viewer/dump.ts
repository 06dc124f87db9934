/* The compilations that the page lists, with the labels that it gives them. */
import { groupBy, increment } from '../common/maps.js';
import { Compilation, compilationsOf } from '../dump/compilation.js';
import { compilationKeyOf, passLabel, type Piece } from '../input/piece.js';
import { shortFunctionName } from '../vm/function-name.js';
import type { Payload } from './payload.js';

/** The ids of the dumps that came with the page. */
export const OWN = { dump: 'own', against: 'own-against' } as const;

export class ListedCompilation extends Compilation {
  readonly shortName = shortFunctionName(this.name) || '(no name)';
  readonly key: string;

  constructor(
    pieces: readonly Piece[],
    /** Counts the compilations with this name, from 1. */
    readonly copy: number,
    readonly fileLabel: string,
  ) {
    super(pieces);
    this.key = compilationKeyOf(pieces[0]!);
  }

  /** As the page spells a pass, or else as `--pass` may. */
  override findPass(label: string): number | undefined {
    const exact = this.pieces.findIndex((piece) => passLabel(piece) === label);
    return exact >= 0 ? exact : super.findPass(label);
  }
}

type Contents = Omit<Payload, 'pieces' | 'against' | 'againstFile'>;

export interface Dump extends Contents {
  readonly id: string;
  /** The names of its files, with as many folders as it takes to tell them apart. */
  readonly fileLabels: readonly string[];
  readonly title: string;
  readonly compilations: readonly ListedCompilation[];
}

export function isOwn({ id }: Dump): boolean {
  return id === OWN.dump || id === OWN.against;
}

/** The shortest end of each path that no other of them has. */
function labelsOf(paths: readonly string[]): Map<string, string> {
  const labels = new Map<string, string>();
  let left = [...new Set(paths)];
  for (let depth = 1; left.length > 0; depth++) {
    const groups = groupBy(left, (path) =>
      path
        .split(/(?<=[\\/])/)
        .slice(-depth)
        .join(''),
    );
    for (const [label, [path, twin]] of groups) if (twin === undefined) labels.set(path!, label);
    left = left.filter((path) => !labels.has(path));
  }
  return labels;
}

/** `otherFiles` are those of the dump on the other side of a comparison. */
export function dumpOf(
  id: string,
  pieces: readonly Piece[],
  files: readonly string[],
  otherFiles: readonly string[] = [],
  contents: Contents = {},
): Dump {
  const labels = labelsOf([...files, ...otherFiles]);
  const fileLabels = files.map((file) => labels.get(file)!);
  const copies = new Map<string, number>();
  const compilations = compilationsOf(pieces).map(
    ({ pieces, name }) =>
      new ListedCompilation(pieces, increment(copies, name), labels.get(pieces[0]!.file)!),
  );
  return { ...contents, id, fileLabels, title: fileLabels.join(', '), compilations };
}

/** As lists show it: `Canonicalize#3`. */
export function shortPassLabel(piece: Piece): string {
  return passLabel(piece).replace(/^After /, '') || '(no pass)';
}

/** How a pass is found again in another compilation. The last has no label, since it stands for any last one. */
export function portableLabel({ pieces }: Compilation, pass: number): string | undefined {
  return pass === pieces.length - 1 ? undefined : passLabel(pieces[pass]!);
}

/** The graph with such a label, or failing that the last. */
export function passNamed(compilation: Compilation, label: string | undefined): number {
  return (label === undefined ? undefined : compilation.findPass(label)) ?? compilation.pieces.length - 1;
}
