/* Reads what `--trace-inlining` printed for one function: the calls that the inliner tried, and how each ended. */
import { sourceOf } from '../diagnostics/source.js';
import { readVmText } from '../formats/vm-text/read.js';
import type { FlowGraph } from '../il/graph.js';

/** The inliner takes the calls of one depth in three lists. */
export type CallList = 'Polymorphic Instance' | 'Static' | 'Closure';

/** The text of a graph, which is parsed when it is first asked for. */
export class TracedGraph {
  #graph: FlowGraph | undefined;

  constructor(private readonly text: string) {}

  get graph(): FlowGraph | undefined {
    return (this.#graph ??= readVmText(sourceOf(this.text)).graph);
  }
}

export interface Attempt {
  /** As a user would write it: `Buf.at`, `new Point`. Absent when the inliner did not know the callee. */
  readonly callee: string | undefined;
  isInlined: boolean;
  /** Why not, without the figures and places that the VM adds. */
  refusal?: string;
  /** In a polymorphic call, the first class id that leads to this callee. */
  firstCid?: number;
  /** The callee's graph as it was built, when every operator is still a call, and then after the callee's passes. */
  unoptimized?: TracedGraph;
  optimized?: TracedGraph;
}

/** The attempts on one list at one depth, in order. */
interface Round {
  readonly depth: number;
  readonly list: CallList;
  readonly attempts: Attempt[];
}

export interface InliningTrace {
  before?: TracedGraph;
  after?: TracedGraph;
  readonly rounds: Round[];
}

const EVENT = new RegExp(
  `^(?:${[
    '(?<whole>Before|After) Inlining of .*',
    String.raw`Callee graph for inlining .* \((?<stage>unoptimized|optimized)\)`,
    String.raw` +Depth (?<depth>\d+) -+`,
    String.raw` +(?<list>Polymorphic Instance|Static|Closure) Calls \(\d+\)`,
    String.raw`  => (?<callee>.*?)(?: \(deopt count \d+\))?`,
    '     (?<outcome>Success|Bailout)(?<why>.*)',
    String.raw`[^ \n].* cid (?<cid>\d+)-\d+: \d+/\d+ \d+% .*`,
    String.raw`Inlining growth factor.*|\{"p":.*|\*\*\* BEGIN CFG`,
  ].join('|')})$`,
  'gm',
);

export function readInliningTrace(text: string): InliningTrace {
  const trace: InliningTrace = { rounds: [] };
  const events = [...text.matchAll(EVENT)];
  let depth = 0;
  /** The attempt whose outcome is still to come. */
  let open: Attempt | undefined;
  for (const [index, event] of events.entries()) {
    const { whole, stage, list, callee, outcome, why, cid } = event.groups!;
    const graphBelow = (): TracedGraph =>
      new TracedGraph(text.slice(event.index + event[0].length, events[index + 1]?.index));
    const attempts = trace.rounds.at(-1)?.attempts ?? [];
    depth = Number(event.groups!.depth ?? depth);
    if (whole !== undefined) trace[whole === 'Before' ? 'before' : 'after'] = graphBelow();
    else if (list !== undefined) trace.rounds.push({ depth, list: list as CallList, attempts: [] });
    else if (callee !== undefined) attempts.push((open = { callee, isInlined: false }));
    else if (stage !== undefined && open !== undefined)
      open[stage as 'unoptimized' | 'optimized'] = graphBelow();
    else if (cid !== undefined && attempts.length > 0) attempts.at(-1)!.firstCid ??= Number(cid);
    else if (outcome !== undefined) {
      if (open === undefined) attempts.push({ callee: undefined, isInlined: false });
      else if (outcome === 'Success') open.isInlined = true;
      else open.refusal = why!.replace(/^: (?:.* Bailout in .*[: ](?=\w))?| with code size.*| [\d.]+$/g, '');
      open = undefined;
    }
  }
  return trace;
}
