import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'chai';
import { findSdk } from '../../lib/node/sdk.js';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusPath } from '../support/corpus.js';
import { joinPrograms, makeFiles } from '../support/files.js';
import { describeAgainWithOldSdk, describeWithSdk } from '../support/sdk.js';

const TRACED = corpusPath('cases/origins/main.dart');
const INLINED = corpusPath('cases/explain/inlined-lines.dart');
const BOTH = joinPrograms(scratchFolder(), [TRACED, INLINED]);

function graphsOf(...args: string[]) {
  const { stdout, stderr, status } = dartil(['convert', '--to', 'json', ...args]);
  expect(status, stderr).to.equal(0);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((graph) => ({ ...graph, instructions: graph.blocks.flatMap((block) => block.instructions) }));
}

const placesOf = ({ origin }) => (origin === undefined ? [] : [origin, ...origin.inlinedInto]);
const isBoundsCheck = ({ op }) => /^(?:GenericCheckBound|CheckArrayBound)$/.test(op);
const linesOfChecks = ({ instructions }) =>
  instructions.filter(isBoundsCheck).map((check) => placesOf(check).map(({ line }) => line));

function testOrigins(sdk: string, placedChecks: number) {
  it('gives each bounds check the lines of the stack trace that it has when it fails', () => {
    // Compiled ahead of time, a failing bounds check has no line in its trace. So the program runs from source.
    const traces = execFileSync(findSdk(sdk).dart, [TRACED], { encoding: 'utf8' })
      .trim()
      .split(/\n{2,}/);
    const thrown = traces.map((trace) => {
      const places = Array.from(trace.matchAll(/file:\S*\/(\w+\.dart:\d+)/g), ([, place]) => place);
      // The last frame is that of main.
      return places.slice(0, -1).join(' ');
    });
    expect(new Set(thrown).size).to.equal(19);

    const checks = graphsOf(BOTH, '--sdk', sdk, '-f', 'subject')[0].instructions.filter(isBoundsCheck);
    const placed = checks.filter(({ origin }) => origin?.isInferred === false).map(placesOf);
    expect(placed.flat().filter(({ file }) => !existsSync(file))).to.deep.equal([]);
    const known = placed.map((places) =>
      places.map(({ file, line }) => `${basename(file)}:${line}`).join(' '),
    );
    expect(thrown).to.include.members(known);
    expect([checks.length, new Set(known).size]).to.deep.equal([19, placedChecks]);
  });

  it('keeps them through every pass, and infers those of boxes', () => {
    const graphs = graphsOf(BOTH, '--sdk', sdk, '-f', 'hot', '--pass', 'all').filter((graph) =>
      graph.function.endsWith('_hot'),
    );
    const chains = new Set(graphs.flatMap(linesOfChecks).map(String));
    expect([...chains]).to.have.members(['20', '7,10,21', '7,11,21', '23']);
    for (const { pass, instructions } of graphs) {
      const divisions = instructions.filter(({ attributes }) =>
        /~\//.test(attributes?.operator ?? attributes?.function_name),
      );
      expect(
        divisions.map(({ origin }) => origin.line),
        pass,
      ).to.deep.equal([22]);
    }
    expect(graphs.at(-1).instructions.find(({ op }) => op === 'Box').origin).to.deep.equal({
      function: 'hot',
      file: INLINED,
      line: 23,
      inlinedInto: [],
      isInferred: true,
    });
  });

  it('gives them to the graphs of the JIT, and passes on what the program prints', () => {
    const source = `import 'dart:io';
import 'dart:typed_data';
int at(Uint8List b, int i) => b[i];
int twice(Uint8List b, int i) =>
    at(b, i) * 2;
@pragma('vm:never-inline')
int hot(Uint8List b, int i) {
  return twice(b, i);
}
void main() {
  for (var i = 0; i < 5000; i++) hot(Uint8List(9), i & 7);
  stderr.writeln('the end');
}
`;
    const cwd = makeFiles({ 'app.dart': source });
    const { stdout } = dartil(['dump', 'app.dart', '--sdk', sdk, '--jit', '-f', 'hot', '-o', 'dump.txt'], {
      cwd,
    });
    expect(linesOfChecks(graphsOf(join(cwd, 'dump.txt')).at(-1))).to.deep.equal([[3, 5, 8]]);
    const others = dartil(['dump', 'app.dart', '--sdk', sdk, '--jit', '-f', 'hot'], { cwd }).stdout;
    expect(stdout + others.replace(/^\*\*\* BEGIN CFG.*?^\*\*\* END CFG\n/gms, '')).to.equal('the end\n');
  });
}

describeWithSdk('origins', (sdk) => {
  testOrigins(sdk, 19);
  const run = (...args: string[]) => dartil([...args, '--sdk', sdk]);

  it('stay in a dump and in S-expressions, and leave the normal form', () => {
    const folder = scratchFolder();
    const [text, sexp, again] = ['a.txt', 'a.sexp', 'b.txt'].map((name) => join(folder, name));
    run('dump', BOTH, '-f', 'hot', '-o', text);
    dartil(['convert', text, '--to', 'sexp', '-o', sexp]);
    dartil(['convert', sexp, '--to', 'text', '-o', again]);
    for (const file of [text, sexp, again])
      expect(linesOfChecks(graphsOf(file)[0])).to.deep.equal([[7, 10, 21], [7, 11, 21], [23]]);
    expect(dartil(['roundtrip', text, sexp]).status).to.equal(0);
    expect(dartil(['convert', text, '--to', 'sexp', '--normalize']).stdout)
      .to.include('GenericCheckBound')
      .and.not.match(/origin|frames/);
  });

  it('lets passes follow one line, in its own file or in that of a callee', () => {
    const { stdout } = run('passes', BOTH, '-f', 'hot', '--line', '20', '--op', 'bounds-check');
    expect(stdout).to.match(
      /After RangeAnalysis\n- B3: .*GenericCheckBound.*; removed; inlined-lines.dart:20\n/,
    );
    expect(stdout).to.not.include(':23');
    expect(run('passes', BOTH, '-f', 'subject', '--line', 'reads.dart:8').stdout).to.include(
      'added; reads.dart:8, inlined at main.dart:62',
    );
    const blank = run('passes', BOTH, '-f', 'hot', '--line', '15');
    expect([blank.status, blank.stderr]).to.satisfy(
      ([status, said]) => status === 2 && said.includes('from line 15'),
    );
    const plain = dartil([
      'passes',
      corpusPath('dumps/dart-3.12.1/aot-passes.txt.gz'),
      '-f',
      'main',
      '--line',
      '3',
    ]);
    expect(plain.stderr).to.include('this dump has no Dart lines');
  });

  it("names each side's own line in a diff", () => {
    const program = (body: string) =>
      `@pragma('vm:never-inline')\nint f(int a) {\n${body}\n}\nvoid main(List<String> a) => print(f(a.length));\n`;
    const cwd = makeFiles({
      'a/app.dart': program('return a * 7;'),
      'b/app.dart': program('\n\nreturn a ^ 7;'),
    });
    const args = ['diff', 'a/app.dart', 'b/app.dart', '-f', 'f', '--sdk', sdk];
    const { stdout } = dartil(args, { cwd });
    expect(stdout)
      .to.match(/^-.*\(\* .*app.dart:3$/m)
      .and.match(/^\+.*\(\^ .*app.dart:5$/m);
    const { edits } = JSON.parse(dartil([...args, '--json'], { cwd }).stdout).graphs[0];
    expect(edits.map(({ after }) => after?.origin?.line)).to.include(5);
  });
});

// Dart 2 keeps nothing that ties the three checks of `view` to a call.
describeAgainWithOldSdk('origins on Dart 2', (sdk) => testOrigins(sdk, 16));
