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

export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  Object.entries<Command>({
    calls,
    check,
    completion: completionFor(() => COMMANDS),
    convert,
    diff,
    dump,
    explain,
    fmt,
    fuzz,
    list,
    opt,
    passes,
    reach,
    reduce,
    roundtrip,
    test,
    validate,
    verify,
    view,
  }),
);
