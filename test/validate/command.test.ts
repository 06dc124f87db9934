import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { readGraphs } from '../../lib/dump/read.js';
import { instructionsOf } from '../../lib/il/block.js';
import { BUILT_IN_PASSES } from '../../lib/optimize/passes.js';
import { optimizeGraph } from '../../lib/optimize/pipeline.js';
import { dartil } from '../support/cli.js';
import { corpusPath } from '../support/corpus.js';
import { makeFiles } from '../support/files.js';
import { describeWithOldSdk, describeWithSdk } from '../support/sdk.js';

const CASES = corpusPath('cases/miscompiled');
const VIEW = join(CASES, 'store-through-view.txt');

function validate(...args: string[]) {
  const { status, stdout } = dartil(['validate', '--json', ...args]);
  return { status, ...JSON.parse(stdout) };
}

describe('dartil validate', () => {
  it('finds a store forwarded across a store through a view', () => {
    const { findings, ...counts } = validate(VIEW);
    expect(counts).to.include({ status: 1, steps: 1, agreed: 0, wrong: 1, unchecked: 0 });
    expect(findings[0]).to.include({
      pass: 'After CSE',
      rule: 'different-behaviour',
      block: 'B1',
      value: 'v7',
    });
    expect(findings[0].counterexample).to.match(
      /overlaps .* the graph before returns 0, and the graph after returns 3$/,
    );
    expect(dartil(['validate', VIEW, '--format', 'github']).stdout).to.match(
      /^::error file=.*--compiler-passes=-CSE$/m,
    );
  });

  for (const name of ['aot', 'jit']) {
    it(`finds nothing in the real passes of the ${name}, and judges most`, () => {
      const { status, steps, agreed, findings } = validate(
        `corpus/dumps/dart-3.12.1/${name}-passes.txt.gz`,
        '--jobs',
        '1',
      );
      expect([status, findings]).to.deep.equal([0, []]);
      expect(agreed / steps).to.be.above(0.6);
    });
  }

  it('takes one pass, and says when there is nothing to compare', () => {
    const passes = ['corpus/dumps/dart-3.12.1/aot-passes.txt.gz', '-f', 'tourLoop'];
    expect(validate(...passes, '--pass', 'Inlining')).to.deep.include({ steps: 1, reasons: { inlining: 1 } });
    expect(validate(...passes, '--pass', 'LCM').diagnostics[0].message).to.equal("no pass matches 'LCM'");
    const { status, diagnostics } = validate('corpus/edits/moved.txt', '-f', 'hotSim');
    expect([status, diagnostics[0].rule]).to.deep.equal([2, 'one-pass']);
  });

  it("holds a pass of one's own to the same test", () => {
    const [graph] = readGraphs(readFileSync(VIEW)).graphs;
    const dropStores = {
      name: 'drop-stores',
      run({ blocks }) {
        for (const block of blocks)
          block.body = block.body.filter(({ opcode }) => !opcode.classes.has('store'));
      },
    };
    expect(optimizeGraph(graph!, [dropStores]).outcome).to.equal('optimized');
    const { outcome, diagnostics } = optimizeGraph(graph!, [dropStores], { validate: true });
    expect([outcome, diagnostics[0]!.rule, diagnostics[0]!.pass]).to.deep.equal([
      'failed',
      'different-behaviour',
      'drop-stores',
    ]);
    expect(optimizeGraph(graph!, BUILT_IN_PASSES, { validate: true }).outcome).to.equal('optimized');
  });
});

describeWithSdk('dartil validate on programs that Dart 3 miscompiles', (sdk) => {
  const names = [
    'throw-hoisted',
    'load-above-bounds-check',
    'load-above-cast',
    'load-past-store',
    'store-missed-by-catch',
    'shared-catch-slot',
    'do-while-bounds',
    'first-turn-unchecked',
  ];
  const sources = Object.fromEntries(
    names.map((name) => [`${name}.dart`, readFileSync(join(CASES, `${name}.dart`), 'utf8')]),
  );
  const imports = names.map((name, at) => `import '${name}.dart' as p${at};`);
  const calls = names.map((_, at) => `if (args.length != ${at + 10}) p${at}.main(args);`);
  const guarded = `// dartil: validate\n@pragma('vm:never-inline')\nint sum(int n) { var s = 0; for (var i = 0; i < n; i++) s += i; return s; }`;
  const cwd = makeFiles({
    ...sources,
    'all.dart': `${imports.join('\n')}\n${guarded}\nvoid main(List<String> args) { ${calls.join(' ')} print(sum(args.length)); }`,
    'dartil.tests': '[all.txt]\nfunction sum\nvalidate\nfunction lastTried\nvalidate\n',
  });
  const run = (...args: string[]) => dartil(args, { cwd, env: { DART_SDK: sdk } });

  it('names the pass, once for each, with the Dart line and the names of the parameters', () => {
    const { status, stdout } = run('validate', 'all.dart', '--json');
    const { findings } = JSON.parse(stdout);
    expect(status).to.equal(1);
    expect(
      findings.map((each) => `${each.function.replace(/.*_/, '')} ${each.pass} ${each.rule}`),
    ).to.have.members([
      'lastTried After LICM different-behaviour',
      'fill After LICM new-fault',
      'vowelScore After LICM new-fault',
      'lastPenalty After LICM different-behaviour',
      'seenByCatch After CSE different-behaviour',
      'numberAll After RangeAnalysis new-fault',
      'expandWords After RangeAnalysis new-fault',
      'nested After AllocateRegisters slot-overwritten',
    ]);
    const hoisted = findings.find((each) => each.function.endsWith('lastTried'));
    expect([hoisted.file, hoisted.line]).to.deep.equal(['throw-hoisted.dart', 11]);
    expect(hoisted.counterexample).to.match(
      /^with index = (-?\d+), .* the graph before returns \1, and the graph after returns -1$/,
    );
  });

  it('is a directive, and lets `reduce` shrink the step', () => {
    run('dump', 'all.dart', '--all-passes', '-f', 'file:*', '-o', 'all.txt');
    const { stdout } = run('test', 'all.txt', '--verbose');
    expect(stdout)
      .to.match(/^PASS .*sum: validate/m)
      .and.match(/^FAIL .*lastTried: validate/m);

    run('reduce', 'all.txt', '-f', 'lastTried', '--rule', 'different-behaviour', '-o', 'small.txt');
    const sizeOf = (file: string) =>
      readGraphs(readFileSync(join(cwd, file)), {
        function: 'lastTried',
        pass: 'LICM',
      }).graphs[0]!.blocks.flatMap(instructionsOf).length;
    expect(sizeOf('small.txt')).to.be.below(sizeOf('all.txt'));
    expect(JSON.parse(run('validate', 'small.txt', '--json').stdout).findings[0]).to.include({
      pass: 'After LICM',
      value: 'v19',
    });
  });
});

describeWithOldSdk('dartil validate on a program that Dart 2 miscompiles', (sdk) => {
  it('names the run of Canonicalize', () => {
    const { findings } = validate(join(CASES, 'sign-extension-2.17.dart'), '--sdk', sdk);
    expect(findings.map(({ pass }) => pass)).to.deep.equal(['After Canonicalize#6']);
  });
});
