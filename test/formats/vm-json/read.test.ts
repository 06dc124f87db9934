import { expect } from 'chai';
import { sourceOf } from '../../../lib/diagnostics/source.js';
import { readVmJson } from '../../../lib/formats/vm-json/read.js';

const dump = (constants: string, body = '{"o":"DartReturn","i":[1]}') =>
  `{"p":"After CSE","f":"a:\\/b_::_f","b":[{"b":0,"o":"GraphEntry","d":[${constants}],"is":[]},` +
  `{"b":1,"o":"FunctionEntry","is":[${body}]}],"desc":{"Constant":["value"],"LoadField":["&slot()","novel"]}}`;
const read = (text: string) => readVmJson(sourceOf(text));
const valueOf = (data: string, type = '') =>
  read(dump(`{"v":1,${type}"o":"Constant","d":[${data}]}`)).graph!.entry.initialDefinitions[0]!.attributes
    .value;

describe('a JSON dump', () => {
  it('keeps 64-bit integers exact, and digits in strings as they are', () => {
    expect(valueOf('9007199254740993')).to.deep.equal({ kind: 'int', value: 9007199254740993n });
    expect(valueOf('-9223372036854775808')).to.deep.equal({ kind: 'int', value: -(2n ** 63n) });
    expect(valueOf('"\\" 9007199254740993"')).to.deep.equal({ kind: 'string', value: '" 9007199254740993' });
  });

  it('tells an opaque object from a string that reads like one', () => {
    expect(valueOf('"Instance of double"', '"T":{"c":"_Double"},')?.kind).to.equal('printed');
    expect(valueOf('"Instance of double"', '"T":{"c":"_OneByteString"},')?.kind).to.equal('string');
  });

  it('keeps and counts data that has no attribute', () => {
    const { graph, diagnostics } = read(dump('', '{"v":2,"o":"LoadField","i":[-1],"d":["x",7]}'));
    const load = graph!.blocks[1]!.body[0]!;
    expect(load.attributes).to.deep.equal({ slot: { name: 'x' } });
    expect(load.trailer).to.equal('novel=7');
    expect(load.inputs[0]!.value.kind).to.equal('unnamed');
    expect(diagnostics.map(({ rule }) => rule)).to.deep.equal(['not-understood']);
  });

  for (const [body, message] of [
    ['{"o":"Goto","s":["B2"]}', 'a block\'s id in "s", found "B2"'],
    ['{"o":"Box","i":3}', '"i" to be an array, found 3'],
    ['{"o":"Branch","s":[1,1]}', '"cc" to be an object, found nothing'],
  ]) {
    it(`places the error in ${body}`, () => {
      const text = dump('', body);
      const { graph, diagnostics } = read(text);
      expect(graph).to.equal(undefined);
      expect(diagnostics[0]).to.include({ rule: 'malformed', column: text.indexOf(body!) + 2 });
      expect(diagnostics[0]!.message).to.contain(message);
    });
  }

  it('says when it is cut short', () => {
    const [error] = read(dump('').slice(0, 60)).diagnostics;
    expect(error).to.include({ rule: 'syntax', column: 61 });
    expect(error!.message).to.contain('stops in the middle');
  });
});
