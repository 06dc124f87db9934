// Refuses flags that can have no effect, because whoever gave one would believe that the answer obeys it. Where another
// flag is the cause, the command's table says so with `conflicts` or `implies`. This file has the other causes.

import { isProgram, isFolder } from '../lib/node/files.js';
import { type Arguments, type Command, type OptionTable, UsageError } from './command.js';
import { DART_OPTIONS } from './options.js';

type Flags = Readonly<Record<string, unknown>>;

function firstGiven(args: Flags, names: readonly string[]): string | undefined {
  return names.find((name) => args[name] !== undefined);
}

/** Throws if one of these flags was given. `circumstance` ends the sentence "--NAME has no effect". */
export function refuseFlags(args: Flags, names: readonly string[], circumstance: string): void {
  const name = firstGiven(args, names);
  if (name !== undefined) throw new UsageError(`--${name} has no effect ${circumstance}`);
}

export function namesDartFile(inputs: readonly string[]): boolean {
  return inputs.some((input) => isProgram(input) && !isFolder(input));
}

/** Whether the command runs its input, which then gets the words after `--`. */
export function runsProgram({ jit, profile }: Flags): boolean {
  return jit === true || profile === true;
}

/** Refuses the shared flags that the inputs give nothing to do. */
export async function refuseIdleSharedFlags(command: Command, args: Arguments<OptionTable>): Promise<void> {
  const dartFlags = Object.keys(DART_OPTIONS);
  if (args.inputs.length === 0)
    refuseFlags(args, ['function', 'pass', 'notes', ...dartFlags], 'without an input');
  if ('jit' in command.options && !runsProgram(args) && args.trailingWords.length > 0)
    throw new UsageError("a program's arguments need --jit");
  if (firstGiven(args, dartFlags) === undefined) return;
  if (!(await (command.compiles?.(args) ?? namesDartFile(args.inputs))))
    refuseFlags(args, dartFlags, 'here: it says how to compile a .dart file, and no input is one');
}
