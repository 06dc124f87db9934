// The flags that several commands have. A command spreads the ones it wants into its table, and the session
// obeys them, so that a flag means the same everywhere. A flag of type `array` may be repeated.

import type { Options } from 'yargs';
import { DETAILS } from '../lib/compare/details.js';

export const FUNCTION_OPTION = {
  function: {
    alias: 'f',
    type: 'string',
    array: true,
    describe: 'Only this function: a member, Class.member or a glob (repeatable)',
  },
} as const satisfies Record<string, Options>;

/** How a `.dart` input is compiled. */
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

const NOTES_OPTION = {
  notes: { type: 'boolean', describe: 'Show notes, which are otherwise only counted' },
} as const satisfies Record<string, Options>;

const PASS = {
  alias: 'p',
  type: 'string',
  describe: 'Only this pass: CSE, "Before CSE", Canonicalize#3, last or all',
} as const satisfies Options;

const INPUT_OPTIONS = { ...FUNCTION_OPTION, pass: PASS, ...DART_OPTIONS, ...NOTES_OPTION };

/** The flags of a command that reads graphs. */
export function inputOptions(defaultPass: 'all' | 'last'): typeof INPUT_OPTIONS {
  const pass: typeof PASS & Options = { ...PASS, defaultDescription: defaultPass };
  return { ...INPUT_OPTIONS, pass };
}

/** With this, `session.write` goes to the file. */
export const OUTPUT_OPTION = {
  output: { alias: 'o', type: 'string', describe: 'Write to this file, whole or not at all' },
} as const satisfies Record<string, Options>;

/** A command with this sets `session.document`. */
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

/** Pass the two to `detailOptions`. A repeatable flag with choices also takes a list with commas. */
export const DETAIL_OPTIONS = {
  keep: { choices: DETAILS, array: true, describe: 'Details to keep (a list with commas)' },
  drop: { choices: DETAILS, array: true, describe: 'Details to leave out (a list with commas)' },
} as const satisfies Record<string, Options>;
