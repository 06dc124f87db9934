/* What a caller may say about how a program is compiled. */
import type { SelectionOptions } from '../../dump/selection.js';
import type { FlowGraph } from '../../il/graph.js';
import type { BuildSettings } from '../../vm/build-settings.js';
import type { FunctionMatcher } from '../../vm/function-matcher.js';

/** How a `.dart` or `.dill` file becomes a dump. `function` and `pass` narrow what the dump holds. */
export interface CompileOptions extends SelectionOptions, BuildSettings {
  /** See `findSdk`. */
  readonly sdk?: string | undefined;
  /** Run the program, and dump what the JIT compiles. */
  readonly jit?: boolean | undefined;
  /** Print a graph after every pass, and not only the final one. `pass: 'all'` does so too. */
  readonly allPasses?: boolean | undefined;
  /** Narrows `function` further, by the full name and the kind. It only saves work: other graphs may still come. */
  readonly narrows?: FunctionMatcher | undefined;
  /** Set to false for the VM's graphs alone, without Dart lines or what the text hides. That is quicker. */
  readonly annotate?: boolean | undefined;
  /** Whether a final graph, as the VM printed it, is worth annotating. It only saves work: others may be too. */
  readonly annotates?: ((plain: FlowGraph) => boolean) | undefined;
  /** Set to false to print no graphs, when only the effect of `vmFlags` is wanted. */
  readonly printGraphs?: boolean | undefined;
  /** More flags for `gen_snapshot` or the JIT, such as `--trace-precompiler-to=FILE`. They override ours. */
  readonly vmFlags?: readonly string[] | undefined;
  /** The arguments of a program run with `jit`. */
  readonly programArguments?: readonly string[] | undefined;
  /** Set to false to neither read nor write the user's cache folder. */
  readonly cache?: boolean | undefined;
  /** Gets a line about what the compiler is doing, every second while it runs, and undefined when it stops. */
  readonly onProgress?: ((line: string | undefined) => void) | undefined;
}
