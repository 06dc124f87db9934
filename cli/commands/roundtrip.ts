import { escapeLine } from '../../lib/diagnostics/render.js';
import { defineCommand, INPUTS } from '../command.js';
import { runOnInputs, JOBS_OPTION } from '../run-task.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import { counted } from '../../lib/common/counted.js';

export default defineCommand({
  summary: 'serialize, parse, deserialize, verify and compare each graph',
  operands: INPUTS,
  options: { ...INPUT_OPTIONS, ...JOBS_OPTION, ...JSON_OPTION, ...OUTPUT_OPTION },
  examples: [
    ['dartil roundtrip dump.txt', 'check that every graph survives as S-expressions, and is valid'],
    ['dartil roundtrip dumps/ --json', 'the counts, with each opcode that dartil does not know'],
  ],
  async run(session, { jobs }, reader) {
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
    session.document = () => ({
      ...counts,
      unknownOps: Object.fromEntries(unknownOps),
      diagnostics: session.diagnostics,
    });
    await runOnInputs(session, reader, 'roundtrip', jobs, (_, report) => {
      const { verdict, diagnostics, isDifferent, unknownOpcodes = [] } = report;
      counts[verdict ?? 'unreadable']++;
      if (verdict === undefined) return;
      counts.graphs++;
      counts[isDifferent === true ? 'different' : 'identical']++;
      for (const [name, count] of unknownOpcodes) unknownOps.set(name, (unknownOps.get(name) ?? 0) + count);
      session.report(diagnostics);
    });
    if (counts.graphs + counts.unreadable === 0) return;
    const { graphs, identical, different, ...verdicts } = counts;
    const judged = Object.entries(verdicts).filter(([name, count]) => count > 0 || name === 'valid');
    const summary = `${counted(graphs, 'graph')}: ${tally(Object.entries({ identical, different }))}; ${tally(judged)}`;
    session.write(`${session.colors[session.exitCode === 0 ? 'green' : 'red'](summary)}\n`);
    if (unknownOps.size > 0) session.write(`unknown opcodes: ${escapeLine(tally([...unknownOps]))}\n`);
  },
});

function tally(counts: readonly (readonly [string, number])[]): string {
  return counts.map(([name, count]) => counted(count, name, name)).join(', ');
}
