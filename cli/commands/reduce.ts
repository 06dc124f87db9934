import { extname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { FORMATS } from '../../lib/fuzz/formats.js';
import type { Test } from '../../lib/fuzz/reduce/chunks.js';
import { diagnosticsOf, reduceInput, ruleTest } from '../../lib/fuzz/reduce/reduce.js';
import { instructionsOf } from '../../lib/il/block.js';
import { encodeUtf8 } from '../../lib/input/encoding.js';
import { joinPieces } from '../../lib/input/join.js';
import { sourceOfPiece } from '../../lib/input/piece.js';
import { readGraphs, splitGraphs } from '../../lib/input/read.js';
import { FileError } from '../../lib/node/errors.js';
import { displayName, isDartFile, isFolder, readBytes } from '../../lib/node/files.js';
import { UserCommand } from '../../lib/node/fuzz/shell.js';
import { RULES } from '../../lib/verify/rules.js';
import { didYouMean } from '../arguments.js';
import { defineCommand, UsageError } from '../command.js';
import { secondsOption } from '../numbers.js';
import { inputOptions, OUTPUT_OPTION } from '../options.js';
import type { Session } from '../session.js';
import { counted } from '../terminal.js';

const READER_RULES = ['syntax', 'malformed', 'limit', 'no-graph', 'not-understood'];

/** The first selected graph that the rule fires on. A dump of any size is streamed to find it. */
async function findByRule(
  session: Session,
  rule: string,
  fired: Set<string>,
): Promise<Uint8Array | undefined> {
  for await (const pieces of session.batches()) {
    for (const piece of pieces) {
      const input = encodeUtf8(sourceOfPiece(piece).text);
      for (const diagnostic of diagnosticsOf(input)) fired.add(diagnostic.rule);
      if (fired.has(rule)) return input;
    }
  }
  return undefined;
}

async function readSelected(session: Session): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  for await (const pieces of session.batches()) parts.push(joinPieces(pieces, []));
  return Buffer.concat(parts);
}

/** A test command may go by the file's name. */
function extensionFor(path: string, input: Uint8Array): string {
  const own = isDartFile(path) || isFolder(path) ? '' : extname(path.replace(/\.gz$/, ''));
  return own || FORMATS[splitGraphs(input).pieces[0]?.format ?? 'text'].extension;
}

function describeSize(input: Uint8Array, mayParse: boolean): string {
  const blocks =
    !mayParse || input.length > 1e7 ? [] : readGraphs(input).graphs.flatMap((graph) => graph.blocks);
  const bytes = counted(input.length, 'byte');
  if (blocks.length === 0) return bytes;
  return `${counted(blocks.flatMap(instructionsOf).length, 'instruction')} in ${counted(blocks.length, 'block')} (${bytes})`;
}

export default defineCommand({
  summary: 'shrink a failing input',
  operands: 'INPUT',
  options: {
    rule: { type: 'string', conflicts: 'test', describe: 'Shrink while this rule still fires' },
    test: {
      type: 'string',
      describe: "Shrink while this shell command still succeeds; {} is the candidate's file",
    },
    timeout: { ...secondsOption('timeout', 'A test that takes longer has failed', '60'), implies: 'test' },
    by: {
      choices: ['graph', 'all', 'tokens'],
      describe:
        'graph keeps what parses a graph, with no new fault; all then goes on by tokens; tokens never parses',
      defaultDescription: 'graph',
    },
    ...inputOptions('all'),
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil reduce dump.txt --rule use-not-dominated', 'the few instructions that show a fault'],
    [
      "dartil reduce big.sexp --test './my-pass {} 2>&1 | grep -q Assertion' -o small.sexp",
      'what breaks your own tool',
    ],
  ],
  async run(session, { inputs, rule, test: command, timeout = 60, by, function: functions, pass }) {
    if (rule === undefined && command === undefined) throw new UsageError('give --rule RULE or --test CMD');
    const rules = [...Object.keys(RULES), ...READER_RULES];
    if (rule !== undefined && !rules.includes(rule))
      throw new UsageError(`there is no rule '${rule}'${didYouMean(rule, rules)}`);
    const path = inputs[0]!;
    const refusal = (message: string, note: string): FileError =>
      new FileError(displayName(path), 'nothing-to-reduce', message, [note]);

    const fired = new Set<string>();
    const selects = functions !== undefined || pass !== undefined || isDartFile(path) || isFolder(path);
    // What a reader refuses may lie between graphs, and a test may look at anything.
    const input =
      rule !== undefined && Object.hasOwn(RULES, rule)
        ? await findByRule(session, rule, fired)
        : await (selects ? readSelected(session) : readBytes(path));
    if (input === undefined && fired.size === 0 && session.exitCode === 2) return;
    if (input?.length === 0 && session.exitCode === 2) return;

    let test: Test<Uint8Array> | undefined;
    if (command === undefined) {
      test = input && ruleTest(input, rule!);
      if (test === undefined) {
        for (const diagnostic of input ? diagnosticsOf(input) : []) fired.add(diagnostic.rule);
        throw refusal(
          `${rule} does not fire on this input`,
          fired.size > 0 ? `these do: ${[...fired].join(', ')}` : 'no rule does',
        );
      }
    } else {
      const runner = new UserCommand(command, timeout);
      const extension = extensionFor(path, input!);
      const { status, timedOut, stderr } = await runner.run(input!, extension);
      if (status !== 0) {
        const ending = timedOut
          ? `did not end in ${timeout} s`
          : status === undefined
            ? 'was killed'
            : `exited with ${status}`;
        throw refusal(
          `the test must succeed on the input as it is, but ${ending}`,
          stderr.trim().slice(0, 500) ||
            'it gets the file as {}, and exit code 0 says that the failure is still there',
        );
      }
      test = async (candidate) => (await runner.run(candidate, extension)).status === 0;
      session.interruption().addEventListener('abort', runner.close);
    }

    let [tests, size] = [0, input!.length];
    const holds = test;
    const watched = async (candidate: Uint8Array): Promise<boolean> => {
      session.status.show(`${counted(size, 'byte')} after ${counted(tests++, 'test')}`);
      const passes = await holds(candidate);
      if (passes) size = candidate.length;
      // Lets Ctrl-C be heard.
      await nextTurn();
      return passes;
    };
    const signal = session.interruption();
    const result = await reduceInput(input!, watched, { by, signal });
    session.write(result);
    const outcome = signal.aborted ? 'interrupted; so far reduced' : 'reduced';
    session.say(
      `${outcome} ${describeSize(input!, by !== 'tokens')} to ${describeSize(result, by !== 'tokens')} in ${counted(tests, 'test')}`,
    );
  },
});
