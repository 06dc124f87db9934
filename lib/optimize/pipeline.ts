/* Runs optimization passes over a graph, and refuses a graph that cannot be rewritten safely. */
import { instructionsOf } from '../il/block.js';
import { Analyses } from '../analysis/analyses.js';
import { type Diagnostic, diagnose } from '../diagnostics/diagnostic.js';
import type { RuleId, Severity } from '../diagnostics/rules.js';
import { cloneGraph } from '../il/clone.js';
import { type FlowGraph, isUnoptimized } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { linkGraph } from '../il/link.js';
import { placeFinding } from '../validate/finding.js';
import { validateStep } from '../validate/step.js';
import { verifyGraph } from '../verify/verify.js';
import type { RemarkAction, OptimizeOptions, Pass } from './pass.js';

/** One thing that a pass did, or declined to do. */
export interface Remark {
  readonly pass: string;
  readonly action: RemarkAction;
  readonly op: string;
  /** Where the instruction stood when the pass began. */
  readonly block: string | undefined;
  readonly value: string | undefined;
  readonly message: string;
}

/** The graph after the passes, and what each of them did. */
export interface Optimization {
  /**
   * `skipped`: the graph is valid, but not of a kind that can be rewritten. `failed`: it is invalid or incomplete,
   * or a pass made it so or, with `validate`, changed what it does. `diagnostics` says why.
   */
  readonly outcome: 'optimized' | 'skipped' | 'failed';
  /** A rewritten copy; with any other outcome than `optimized`, the input itself. */
  readonly graph: FlowGraph;
  readonly remarks: readonly Remark[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Runs the passes in order on a copy of the graph, and verifies it before the first and after each. */
export function optimizeGraph(
  input: FlowGraph,
  passes: readonly Pass[],
  options: OptimizeOptions = {},
): Optimization {
  const { verdict, diagnostics } = verifyGraph(input);
  if (verdict !== 'valid') {
    const refusal = report(input, 'error', 'not-optimized', `not optimized: the graph is ${verdict}`);
    return { outcome: 'failed', graph: input, remarks: [], diagnostics: [...diagnostics, refusal] };
  }
  const obstacle = findObstacle(input);
  if (obstacle !== undefined) {
    const refusal = report(input, 'warning', 'not-optimized', `not optimized: ${obstacle}`);
    return { outcome: 'skipped', graph: input, remarks: [], diagnostics: [refusal] };
  }

  const graph = cloneGraph(input);
  const remarks: Remark[] = [];
  const notes: Diagnostic[] = [];
  for (const pass of passes) {
    let mayHaveChanged = !pass.explainsEveryChange;
    const explain = (action: RemarkAction, { opcode, block, result }: Instruction, message: string): void => {
      mayHaveChanged ||= action !== 'kept';
      remarks.push({
        pass: pass.name,
        action,
        op: opcode.name,
        block: block?.name,
        value: result?.name,
        message,
      });
    };
    const before = options.validate === true ? cloneGraph(graph) : undefined;
    pass.run(graph, { options, explain });
    if (!mayHaveChanged) continue;
    graph.codeBytes = undefined;
    linkGraph(graph);
    const after = verifyGraph(graph);
    if (after.verdict !== 'valid') {
      const blame = report(
        input,
        'error',
        'pass-broke-graph',
        `the pass ${pass.name} left the graph ${after.verdict}`,
      );
      return { outcome: 'failed', graph: input, remarks, diagnostics: [blame, ...after.diagnostics] };
    }
    // The graph still has the name of the VM's last pass, which says nothing of this step.
    const step = before && validateStep(before, Object.assign(cloneGraph(graph), { pass: undefined }));
    if (step?.outcome === 'wrong')
      return {
        outcome: 'failed',
        graph: input,
        remarks,
        diagnostics: [placeFinding(step.finding, pass.name)],
      };
    if (step?.outcome === 'unchecked')
      notes.push(
        report(input, 'note', 'unchecked-pass', `the pass ${pass.name} is unchecked: ${step.reason}`),
      );
  }
  return { outcome: 'optimized', graph, remarks, diagnostics: notes };
}

function report(graph: FlowGraph, severity: Severity, rule: RuleId, message: string): Diagnostic {
  return diagnose(graph.source, -1, 0, { severity, rule, message, function: graph.name, pass: graph.pass });
}

/** Why a valid graph cannot be rewritten. */
function findObstacle(graph: FlowGraph): string | undefined {
  if (isUnoptimized(graph)) return 'it is unoptimized code, which is not in SSA form';
  const instructions = graph.blocks.flatMap(instructionsOf);
  if (graph.facts.has('registers_allocated') || instructions.some(({ position }) => position !== undefined)) {
    return 'its registers are allocated; take the graph of an earlier pass, such as CSE';
  }
  if ([...graph.blocks, ...instructions].some(({ isCut }) => isCut))
    return 'the VM cut one of its lines short, so uses or edges may be lost';
  const hasIndirectJump = instructions.some(({ opcode }) => opcode.successorCount === 'any');
  if (hasIndirectJump && new Analyses(graph).order.reachableCount < graph.blocks.length) {
    return 'the dump does not say which indirect jump leads to which block';
  }
  return undefined;
}
