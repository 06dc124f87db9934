// The list of commands. Help, completion and docs/commands.md are all made from it.

import type { Command } from './command.js';
import calls from './commands/calls.js';
import check from './commands/check.js';
import { completionFor } from './commands/completion.js';
import convert from './commands/convert.js';
import diff from './commands/diff.js';
import dump from './commands/dump.js';
import explain from './commands/explain.js';
import fmt from './commands/fmt.js';
import fuzz from './commands/fuzz.js';
import list from './commands/list.js';
import opt from './commands/opt.js';
import passes from './commands/passes.js';
import reach from './commands/reach.js';
import reduce from './commands/reduce.js';
import roundtrip from './commands/roundtrip.js';
import test from './commands/test.js';
import validate from './commands/validate.js';
import verify from './commands/verify.js';
import view from './commands/view.js';

/** By what people come to do. */
export const COMMAND_GROUPS: Readonly<Record<string, Readonly<Record<string, Command>>>> = {
  'Make Dart code faster': { explain, list, view, calls, reach },
  'Keep it fast': { test, check, diff },
  'Debug the compiler': { passes, validate, verify, opt, reduce },
  'Work with dumps': { dump, convert, roundtrip, fmt, fuzz },
  'Set up': { completion: completionFor(() => COMMANDS) },
};

/** By name. */
export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  Object.values(COMMAND_GROUPS)
    .flatMap((group) => Object.entries(group))
    .sort(([a], [b]) => (a < b ? -1 : 1)),
);
