import { addHidden, describeHidden, type HiddenCounts } from '../../lib/compare/blind-spots.js';
import { detailOptions } from '../../lib/compare/details.js';
import { diffToJson } from '../../lib/compare/json.js';
import { diffPrograms, type ProgramEntry } from '../../lib/compare/programs.js';
import {
  addCounts,
  countFunction,
  countsOf,
  describeBlindSpots,
  describeCounts,
  describeFunctions,
  functionDiffLines,
  noCounts,
  titleOf,
} from '../../lib/compare/report.js';
import { escapeLine } from '../../lib/diagnostics/render.js';
import { parsePassChoice } from '../../lib/dump/selection.js';
import { STANDARD_INPUT } from '../../lib/node/files.js';
import { defineCommand, UsageError } from '../command.js';
import { paintDiff } from '../diff-lines.js';
import { refuseFlags } from '../idle-flags.js';
import { wholeNumberOption } from '../numbers.js';
import { DETAIL_OPTIONS, inputOptions, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import type { Session } from '../session.js';

/** The functions with no visible difference are named if there are at most this many, and always in JSON. */
const MOST_NAMED = 20;

/** Finds one side's graphs, and parses none. Undefined when the side cannot be read. */
async function readSide(
  session: Session,
  input: string,
  pass: string,
  isStaged: boolean,
): Promise<ProgramEntry[] | undefined> {
  const entries: ProgramEntry[] = [];
  const errors = session.counts.error;
  let isRepeated = false;
  for await (const batch of session.batches({ inputs: [input], pass })) {
    for (const found of batch) {
      isRepeated ||= found.occurrence > 1;
      // A piece points into the chunk that it was read from, and must not keep all of that alive.
      const piece =
        found.content instanceof Uint8Array ? { ...found, content: new Uint8Array(found.content) } : found;

      entries.push({
        name: piece.name,
        stage: isStaged ? `${piece.pass}#${piece.occurrence}` : undefined,
        load: () => session.readToShow(piece),
      });
    }
  }
  if (isRepeated && !isStaged && !/#\d+$|^last$/i.test(pass)) {
    session.say(`a compilation runs '${pass}' more than once, and all count; '${pass}#2' picks one`);
  }
  return entries.length === 0 && session.counts.error > errors ? undefined : entries;
}

export default defineCommand({
  summary: 'show what changed between two dumps or two passes, renumbering aside',
  operands: 'A [B]',
  options: {
    ...inputOptions('last'),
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
  async run(session, args) {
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

    const total = noCounts();
    const functions = { same: 0, noVisibleDifference: 0, changed: 0, added: 0, removed: 0 };
    const graphs: unknown[] = [];
    const noVisibleDifference: unknown[] = [];
    session.document = () => ({
      ...total,
      functions,
      graphs,
      noVisibleDifference,
      diagnostics: session.diagnostics,
    });

    const isStaged = passA === passB && parsePassChoice(passA) !== 'last';
    const before = await readSide(session, a, passA, isStaged);
    const after = await readSide(session, b, passB, isStaged);
    if (before === undefined || after === undefined) return;

    const summary: string[] = [];
    const unsure: string[] = [];
    const hidden: HiddenCounts = {};
    let isLoose = false;
    for (const result of diffPrograms(before, after, detailOptions(args.keep))) {
      const counts = countsOf(result);
      addCounts(total, counts);
      countFunction(functions, result);
      isLoose ||= 'diff' in result && result.diff.distance !== 'same';
      if (result.status === 'same') continue;
      const title = escapeLine(titleOf('graph' in result ? result.graph : result.diff.after));
      if (result.status === 'no-visible-difference') {
        addHidden(hidden, counts.hidden);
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
    if (summary.length > 0) session.write(`${describeFunctions(functions)}\n`);
    // What could not be read was not compared, so there is no verdict on the whole.
    else if (!args.json && session.counts.error === 0) session.say(describeFunctions(functions));
    if (isLoose) session.say('the formats or SDKs differ, so only what both sides state was compared');
    if (args.json || unsure.length === 0) return;
    if (unsure.length <= MOST_NAMED) for (const line of unsure) session.say(line);
    for (const line of describeBlindSpots(hidden).split('\n')) session.say(line);
  },
});
