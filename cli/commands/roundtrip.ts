import { escapeLine } from '../../lib/diagnostics/render.js';
import { readPiece } from '../../lib/dump/read.js';
import { countUnhandled } from '../../lib/formats/sexp/unhandled.js';
import { shortFunctionName } from '../../lib/vm/function-name.js';
import { defineCommand, INPUTS } from '../command.js';
import { runOnInputs, JOBS_OPTION } from '../run-task.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import { counted } from '../../lib/common/counted.js';

export default defineCommand({
  summary: 'serialize, parse, deserialize, verify and compare each graph',
  operands: INPUTS,
  options: {
    ...INPUT_OPTIONS,
    unhandled: { type: 'boolean', describe: "List what the VM's own deserializer of 2020 would not take" },
    ...JOBS_OPTION,
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil roundtrip dump.txt', 'check that every graph survives as S-expressions, and is valid'],
    ['dartil roundtrip dumps/ --json', 'the counts, with each opcode that dartil does not know'],
    [
      'dartil roundtrip dump.sexp --unhandled',
      "also what in each graph the VM's own deserializer would refuse",
    ],
  ],
  async run(session, { jobs, unhandled: listsUnhandled = false }, reader) {
    const counts = {
      graphs: 0,
      identical: 0,
      different: 0,
      valid: 0,
      invalid: 0,
      incomplete: 0,
      unreadable: 0,
    };
    const unknownOps = new Map<string, number>();
    const refused: object[] = [];
    let refusedCount = 0;
    session.document = () => ({
      ...counts,
      unknownOps: Object.fromEntries(unknownOps),
      ...(listsUnhandled && { unhandled: refused }),
      diagnostics: session.diagnostics,
    });
    await runOnInputs(session, reader, 'roundtrip', jobs, (piece, report) => {
      const { verdict, diagnostics, isDifferent, unknownOpcodes = [] } = report;
      counts[verdict ?? 'unreadable']++;
      if (verdict === undefined) return;
      counts.graphs++;
      counts[isDifferent === true ? 'different' : 'identical']++;
      for (const [name, count] of unknownOpcodes) unknownOps.set(name, (unknownOps.get(name) ?? 0) + count);
      session.report(diagnostics);
      const unhandled = listsUnhandled ? countUnhandled(readPiece(piece).graph!) : undefined;
      if (unhandled === undefined || unhandled.size === 0) return;
      const { file, line, name, pass } = piece;
      refusedCount++;
      if (session.settings.json)
        refused.push({ file, line, function: name, pass, counts: Object.fromEntries(unhandled) });
      const title = [shortFunctionName(name), pass].filter(Boolean).join(', ');
      session.write(`${escapeLine(`${file}:${line}  ${title && `${title}: `}${tally([...unhandled])}`)}\n`);
    });
    if (counts.graphs + counts.unreadable === 0) return;
    const { graphs, identical, different, ...verdicts } = counts;
    const judged = Object.entries(verdicts).filter(([name, count]) => count > 0 || name === 'valid');
    const summary = `${counted(graphs, 'graph')}: ${tally(Object.entries({ identical, different }))}; ${tally(judged)}`;
    session.write(`${session.colors[session.exitCode === 0 ? 'green' : 'red'](summary)}\n`);
    if (listsUnhandled) session.write(`the VM's deserializer would refuse ${refusedCount} of them\n`);
    if (unknownOps.size > 0) session.write(`unknown opcodes: ${escapeLine(tally([...unknownOps]))}\n`);
  },
});

function tally(counts: readonly (readonly [string, number])[]): string {
  return counts.map(([name, count]) => counted(count, name, name)).join(', ');
}
