/* A fault usually survives many passes. This filter reports it once, at the pass that introduced it. */
import { getOrAdd, increment } from '../common/maps.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';

/** Where a graph stands in its input. A `Piece` is one. */
interface GraphPlace {
  readonly file: string;
  /** Increases from one graph of an input to the next. */
  readonly index: number;
  readonly compilation: number;
  readonly pass: string | undefined;
}

interface Compilation {
  lastPass: string | undefined;
  /** The most diagnostics that any one graph has had under each key. */
  counts: Map<string, number> | undefined;
}

// How many compilations to remember. The VM compiles inlining candidates in the middle of their caller, so many other
// compilations may come between two graphs of one.
const MIN_REMEMBERED = 4096;

/** Give it every graph in order, including those with no diagnostics. */
export class FirstAppearances {
  /** How many errors and warnings were left out. */
  repeatCount = 0;
  readonly #compilations = new Map<number, Compilation>();
  #last: Pick<GraphPlace, 'file' | 'index'> | undefined = undefined;

  /** The diagnostics of one graph that no earlier graph of its compilation had. */
  filter(place: GraphPlace, diagnostics: readonly Diagnostic[]): readonly Diagnostic[] {
    const compilation = this.#compilationOf(place);
    const { lastPass, counts: before } = compilation;
    compilation.lastPass = place.pass;
    if (diagnostics.length === 0) return diagnostics;
    const counts = new Map<string, number>();
    const fresh: Diagnostic[] = [];
    for (const diagnostic of diagnostics) {
      // A value keeps its name from pass to pass, though it may move to another block.
      const key = `${diagnostic.rule} ${diagnostic.value ?? diagnostic.block}`;
      const count = increment(counts, key);
      // Missing text is damage to one printed graph, and is not inherited from the pass before.
      const isNew = count > (before?.get(key) ?? 0) || diagnostic.rule === 'incomplete';
      if (isNew) fresh.push(withOrigin(diagnostic, lastPass));
      else if (diagnostic.severity !== 'note') this.repeatCount++;
    }
    for (const [key, count] of before ?? []) counts.set(key, Math.max(count, counts.get(key) ?? 0));
    compilation.counts = counts;
    return fresh;
  }

  #compilationOf({ file, index, compilation: number }: GraphPlace): Compilation {
    const compilations = this.#compilations;
    if (this.#last !== undefined && (file !== this.#last.file || index <= this.#last.index))
      compilations.clear();
    this.#last = { file, index };
    // Forget half at once. Deleting one at a time is quadratic, since V8 walks over deleted entries.
    if (compilations.size >= 2 * MIN_REMEMBERED && !compilations.has(number))
      for (const oldest of [...compilations.keys()].slice(0, MIN_REMEMBERED)) compilations.delete(oldest);
    return getOrAdd(compilations, number, () => ({ lastPass: undefined, counts: undefined }));
  }
}

function withOrigin(diagnostic: Diagnostic, lastPass: string | undefined): Diagnostic {
  if (lastPass === undefined || diagnostic.severity !== 'error') return diagnostic;
  const origin = `it first appears "${diagnostic.pass}"; the graph "${lastPass}" did not have it`;
  return { ...diagnostic, notes: [...(diagnostic.notes ?? []), origin] };
}
