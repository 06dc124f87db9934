import { joinPieces } from '../../lib/dump/join.js';
import type { OtherOutput } from '../../lib/dump/piece-reader.js';
import { isDartFile } from '../../lib/node/files.js';
import { defineCommand, UsageError } from '../command.js';
import { inputOptions, OUTPUT_OPTION } from '../options.js';

const shared = inputOptions('all');

export default defineCommand({
  summary: 'have the Dart SDK print a dump',
  operands: 'FILE.dart',
  takesTrailingWords: true,
  options: {
    ...shared,
    pass: { ...shared.pass, defaultDescription: 'the final graphs' },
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
  async run(session, { inputs, jit, trailingWords, 'all-passes': allPasses }) {
    if (!isDartFile(inputs[0]!)) throw new UsageError(`dump takes a .dart file, not '${inputs[0]}'`);
    if (trailingWords.length > 0 && jit !== true) throw new UsageError("a program's arguments need --jit");
    const between: OtherOutput[] = [];
    const onOtherOutput = (output: OtherOutput): number => between.push(output);
    for await (const pieces of session.batches({
      allPasses,
      programArguments: trailingWords,
      onOtherOutput,
    })) {
      session.write(joinPieces(pieces, between.splice(0)));
    }
    // The last words of a compiler that failed are in its diagnostic.
    if (session.exitCode === 0) session.write(joinPieces([], between));
  },
});
