import { getOrAdd, increment } from '../common/maps.js';
import { detached } from '../common/memoize.js';
import { codeBytesOf, type FlowGraph } from '../il/graph.js';
import { learnClassNames } from './class-names.js';
import { Linker, type FunctionFacts } from './link.js';
import type { Program } from './program.js';
import { eachReference, type Reference } from './references.js';
import { readingsOf } from '../vm/function-name.js';

/** Gathers a program from graphs, one at a time, and keeps none of them. Graphs of one name are one function. */
export class ProgramBuilder {
  readonly #functions = new Map<string, FunctionFacts>();
  readonly #classNames = new Map<number, string>();
  readonly #references = new Map<string, Reference>();
  #isJit = false;

  add(graph: FlowGraph): void {
    // Every text that is kept is a copy, since a slice would keep all of its graph's text alive.
    const [name, functionKind] = [detached(graph.name), graph.functionKind && detached(graph.functionKind)];
    const facts = getOrAdd(
      this.#functions,
      name,
      (): FunctionFacts => ({
        name,
        functionKind,
        references: new Map(),
        graphCount: 0,
        bytes: undefined,
      }),
    );
    facts.graphCount++;
    this.#isJit ||= graph.facts.has('jit');
    eachReference(graph, (reference) => increment(facts.references, this.#shared(reference)));
    learnClassNames(graph, this.#classNames);
    const bytes = codeBytesOf(graph) ?? 0;
    // Closures that share a name each have code. Any other function's new code replaces the old.
    const isShared = !this.#isJit && readingsOf(name, functionKind)[0]?.role === 'closure';
    if (bytes > 0) facts.bytes = bytes + (isShared ? (facts.bytes ?? 0) : 0);
  }

  /** One object for all equal references. */
  #shared(reference: Reference): Reference {
    const key = `${reference.kind} ${reference.name}`;
    if (!this.#references.has(key)) this.#references.set(detached(key), structuredClone(reference));
    return this.#references.get(key)!;
  }

  /** The roots are the top-level functions named `main`, and their tear-offs, which the embedder calls. */
  finish(): Program {
    return new Linker([...this.#functions.values()], this.#classNames, this.#isJit).link();
  }
}

/** What refers to what among these graphs. The roots are the top-level functions named `main`. */
export function programFromGraphs(graphs: Iterable<FlowGraph>): Program {
  const builder = new ProgramBuilder();
  for (const graph of graphs) builder.add(graph);
  return builder.finish();
}
