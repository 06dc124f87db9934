import { expect } from 'chai';
import { writeJson } from '../../../lib/formats/json/write.js';
import { corpusText } from '../../support/corpus.js';
import { textGraph } from '../../support/text.js';

const clean = corpusText('pastes/clean.txt');

describe('convert --to json', () => {
  it('has the fields of the contract', () => {
    const { blocks, pass } = JSON.parse(writeJson(textGraph(clean)));
    expect(pass).to.equal('After AllocateRegisters');
    expect(blocks[0]).to.deep.include({ id: 'B0', successors: ['B1'], idom: null, loopDepth: 0 });
    expect(blocks[2]).to.deep.include({
      id: 'B5',
      kind: 'join',
      predecessors: ['B1', 'B3'],
      successors: ['B3', 'B4'],
      idom: 'B1',
      loopDepth: 1,
    });
    expect(blocks[2].instructions[1]).to.deep.include({
      op: 'Phi',
      result: 'v6',
      inputs: ['v22', 'v12'],
      range: { min: 0, max: 'v19' },
      type: '<:int',
    });
    expect(blocks[2].instructions[3]).to.deep.include({ op: 'Branch', inputs: ['v6', 'v3'] });
  });

  it('writes integers exactly, and the doubles that JSON lacks as strings', () => {
    const text = writeJson(
      textGraph(
        'B0[graph]:0 {\nv1 <- Constant(#9007199254740993) T{_Smi}\nv2 <- Constant(#NaN) T{_Double}\n}\n',
      ),
    );
    expect(text)
      .to.contain('{"kind":"int","value":9007199254740993}')
      .and.contain('{"kind":"double","value":"NaN"}');
  });

  it('gives one line, the same wherever the graph stood', () => {
    const text = writeJson(textGraph(clean));
    expect(text.indexOf('\n')).to.equal(text.length - 1);
    expect(writeJson(textGraph(clean.replaceAll('\n', '\n\n  ')))).to.equal(text);
  });
});
