import { constants } from 'node:os';
import { noteText } from '../lib/diagnostics/diagnostic.js';
import { escapeLine } from '../lib/diagnostics/render.js';
import { errorCode, FileError, toFileError } from '../lib/node/errors.js';
import { packageVersion } from '../lib/node/package-files.js';
import { OutputClash } from '../lib/node/run-outputs.js';
import { didYouMean, parseArguments } from './arguments.js';
import { commandNames, loadCommand } from './catalog.js';
import { type Arguments, type Command, type OptionTable, UsageError } from './command.js';
import { refuseIdleSharedFlags } from './idle-flags.js';
import { inputOptions, JSON_OPTION, OUTPUT_OPTION } from './options.js';
import { type ExitCode, Session, type SessionSettings } from './session.js';

type SharedArguments = Arguments<ReturnType<typeof inputOptions> & typeof JSON_OPTION & typeof OUTPUT_OPTION>;

function settingsFor(command: Command, parsed: Arguments<OptionTable>): SessionSettings {
  const args = parsed as SharedArguments;
  const { output } = args;
  // A command may give `-o` a meaning of its own, such as a folder.
  const writesFile =
    command.options.output === OUTPUT_OPTION.output && output !== undefined && output !== '-';
  return {
    inputs: args.inputs,
    reading: {
      function: args.function,
      pass: args.pass,
      defaultPass: command.options.pass?.defaultDescription === 'last' ? 'last' : 'all',
      sdk: args.sdk,
      jit: args.jit,
      vmFlags: args['vm-flag'],
    },
    json: args.json === true,
    notes: args.notes === true,
    output: writesFile ? output : undefined,
  };
}

/** Leaves through `process.exit`, whose handlers remove temporary files and stop the compiler. */
function exitOnSignals(session: Session): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (signal === 'SIGINT' && session.interrupt()) return;
      session.status.clear();
      process.exit(128 + constants.signals[signal]);
    });
  }
}

/** A reader that has seen enough, as `head` has, is no error: the run ends quietly with its code so far. */
function exitOnBrokenOutput(currentCode: () => ExitCode): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    if (errorCode(error) === 'EPIPE') process.exit(currentCode());
    printError(toFileError(error, 'to standard output', 'write').diagnostic.message);
    process.exit(2);
  });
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

async function runCommand(command: Command, session: Session, args: Arguments<OptionTable>): Promise<void> {
  const fail = (error: unknown): void => {
    if (error instanceof UsageError) throw error;
    const isForeseen = error instanceof FileError || error instanceof OutputClash;
    session.fail((isForeseen ? error : describeBug(error)).diagnostic);
  };
  try {
    session.declareFiles();
    await refuseIdleSharedFlags(command, args);
    await command.run(session, args);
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

async function printHelp(name: string | undefined): Promise<void> {
  const { commandHelp, overview } = await import('./help.js');
  process.stdout.write(await (name === undefined ? overview() : commandHelp(name)));
}

const asksForHelp = (word: string | undefined): boolean => word === '--help' || word === '-h';

function checkCommandName(name: string): string {
  const names = commandNames();
  if (names.includes(name)) return name;
  if (!name.startsWith('-')) throw new UsageError(`unknown command '${name}'${didYouMean(name, names)}`);
  const suggestion = didYouMean(name, ['--help', '--version']);
  throw new UsageError(
    suggestion === '' ? `a command must come before ${name}` : `unknown flag ${name}${suggestion}`,
  );
}

/** Runs a command line, and returns its exit code. It throws nothing. */
export async function run([first, ...words]: readonly string[]): Promise<ExitCode> {
  let session: Session | undefined;
  let helpLine = 'dartil --help';
  exitOnBrokenOutput(() => session?.exitCode ?? 0);
  try {
    const flags = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
    if (first === undefined) {
      process.stderr.write(await (await import('./help.js')).overview());
      return 2;
    } else if (first === '--version' || first === '-V' || flags.includes('--version')) {
      process.stdout.write(`${packageVersion()}\n`);
    } else if (first === 'help' || asksForHelp(first)) {
      await printHelp(words[0] === undefined ? undefined : checkCommandName(words[0]));
    } else if (flags.some(asksForHelp)) {
      await printHelp(checkCommandName(first));
    } else {
      const command = await loadCommand(checkCommandName(first));
      helpLine = `dartil ${first} --help`;
      const args = parseArguments(command, words);
      session = new Session(settingsFor(command, args));
      exitOnSignals(session);
      await runCommand(command, session, args);
    }
    return session?.exitCode ?? 0;
  } catch (error) {
    session?.status.clear();
    if (error instanceof UsageError) {
      printError(error.message, `See \`${helpLine}\`.`);
    } else {
      const { message, notes } = describeBug(error).diagnostic;
      printError(message, notes && noteText(notes[0]!));
    }
    return 2;
  }
}
