import { expect } from 'chai';
import { dce } from '../../lib/optimize/dce.js';
import { optimizeGraph } from '../../lib/optimize/pipeline.js';
import { corpusGraphs } from '../support/corpus.js';
import { loop, run, sketch } from './support/sketch.js';

const PRODUCT = 'v20 <- BinaryInt64Op(* [tr], v17, v18) int64';
const removed = (body: string) => run(dce, `${body}\nDartReturn(v0)`).changed;

describe('dce', () => {
  it('removes a chain, a load and an allocation that nothing uses', () => {
    const body = `${PRODUCT}\nv21 <- BoxInt64(v20)\nv22 <- LoadField(v10 . x) int64\nv23 <- AllocateObject:4(cls=Point)`;
    expect(removed(body)).to.deep.equal(['v20', 'v21', 'v22', 'v23']);
  });

  it('removes a phi that only feeds itself', () => {
    const text = loop({ body: 'v21 <- BinaryInt64Op(* [tr], v20, v18) int64' });
    expect(run(dce, text.replace('}', 'v20 <- phi(v2, v21) alive int64\n}')).changed).to.deep.equal([
      'v20',
      'v21',
    ]);
  });

  for (const instruction of [
    'BinaryInt64Op:4(~/ [tr], v17, v18) int64',
    'CheckNull:4(v12, CastError)',
    'UnboxInt64:4(v19) int64',
    'LoadStaticField:4(cache, CallsInitializer)',
    'CreateArray:4(v0, v19)',
    'StaticCall:4( g<0> )',
    'Novelty(v17)',
  ]) {
    it(`keeps an unused ${instruction}`, () => expect(removed(`v20 <- ${instruction}`)).to.deep.equal([]));
  }

  it('keeps what an environment names', () => {
    expect(removed(`${PRODUCT}\nCheckSmi:4(v19) env={ v20 }`)).to.deep.equal([]);
  });

  it('keeps what a NativeCall may take, and only that', () => {
    const { changed, why } = run(
      dce,
      `${PRODUCT}\nv21 <- NativeCall(f)\nv22 <- BoxInt64(v17)\nDartReturn(v21)`,
    );
    expect(changed).to.deep.equal(['v22']);
    expect(why('v20')).to.equal('v21 may use it in a way that the dump does not show');
  });

  it('keeps what a catch may see, when the dump has no environments or no try regions', () => {
    const text = (region: string) => `${PRODUCT}
    goto:4 B2
B2[try_entry${region}]:6 try_body:[B3] catches:[B4] pred(B1)
B3[join${region}]:8 pred(B2)
    Throw:10(v10)
B4[catch catch_try_index 0] {
      v21 <- Parameter(5) int64
}
    DartReturn(v21)`;
    const stated = sketch(text(' try_idx 0'));
    const unstated = sketch(text(' try_idx 0'));
    for (const block of unstated.blocks) block.tryIndex = block.catchTryIndex = undefined;
    for (const graph of [stated, unstated]) {
      expect(
        optimizeGraph(graph, [dce]).remarks.map(({ action, value }) => `${action} ${value}`),
      ).to.deep.equal(['kept v20']);
    }
  });

  it("finds nothing after the VM's own DCE", () => {
    const graphs = corpusGraphs('dumps/dart-3.12.1/aot-passes.txt.gz', { pass: 'DCE' });
    const remarks = graphs.flatMap((graph) => optimizeGraph(graph, [dce]).remarks);
    expect(graphs).to.have.length.above(20);
    expect(remarks.filter(({ action }) => action === 'removed')).to.deep.equal([]);
  });
});
