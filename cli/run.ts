// Runs one command line: parses it, gives the command a session and a reader, and turns every failure into a message.

import { setFlagsFromString } from 'node:v8';
import { noteText } from '../lib/diagnostics/diagnostic.js';
import { escapeLine } from '../lib/diagnostics/render.js';
import { errorCode, FileError, toFileError } from '../lib/node/errors.js';
import { isProgram } from '../lib/node/files.js';
import { InputReader } from '../lib/node/input-reader.js';
import { OutputClash } from '../lib/node/run-outputs.js';
import { COMMANDS } from './catalog.js';
import { type Arguments, type Command, UsageError } from './command.js';
import { refuseIdleSharedFlags } from './idle-flags.js';
import { compileOptionsOf, type INPUT_OPTIONS, type JSON_OPTION, OUTPUT_OPTION } from './options.js';
import { parseCommandLine } from './parse.js';
import { announceInputs, showCompiling, trackProgress } from './progress.js';
import { type ExitCode, Session } from './session.js';
import { exitOnSignals } from './signals.js';

type SharedArguments = Arguments<typeof INPUT_OPTIONS & typeof JSON_OPTION & typeof OUTPUT_OPTION>;

function sessionFor(command: Command, { json = false, notes = false, output }: SharedArguments): Session {
  // A command may give `-o` a meaning of its own, such as a folder.
  const writesFile = command.options.output === OUTPUT_OPTION.output && output !== '-';
  return new Session({ json, notes, output: writesFile ? output : undefined });
}

function readerFor({ defaultPass }: Command, args: SharedArguments, session: Session): InputReader {
  return new InputReader(
    args.inputs,
    { ...compileOptionsOf(args), defaultPass, onProgress: (line) => showCompiling(session.status, line) },
    {
      onDiagnostics: (diagnostics) => session.report(diagnostics, 1),
      onFailure: (diagnostics) => session.report(diagnostics, 2),
      onRemark: (message) => session.say(message),
      onStart(paths) {
        for (const path of paths) session.outputs.protect(path);
        announceInputs(session.status, paths);
        return trackProgress(session.status, paths);
      },
      afterChunk: () => session.drain(),
      onEnd: () => session.status.clear(),
    },
  );
}

/** Declares the files of the command line, so that an output that would replace an input is refused before any work. */
function declareFiles({ outputs, settings }: Session, args: SharedArguments): void {
  for (const input of args.inputs) outputs.protect(input);
  if (settings.output === undefined) outputs.reserveStandardOutput();
  else outputs.reserve(settings.output);
  for (const flag of args['vm-flag'] ?? []) {
    // The VM writes a file for flags such as `--trace-precompiler-to=FILE`.
    const [, path] = /^--[\w-]+[-_]to=(.+)/.exec(flag) ?? [];
    if (path !== undefined) outputs.reserve(path);
  }
}

/** A pipe that closes early, as with `| head`, is no error: the run ends quietly with its code so far. */
function exitOnBrokenOutput(currentCode: () => ExitCode): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    if (errorCode(error) === 'EPIPE') process.exit(currentCode());
    printError(toFileError(error, 'to standard output', 'write').diagnostic.message);
    process.exit(2);
  });
}

/**
 * A question about a build runs much code a few times each. Node 20 spends two fifths of its CPU time on optimizing
 * that code, and gains nothing by it. The flag is of that version's V8. A large dump is better off without it.
 */
function optimizeLater(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=500000');
}

/**
 * The commands that work on final graphs remember a little of every function, and make much garbage for each. V8 would
 * let the heap grow to four times what is alive before it collects.
 */
function collectSooner(): void {
  setFlagsFromString('--heap-growing-percent=25');
}

function printError(message: string, hint?: string): void {
  process.stderr.write(`error: ${escapeLine(message)}\n${hint === undefined ? '' : `${hint}\n`}`);
}

function describeBug(error: unknown): FileError {
  const debugging = process.env.DARTIL_DEBUG !== undefined && error instanceof Error;
  const note = debugging
    ? { output: `${error.stack}` }
    : 'this is a bug in dartil; set DARTIL_DEBUG=1 to see where';
  return new FileError('dartil', 'internal', error instanceof Error ? error.message : String(error), [note]);
}

async function runCommand(command: Command, session: Session, args: SharedArguments): Promise<void> {
  const fail = (error: unknown): void => {
    if (error instanceof UsageError) throw error;
    const isForeseen = error instanceof FileError || error instanceof OutputClash;
    session.fail((isForeseen ? error : describeBug(error)).diagnostic);
  };
  try {
    declareFiles(session, args);
    await refuseIdleSharedFlags(command, args);
    await command.run(session, args, readerFor(command, args, session));
  } catch (error) {
    fail(error);
  }
  try {
    await session.finish();
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    printError(error.diagnostic.message);
    session.raise(2);
  }
}

/** Runs a command line, and returns its exit code. It throws nothing. */
export async function run(words: readonly string[]): Promise<ExitCode> {
  let session: Session | undefined;
  exitOnBrokenOutput(() => session?.exitCode ?? 0);
  try {
    const isBare = words.length === 0;
    const parsed = parseCommandLine(words);
    if (typeof parsed === 'string') {
      process[isBare ? 'stderr' : 'stdout'].write(parsed);
      return isBare ? 2 : 0;
    }
    const args = parsed.args as SharedArguments;
    session = sessionFor(parsed.command, args);
    exitOnSignals(session.status);
    if (args.inputs.some(isProgram)) optimizeLater();
    else if (parsed.command.defaultPass === 'last') collectSooner();
    await runCommand(parsed.command, session, args);
    return session.exitCode;
  } catch (error) {
    session?.status.clear();
    if (error instanceof UsageError) {
      printError(error.message, `See \`dartil ${COMMANDS.has(words[0]!) ? `${words[0]} ` : ''}--help\`.`);
    } else {
      const { message, notes } = describeBug(error).diagnostic;
      printError(message, notes && noteText(notes[0]!));
    }
    return 2;
  }
}
