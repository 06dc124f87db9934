/* Mutation testing for the verifier: plants one known fault in a valid graph, and says what must be reported. */
import { instructionsOf, successorsOf } from '../../il/block.js';
import { type FlowGraph, isUnoptimized } from '../../il/graph.js';
import { linkGraph } from '../../il/link.js';
import { isUnderstood } from '../../verify/operands.js';
import type { RuleName } from '../../diagnostics/rules.js';
import { verifyGraph } from '../../verify/verify.js';
import type { Random } from '../../common/random.js';
import { reachableAvoiding } from '../reachability.js';
import { BLOCK_FAULTS } from './blocks.js';
import { type Planter, type Planters, FaultTarget } from './fault.js';
import { INSTRUCTION_FAULTS } from './instructions.js';
import { STACK_FAULTS, VALUE_FAULTS } from './values.js';

/** What the verifier must report. */
export interface PlantedFault {
  readonly rule: RuleName;
  /** The value that the diagnostic must name, such as `v7`. */
  readonly value: string | undefined;
}

const byRule = (planters: Planters): [RuleName, readonly Planter[]][] =>
  Object.entries(planters) as [RuleName, readonly Planter[]][];

const SSA_FAULTS = byRule({ ...BLOCK_FAULTS, ...VALUE_FAULTS, ...INSTRUCTION_FAULTS });
const UNOPTIMIZED_FAULTS = byRule(STACK_FAULTS);

const ATTEMPTS = 8;

/** Whether any fault planted in this graph must be reported. The verifier holds back where a line is unknown or cut. */
export function canTakeFaults(graph: FlowGraph): boolean {
  const { verdict, diagnostics } = verifyGraph(graph);
  return (
    verdict === 'valid' &&
    !diagnostics.some(({ rule }) => rule === 'cut-line') &&
    graph.blocks.flatMap(instructionsOf).every(isUnderstood) &&
    !graph.functionKind?.startsWith('IrregexpFunction') &&
    graph.entry.initialDefinitions.length > 0 &&
    reachableAvoiding(graph.entry, successorsOf).size === graph.blocks.length
  );
}

/** Breaks one invariant of a valid graph, in place. Undefined if no place was found, and then the graph is as it was. */
export function plantFault(random: Random, graph: FlowGraph): PlantedFault | undefined {
  const target = new FaultTarget(random, graph);
  const faults = isUnoptimized(graph) ? UNOPTIMIZED_FAULTS : SSA_FAULTS;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const [rule, planters] = random.pick(faults);
    const named = random.pick(planters)(target);
    if (named === undefined) continue;
    linkGraph(graph);
    return { rule, value: named === true ? undefined : named.name };
  }
  return undefined;
}
