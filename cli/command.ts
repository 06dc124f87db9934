// What a command declares. parse.ts hands the declaration to yargs, and run.ts calls the command.

import type { InferredOptionTypes, Options } from 'yargs';
import { nearNames } from '../lib/common/suggest.js';
import { STANDARD_INPUT } from '../lib/node/files.js';
import type { InputReader } from '../lib/node/input-reader.js';
import type { Session } from './session.js';

/** A flag with `array` may be repeated, and with `choices` as well it also takes a list with commas. */
export type OptionTable = Readonly<Record<string, Options>>;

/** The flags, under the names that declare them, and the words that are not flags. */
export type Arguments<Table extends OptionTable> = InferredOptionTypes<Table> & {
  readonly inputs: string[];
  /** The words after `--`, with `--jit` or for a command with `takesTrailingWords`. */
  readonly trailingWords: string[];
};

/** The words that are not flags: how many there may be, and what help and errors say of them. */
interface Operands {
  readonly least: number;
  readonly most: number;
  readonly usage: string;
  readonly meaning?: string;
}

export const INPUTS: Operands = {
  least: 1,
  most: Infinity,
  usage: 'INPUT…',
  meaning: `An input is a dump (VM text, VM JSON or S-expressions; gzipped or not), a folder, a .dart or .dill file, or ${STANDARD_INPUT} for standard input.`,
};

export const ONE_INPUT: Operands = { ...INPUTS, most: 1, usage: 'INPUT' };

export interface Command<Table extends OptionTable = OptionTable> {
  /** One line for the list of commands: `check the invariants of each graph`. */
  readonly summary: string;
  readonly operands: Operands;
  /** Whether the words after `--` are the command's own even without `--jit`, and never more operands. */
  readonly takesTrailingWords?: boolean;
  /** Set this to read only the final graphs when `--pass` is absent, and not all of them. */
  readonly defaultPass?: 'last';
  /** Shared flags come from options.ts, and the session and the reader obey them. */
  readonly options: Table;
  /** Each is a whole command line and what it does. */
  readonly examples: readonly (readonly [string, string])[];
  /** Whether the run compiles Dart source, for a command whose operands do not tell. */
  compiles?(args: Arguments<Table>): Promise<boolean> | boolean;
  /** Throw `UsageError` or `FileError` to stop with a message and exit code 2. */
  run(session: Session, args: Arguments<Table>, reader: InputReader): Promise<void> | void;
}

/** Gives `run` the types of the command's options, and has help state the default pass. */
export function defineCommand<const Table extends OptionTable>(command: Command<Table>): Command<Table> {
  const { options, defaultPass } = command;
  if (defaultPass === undefined) return command;
  return { ...command, options: { ...options, pass: { ...options.pass, defaultDescription: defaultPass } } };
}

/** The command line asks for something impossible. */
export class UsageError extends Error {}

/** The end of a `UsageError`'s message, or nothing when no candidate is close. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  const [near] = nearNames(typed, candidates, 1);
  return near === undefined ? '' : `; did you mean ${near}?`;
}
