/* The edges that no instruction makes: from B0 to the entries, and from a try block to its body and its catch. */
import { hidesTryRegions } from '../analysis/implicit-edges.js';
import { counted } from '../common/counted.js';
import { type Block, isFunctionEntryKind } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import { kindPhrase, predatesFunctionEntries } from './blocks.js';
import type { TrustedFlow } from './flow.js';
import { labelOf, type Reporter } from './reporter.js';
import type { RuleName } from '../diagnostics/rules.js';

export function checkEntries(flow: TrustedFlow, reporter: Reporter): void {
  const { entry, blocks } = flow.graph;
  if (entry.isDefined && entry.kind === 'graph') checkGraphEntry(entry, flow, reporter);
  else if (flow.isWhole) reporter.report('entry-wiring', blocks[0] ?? entry, 'the graph has no graph entry');

  let handlers: Map<number, Block> | undefined;
  let hasRegions = false;
  for (const block of blocks) {
    hasRegions ||= block.tryIndex !== undefined;
    if (block.kind === 'try') checkTry(block, flow, reporter);
    else if (block.kind === 'graph') {
      if (block !== entry && block.id !== entry.id) {
        reporter.report('entry-wiring', block, `${block.name} is a second graph entry, after ${entry.name}`);
      }
    } else if (block.entrySuccessors.length > 0) {
      const message = `${block.name} is ${kindPhrase(block)}, so only its last instruction may lead anywhere`;
      reporter.report('entry-wiring', block, message);
    }
    if (block.catchTryIndex === undefined) continue;
    handlers ??= new Map();
    const first = handlers.get(block.catchTryIndex);
    if (first === undefined) handlers.set(block.catchTryIndex, block);
    else if (first.id !== block.id) {
      const message = `${first.name} and ${block.name} both handle try region ${block.catchTryIndex}`;
      reporter.report('try-wiring', block, message);
    }
  }
  if (hasRegions && flow.isWhole && !reporter.hasErrors) checkHandled(flow.graph, handlers, reporter);
}

/** Reports the first block of each region that has no catch. */
function checkHandled(graph: FlowGraph, handlers: Map<number, Block> | undefined, reporter: Reporter): void {
  if (hidesTryRegions(graph)) return;
  const settled = new Set(handlers?.keys());
  // Dart 2 puts all the blocks of a callee that it is inlining in the region of the call.
  const inner = graph.blocks.filter(({ kind }) => kind !== 'graph' && !isFunctionEntryKind(kind));
  if (settled.size === 0 && inner.every(({ tryIndex }) => tryIndex === inner[0]!.tryIndex)) return;
  for (const block of graph.blocks) {
    const { tryIndex = -1 } = block;
    if (tryIndex < 0 || settled.has(tryIndex)) continue;
    settled.add(tryIndex);
    const message = `${block.name} is in try region ${tryIndex}, but no catch block handles that`;
    reporter.report('missing-catch', block, message);
  }
}

function checkGraphEntry(entry: Block, flow: TrustedFlow, reporter: Reporter): void {
  checkHasNoBody('entry-wiring', entry, flow, reporter);
  const entries: Block[] = [];
  for (const successor of entry.entrySuccessors) {
    if (!isPresent(successor, entry, flow, reporter) || successor.kind === 'catch') continue;
    const sameKind = entries.find((other) => other.kind === successor.kind);
    const isEntry =
      isFunctionEntryKind(successor.kind) ||
      (successor.kind === 'target' && predatesFunctionEntries(flow.graph.blocks));
    if (!isEntry) {
      flow.distrustPredecessors(successor);
      const message = `${entry.name} leads to ${successor.name}, which is ${kindPhrase(successor)}, not an entry`;
      reporter.report('entry-wiring', successor, message);
    } else if (sameKind === undefined) entries.push(successor);
    else if (sameKind.id !== successor.id) {
      const message = `${successor.name} is ${kindPhrase(successor)}, and so is ${sameKind.name}`;
      reporter.report('entry-wiring', successor, message);
    }
  }
  if (!flow.isWhole) flow.mayLackEdges.add(entry);
  else if (entry.entrySuccessors.every((successor) => successor.kind === 'catch')) {
    flow.mayLackEdges.add(entry);
    reporter.report('entry-wiring', entry, `${entry.name} leads to no function entry`);
  }
}

function checkTry(block: Block, flow: TrustedFlow, reporter: Reporter): void {
  checkHasNoBody('try-wiring', block, flow, reporter);
  const [body, handler] = block.entrySuccessors;
  const report = (message: string, successor?: Block): void => {
    flow.mayLackEdges.add(block);
    if (successor !== undefined) flow.distrustPredecessors(successor);
    reporter.report('try-wiring', block, message);
  };
  if (body === undefined || handler === undefined || block.entrySuccessors.length > 2) {
    if (block.isCut || !flow.isWhole) flow.mayLackEdges.add(block);
    else
      report(
        `${block.name} has ${counted(block.entrySuccessors.length, 'successor')}, but needs a body and a catch block`,
      );
    return;
  }
  // Under OSR, the body may be the next try block inward.
  if (isPresent(body, block, flow, reporter) && body.kind !== 'join' && body.kind !== 'try') {
    report(`the body of ${block.name} is ${body.name}, which is ${kindPhrase(body)}, not a join`, body);
  }
  if (!isPresent(handler, block, flow, reporter)) return;
  const { tryIndex } = block;
  if (handler.kind !== 'catch') {
    report(
      `the handler of ${block.name} is ${handler.name}, which is ${kindPhrase(handler)}, not a catch block`,
      handler,
    );
  } else if (tryIndex !== undefined && (handler.catchTryIndex ?? tryIndex) !== tryIndex) {
    report(
      `${block.name} opens try region ${tryIndex}, but ${handler.name} handles ${handler.catchTryIndex}`,
      handler,
    );
  }
}

function checkHasNoBody(rule: RuleName, block: Block, flow: TrustedFlow, reporter: Reporter): void {
  const stray = block.body.find((instruction) => !instruction.opcode.classes.has('move'));
  if (stray === undefined || flow.gapsBefore(stray) > 0) return;
  reporter.report(rule, stray, `${block.name} is ${kindPhrase(block)}, and cannot hold ${labelOf(stray)}`);
}

/** Whether the successor is defined and of a known kind. In a whole graph, an undefined one is reported. */
function isPresent(successor: Block, from: Block, flow: TrustedFlow, reporter: Reporter): boolean {
  if (!successor.isDefined && flow.isWhole) {
    flow.mayLackEdges.add(from);
    reporter.report('undefined-block', from, `${from.name} leads to ${successor.name}, which is not defined`);
  }
  return successor.isDefined && successor.kind !== 'unknown';
}
