/* What `explain` says of a compilation, and which instructions it says it of. */
import { append } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import { calleesAmong, type GraphRemark, type GraphReport, reportOnGraph } from '../explain/graph-report.js';
import { instructionsOf } from '../il/block.js';
import type { Instruction } from '../il/instruction.js';
import type { Dump, ListedCompilation } from './dump.js';
import type { Snapshot } from './snapshot.js';
import type { Subject } from './subject.js';

const NO_REPORT: GraphReport = { remarks: [], shares: undefined };

const madeHere = new WeakMap<ListedCompilation, GraphReport>();

const calleesIn = oncePer(({ compilations }: Dump) =>
  calleesAmong(compilations.flatMap(({ isOwn, pieces }) => (isOwn ? pieces.slice(-1) : []))),
);

/** Undefined until `reportOf` has been asked, unless the report came with the page. */
export function knownReportOf({ reports }: Dump, compilation: ListedCompilation): GraphReport | undefined {
  return reports?.[compilation.key] ?? madeHere.get(compilation);
}

/** `last` is the compilation's last graph, which is the one whose costs are paid. */
export function reportOf(dump: Dump, compilation: ListedCompilation, { graph }: Snapshot): GraphReport {
  const known = knownReportOf(dump, compilation);
  if (known !== undefined) return known;
  const isExplained = graph !== undefined && compilation.isOwn && dump.reports === undefined;
  const report = isExplained ? reportOnGraph(graph, { callees: calleesIn(dump) }) : NO_REPORT;
  madeHere.set(compilation, report);
  return report;
}

export interface PlacedReport extends GraphReport {
  /** The instructions are those of the last graph. */
  readonly instructions: ReadonlyMap<GraphRemark, readonly Instruction[]>;
  readonly remarksOn: ReadonlyMap<Subject, readonly GraphRemark[]>;
}

export function placeReport(report: GraphReport, { graph }: Snapshot): PlacedReport {
  const all = graph?.blocks.flatMap(instructionsOf) ?? [];
  const instructions = new Map(
    report.remarks.map((each) => [each, each.ordinals.flatMap((at) => all[at] ?? [])]),
  );
  const remarksOn = new Map<Subject, GraphRemark[]>();
  for (const [remark, subjects] of instructions)
    for (const subject of subjects) append(remarksOn, subject, remark);
  return { ...report, instructions, remarksOn };
}
