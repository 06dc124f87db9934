import { expect } from 'chai';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { calleeOf } from '../../lib/il/calls.js';
import { programFromGraphs } from '../../lib/program/from-graphs.js';
import { pruneGraphs } from '../../lib/program/prune.js';
import { computeReachability } from '../../lib/program/reach.js';
import { summarizeReachability } from '../../lib/program/summary.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusText } from '../support/corpus.js';
import { allocate, call, graphsOf, LIBRARY, send, sexp } from './support.js';

function prune(...texts: string[]) {
  const graphs = graphsOf(texts.join(''), 'last');
  return pruneGraphs(graphs, computeReachability(programFromGraphs(graphs)));
}

describe('pruning', () => {
  it('keeps the live graphs, exact duplicates once', () => {
    const { graphs, duplicates } = prune(
      sexp(':main', call(':f')),
      sexp(':f'),
      sexp(':g'),
      sexp(':f'),
      sexp(':f', call(':f')),
    );
    expect(graphs.map(({ name }) => name.slice(LIBRARY.length))).to.deep.equal(['::main', '::f', '::f']);
    expect(duplicates).to.equal(1);
  });

  it('binds a call that has one target, and keeps its null check', () => {
    const { graphs, boundCalls } = prune(
      sexp(':main', allocate('A') + send('run')),
      sexp('A:run'),
      sexp('B:run'),
    );
    const { body } = graphs[0]!.blocks[1]!;
    expect(body.map(({ opcode }) => opcode.name)).to.deep.equal([
      'AllocateObject',
      'CheckNull',
      'StaticCall',
      'Return',
    ]);
    expect([boundCalls, calleeOf(body[2]!)]).to.deep.equal([1, `${LIBRARY}:A:run`]);
  });

  it('binds through the program’s own interface even when the SDK has no graphs', () => {
    const main = sexp(
      ':main',
      call(':gone') + allocate('A') + send('run', 'interface_target (Function $:I:run)'),
    );
    expect(prune(main, sexp('A:run')).boundCalls).to.equal(1);
  });

  for (const [why, body, members] of [
    ['two targets', allocate('B', 901) + send('run'), ['A:run', 'B:run']],
    ['a getter whose result is called', send('run'), ['A:get:run']],
    ['a method that is torn off', send('get:run'), ['A:run']],
    ['a receiver that may be anything', send('dyn:run'), ['A:run']],
    ['a member of every object', send('toString'), ['A:toString']],
    ['an input that is not the whole program', call(':gone') + send('run'), ['A:run']],
  ] as const) {
    it(`does not bind with ${why}`, () => {
      const { graphs, boundCalls } = prune(
        sexp(':main', allocate('A') + body),
        ...members.map((name) => sexp(name)),
      );
      expect([graphs.length, boundCalls]).to.deep.equal([1 + members.length, 0]);
    });
  }

  it('leaves a real program valid, and all of it reachable', () => {
    const { graphs, boundCalls } = prune(corpusText('dumps/dart-3.12.1/whole.txt.gz'));
    expect(boundCalls).to.be.above(500);
    const reread = graphsOf(graphs.map((graph) => writeSexp(graph)).join('\n'));
    expect(reread).to.have.length(graphs.length);
    expect(
      reread.filter((graph) => verifyGraph(graph).verdict !== 'valid').map(({ name }) => name),
    ).to.deep.equal([]);
    expect(summarizeReachability(computeReachability(programFromGraphs(reread))).dropped).to.deep.equal([]);
  });
});
