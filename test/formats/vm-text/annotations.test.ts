import { expect } from 'chai';
import { firstDifference } from '../../../lib/compare/equality.js';
import { readGraphs } from '../../../lib/dump/read.js';
import { writeSexp } from '../../../lib/formats/sexp/write.js';
import { writeVmText } from '../../../lib/formats/vm-text/write.js';
import { instructionsOf } from '../../../lib/il/block.js';
import { chainOf } from '../../../lib/il/origin.js';

const HEAD = '*** BEGIN CFG\nAfter AllocateRegisters\n==== file:///a.dart_::_f (RegularFunction)\n';
const GRAPH = `B0[graph]:0 {
      v0 <- Constant(#a // dartil { origin (0 99), }) T{_OneByteString} // dartil { }
}
B1[function entry]:2 {
      v2 <- Parameter(0 @rdi) T{_Smi}
}
    GenericCheckBound:12(v2, v2) // dartil { origin (3 7), }
    v4 <- BoxInt64(v2) // dartil { origin (0 21 inferred), }
    DartReturn:14(v4)
*** END CFG
`;
const ANNOTATED = `${HEAD}// dartil { facts (annotated whole_strings), }
// dartil { frame (0 "file:///a.dart_::_f" { file "/a \\/\\/ dartil { b.dart", }), }
// dartil { frame (3 "file:///a.dart_Buf_at" { caller 0, line 21, }), }
${GRAPH}`;

function read(text: string) {
  const { graphs, diagnostics } = readGraphs(text);
  const [graph] = graphs;
  const lines = graph?.blocks
    .flatMap(instructionsOf)
    .map(({ origin }) => origin && chainOf(origin).map(({ line }) => line));
  return { graph, lines, diagnostics };
}

function expectRoundTrips(graph) {
  for (const write of [writeVmText, writeSexp])
    expect(firstDifference(graph, read(write(graph)).graph)).to.equal(undefined);
}

describe("dartil's annotations in VM text", () => {
  it('are read, and written again, with their mark inside a string or a path', () => {
    const { graph, lines, diagnostics } = read(ANNOTATED);
    expect({ lines, diagnostics }).to.deep.equal({
      lines: [undefined, undefined, [7, 21], [21], undefined],
      diagnostics: [],
    });
    expect(graph.blocks[1].body[1].origin.frame.file).to.equal('/a // dartil { b.dart');
    expect(graph.blocks[0].initialDefinitions[0].attributes.value.value).to.equal(
      'a // dartil { origin (0 99), }',
    );
    expect(writeVmText(graph)).to.equal(ANNOTATED);
    expectRoundTrips(graph);
  });

  it('survive CRLF, a log prefix and a remark', () => {
    const copies = [
      ANNOTATED.replaceAll('\n', '\r\n'),
      ANNOTATED.replace(/^(?=.)/gm, 'I/flutter ( 4242): '),
      ANNOTATED.replace('(3 7), }', '(3 7), }  <--- why?'),
    ];
    for (const copy of copies)
      expect(firstDifference(read(ANNOTATED).graph, read(copy).graph)).to.equal(undefined);
  });

  it('are mere comments in a paste that lacks the first', () => {
    expect(read(HEAD + GRAPH).lines.filter(Boolean)).to.deep.equal([]);
  });

  it('give a warning when damaged, and then no fact that speaks of them all', () => {
    const { graph, lines, diagnostics } = read(ANNOTATED.replace('origin (3 7)', 'origin (4 7)'));
    expect(diagnostics.map(({ severity, line }) => [severity, line])).to.deep.equal([['warning', 13]]);
    expect([lines[2], lines[3], graph.facts.has('whole_strings')]).to.deep.equal([undefined, [21], false]);
  });
});

describe("a disassembly's source comment", () => {
  const LISTED = `${HEAD}B0[graph]:0
B1[function entry]:2 {
      v2 <- Parameter(0 @rdi) T{_Smi}
}
    GenericCheckBound:12(v2, v2)
    v4 <- StaticCall:14( g<0> v2)
    DartReturn:16(v4)
*** END CFG
Code for optimized function 'file:///a.dart_::_f' (RegularFunction) {
        ;; B0
        ;; B1
        ;; GenericCheckBound:12(v2, v2)
0x7    4839c3                 cmpq rbx,rax
        ;; Line 7 in 'file:///a.dart_Buf_at':
             int at(int i) => g(i);
        ;; v4 <- StaticCall:14( g<0> v2)
0xa    e800000000             call +0
        ;; Line 9 in 'file:///a.dart_::_f':
           }
        ;; DartReturn:16(v4)
0xf    c3                     ret
}
`;

  it('belongs to the instruction below it, even when it quotes a brace', () => {
    const { graph, lines } = read(LISTED);
    const [check, call, end] = graph.blocks[1].body;
    expect(lines).to.deep.equal([undefined, undefined, [7], [9]]);
    expect([call, end].map(({ origin }) => origin.frame.function)).to.deep.equal([
      'file:///a.dart_Buf_at',
      graph.name,
    ]);
    expect([check.code.length, end.code.at(-1).text]).to.deep.equal([1, 'ret']);
    expect(writeVmText(graph)).to.equal(LISTED);
    expectRoundTrips(graph);
  });
});

describe('origins in S-expressions', () => {
  const sexp = writeSexp(read(ANNOTATED).graph);

  for (const [what, damaged, message] of [
    [
      'a frame that is not listed',
      sexp.replace('origin (3 7)', 'origin (4 7)'),
      'a frame that is listed before',
    ],
    ['a frame that calls itself', sexp.replace('caller 0', 'caller 3'), 'a frame that is listed before'],
    ['a frame that is listed twice', sexp.replace('(3 "file', '(0 "file'), 'the frame 0 is repeated'],
  ]) {
    it(`refuse ${what}`, () => {
      const { graph, diagnostics } = read(damaged);
      expect(graph).to.equal(undefined);
      expect(diagnostics[0].message).to.include(message);
    });
  }
});
