/* Finds the costs that are left in one graph, each with its cause. */
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { NO_CALLEES } from '../query/allocating-calls.js';
import { type CostClass, Costs } from '../query/costs.js';
import type { Surroundings } from '../query/expect.js';
import { explainAllocation } from './causes/allocations.js';
import { explainBoundsCheck } from './causes/bounds.js';
import { explainBox, partnerOf } from './causes/boxes.js';
import { explainCall, explainNotInlined } from './causes/calls.js';
import {
  explainInitializer,
  explainNullCheck,
  explainTypeCheck,
  explainWritableCheck,
  explainWriteBarrier,
} from './causes/checks.js';
import { explainDynamicCall } from './causes/dispatch.js';
import type { Site } from './causes/site.js';
import type { Cause, Observation } from './remark.js';
import { Values } from './values.js';

/** An instruction may be in several classes. It is told of under the first, which is the most particular. */
const EXPLAINERS = {
  'dynamic-call': explainDynamicCall,
  initializer: explainInitializer,
  boxing: explainBox,
  'bounds-check': explainBoundsCheck,
  'null-check': explainNullCheck,
  'type-check': explainTypeCheck,
  'writable-check': explainWritableCheck,
  'write-barrier': explainWriteBarrier,
  allocation: explainAllocation,
  call: explainCall,
} satisfies Record<CostClass, (site: Site) => Cause>;

const CLASSES = Object.keys(EXPLAINERS) as CostClass[];

/** A check that fails inside a `try` allocates its error, but what matters is the check. */
function classOf(instruction: Instruction, costs: Costs): CostClass | undefined {
  const { classes } = instruction.opcode;
  const isAllocation = classes.has('allocation') || classes.has('may-allocate');
  return CLASSES.find(
    (name) => (name !== 'allocation' || isAllocation) && costs.has(instruction, name) === 'yes',
  );
}

/** `isWanted` spares the work for what would not be shown. */
export function observe(
  graph: FlowGraph,
  { callees = NO_CALLEES, sourceOf }: Surroundings = {},
  isWanted: (place: Pick<Observation, 'origin' | 'loopDepth' | 'graphName'>) => boolean = () => true,
): Observation[] {
  const costs = new Costs(graph);
  const values = new Values(graph, sourceOf);
  const observations: Observation[] = [];
  let ordinal = -1;
  eachInstruction(graph, (instruction) => {
    ordinal++;
    const name = classOf(instruction, costs);
    if (name === undefined) return;
    const loop = costs.loops.loopOf(instruction.block!);
    // A box is told of where it is needed, since that is where it can be avoided.
    const taker =
      name === 'boxing' && instruction.opcode.classes.has('box') ? partnerOf(instruction, values) : undefined;
    const origin = taker?.origin?.line === undefined ? instruction.origin : taker.origin;
    const place = { graphName: graph.name, origin, loopDepth: loop?.depth ?? 0 };
    if (!isWanted(place)) return;
    const site = { instruction, loop, costs, values, callees };
    const isStatic = name === 'call' && instruction.opcode.name === 'StaticCall';
    const cause = isStatic ? explainNotInlined(site) : EXPLAINERS[name](site);
    observations.push({ kind: isStatic ? 'not-inlined' : name, ...cause, ...place, ordinal });
  });
  return observations;
}
