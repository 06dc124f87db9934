import { Analyses } from '../analysis/analyses.js';
import { Block, instructionsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import { Costs } from '../query/costs.js';
import { textOf } from '../render/diagram.js';
import type { Scene } from './scene.js';
import { isIn, nameOf, type Subject } from './subject.js';

/** What stands out in a scene. None of it changes the layout. */
export interface Highlights {
  readonly selected: Subject | undefined;
  /** The users of the selected value, and whether it is an input of each or only in its environment. */
  readonly users: ReadonlyMap<Subject, boolean>;
  /** The name of the selected value or block. */
  readonly name: string | undefined;
  /** The checks, boxing, allocations and calls in loops, each with its classes. */
  readonly marked: ReadonlyMap<Subject, string>;
  readonly found: ReadonlySet<Subject>;
}

/** `selected` may belong to another pass's graph, when it does not exist in this one. */
export function highlightsOf(
  graph: FlowGraph,
  scene: Scene,
  selected: Subject | undefined,
  marksLoops: boolean,
  query: string,
): Highlights {
  const isHere = selected !== undefined && isIn(graph, selected);
  const value = isHere && !(selected instanceof Block) ? selected.result : undefined;
  const users = new Map<Subject, boolean>();
  for (const { user, inEnvironment } of (value?.kind === 'ssa' && new Analyses(graph).uses.get(value)) ||
    []) {
    users.set(user, users.get(user) === true || !inEnvironment);
  }
  const marked = marksLoops ? costsInLoops(graph) : new Map<Subject, string>();
  return {
    selected,
    users,
    name: isHere ? nameOf(selected) : undefined,
    marked,
    found: search(scene, query),
  };
}

function costsInLoops(graph: FlowGraph): Map<Subject, string> {
  const costs = new Costs(graph);
  const marked = new Map<Subject, string>();
  for (const instruction of graph.blocks.flatMap(instructionsOf)) {
    const { classes, isInDoubt } = costs.inLoop(instruction);
    if (classes.length > 0 || isInDoubt) marked.set(instruction, classes.join(', ') || 'cannot tell');
  }
  return marked;
}

/** The rows that hold some text, in reading order. */
function search({ nodes }: Scene, query: string): Set<Subject> {
  const wanted = query.trim().toLowerCase();
  const found = new Set<Subject>();
  if (wanted === '') return found;
  for (const { node } of nodes) {
    for (const { subject, spans } of [node.title, ...node.rows]) {
      if (subject !== undefined && textOf(spans).toLowerCase().includes(wanted)) found.add(subject);
    }
  }
  return found;
}
