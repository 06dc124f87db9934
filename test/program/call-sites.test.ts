import { expect } from 'chai';
import { readPiece, splitGraphs } from '../../lib/dump/read.js';
import { CallSiteCollector, callSitesOf } from '../../lib/program/call-sites.js';
import { DeoptLog } from '../../lib/program/deopt-log.js';
import { corpusText } from '../support/corpus.js';
import { graphsOf, text } from './support.js';

const sitesOf = (...texts: string[]) => callSitesOf(graphsOf(texts.join('')));
const cached = (...checks: [string, number, string?][]) => {
  const entries = checks.map(([name, count, owner = name]) => `${name} cnt:${count} trgt:'${owner}.f'`);
  return `InstanceCall:12( f<0>, v0 IC[${checks.length}: ${entries.join(' | ')}])`;
};

describe('call sites', () => {
  it('finds one site for a call that was printed after every pass', () => {
    const collector = new CallSiteCollector();
    for (const piece of splitGraphs(corpusText('dumps/dart-3.12.1/jit-passes.txt.gz')).pieces) {
      collector.add(readPiece(piece).graph!, String(piece.compilation));
    }
    const sites = collector.sites();
    const speak = sites.filter(({ selector }) => selector === 'dyn:speak');
    expect(speak).to.have.length(1);
    expect(speak[0]).to.deep.include({
      function: 'file:///app/tour.dart_::_tourDynamic',
      kind: 'polymorphic',
      count: 100,
      inLoop: false,
      checks: [
        { classes: ['Duck'], target: 'Duck.speak', count: 50 },
        { classes: ['Robot'], target: 'Robot.speak', count: 50 },
      ],
    });
    expect(sites.filter(({ selector }) => selector === 'get:area').map(({ inLoop }) => inLoop)).to.deep.equal(
      [true],
    );
    const counts = sites.map(({ count }) => count);
    expect(counts).to.deep.equal(counts.toSorted((a, b) => b - a));
  });

  it('tells the four states, and flags many classes with one target', () => {
    const states = [
      cached(),
      cached(['_Smi', 0]),
      cached(['_Smi', 0], ['A', 3]),
      cached(['A', 3], ['B', 1]),
      cached(['A', 3], ['B', 1, 'A']),
      cached(['A', 1], ['B', 1], ['C', 1], ['D', 1], ['E', 1]),
    ].map((line) => sitesOf(text('::_f', [line]))[0]!);
    expect(
      states.map(({ kind, manyClassesOneTarget }) => kind + (manyClassesOneTarget ? '!' : '')),
    ).to.deep.equal(['never run', 'never run', 'monomorphic', 'polymorphic', 'polymorphic!', 'megamorphic']);
  });

  it('counts receiver classes: not pairs of arguments, and namesakes apart', () => {
    const kindOf = (...classes: string[]) =>
      sitesOf(text('::_f', [cached(...classes.map((each): [string, number, string] => [each, 1, 'V']))]))[0]!
        .kind;
    expect(kindOf('V, A', 'V, B', 'V, C', 'V, D', 'V, E')).to.equal('monomorphic');
    expect(kindOf('A, V', 'B, V', 'C, V', 'D, V', 'E, V')).to.equal('megamorphic');
    expect(kindOf('Node', 'Node')).to.equal('polymorphic');
  });

  it('takes the compiler’s digest for a lower bound, and its megamorphic counts for estimates', () => {
    const digest = (...ranges: string[]) => {
      const entries = ranges.map((range) => `${range} cnt:9 trgt:'A.f'`).join(' | ');
      const line = `PolymorphicInstanceCall:12( f<0>, v0 Targets[${ranges.length}: ${entries}])`;
      return sitesOf(text('::_f', [line]))[0];
    };
    expect(digest('cid 54-60 A')).to.include({ kind: 'monomorphic', isKindLowerBound: true });
    expect(digest(...[1, 2, 3, 4, 5].map((id) => `C${id} cid ${id}`))).to.include({
      kind: 'megamorphic',
      isKindLowerBound: false,
      countKind: 'estimate',
    });
  });

  it('takes the latest counts of a function that was compiled again, not their sum', () => {
    const sites = sitesOf(text('::_f', [cached(['A', 3])]), text('::_f', [cached(['A', 5], ['B', 1])]));
    expect(sites.map(({ count, kind }) => [count, kind])).to.deep.equal([[6, 'polymorphic']]);
  });

  it('keeps apart calls that share a deopt id and not their feedback', () => {
    expect(sitesOf(text('::_f', [cached(['A', 3]), cached(['A', 9]), cached(['A', 3])]))).to.have.length(2);
    expect(sitesOf(text('::_f', [cached(['A', 3])]), text('::_f', [cached(['B', 3])]))).to.have.length(2);
  });

  it('leaves an inlined copy to the function that it came from', () => {
    const [empty, callee, inlined] = graphsOf(
      text('::_f') + text('::_g', [cached(['A', 3])]) + text('::_f', [cached(['A', 3])]),
    );
    const collect = (...graphs) => {
      const collector = new CallSiteCollector();
      for (const graph of graphs) collector.add(graph, graph.name);
      return collector.sites().map((site) => [site.function.at(-1), site.isInlined]);
    };
    expect(collect(empty, callee, inlined)).to.deep.equal([['g', false]]);
    expect(collect(empty, inlined)).to.deep.equal([['f', true]]);
  });

  it('reads S-expressions', () => {
    const sites = sitesOf(corpusText('dumps/sexp-derived/icdata.sexp'));
    expect(sites.map(({ selector, kind, count }) => `${selector} ${kind} ${count}`)).to.deep.equal([
      '+ monomorphic 1290',
      '[]= monomorphic 645',
      'get:isOdd megamorphic 7',
      'toString monomorphic 3',
      'record never run 0',
      '_area@17001234 polymorphic 0',
    ]);
  });

  it('takes no feedback from AOT graphs', () => {
    expect(sitesOf(corpusText('dumps/dart-3.12.1/aot.txt'))).to.deep.equal([]);
  });
});

describe('the deoptimization log', () => {
  it('gathers the reasons of each function', () => {
    const log = new DeoptLog();
    for (const line of corpusText('dumps/corners/jit-deopt-3.12.1.txt').split('\n')) log.add(line);
    const reasons = (name) => log.functions().find((each) => each.function.endsWith(name))?.reasons;
    expect(reasons('cornerDeopt')).to.deep.equal([{ reason: 'CheckSmi', count: 1 }]);
    expect(reasons('_opaque')).to.deep.equal([
      { reason: 'field guard on Error._stackTrace@0150898', count: 1 },
    ]);
    expect(reasons('cornerSyncStar')?.map(({ reason }) => reason)).to.include('GuardField');
    expect(reasons('cornerSiblingTables')).to.have.length(1);
  });
});
