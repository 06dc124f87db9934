/* Finds the failure that `dartil reduce` is to keep in its one input, and shrinks the input around it. */
import { extname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { counted } from '../../common/counted.js';
import { FORMATS } from '../../fuzz/formats.js';
import type { ReductionTest } from '../../fuzz/reduce/chunks.js';
import { diagnosticsOf, type ReduceOptions, reduceInput, ruleTest } from '../../fuzz/reduce/reduce.js';
import { instructionsOf } from '../../il/block.js';
import { encodeUtf8 } from '../../common/bytes.js';
import { joinPieces } from '../../dump/join.js';
import { type Piece, passLabel, sourceOfPiece } from '../../input/piece.js';
import { readGraphs, readPiece, splitGraphs } from '../../dump/read.js';
import { FileError } from '../errors.js';
import { displayName, isProgram, isFolder, readBytes } from '../files.js';
import type { InputReader } from '../input-reader.js';
import { UserCommand } from './shell.js';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { RULES, VALIDATION_RULES } from '../../diagnostics/rules.js';
import { validateCompilation } from '../../validate/compilation.js';
import type { PassFinding } from '../../validate/finding.js';
import { streamCompilations } from '../read-inputs.js';
import { everyPassOf } from '../validate.js';

const READER_RULES = ['syntax', 'malformed', 'limit', 'no-graph', 'not-understood'];

export const REDUCIBLE_RULES = [...Object.keys(RULES), ...READER_RULES, ...VALIDATION_RULES];

/** An input, and the test that tells whether a smaller one still fails in the same way. */
interface Failure {
  readonly input: Uint8Array;
  readonly test: ReductionTest<Uint8Array>;
  /** The input is a step that `validate` finds wrong. */
  readonly isStep?: boolean;
  /** Kills a test that is running. */
  readonly stop?: () => void;
}

function nothingToReduce(path: string, message: string, note: string): FileError {
  return new FileError(displayName(path), 'nothing-to-reduce', message, [note]);
}

/** Reads the selected graphs. With no selection it reads the file as it is, since anything in it may matter. */
async function readWhole(reader: InputReader): Promise<Uint8Array> {
  const path = reader.paths[0]!;
  const { function: functions, pass } = reader.options;
  if (functions === undefined && pass === undefined && !isProgram(path) && !isFolder(path))
    return readBytes(path);
  const parts: Uint8Array[] = [];
  for await (const pieces of reader.batches()) parts.push(joinPieces(pieces, []));
  return Buffer.concat(parts);
}

/**
 * The parts of the input to try the rule on. A verifier's rule is about one graph, so the graphs are streamed one by
 * one. A reader's rule may be about the text between graphs, so it gets the whole input.
 */
async function* partsFor(reader: InputReader, rule: string): AsyncGenerator<Uint8Array> {
  if (READER_RULES.includes(rule)) yield await readWhole(reader);
  else {
    for await (const pieces of reader.batches()) {
      for (const piece of pieces) yield encodeUtf8(sourceOfPiece(piece).text);
    }
  }
}

/** The first step that has the finding. It must keep its rule and its instruction. */
async function failureOfStep(reader: InputReader, rule: string): Promise<Failure | undefined> {
  const findingIn = (pieces: readonly Piece[]): PassFinding | undefined =>
    validateCompilation(pieces).findings.find((each) => each.rule === rule);
  const options = everyPassOf(reader.paths, {
    ...reader.options,
    onDiagnostic: (diagnostic: Diagnostic) => reader.fail([diagnostic]),
  });
  for await (const { pieces } of streamCompilations(reader.paths, options)) {
    const found = validateCompilation(pieces, { pass: reader.options.pass }).findings.find(
      (each) => each.rule === rule,
    );
    if (found === undefined) continue;
    const at = pieces.findIndex((piece) => passLabel(piece) === found.pass);
    const [before, after] = pieces.slice(at - 1, at + 1).map((piece) => readPiece(piece).graph!);
    // So named, the two are one step wherever they are read.
    before!.pass = after!.pass?.replace(/^After/, 'Before');
    const input = encodeUtf8(
      [before!, after!].map((graph) => FORMATS[pieces[0]!.format].write(graph)).join(''),
    );
    // A load that was moved must not become one that comes from nowhere.
    const holders = (bytes: Uint8Array): string =>
      readGraphs(bytes)
        .graphs.map(({ blocks }) =>
          blocks.flatMap(instructionsOf).some(({ result }) => result?.name === found.value),
        )
        .join();
    const expected = holders(input);
    const test = (candidate: Uint8Array): boolean => {
      const finding = findingIn(splitGraphs(candidate).pieces);
      return finding !== undefined && finding.value === found.value && holders(candidate) === expected;
    };
    return { input, test, isStep: true };
  }
  if (reader.failureCount > 0) return undefined;
  throw nothingToReduce(
    reader.paths[0]!,
    `${rule} does not fire on this input`,
    '`dartil validate` lists the findings',
  );
}

export async function failureOfRule(reader: InputReader, rule: string): Promise<Failure | undefined> {
  if (VALIDATION_RULES.some((each) => each === rule)) return failureOfStep(reader, rule);
  const fired = new Set<string>();
  for await (const input of partsFor(reader, rule)) {
    for (const diagnostic of diagnosticsOf(input)) fired.add(diagnostic.rule);
    if (fired.has(rule)) return { input, test: ruleTest(input, rule)! };
  }
  if (reader.failureCount > 0) return undefined;
  const note = fired.size > 0 ? `these do: ${[...fired].join(', ')}` : 'no rule does';
  throw nothingToReduce(reader.paths[0]!, `${rule} does not fire on this input`, note);
}

export async function failureOfCommand(
  reader: InputReader,
  command: string,
  timeoutSeconds: number,
): Promise<Failure | undefined> {
  const path = reader.paths[0]!;
  const runner = new UserCommand(command, timeoutSeconds);
  const input = await readWhole(reader);
  if (reader.failureCount > 0) return undefined;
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
  return {
    input,
    stop: runner.close,
    test: async (candidate) => (await runner.run(candidate, extension)).status === 0,
  };
}

/** The extension for a candidate's file, since a test command may choose its reader by it. */
function extensionFor(path: string, input: Uint8Array): string {
  const own = isProgram(path) || isFolder(path) ? '' : extname(path.replace(/\.gz$/, ''));
  return own || FORMATS[splitGraphs(input).pieces[0]?.format ?? 'text'].extension;
}

/** `12 instructions in 3 blocks (640 bytes)`, or only the bytes. */
export function describeSize(input: Uint8Array, mayParse: boolean): string {
  const blocks =
    !mayParse || input.length > 1e7 ? [] : readGraphs(input).graphs.flatMap((graph) => graph.blocks);
  const bytes = counted(input.length, 'byte');
  if (blocks.length === 0) return bytes;
  return `${counted(blocks.flatMap(instructionsOf).length, 'instruction')} in ${counted(blocks.length, 'block')} (${bytes})`;
}

/** Shrinks the input while the failure stays. `onTest` hears the smallest size so far and the number of tests done. */
export async function shrinkFailure(
  { input, test, stop, isStep }: Failure,
  options: ReduceOptions,
  onTest: (size: number, tests: number) => void,
): Promise<{ result: Uint8Array; tests: number }> {
  if (stop !== undefined) options.signal?.addEventListener('abort', stop);
  let [tests, size] = [0, input.length];
  const watched = async (candidate: Uint8Array): Promise<boolean> => {
    onTest(size, tests++);
    const stillFails = await test(candidate);
    if (stillFails) size = candidate.length;
    // Ctrl-C is handled only between turns of the event loop.
    await nextTurn();
    return stillFails;
  };
  const result = await reduceInput(input, watched, isStep ? { ...options, by: 'step' } : options);
  return { result, tests };
}
