import { codeBytesOf, type FlowGraph } from '../il/graph.js';
import { learnClassNames } from './class-names.js';
import { Linker, type FunctionFacts } from './link.js';
import type { Program } from './program.js';
import { eachReference } from './references.js';
import { readingsOf } from '../vm/function-name.js';

/** Gathers a program from graphs, one at a time, and keeps none of them. Graphs of one name are one function. */
export class ProgramBuilder {
  readonly #functions = new Map<string, FunctionFacts>();
  readonly #classNames = new Map<number, string>();
  #isJit = false;

  add(graph: FlowGraph): void {
    const facts: FunctionFacts = this.#functions.get(graph.name) ?? {
      name: graph.name,
      functionKind: graph.functionKind,
      readings: readingsOf(graph.name, graph.functionKind),
      references: new Map(),
      graphCount: 0,
      bytes: undefined,
    };
    this.#functions.set(graph.name, facts);
    facts.graphCount++;
    this.#isJit ||= graph.facts.has('jit');
    eachReference(graph, (reference) => {
      const key = `${reference.kind} ${reference.name}`;
      facts.references.set(key, { reference, mentions: (facts.references.get(key)?.mentions ?? 0) + 1 });
    });
    learnClassNames(graph, this.#classNames);
    const bytes = codeBytesOf(graph) ?? 0;
    // Closures that share a name each have code. Any other function's new code replaces the old.
    const isShared = !this.#isJit && facts.readings[0]?.role === 'closure';
    if (bytes > 0) facts.bytes = bytes + (isShared ? (facts.bytes ?? 0) : 0);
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
