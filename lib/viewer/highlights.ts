import { Analyses } from '../analysis/analyses.js';
import { Block, instructionsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import { Costs } from '../query/costs.js';
import { codeListingOf } from './code-listing.js';
import { rowOf, type Scene, type SceneRow } from './scene.js';
import { linesOf } from './source.js';
import { isIn, nameOf, type Subject } from './subject.js';

interface Chosen {
  /** It may belong to another pass's graph, when it does not exist in this one. */
  readonly selected: Subject | undefined;
  readonly line: string | undefined;
  readonly address: string | undefined;
  /** The input or successor of the selection that a key would go to. */
  readonly operand: Subject | undefined;
  readonly found: readonly SceneRow[];
  /** The one of `found` that the user stepped to. */
  readonly hit: SceneRow | undefined;
}

/** What stands out in a scene. None of it changes the layout. */
export interface Highlights extends Pick<Chosen, 'selected' | 'operand' | 'hit'> {
  /** The users of the selected value, and whether it is an input of each or only in its environment. */
  readonly users: ReadonlyMap<Subject, boolean>;
  /** The name of the selected value or block. */
  readonly name: string | undefined;
  /** The checks, boxing, allocations and calls in loops, each with its classes. */
  readonly marked: ReadonlyMap<Subject, string>;
  readonly found: ReadonlySet<SceneRow>;
  /** The instructions of the selected line of Dart. */
  readonly onLine: ReadonlySet<Subject>;
  /** The row that the window is to show. */
  readonly focus: SceneRow | undefined;
}

export function highlightsOf(
  graph: FlowGraph,
  scene: Scene,
  chosen: Chosen,
  marksLoops: boolean,
): Highlights {
  const { selected, line, address, hit } = chosen;
  const isHere = selected !== undefined && isIn(graph, selected);
  const value = isHere && !(selected instanceof Block) ? selected.result : undefined;
  const users = new Map<Subject, boolean>();
  for (const { user, inEnvironment } of (value?.kind === 'ssa' && new Analyses(graph).uses.get(value)) ||
    []) {
    users.set(user, users.get(user) === true || !inEnvironment);
  }
  const onLine = new Set<Subject>(line === undefined ? [] : linesOf(graph).get(line)?.instructions);
  const machine = address === undefined ? undefined : codeListingOf(graph).byAddress.get(Number(address));
  const firstOnLine = [...onLine].find((each) => scene.rows.has(each)) ?? [...onLine][0];
  return {
    ...chosen,
    users,
    name: isHere ? nameOf(selected) : undefined,
    marked: marksLoops ? costsInLoops(graph) : new Map<Subject, string>(),
    found: new Set(chosen.found),
    onLine,
    focus: hit ?? (machine && scene.rows.get(machine)) ?? rowOf(scene, selected ?? firstOnLine),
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
