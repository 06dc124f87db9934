// The flags that several commands have. A command spreads the ones it wants into its table, and the session or the
// reader obeys them, so that a flag means the same everywhere.

import type { Options } from 'yargs';
import { DETAILS } from '../lib/compare/details.js';
import type { CompileOptions } from '../lib/node/compile.js';
import type { Arguments } from './command.js';

export const FUNCTION_OPTION = {
  function: {
    alias: 'f',
    type: 'string',
    array: true,
    describe: 'Only this function: a member, Class.member or a glob (repeatable)',
  },
} as const satisfies Record<string, Options>;

/** How a `.dart` input is compiled. Every command that compiles has these, and `compileOptionsOf` passes them on. */
export const DART_OPTIONS = {
  sdk: {
    type: 'string',
    describe: 'The Dart or Flutter SDK for .dart files',
    defaultDescription: 'DART_SDK, else dart on the PATH',
  },
  jit: { type: 'boolean', describe: "Run a .dart file and take the JIT's graphs, instead of compiling it" },
  'vm-flag': {
    type: 'string',
    array: true,
    describe: 'One more flag for the VM, as in --vm-flag=--obfuscate (repeatable)',
  },
} as const satisfies Record<string, Options>;

/** The flags of a command that reads graphs. */
export const INPUT_OPTIONS = {
  ...FUNCTION_OPTION,
  pass: {
    alias: 'p',
    type: 'string',
    describe: 'Only this pass: CSE, "Before CSE", Canonicalize#3, last or all',
    defaultDescription: 'all',
  },
  ...DART_OPTIONS,
  notes: { type: 'boolean', describe: 'Show notes, which are otherwise only counted' },
} as const satisfies Record<string, Options>;

/** The one place where the command line becomes the library's options for selecting and compiling. */
export function compileOptionsOf(args: Arguments<typeof INPUT_OPTIONS>): CompileOptions {
  const { pass, sdk, jit, 'vm-flag': vmFlags, trailingWords: programArguments } = args;
  return { function: args.function, pass, sdk, jit, vmFlags, programArguments };
}

/** In a command that has this flag, `session.write` goes to the file that it names. */
export const OUTPUT_OPTION = {
  output: { alias: 'o', type: 'string', describe: 'Write to this file, whole or not at all' },
} as const satisfies Record<string, Options>;

/** A command that has this flag sets `session.document`. */
export const JSON_OPTION = {
  json: { type: 'boolean', describe: 'Print the result as one JSON document' },
} as const satisfies Record<string, Options>;

export const LAYOUT_OPTION = {
  layout: {
    choices: ['lines', 'pretty', 'compact'],
    describe: 'The layout of S-expressions',
    defaultDescription: 'lines',
  },
} as const satisfies Record<string, Options>;

/** Pass the two to `detailOptions`. */
export const DETAIL_OPTIONS = {
  keep: { choices: DETAILS, array: true, describe: 'Details to keep (a list with commas)' },
  drop: { choices: DETAILS, array: true, describe: 'Details to leave out (a list with commas)' },
} as const satisfies Record<string, Options>;
