/* What goldens, guards, `opt` and `reach` gain from the facts that a build adds. */
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect } from 'chai';
import { readGraphs } from '../../lib/dump/read.js';
import { dumpDart } from '../../lib/node/compile.js';
import { gvn } from '../../lib/optimize/gvn.js';
import { optimizeGraph } from '../../lib/optimize/pipeline.js';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusPath } from '../support/corpus.js';
import { describeWithSdk } from '../support/sdk.js';
import { withoutComments } from '../support/text.js';

const PROGRAM = `
Object? sink;
class Quiet { static int count = 0; @pragma('vm:never-inline') static int run(int x) => x + count; }
class Loud { static int count = 0; @pragma('vm:never-inline') static int run(int x) { sink = [x]; return x; } }
class Point { int x; Point(this.x); }
class Other { int x; Other(this.x); }
int total = 0;
@pragma('vm:never-inline') int quiet(int n) => Quiet.run(n) + Quiet.count;
@pragma('vm:never-inline') int loud(int n) => Loud.run(n);
@pragma('vm:never-inline') int zField(Point p) => p.x * p.x;
@pragma('vm:never-inline') int zStatic() => total * total;
@pragma('vm:never-inline') int zCaptured(int n) {
  var x = n + 1; sink = () => x++; print(n);
  { var x = n + 100; sink = () => x++; x = 7; }
  return x;
}
void main(List<String> words) {
  final n = total = Quiet.count = words.length;
  Loud.count = n + 1;
  final other = sink = Other(n);
  print(sink);
  print([quiet(n), loud(n), zField(Point(n)), zStatic(), zCaptured(n), other.x, Loud.count]);
}
`;

describeWithSdk('with the facts of a build,', (sdk) => {
  const cwd = scratchFolder();
  const run = (...words: string[]) => dartil([...words, '--sdk', sdk], { cwd });

  before(() => {
    writeFileSync(join(cwd, 'main.dart'), PROGRAM);
    expect(run('dump', 'main.dart', '-f', 'file:*', '-o', 'dump.txt').status).to.equal(0);
    writeFileSync(join(cwd, 'plain.txt'), withoutComments(readFileSync(join(cwd, 'dump.txt'), 'utf8')));
  });

  const check = (file: string, name: string, expectation: string) =>
    dartil(['check', file, '-f', name, '--expect', expectation], { cwd }).status;

  it("a call allocates only if its own callee does, and not a namesake's", () => {
    expect(check('dump.txt', 'quiet', 'no allocation')).to.equal(0);
    expect(check('dump.txt', 'loud', 'no allocation')).to.equal(1);
    expect(check('plain.txt', 'quiet', 'no allocation')).to.equal(1);
  });

  it('`matching` tells the class of a callee, a static and a field', () => {
    for (const [name, opcode, yes, no] of [
      ['quiet', 'StaticCall', 'Quiet.run', 'Loud.run'],
      ['quiet', 'LoadStaticField', 'Quiet.count', 'Loud.count'],
      ['zField', 'LoadField', 'Point.x', 'Other.x'],
    ] as const) {
      expect(check('dump.txt', name, `some ${opcode} matching "${yes}"`), yes).to.equal(0);
      expect(check('dump.txt', name, `no ${opcode} matching "${no}"`), no).to.equal(0);
      expect(check('plain.txt', name, `no ${opcode} matching "${no}"`), no).to.equal(2);
    }
  });

  it('`reach` follows a static call to its one callee', () => {
    const reachesLoud = (file: string): boolean =>
      JSON.parse(
        dartil(['reach', file, '--root', 'quiet', '--why', 'Loud.run', '--json'], { cwd }).stdout,
      ).chains.some(({ steps }) => steps?.length > 0);
    expect(['plain.txt', 'dump.txt'].map(reachesLoud)).to.deep.equal([true, false]);
  });

  it('`gvn` merges the loads of a name that is unique, and not of two variables that share it', async () => {
    const text = (
      await buffer(
        dumpDart(join(cwd, 'main.dart'), {
          sdk,
          allPasses: true,
          function: ['zField', 'zStatic', 'zCaptured'],
        }),
      )
    ).toString();
    const mergedIn = (dump: string) =>
      readGraphs(dump)
        .graphs.filter((graph) =>
          optimizeGraph(graph, [gvn]).remarks.some(({ op }) => /^Load(Static)?Field$/.test(op)),
        )
        .flatMap(({ name }) => /_::_(z[A-Za-z]+)$/.exec(name)?.[1] ?? []);
    expect(new Set(mergedIn(text))).to.have.all.keys('zField', 'zStatic');
    expect(mergedIn(withoutComments(text))).to.deep.equal([]);
  });

  it('a golden of the first release passes, fails on an edit that it shows, and gains the rest on update', () => {
    for (const file of ['app.dart', 'app.golden.sexp'])
      copyFileSync(corpusPath(`release/program/${file}`), join(cwd, file));
    const source = readFileSync(join(cwd, 'app.dart'), 'utf8');
    const test = (text: string, ...flags: string[]) => {
      writeFileSync(join(cwd, 'app.dart'), text);
      return JSON.parse(run('test', 'app.dart', '--json', ...flags).stdout);
    };
    const subtle = source.replace('min(', 'max(');
    expect(test(source)).to.nested.include({ passed: 1, 'hidden.golden': 1 });
    expect(test(source.replace('a * 3', 'a * 5'))).to.include({ failed: 1 });
    expect(test(subtle)).to.include({ passed: 1, noVisibleDifference: 1 });
    expect(test(source, '--update')).to.include({ updated: 1 });
    expect(test(source)).to.include({ passed: 1, noVisibleDifference: 0 });
    expect(test(subtle)).to.include({ failed: 1 });
  });
});
