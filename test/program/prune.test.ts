import { expect } from 'chai';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { calleeOf } from '../../lib/il/calls.js';
import { programFromGraphs } from '../../lib/program/from-graphs.js';
import { Program } from '../../lib/program/program.js';
import { pruneGraphs } from '../../lib/program/prune.js';
import { computeReachability } from '../../lib/program/reach.js';
import { spellingKey } from '../../lib/vm/spelling.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusText } from '../support/corpus.js';
import { allocate, call, graphsOf, LIBRARY, reachFrom, send, sexp, text, tourTrace } from './support.js';

const namesOf = ({ graphs }) => graphs.map(({ name }) => name.replace(LIBRARY, ''));

describe('pruning with graphs alone', () => {
  function prune(root: string | undefined, ...texts: string[]) {
    const graphs = graphsOf(texts.join(''));
    const program = programFromGraphs(graphs);
    return pruneGraphs(graphs, root === undefined ? computeReachability(program) : reachFrom(program, root));
  }
  const input = [sexp(':main', call(':f')), sexp(':f'), sexp(':g'), sexp(':f'), sexp(':f', call(':f'))];

  it('keeps what may be an entry point, and exact duplicates once', () => {
    const pruned = prune(undefined, ...input);
    expect(namesOf(pruned)).to.deep.equal(['::main', '::f', '::g', '::f']);
    expect(pruned).to.include({ duplicates: 1, undecided: 1 });
  });

  it('drops what named roots cannot reach, but not what the runtime calls', () => {
    const ofSdk = sexp(':_throwNew').replace(LIBRARY, 'dart:core');
    expect(namesOf(prune('main', ...input, sexp('A:noSuchMethod'), sexp('A:run'), ofSdk))).to.deep.equal([
      '::main',
      '::f',
      '::f',
      ':A:noSuchMethod',
      'dart:core::_throwNew',
    ]);
  });

  for (const [why, ...texts] of [
    ['a callee with no graph', sexp(':main', call(':gone')), sexp(':g')],
    [
      'a method that may have no graph',
      sexp(':main', allocate('A') + send('run')),
      sexp('A:run'),
      sexp(':g'),
    ],
    [
      'a callee that may be a namesake',
      text('::_main', ['StaticCall:4( f<0> )']),
      text('::_f'),
      text('::_g'),
    ],
  ]) {
    it(`drops nothing and binds nothing behind ${why}`, () => {
      const { graphs, boundCalls } = prune('main', ...texts);
      expect([graphs.length, boundCalls]).to.deep.equal([texts.length, 0]);
    });
  }
});

describe('pruning with the trace', () => {
  /** `main` sends a selector that these members answer. Only the first has a graph, and no class is reached. */
  function prune(selector: string, members: string[], { kind = 'answer', isFinal = true } = {}) {
    const trace = new Program('trace');
    const main = trace.add('function', `${LIBRARY}::main`);
    const sent = trace.add('selector', selector);
    trace.roots.push(main);
    trace.connect(main, 'send', sent);
    for (const member of members) {
      const needs = trace.add('class', member);
      trace.connect(sent, kind as 'answer', trace.add('function', `${LIBRARY}:${member}`), { needs });
    }
    const graphs = graphsOf(sexp(':main', send(selector)) + sexp(members[0]!));
    if (isFinal) graphs[0]!.facts.add('registers_allocated');
    return pruneGraphs(graphs, computeReachability(trace));
  }

  it('binds a call that has one target, and keeps its null check', () => {
    const { graphs, boundCalls } = prune('run', ['A:run']);
    const { body } = graphs[0]!.blocks[1]!;
    expect(body.map(({ opcode }) => opcode.name)).to.deep.equal(['CheckNull', 'StaticCall', 'Return']);
    expect([boundCalls, calleeOf(body[1]!)]).to.deep.equal([1, `${LIBRARY}:A:run`]);
  });

  for (const [why, ...args] of [
    ['a second target that has no graph', 'run', ['A:run', 'B:run']],
    ['a getter whose result is called', 'run', ['A:get:run'], { kind: 'call-through-getter' }],
    ['a receiver that may be anything', 'dyn:run', ['A:run']],
    ['a member of every object', 'toString', ['A:toString']],
    ['a receiver that may be a closure', 'call', ['A:call']],
    ['an early pass, whose target may later be inlined everywhere', 'run', ['A:run'], { isFinal: false }],
  ] as [string, ...Parameters<typeof prune>][]) {
    it(`does not bind with ${why}`, () => {
      expect(prune(...args).boundCalls).to.equal(0);
    });
  }

  it('uses nothing of the trace of another program', () => {
    const graphs = graphsOf(sexp(':main', send('run')) + sexp('A:run'));
    expect(pruneGraphs(graphs, computeReachability(tourTrace()))).to.include({ boundCalls: 0, undecided: 2 });
  });

  it('leaves a real program valid, with every function that is in its binary', () => {
    const trace = tourTrace();
    const all = graphsOf(corpusText('dumps/dart-3.12.1/whole.txt.gz'), 'last');
    const { graphs, boundCalls } = pruneGraphs(all, computeReachability(trace));
    expect(boundCalls).to.be.above(500);
    const reread = graphsOf(graphs.map((graph) => writeSexp(graph)).join('\n'));
    expect(reread).to.have.length(graphs.length);
    expect(
      reread.filter((graph) => verifyGraph(graph).verdict !== 'valid').map(({ name }) => name),
    ).to.deep.equal([]);
    const [kept, compiled] = [graphs, trace.functions].map(
      (each) => new Set(each.map(({ name }) => spellingKey(name))),
    );
    expect([...kept!].sort()).to.deep.equal([...compiled!].sort());
  });
});
