import { describeHidden } from '../../lib/compare/blind-spots.js';
import { detailOptions } from '../../lib/compare/details.js';
import { diffToJson } from '../../lib/compare/json.js';
import { describeBlindSpots, describeCounts, functionDiffLines, titleOf } from '../../lib/compare/report.js';
import { DiffTotals } from '../../lib/compare/totals.js';
import { escapeLine } from '../../lib/diagnostics/render.js';
import { diffInputs } from '../../lib/node/diff-inputs.js';
import { STANDARD_INPUT } from '../../lib/node/files.js';
import { Spool } from '../../lib/node/spool.js';
import { summaryMarkdown } from '../../lib/review/markdown.js';
import { type FunctionReview, inReadingOrder, reviewFunction } from '../../lib/review/review.js';
import { summaryLines, summaryRows } from '../../lib/review/summary.js';
import { defineCommand, INPUTS, UsageError } from '../command.js';
import { paintDiff } from '../diff-lines.js';
import { refuseFlags } from '../idle-flags.js';
import { wholeNumberOption } from '../numbers.js';
import { DETAIL_OPTIONS, INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import type { Session } from '../session.js';

/** The functions with no visible difference are named if there are at most this many, and always in JSON. */
const MOST_NAMED = 20;

/** The summary comes first, so the rest of what is printed of a function waits in a spool. */
interface Differing {
  readonly review: FunctionReview;
  readonly lines?: (() => string) | undefined;
  readonly entry?: () => string;
}

export default defineCommand({
  summary: 'show what changed between two dumps or two passes, renumbering aside',
  operands: { ...INPUTS, most: 2, usage: 'A [B]' },
  defaultPass: 'last',
  options: {
    ...INPUT_OPTIONS,
    'pass-a': { type: 'string', describe: 'The pass to take from A' },
    'pass-b': { type: 'string', describe: 'The pass to take from B, or from A again' },
    'function-a': { type: 'string', conflicts: 'function', describe: 'The function to take from A' },
    'function-b': {
      type: 'string',
      conflicts: 'function',
      describe: 'The function to compare it with, from B or from A again',
    },
    keep: { ...DETAIL_OPTIONS.keep, describe: 'Compare these details too (a list with commas)' },
    context: {
      ...wholeNumberOption('context', 0, 'Unchanged lines around each change', '2'),
      alias: 'U',
      conflicts: 'summary',
    },
    summary: { type: 'boolean', describe: "Only the summary: each function's loops and bytes of code" },
    format: {
      choices: ['text', 'markdown'],
      conflicts: 'json',
      describe: 'With markdown, the summary for a pull request',
      defaultDescription: 'text',
    },
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil diff before.txt after.txt', 'what an edit did to the final code'],
    ['dartil diff old/app.dart new/app.dart -f hotLoop', 'compile both, and compare one function'],
    ['dartil diff passes.txt --pass-a "Before CSE" --pass-b CSE', 'what one pass did'],
    ['dartil diff app.dart --function-a slow --function-b fast', 'compare two variants of a function'],
    ['dartil diff old/app.dart new/app.dart --format markdown', 'a summary for a pull request'],
  ],
  async run(session, args, reader) {
    const [a, b = a] = args.inputs as [string, string?];
    const passA = args['pass-a'] ?? args.pass ?? 'last';
    const passB = args['pass-b'] ?? args.pass ?? 'last';
    const functionA = args['function-a'] ?? args['function-b'];
    const functionB = args['function-b'] ?? functionA;
    if (
      args.inputs.length === 1 &&
      (args['pass-a'] ?? args['pass-b']) === undefined &&
      functionA === functionB
    ) {
      throw new UsageError(
        'give a second input, two passes of this one with --pass-a and --pass-b, or two functions with --function-a and --function-b',
      );
    }
    const isMarkdown = args.format === 'markdown';
    if (isMarkdown) refuseFlags(args, ['context'], 'with --format markdown');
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
      { path: a, pass: passA, function: functionA },
      { path: b, pass: passB, function: functionB },
      detailOptions(args.keep),
    );
    if (results === undefined) return;

    const showsLines = !args.summary && !isMarkdown;
    const spool = new Spool();
    const differing: Differing[] = [];
    const unsure: string[] = [];
    for (const result of results) {
      const counts = totals.add(result);
      if (result.status === 'same') continue;
      const title = escapeLine(titleOf('graph' in result ? result.graph : result.diff.after));
      const review = reviewFunction(result);
      if (review === undefined) {
        if (args.json) noVisibleDifference.push(diffToJson(result));
        else if (unsure.length <= MOST_NAMED)
          unsure.push(`no visible difference in ${title}; ${describeHidden(counts.hidden)}`);
        continue;
      }
      session.raise(1);
      const { reordered, bytes, loops } = review;
      if (args.json) graphs.push({ ...diffToJson(result), reordered, bytes, loops });
      else if (!showsLines) differing.push({ review });
      else {
        const lines = 'diff' in result && paintDiff(functionDiffLines(result, args.context), session.colors);
        const entry = spool.keepText(`${result.status.padEnd(7)} ${title}: ${describeCounts(counts)}\n`);
        differing.push({ review, entry, lines: lines ? spool.keepText(`${lines}\n`) : undefined });
      }
    }

    const ordered = inReadingOrder(differing);
    const rows = summaryRows(ordered.map(({ review }) => review));
    // What could not be read was not compared, so there is no verdict on the whole.
    const isWhole = session.counts.error === 0;
    const remarks = totals.mixesDialects
      ? ['the formats or SDKs differ, so only what both sides state was compared']
      : [];
    const blindSpots = unsure.length === 0 ? [] : describeBlindSpots(totals.hidden).split('\n');
    if (isMarkdown) {
      const verdict = isWhole
        ? totals.describe()
        : 'part of the input could not be read, and was not compared';
      return session.write(summaryMarkdown(rows, verdict, [...remarks, ...blindSpots]));
    }
    for (const line of summaryLines(rows)) session.write(`${escapeLine(line)}\n`);
    if (showsLines) await writeDetails(session, ordered);
    spool.close();
    if (rows.length > 0) session.write(`${totals.describe()}\n`);
    else if (!args.json && isWhole) session.say(totals.describe());
    for (const line of [...remarks, ...(unsure.length <= MOST_NAMED ? unsure : []), ...blindSpots])
      session.say(line);
  },
});

/** Each function's diff, and then the full name of every function that differs. */
async function writeDetails(session: Session, differing: readonly Differing[]): Promise<void> {
  if (differing.length > 0) session.write('\n');
  for (const part of ['lines', 'entry'] as const) {
    for (const each of differing) {
      session.write(each[part]?.() ?? '');
      await session.drain();
    }
  }
}
