import type { InferredOptionTypes, Options } from 'yargs';
import type { Session } from './session.js';

export type OptionTable = Readonly<Record<string, Options>>;

/** The flags, under the names that declare them, and the words that are not flags. */
export type Arguments<Table extends OptionTable> = InferredOptionTypes<Table> & {
  readonly inputs: string[];
  /** The words after `--`, for a command with `takesTrailingWords`. */
  readonly trailingWords: string[];
};

/** What the file cli/commands/NAME.ts exports as its default. */
export interface Command<Table extends OptionTable = OptionTable> {
  /** One line for the list of commands: `check the invariants of each graph`. */
  readonly summary: string;
  /** The operands as help shows them, which also says how many there may be: `INPUT…`, `A [B]`, `[SEEDS…]`. */
  readonly operands: string;
  /** Whether the words after `--` are the command's own, and not more operands. */
  readonly takesTrailingWords?: boolean;
  /** Shared flags come from options.ts, and the session obeys them. */
  readonly options: Table;
  /** Each is a whole command line and what it does. */
  readonly examples: readonly (readonly [string, string])[];
  /** Whether the run compiles Dart source, for a command whose operands do not tell. */
  compiles?(args: Arguments<Table>): Promise<boolean> | boolean;
  /** Throw `UsageError` or `FileError` to stop with a message and exit code 2. */
  run(session: Session, args: Arguments<Table>): Promise<void> | void;
}

/** Gives `run` the types of the command's options. */
export function defineCommand<const Table extends OptionTable>(command: Command<Table>): Command<Table> {
  return command;
}

/** The command line asks for something impossible. */
export class UsageError extends Error {}
