import { describeHidden } from '../../lib/compare/blind-spots.js';
import { detailOptions } from '../../lib/compare/details.js';
import { diffToJson } from '../../lib/compare/json.js';
import { describeBlindSpots, describeCounts, functionDiffLines, titleOf } from '../../lib/compare/report.js';
import { DiffTotals } from '../../lib/compare/totals.js';
import { escapeLine } from '../../lib/diagnostics/render.js';
import { diffInputs } from '../../lib/node/diff-inputs.js';
import { STANDARD_INPUT } from '../../lib/node/files.js';
import { defineCommand, INPUTS, UsageError } from '../command.js';
import { paintDiff } from '../diff-lines.js';
import { refuseFlags } from '../idle-flags.js';
import { wholeNumberOption } from '../numbers.js';
import { DETAIL_OPTIONS, INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';

/** The functions with no visible difference are named if there are at most this many, and always in JSON. */
const MOST_NAMED = 20;

export default defineCommand({
  summary: 'show what changed between two dumps or two passes, renumbering aside',
  operands: { ...INPUTS, most: 2, usage: 'A [B]' },
  defaultPass: 'last',
  options: {
    ...INPUT_OPTIONS,
    'pass-a': { type: 'string', describe: 'The pass to take from A' },
    'pass-b': { type: 'string', describe: 'The pass to take from B, or from A again' },
    keep: { ...DETAIL_OPTIONS.keep, describe: 'Compare these details too (a list with commas)' },
    context: {
      ...wholeNumberOption('context', 0, 'Unchanged lines around each change', '2'),
      alias: 'U',
      conflicts: 'summary',
    },
    summary: { type: 'boolean', describe: 'Only list the functions that differ' },
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil diff before.txt after.txt', 'what an edit did to the final code'],
    ['dartil diff old/app.dart new/app.dart -f hotLoop', 'compile both, and compare one function'],
    ['dartil diff passes.txt --pass-a "Before CSE" --pass-b CSE', 'what one pass did'],
  ],
  async run(session, args, reader) {
    const [a, b = a] = args.inputs as [string, string?];
    const passA = args['pass-a'] ?? args.pass ?? 'last';
    const passB = args['pass-b'] ?? args.pass ?? 'last';
    if (args.inputs.length === 1 && (args['pass-a'] ?? args['pass-b']) === undefined) {
      throw new UsageError('give a second input, or two passes of this one with --pass-a and --pass-b');
    }
    if (args['pass-a'] !== undefined && args['pass-b'] !== undefined)
      refuseFlags(args, ['pass'], 'with both --pass-a and --pass-b');
    if (a === STANDARD_INPUT && b === a)
      throw new UsageError('two passes of standard input cannot be read; save it to a file');

    const totals = new DiffTotals();
    const graphs: unknown[] = [];
    const noVisibleDifference: unknown[] = [];
    session.document = () => ({
      ...totals.counts,
      functions: totals.functions,
      graphs,
      noVisibleDifference,
      diagnostics: session.diagnostics,
    });

    const results = await diffInputs(
      reader,
      { path: a, pass: passA },
      { path: b, pass: passB },
      detailOptions(args.keep),
    );
    if (results === undefined) return;

    const summary: string[] = [];
    const unsure: string[] = [];
    for (const result of results) {
      const counts = totals.add(result);
      if (result.status === 'same') continue;
      const title = escapeLine(titleOf('graph' in result ? result.graph : result.diff.after));
      if (result.status === 'no-visible-difference') {
        unsure.push(`no visible difference in ${title}; ${describeHidden(counts.hidden)}`);
        if (args.json) noVisibleDifference.push(diffToJson(result));
        continue;
      }
      session.raise(1);
      summary.push(`${result.status.padEnd(7)} ${title}: ${describeCounts(counts)}\n`);
      if (args.json) graphs.push(diffToJson(result));
      else if (!args.summary && 'diff' in result) {
        session.write(`${paintDiff(functionDiffLines(result, args.context), session.colors)}\n`);
        await session.drain();
      }
    }

    session.write(summary.join(''));
    if (summary.length > 0) session.write(`${totals.describe()}\n`);
    // What could not be read was not compared, so there is no verdict on the whole.
    else if (!args.json && session.counts.error === 0) session.say(totals.describe());
    if (totals.mixesDialects)
      session.say('the formats or SDKs differ, so only what both sides state was compared');
    if (args.json || unsure.length === 0) return;
    if (unsure.length <= MOST_NAMED) for (const line of unsure) session.say(line);
    for (const line of describeBlindSpots(totals.hidden).split('\n')) session.say(line);
  },
});
