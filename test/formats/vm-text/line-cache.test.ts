import { deepStrictEqual } from 'node:assert';
import { expect } from 'chai';
import { Cursor } from '../../../lib/formats/vm-text/cursor.js';
import { recallInstruction } from '../../../lib/formats/vm-text/line-cache/cache.js';
import { readInstruction, readPosition } from '../../../lib/formats/vm-text/read-instruction.js';
import { Random } from '../../../lib/common/random.js';
import { GraphBuilder } from '../../../lib/il/builder.js';
import { corpusFiles, corpusText } from '../../support/corpus.js';

const ODD_LINES = [
  '(v7, v8) <- BinaryInt64Op(+ [tr], (v3, v4), (v5, v6)) int64',
  'v9 <- LoadField(v2 . Array.length) [0, v19-1] T{_Smi}',
  'Branch if v5 <- RelationalOp(<, v1, v2) [v1, v2+1] T{bool} goto (3, 4) env={ v1, , a0 } env={ v2 [rax] }',
  'v3 <- LoadClassId(v2) T{_Smi} iid: 4 (rax) => rcx',
  'Teleport(here)',
  // Numbers that look like a blank and are none, and the reverse.
  'v3 <- Constant(#v3) T{_OneByteString}',
  'v3 <- Constant(#see B2, goto (3, 4) or x:5(y)) T{_OneByteString}',
  'v3 <- LoadField(v2 . v2) T{<:int} // from v2',
  'v3 <- Constant(#né 日本) T{_TwoByteString}',
  'v3 <- Constant(#né 中国) T{_TwoByteString}',
  'v1234567890 <- Redefinition:1234567890(v2) [v1234567890, v007]',
  'v5 <- StaticCall:-1( f<0> (v1, v2), v3)',
  'v5 <- StaticCall:4( f<0> (v1, v3), v3)',
  'v5 <- CheckNull:4(nonsense (v1, v3) (v6, v7))',
  'v5 <- CheckNull:4(nonsense (v1, v02))',
  'v5 <- CheckNull:4(nonsense (v1, v2))',
  'v5 <- phi(v1, v2) alive',
  'Branch if StrictCompare:8(===, v1, v2) goto (2, 3, 4)',
  'ParallelMove v1 <- v2 goto:1 B2',
  'goto:5 3 // B3',
  'goto 3 env={ v1 [B3] }',
  'goto: B3',
  'v2 <- StaticCall:07( a7<0> v1)',
  'v2 <- LoadField(v1 . a3) [0, v03]',
  'goto:4 B03 // B3',
  'Branch if StrictCompare(===, v1, v2) goto (2, 3, 4) // B4',
];

function read(reader: typeof readInstruction, line: string, offset: number) {
  const cursor = new Cursor(new GraphBuilder());
  cursor.moveTo(line, offset, false);
  return { instruction: reader(cursor, readPosition(cursor)), builder: cursor.builder };
}

function expectSameReading(line: string) {
  deepStrictEqual(read(recallInstruction, line, 70).instruction, read(readInstruction, line, 70).instruction);
}

const odd = ODD_LINES.flatMap((line) => [`    ${line}`, line, ` 12:     ${line}`]);

function realLines(): Set<string> {
  const dumps = [...corpusFiles('dumps'), ...corpusFiles('pastes')].filter((file) =>
    /(?<!whole|passes)\.txt/.test(file),
  );
  return new Set(dumps.flatMap((file) => corpusText(file).split('\n')));
}

describe('a line whose shape was read before', () => {
  it('gives the same instruction, wherever it stands', () => {
    const lines = [...odd, ...realLines()];
    expect(lines.length).to.be.above(10_000);
    for (const line of lines) {
      read(recallInstruction, line, 5);
      expectSameReading(line);
    }
  });

  it('gives the same instruction with other numbers', () => {
    const random = Random.seeded(1);
    // Small numbers make pairs, and make unrelated numbers equal.
    const number = () => String(random.pick([1, 2, 3, 4, 57, 1002, 999999999, 4294967298]));
    for (const line of [...odd.flatMap((each) => Array<string>(150).fill(each)), ...realLines()]) {
      read(recallInstruction, line, 5);
      expectSameReading(line.replace(/\d+/g, (digits) => (random.pick([true, false]) ? digits : number())));
      expectSameReading(line.replace(/(?<=\b[vtaB]|:)\d+/g, number));
    }
  });

  it('is not read again', () => {
    const [first, second] = ['v4 <- LoadField(v2 . x) [0, v9]', 'v31 <- LoadField(v105 . x) [0, v8]'].map(
      (line) => read(recallInstruction, line, 0).instruction!,
    );
    expect(second!.attributes.slot).to.equal(first!.attributes.slot);
    expect([second!.result!.name, second!.inputs[0]!.offset]).to.deep.equal(['v31', 17]);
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
