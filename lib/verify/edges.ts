/* Each block is defined once, is reachable, and has the predecessors that it says and that its kind allows. */
import { unlistedJumps } from '../analysis/implicit-edges.js';
import { counted } from '../common/counted.js';
import { type Block, isJoinKind, terminatorOf } from '../il/block.js';
import { kindPhrase } from './blocks.js';
import type { TrustedFlow } from './flow.js';
import { listed, type Reporter } from './reporter.js';

/** Must run after `checkBlocks` and `checkEntries`, which record the blocks that may lack edges. */
export function checkEdges(flow: TrustedFlow, reporter: Reporter): void {
  const duplicates = checkUniqueIds(flow, reporter);
  for (const block of flow.graph.blocks) {
    if (flow.hasDistrustedPredecessors(block) || duplicates.has(block)) continue;
    if (block.predecessors.length > 1 && !isJoinKind(block.kind))
      checkSinglePredecessor(block, flow, reporter);
    else if (block.declaredPredecessors !== undefined)
      checkDeclared(block, block.declaredPredecessors, flow, reporter);
  }
  if (flow.isWhole && flow.unlistedJumps.length > 0) checkJumpTables(flow, reporter);
  if (flow.isWhole && flow.order.roots.length > 1 && flow.graph.entry.isDefined) {
    checkReachable(flow, duplicates, reporter);
  }
}

/** Reports each block whose id was already taken, and returns those blocks. */
function checkUniqueIds(flow: TrustedFlow, reporter: Reporter): Set<Block> {
  const duplicates = new Set<Block>();
  const byId = new Map<number, Block>();
  for (const block of flow.graph.blocks) {
    // The id of a block with no header is made up.
    if (block.kind === 'unknown') continue;
    const first = byId.get(block.id);
    if (first === undefined) {
      byId.set(block.id, block);
      continue;
    }
    duplicates.add(block);
    // An edge may have meant either of the two.
    flow.distrustPredecessors(first);
    for (const successor of terminatorOf(block)?.successors ?? []) flow.distrustPredecessors(successor);
    reporter.report('duplicate-block', block, `${block.name} is defined twice`, {
      notes: [reporter.noteAt(`${block.name} is first defined`, first)],
    });
  }
  return duplicates;
}

function checkSinglePredecessor(block: Block, flow: TrustedFlow, reporter: Reporter): void {
  if (block.kind === 'unknown') return;
  flow.distrustPredecessors(block);
  // One of the edges was meant for another block.
  for (const predecessor of block.predecessors) flow.mayLackEdges.add(predecessor);
  const message = `${block.name} is ${kindPhrase(block)}, but has ${block.predecessors.length} predecessors: ${listed(block.predecessors)}`;
  reporter.report('multiple-predecessors', block, message);
}

function checkDeclared(
  block: Block,
  declared: readonly Block[],
  flow: TrustedFlow,
  reporter: Reporter,
): void {
  const { predecessors } = block;
  if (declared.length === predecessors.length && declared.every((other, at) => other === predecessors[at]))
    return;
  const [declaredSet, actualSet] = [new Set(declared), new Set(predecessors)];
  // A cut header may have lost the end of its list.
  const lastListed = block.isCut && block.phis.length === 0 ? (declared.at(-1)?.id ?? -1) : Infinity;
  const unlisted = predecessors.filter(
    (other) =>
      !declaredSet.has(other) &&
      other.id < lastListed &&
      other.kind !== 'unknown' &&
      flow.ownsItsEdges(other),
  );
  const spurious = declared.filter(
    (other) => !actualSet.has(other) && (other.isDefined ? !flow.mayLackEdges.has(other) : flow.isWhole),
  );
  const notes = [];
  if (unlisted.length > 0) notes.push(`leading here but not listed: ${listed(unlisted)}`);
  if (spurious.length > 0) notes.push(`listed but not leading here: ${listed(spurious)}`);
  if (declared.some((other, at) => at > 0 && other.id <= declared[at - 1]!.id)) {
    notes.push('each must be listed once, by ascending id, since phi inputs follow that order');
  }
  if (notes.length === 0) return;
  flow.distrustPredecessors(block);
  const actual =
    predecessors.length === 0 ? 'nothing leads to it' : `its predecessors are ${listed(predecessors)}`;
  const message = `${block.name} lists pred(${listed(declared)}), but ${actual}`;
  reporter.report('predecessor-mismatch', block, message, { notes });
}

/** An indirect goto that lists no targets owns some that nothing else leads to, and no two share one. */
function checkJumpTables({ graph, unlistedJumps: jumps }: TrustedFlow, reporter: Reporter): void {
  const { length } = unlistedJumps(graph).unowned;
  const jump = jumps[length];
  if (jump === undefined || graph.blocks.some(({ kind }) => kind === 'unknown')) return;
  const message =
    length === 0
      ? `${jump.opcode.name} in ${jump.block!.name} leads nowhere: no target block is left for it`
      : `${jumps.length} indirect gotos have only ${counted(length, 'target block')} between them`;
  reporter.report('successor-count', jump, message);
}

/** Reports the first block of each dead region, unless an edge that is lost or at fault may be meant for it. */
function checkReachable(flow: TrustedFlow, duplicates: Set<Block>, reporter: Reporter): void {
  const { order, mayLackEdges, graph } = flow;
  const hasUnlistedJump = unlistedJumps(graph).jumps.length > 0;
  for (const root of order.roots.slice(1)) {
    const mayHaveLostEdge =
      root.declaredPredecessors?.some((other) => mayLackEdges.has(other)) ?? mayLackEdges.size > 0;
    if (mayHaveLostEdge || (hasUnlistedJump && root.kind === 'target')) continue;
    if (duplicates.has(root) || flow.hasDistrustedPredecessors(root)) continue;
    const number = order.numberOf(root);
    const behind = order.lastDescendants[number]! - number;
    reporter.report('unreachable-block', root, `no path leads from ${graph.entry.name} to ${root.name}`, {
      notes: behind === 0 ? [] : [`it leads to ${counted(behind, 'more unreachable block')}`],
    });
  }
}
