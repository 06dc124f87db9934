import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'chai';
import { readPiece } from '../../lib/dump/read.js';
import { streamCompilations } from '../../lib/node/read-inputs.js';
import { validateCompilation } from '../../lib/validate/compilation.js';
import { makeFiles } from '../support/files.js';
import { describeAgainWithOldSdk, describeWithSdk } from '../support/sdk.js';
import { generateDartProgram, INPUTS, runReference } from './support/dart-programs.js';
import { interpret } from './support/fixed-input.js';

const SEED = Number(process.env.INTERPRET_SEED ?? 1);
const COUNT = Number(process.env.INTERPRET_FUNCTIONS ?? 16);

/** The first of these has every call inlined and little optimized, and the last is what ships. */
const PASSES = ['SelectRepresentations', 'last'];

function agreesWithVm(sdk: string): void {
  it('gives what the unoptimized VM gives, or else `validate` names a pass', async function () {
    this.timeout(120_000 + 2000 * COUNT);
    const { source, functions } = generateDartProgram(SEED, COUNT);
    const file = join(makeFiles({ 'program.dart': source }), 'program.dart');
    const reference = runReference(file, sdk);
    const options = {
      sdk,
      function: 'file:*',
      pass: 'all',
      annotate: false,
      onDiagnostic: ({ message }) => expect.fail(message),
    };
    let [compared, miscompiled] = [0, 0];
    for await (const compilation of streamCompilations([file], options)) {
      const name = compilation.name.replace(/.*_/, '');
      if (!compilation.isOwn || !functions.includes(name)) continue;
      const differences = PASSES.flatMap((pass) => {
        const { graph } = readPiece(compilation.pieces[compilation.findPass(pass)!]!);
        return INPUTS.flatMap((_, index) => {
          const [actual, expected] = [
            interpret(graph!, name, index),
            reference[functions.indexOf(name) * INPUTS.length + index],
          ];
          compared += Number(actual !== undefined);
          return actual === undefined || isDeepStrictEqual(actual, expected)
            ? []
            : { pass, actual, expected };
        });
      });
      if (differences.length === 0) continue;
      miscompiled++;
      expect(validateCompilation(compilation.pieces).wrong, JSON.stringify(differences[0])).to.be.above(0);
    }
    if (process.env.INTERPRET_FUNCTIONS) console.log({ compared, miscompiled });
    expect(compared / (COUNT * INPUTS.length * PASSES.length)).to.be.above(0.7);
    expect(miscompiled / COUNT).to.be.below(0.07);
  });
}

describeWithSdk('the interpreter, on generated programs,', agreesWithVm);
describeAgainWithOldSdk('the interpreter, on generated programs of Dart 2,', agreesWithVm);
