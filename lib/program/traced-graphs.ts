/* Joins the graphs of one AOT compilation to its precompiler trace. The two spell a function's name differently. */
import { append, getOrAdd } from '../common/maps.js';
import type { FlowGraph } from '../il/graph.js';
import { isConstructorName } from '../vm/members.js';
import type { Entity, Program } from './program.js';
import { spellingKey } from '../vm/spelling.js';
import { readingsOf } from '../vm/function-name.js';

/** All that need be in memory of a graph, to join it to a trace. */
export type GraphHeading = Pick<FlowGraph, 'name' | 'functionKind' | 'facts' | 'missing'>;

export class TracedGraphs {
  readonly #functions = new Map<string, Entity[]>();
  readonly #graphNames = new Map<string, Set<string>>();
  readonly #lastGraphs = new Map<string, GraphHeading>();
  /**
   * Every constructor of the trace has a graph. A constructor's graph with no match is then unused, and not just
   * spelled differently.
   */
  readonly #findsEveryConstructor: boolean;

  constructor(
    trace: Program,
    private readonly graphs: readonly GraphHeading[],
  ) {
    for (const entity of trace.functions) append(this.#functions, spellingKey(entity.name), entity);
    for (const graph of graphs) {
      getOrAdd(this.#graphNames, spellingKey(graph.name), () => new Set<string>()).add(graph.name);
      this.#lastGraphs.set(graph.name, graph);
    }
    this.#findsEveryConstructor = trace.functions.every(
      ({ name }) => !name.includes(':new ') || this.#graphNames.has(spellingKey(name)),
    );
  }

  /** The functions that the graph may be of. Sibling closures have one name in a dump. */
  functionsOf(graph: GraphHeading): readonly Entity[] {
    return this.#functions.get(spellingKey(graph.name)) ?? [];
  }

  /** The name of the function's graphs, unless it has none or they may be another function's. */
  graphNameOf({ name }: Entity): string | undefined {
    const key = spellingKey(name);
    const [only, ...others] = this.#graphNames.get(key) ?? [];
    return others.length === 0 && this.#functions.get(key)?.length === 1 ? only : undefined;
  }

  /** The VM first compiles every constructor on trial, and throws that code away. The trace lists the ones it needs. */
  isUnusedConstructor(graph: GraphHeading): boolean {
    return this.#findsEveryConstructor && isConstructor(graph) && this.functionsOf(graph).length === 0;
  }

  /** Whether the trace describes this very graph, and not what later passes or a second compilation made of it. */
  isInBinary(graph: GraphHeading): boolean {
    const isTrial = isConstructor(graph) && this.#lastGraphs.get(graph.name) !== graph;
    return graph.facts.has('registers_allocated') && graph.missing.length === 0 && !isTrial;
  }

  /** A graph that shows the trace to be of another compilation. */
  findUntracedGraph(): GraphHeading | undefined {
    return this.graphs.find(
      (graph) => graph.facts.has('jit') || (!isConstructor(graph) && this.functionsOf(graph).length === 0),
    );
  }
}

function isConstructor({ name, functionKind }: GraphHeading): boolean {
  if (functionKind !== undefined) return functionKind.startsWith('Constructor');
  return readingsOf(name, undefined).every(
    (member) => member.role === 'member' && isConstructorName(member.name),
  );
}
