// The flags that several commands have. A command spreads the ones it wants into its table, and the session or the
// reader obeys them, so that a flag means the same everywhere.

import type { Options } from 'yargs';
import { DETAILS } from '../lib/compare/details.js';
import type { CompileOptions } from '../lib/node/compile.js';
import { parseDefines, TARGET_SYSTEMS } from '../lib/vm/build-settings.js';
import { type Arguments, UsageError } from './command.js';

export const FUNCTION_OPTION = {
  function: {
    alias: 'f',
    type: 'string',
    array: true,
    describe: 'Only this function: a member, Class.member or a glob (repeatable)',
  },
} as const satisfies Record<string, Options>;

function definesOf(words: string[]): Record<string, string> {
  const defines = parseDefines(words);
  if (typeof defines === 'string') throw new UsageError(defines);
  return defines;
}

/** How a `.dart` input is compiled. Every command that compiles has these, and `compileOptionsOf` passes them on. */
export const DART_OPTIONS = {
  sdk: {
    type: 'string',
    describe: 'The Dart or Flutter SDK for .dart files',
    defaultDescription: 'DART_SDK, else dart on the PATH',
  },
  jit: { type: 'boolean', describe: "Run a .dart file and take the JIT's graphs, instead of compiling it" },
  define: {
    alias: 'D',
    type: 'string',
    array: true,
    coerce: definesOf,
    describe: 'Set a compile-time variable, as in -DTRACE=true (repeatable)',
  },
  'enable-asserts': { type: 'boolean', describe: 'Compile assert statements' },
  'enable-experiment': {
    type: 'string',
    array: true,
    describe: 'Language experiments to turn on (a list with commas)',
  },
  'target-os': {
    choices: TARGET_SYSTEMS,
    conflicts: 'jit',
    describe: 'The system to compile for',
    defaultDescription: 'this one',
  },
  packages: {
    type: 'string',
    describe: 'The package config',
    defaultDescription: 'the nearest above the program',
  },
  'no-cache': {
    type: 'boolean',
    conflicts: 'jit',
    describe: 'Neither use nor keep compilations of other runs',
  },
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
  return {
    function: args.function,
    pass,
    sdk,
    jit,
    vmFlags,
    programArguments,
    defines: args.define,
    enableAsserts: args['enable-asserts'],
    experiments: args['enable-experiment']?.flatMap((list) => list.split(',')),
    targetOs: args['target-os'],
    packages: args.packages,
    cache: args['no-cache'] !== true,
  };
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
