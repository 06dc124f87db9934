import { deepStrictEqual } from 'node:assert';
import { expect } from 'chai';
import { Cursor } from '../../../lib/formats/vm-text/cursor.js';
import { recallInstruction } from '../../../lib/formats/vm-text/known-lines.js';
import { readInstruction, readPosition } from '../../../lib/formats/vm-text/read-instruction.js';
import { GraphBuilder } from '../../../lib/il/builder.js';
import { corpusFiles, corpusText } from '../../support/corpus.js';

const ODD_LINES = [
  '(v7, v8) <- BinaryInt64Op(+ [tr], (v3, v4), (v5, v6)) int64',
  'v9 <- LoadField(v2 . Array.length) [0, v19-1] T{_Smi}',
  'Branch if v5 <- RelationalOp(<, v1, v2) [v1, v2+1] T{bool} goto (3, 4) env={ v1, , a0 } env={ v2 [rax] }',
  'v3 <- LoadClassId(v2) T{_Smi} iid: 4 (rax) => rcx',
  'Teleport(here)',
];

function read(reader: typeof readInstruction, line: string, offset: number) {
  const cursor = new Cursor(new GraphBuilder());
  cursor.moveTo(line, offset, false);
  return { instruction: reader(cursor, readPosition(cursor)), builder: cursor.builder };
}

describe('a line that was read before', () => {
  it('gives the same instruction, wherever it stands', () => {
    const dumps = [...corpusFiles('dumps'), ...corpusFiles('pastes')].filter((file) =>
      /(?<!whole|passes)\.txt/.test(file),
    );
    const odd = ODD_LINES.flatMap((line) => [`    ${line}`, line, ` 12:     ${line}`]);
    const lines = new Set([...odd, ...dumps.flatMap((file) => corpusText(file).split('\n'))]);
    expect(lines.size).to.be.above(10_000);
    for (const line of lines) {
      read(recallInstruction, line, 5);
      deepStrictEqual(
        read(recallInstruction, line, 70).instruction,
        read(readInstruction, line, 70).instruction,
      );
    }
  });

  it("names its own graph's values and blocks", () => {
    const line = '    Branch if RelationalOp(<, v1, v2) T{bool} goto (3, 4) env={ v6 }';
    read(recallInstruction, line, 0);
    const { instruction, builder } = read(recallInstruction, line, 0);
    expect(instruction!.inputs[0]!.value).to.equal(builder.value(1));
    expect(instruction!.environment!.entries[0]!.value).to.equal(builder.value(6));
    expect(instruction!.successors[1]).to.equal(builder.block(4));
    const bounded = [0, 1].map(() => read(recallInstruction, ODD_LINES[1]!, 0))[1]!;
    expect(bounded.instruction!.range!.max).to.have.property('value', bounded.builder.value(19));
  });

  it('is not touched by changes to an earlier graph', () => {
    const line = '    v4 <- StaticCall:10( f<0> v2, v3) T{bool}';
    for (let round = 0; round < 2; round++) {
      const { instruction } = read(recallInstruction, line, 0);
      instruction!.inputs.pop();
      instruction!.attributes.function_name = 'g';
    }
    deepStrictEqual(read(recallInstruction, line, 0).instruction, read(readInstruction, line, 0).instruction);
  });
});
