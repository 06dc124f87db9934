import { joinPieces } from '../../lib/dump/join.js';
import type { OtherOutput } from '../../lib/dump/piece-reader.js';
import { isProgram } from '../../lib/node/files.js';
import { defineCommand, UsageError } from '../command.js';
import { INPUT_OPTIONS, OUTPUT_OPTION } from '../options.js';

export default defineCommand({
  summary: 'have the Dart SDK print a dump',
  operands: { least: 1, most: 1, usage: 'FILE.dart' },
  takesTrailingWords: true,
  options: {
    ...INPUT_OPTIONS,
    pass: { ...INPUT_OPTIONS.pass, defaultDescription: 'the final graphs' },
    'all-passes': {
      type: 'boolean',
      conflicts: 'pass',
      describe: 'Print a graph after every pass, about 60 for each function',
    },
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil dump app.dart -o app.txt', 'the final graph of every function, libraries included'],
    ['dartil dump app.dart --function parse --all-passes -o parse.txt', 'one function after every pass'],
    [
      'dartil dump app.dart --jit -- input.json',
      "run the program with an argument, and print the JIT's graphs",
    ],
    [
      'dartil dump app.dart -f parse --vm-flag=--disassemble-optimized --vm-flag=--code-comments',
      'with machine code',
    ],
  ],
  async run(session, { inputs, 'all-passes': allPasses }, reader) {
    if (!isProgram(inputs[0]!)) throw new UsageError(`dump takes a .dart or .dill file, not '${inputs[0]}'`);
    const between: OtherOutput[] = [];
    const onOtherOutput = (output: OtherOutput): number => between.push(output);
    for await (const pieces of reader.batches({ allPasses, onOtherOutput })) {
      session.write(joinPieces(pieces, between.splice(0)));
    }
    // If the compiler failed, what it printed last is already in the diagnostic.
    if (session.exitCode === 0) session.write(joinPieces([], between));
  },
});
