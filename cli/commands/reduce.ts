import { extname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { counted } from '../../lib/common/counted.js';
import { FORMATS } from '../../lib/fuzz/formats.js';
import type { ReductionTest } from '../../lib/fuzz/reduce/chunks.js';
import { diagnosticsOf, reduceInput, ruleTest } from '../../lib/fuzz/reduce/reduce.js';
import { instructionsOf } from '../../lib/il/block.js';
import { encodeUtf8 } from '../../lib/common/bytes.js';
import { joinPieces } from '../../lib/dump/join.js';
import { sourceOfPiece } from '../../lib/input/piece.js';
import { readGraphs, splitGraphs } from '../../lib/dump/read.js';
import { FileError } from '../../lib/node/errors.js';
import { displayName, isDartFile, isFolder, readBytes } from '../../lib/node/files.js';
import { UserCommand } from '../../lib/node/fuzz/shell.js';
import { RULES } from '../../lib/diagnostics/rules.js';
import { didYouMean } from '../arguments.js';
import { defineCommand, UsageError } from '../command.js';
import { secondsOption } from '../numbers.js';
import { inputOptions, OUTPUT_OPTION } from '../options.js';
import type { Session } from '../session.js';

const READER_RULES = ['syntax', 'malformed', 'limit', 'no-graph', 'not-understood'];

/** An input, and what holds of it. */
interface Subject {
  readonly input: Uint8Array;
  readonly test: ReductionTest<Uint8Array>;
}

function nothingToReduce(path: string, message: string, note: string): FileError {
  return new FileError(displayName(path), 'nothing-to-reduce', message, [note]);
}

/** The selected graphs; with no selection, the file as it is, since anything in it may matter. */
async function readWhole(session: Session, path: string): Promise<Uint8Array> {
  const { function: functions, pass } = session.settings.reading;
  if (functions === undefined && pass === undefined && !isDartFile(path) && !isFolder(path))
    return readBytes(path);
  const parts: Uint8Array[] = [];
  for await (const pieces of session.batches()) parts.push(joinPieces(pieces, []));
  return Buffer.concat(parts);
}

/** A verifier's rule is about one graph, so a dump of any size is streamed. A reader may refuse what lies between. */
async function* partsFor(session: Session, path: string, rule: string): AsyncGenerator<Uint8Array> {
  if (READER_RULES.includes(rule)) yield await readWhole(session, path);
  else {
    for await (const pieces of session.batches()) {
      for (const piece of pieces) yield encodeUtf8(sourceOfPiece(piece).text);
    }
  }
}

async function subjectOfRule(session: Session, path: string, rule: string): Promise<Subject | undefined> {
  const rules = [...Object.keys(RULES), ...READER_RULES];
  if (!rules.includes(rule)) throw new UsageError(`there is no rule '${rule}'${didYouMean(rule, rules)}`);
  const fired = new Set<string>();
  for await (const input of partsFor(session, path, rule)) {
    for (const diagnostic of diagnosticsOf(input)) fired.add(diagnostic.rule);
    if (fired.has(rule)) return { input, test: ruleTest(input, rule)! };
  }
  if (session.exitCode === 2) return undefined;
  const note = fired.size > 0 ? `these do: ${[...fired].join(', ')}` : 'no rule does';
  throw nothingToReduce(path, `${rule} does not fire on this input`, note);
}

async function subjectOfCommand(
  session: Session,
  path: string,
  runner: UserCommand,
): Promise<Subject | undefined> {
  const input = await readWhole(session, path);
  if (session.exitCode === 2) return undefined;
  const extension = extensionFor(path, input);
  const { status, timedOut, stderr } = await runner.run(input, extension);
  if (status !== 0) {
    const ending = timedOut
      ? 'ran past --timeout'
      : status === undefined
        ? 'was killed'
        : `exited with ${status}`;
    const hint = 'it gets the file as {}, and exit code 0 says that the failure is still there';
    const message = `the test must succeed on the input as it is, but ${ending}`;
    throw nothingToReduce(path, message, stderr.trim().slice(0, 500) || hint);
  }
  session.interruption().addEventListener('abort', runner.close);
  return { input, test: async (candidate) => (await runner.run(candidate, extension)).status === 0 };
}

/** A test command may go by the file's name. */
function extensionFor(path: string, input: Uint8Array): string {
  const own = isDartFile(path) || isFolder(path) ? '' : extname(path.replace(/\.gz$/, ''));
  return own || FORMATS[splitGraphs(input).pieces[0]?.format ?? 'text'].extension;
}

function describeContents(input: Uint8Array, mayParse: boolean): string {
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
    timeout: { ...secondsOption('timeout', 'Seconds after which a test has failed', '60'), implies: 'test' },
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
  async run(session, { inputs, rule, test: command, timeout = 60, by }) {
    if (rule === undefined && command === undefined) throw new UsageError('give --rule RULE or --test CMD');
    const subject = await (command === undefined
      ? subjectOfRule(session, inputs[0]!, rule!)
      : subjectOfCommand(session, inputs[0]!, new UserCommand(command, timeout)));
    if (subject === undefined) return;

    const { input, test } = subject;
    let [tests, size] = [0, input.length];
    const watched = async (candidate: Uint8Array): Promise<boolean> => {
      session.status.show(`${counted(size, 'byte')} after ${counted(tests++, 'test')}`);
      const passes = await test(candidate);
      if (passes) size = candidate.length;
      // Lets Ctrl-C be heard.
      await nextTurn();
      return passes;
    };
    const signal = session.interruption();
    const result = await reduceInput(input, watched, { by, signal });
    session.write(result);
    const [before, after] = [input, result].map((bytes) => describeContents(bytes, by !== 'tokens'));
    const outcome = signal.aborted ? 'interrupted; so far reduced' : 'reduced';
    session.say(`${outcome} ${before} to ${after} in ${counted(tests, 'test')}`);
  },
});
