import { expect } from 'chai';
import { writeVmText } from '../../lib/formats/vm-text/write.js';
import { generateGraph } from '../../lib/fuzz/generate/graph.js';
import { Random } from '../../lib/common/random.js';
import { shrinkList } from '../../lib/fuzz/reduce/chunks.js';
import { EDIT_PASSES } from '../../lib/fuzz/reduce/edits.js';
import { diagnosticsOf, reduceInput, ruleTest } from '../../lib/fuzz/reduce/reduce.js';
import { GraphEditor } from '../../lib/fuzz/reduce/editor.js';
import { instructionsOf } from '../../lib/il/block.js';
import { decodeUtf8, encodeUtf8 } from '../../lib/common/bytes.js';
import { readGraphs, splitGraphs } from '../../lib/dump/read.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusBytes, corpusFiles, corpusGraphs } from '../support/corpus.js';

const instructionsIn = (input) =>
  readGraphs(input).graphs.flatMap(({ blocks }) => blocks.flatMap(instructionsOf));
const faultsIn = (input) =>
  diagnosticsOf(input)
    .filter(({ severity }) => severity !== 'note')
    .map(({ rule }) => rule);
const contains = (word) => (input) => decodeUtf8(input).includes(word);

describe('the reducer', () => {
  for (const name of corpusFiles('faults')) {
    it(`keeps the one fault of ${name}`, async () => {
      const [input, rule] = [corpusBytes(name), /([\w-]+)\./.exec(name)[1]];
      const reduced = await reduceInput(input, ruleTest(input, rule));
      expect(faultsIn(reduced)).to.deep.equal([rule]);
      expect(instructionsIn(reduced)).to.have.length.below(9);
      expect(reduced.length).to.be.below(input.length);
    });
  }

  it('takes a real graph of hundreds of instructions down to a dozen', async () => {
    const graph = corpusGraphs('dumps/dart-3.12.1/aot.txt', { function: 'main' })[0];
    const definition = graph.blocks
      .flatMap(({ body }) => body)
      .findLast(({ result, opcode }) => result && opcode.name === 'StaticCall');
    graph.blocks[1].body.find(({ inputs }) => inputs.length > 0).inputs[0].value = definition.result;
    const input = encodeUtf8(writeVmText(graph));
    expect(instructionsIn(input)).to.have.length.above(200);
    const reduced = await reduceInput(input, ruleTest(input, 'use-not-dominated'));
    expect(instructionsIn(reduced)).to.have.length.at.most(12);
    expect(faultsIn(reduced)).to.deep.equal(['use-not-dominated']);
  });

  for (const [name, format, word] of [
    ['dart-3.12.1/aot.txt', 'text', 'try_entry'],
    ['dart-3.12.1/aot.jsonl', 'json', 'LoadIndexed'],
    ['dart-3.12.1/jit-unoptimized.txt', 'text', 'Branch'],
    ['sexp-derived/icdata.sexp', 'sexp', 'ICData'],
  ]) {
    it(`leaves one valid graph of ${name}, in its format`, async () => {
      const reduced = await reduceInput(corpusBytes(`dumps/${name}`), contains(word));
      expect(splitGraphs(reduced).pieces.map((piece) => piece.format)).to.deep.equal([format]);
      expect(decodeUtf8(reduced)).to.include(word);
      expect(faultsIn(reduced)).to.deep.equal([]);
      expect(instructionsIn(reduced)).to.have.length.at.most(12);
    });
  }

  it('keeps a spelling that the test needs and the writer lacks', async () => {
    const reduced = await reduceInput(
      corpusBytes('dumps/sexp-derived/earliest.sexp'),
      contains('normal-entry'),
    );
    expect(decodeUtf8(reduced)).to.include('normal-entry').and.have.length.below(150);
    expect(faultsIn(reduced)).to.deep.equal([]);
  });

  it('goes by tokens when asked to, or when nothing parses', async () => {
    const all = await reduceInput(corpusBytes('pastes/clean.txt'), contains('phi('), { by: 'all' });
    expect(decodeUtf8(all)).to.equal('phi(');
    const bytes = Uint8Array.of(...encodeUtf8('no graph (at all)\n'), 0xff, 0x41);
    expect([...(await reduceInput(bytes, (input) => input.includes(0xff)))]).to.deep.equal([0xff]);
  });

  it('gives what it has when it is stopped', async () => {
    const [input, stop] = [corpusBytes('pastes/clean.txt'), new AbortController()];
    const test = (candidate) => {
      if (candidate.length < input.length / 2) stop.abort();
      return true;
    };
    const reduced = await reduceInput(input, test, { signal: stop.signal });
    expect(reduced.length).to.be.within(100, input.length / 2);
  });

  it('removes neighbours that can only go together', async () => {
    const isBalanced = (items) => items.join('').replace('()', '') === 'abc';
    expect(await shrinkList(['a', 'b', '(', ')', 'c'], isBalanced)).to.deep.equal(['a', 'b', 'c']);
  });

  it('keeps edges, phis and dominance right through any run of edits', () => {
    const structural = /block|terminator|jump|wiring|predecessor|phi|dominated/;
    for (let seed = 0; seed < 600; seed++) {
      const [random, editor] = [Random.seeded(seed), new GraphEditor(generateGraph(seed))];
      const edits = EDIT_PASSES[seed % EDIT_PASSES.length](editor.graph);
      for (const edit of edits.slice(random.below(edits.length))) edit(editor);
      editor.finish();
      const rules = verifyGraph(editor.graph).diagnostics.map(({ rule }) => rule);
      expect(
        rules.filter((rule) => structural.test(rule)),
        `seed ${seed}`,
      ).to.deep.equal([]);
    }
  });
});
