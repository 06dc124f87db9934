import { expect } from 'chai';
import { diffGraphs } from '../../lib/compare/diff.js';
import { diffPrograms, programEntryOf } from '../../lib/compare/programs.js';
import { unifiedLines } from '../../lib/compare/unified.js';
import { codeBytesOf, type FlowGraph } from '../../lib/il/graph.js';
import { summaryMarkdown } from '../../lib/review/markdown.js';
import { inReadingOrder, reviewFunction } from '../../lib/review/review.js';
import { summaryLines, summaryRows } from '../../lib/review/summary.js';
import { graphWith } from '../compare/graphs.js';
import { corpusGraph } from '../support/corpus.js';

function rowsOf(before: FlowGraph[], after: FlowGraph[]) {
  const reviews = [...diffPrograms(before.map(programEntryOf), after.map(programEntryOf))].flatMap(
    (result) => reviewFunction(result) ?? [],
  );
  return summaryRows(inReadingOrder(reviews.map((review) => ({ review }))).map(({ review }) => review));
}

/** One loop after another, with headers B10, B20… In a body, `vI` is the counter. */
function loops(...bodies: string[]): FlowGraph {
  const texts = bodies.map((body, place) => {
    const n = 10 * (place + 1);
    const latch = body.includes('B19') ? 19 : n + 1;
    return `goto: B${n}
      B${n}[join] pred(B${place === 0 ? 1 : n - 8}, B${latch}) {
      v${n} <- phi(v0, v${n + 1}) alive
      }
      CheckStackOverflow(stack=0, loop=1)
      Branch if RelationalOp(<, v${n}, v2) goto (${n + 1}, ${n + 2})
      B${n + 1}[target]
      ${body.replaceAll('vI', `v${n}`)}
      v${n + 1} <- BinarySmiOp(+, v${n}, v1)
      goto: B${n}
      B${n + 2}[target]`;
  });
  return graphWith(`${texts.join('\n')}\nDartReturn(v0)`);
}

const CHECK = 'GenericCheckBound(v2, vI)';
const loopLines = (before: FlowGraph, after: FlowGraph) =>
  summaryLines(rowsOf([before], [after]))
    .slice(2)
    .map((line) => line.trim());

describe('the summary of a diff', () => {
  it('sets each part of a split loop against the whole', () => {
    const forked = `Branch if StrictCompare(===, vI, v1) goto (17, 18)
      B17[target]\n${CHECK}\ngoto: B19\nB18[target]\ngoto: B19\nB19[join] pred(B17, B18)`;
    expect(loopLines(loops(forked), loops('', '', CHECK))).to.have.members([
      '2 loops at B10, B20: split from 1 into 3; lost 1 bounds-check, 1 branch; 4-5 -> 3 instructions a turn',
      'loop at B30: split from 1 into 3; lost 1 branch; 4-5 -> 4 instructions a turn',
    ]);
  });

  it('takes a loop beside one that stays for new work, and says nothing of the one that stays', () => {
    const line = /^(\w+) loop at B[12]0: 1 bounds-check, 1 branch; 4 instructions a turn$/;
    const [one, two] = [loops(CHECK), loops(CHECK, CHECK)];
    expect(loopLines(one, two).join('\n').replace(line, '$1')).to.equal('new');
    expect(loopLines(two, one).join('\n').replace(line, '$1')).to.equal('removed');
  });

  it("puts the program's files first and the SDK last, and folds a long list", () => {
    const named = (body: string, names: string[]) =>
      names.map((name) => graphWith(`${body}DartReturn(v2)`, name));
    const changed = [
      'dart:core_::_a',
      'dart:io_::_b',
      'package:mine/m.dart_::_c',
      'file:///app/main.dart_::_d',
    ];
    const gone = Array.from({ length: 12 }, (_, at) => `package:dependency/d.dart_Buffer_method${at}`);
    expect(
      summaryLines(rowsOf(named('', [...gone, ...changed]), named('CheckSmi(v2)\n', changed))),
    ).to.deep.equal([
      'main.dart',
      '  changed d: 1 added',
      'package:mine',
      '  changed c: 1 added',
      'package:dependency',
      '  removed Buffer.method0, Buffer.method1, Buffer.method2 and 9 more',
      'dart:',
      '  changed a, b',
    ]);
  });

  it('tells a setter from its getter, and both from a method that is named like one', () => {
    const added = Object.entries({
      get_x: 'GetterFunction',
      set_x: 'SetterFunction',
      set_up: 'RegularFunction',
    }).map(([member, functionKind]) =>
      Object.assign(graphWith('DartReturn(v2)', `file:///a.dart_A_${member}`), { functionKind }),
    );
    expect(rowsOf([], added).flatMap(({ names }) => names)).to.deep.equal(['A.x', 'A.x=', 'A.set_up']);
  });

  it('takes the bytes from a disassembly', () => {
    const graph = corpusGraph('dumps/dart-3.12.1/aot-disassembly.txt.gz', {
      function: 'tourLoop',
      pass: 'last',
    });
    expect(rowsOf([], [graph])[0].bytes).to.equal(`${codeBytesOf(graph)} bytes`);
    expect(codeBytesOf(graph)).to.be.within(30, 300);
  });

  it('keeps a name as text in Markdown, and the table within a comment', () => {
    const markdownOf = (...names: string[]) =>
      summaryMarkdown(
        names.map((name) => ({ ...rowsOf([], [loops('')])[0], names: [name] })),
        'verdict',
        [],
      );
    expect(markdownOf('E|f `<img>`` \\|\n@you')).to.include(
      '| ``` E\\|f `<img>`` \\x5c\\|\\n@you ``` | added |',
    );
    const long = markdownOf(...Array<string>(400).fill('x'.repeat(5000)));
    expect(long.length).to.be.below(65_536);
    expect(long).to.match(/The table leaves out \d+ functions/);
  });
});

describe('a reordering', () => {
  const [X, Y] = ['v3 <- LoadField(v2 . x)', 'v4 <- LoadField(v2 . y)'];
  const CASES: [string, string, string, boolean][] = [
    ['two loads', X, Y, true],
    ['a load and a store to another field', X, 'StoreField(v2 . y = v1)', true],
    ['stores to two fields', 'StoreField(v2 . x = v1)', 'StoreField(v2 . y = v1)', true],
    ['arithmetic and a call', 'v3 <- BinaryInt64Op(+ [tr], v1, v1)', 'StaticCall( g<0> )', true],
    ['a load and a store to its field', X, 'StoreField(v2 . x = v1)', false],
    ['a store and a call', 'StoreField(v2 . x = v1)', 'StaticCall( g<0> )', false],
    ['a load and a check', 'v3 <- LoadIndexed([_List] v2, v1)', 'GenericCheckBound(v0, v0)', false],
    ['two checks', 'GenericCheckBound(v2, v1)', 'GenericCheckBound(v0, v0)', false],
  ];
  for (const [name, first, second, isFolded] of CASES) {
    it(`of ${name} is a difference, ${isFolded ? 'on one line' : 'shown in full'}`, () => {
      const diff = diffGraphs(
        graphWith(`${first}\n${second}\nDartReturn(v0)`),
        graphWith(`${second}\n${first}\nDartReturn(v0)`),
      );
      expect(diff.isSame).to.equal(false);
      expect(unifiedLines(diff, 0).map(({ sign }) => sign)).to.include.members(isFolded ? ['~'] : ['-', '+']);
      expect(unifiedLines(diff, 0).filter(({ sign }) => sign !== '@')).to.have.length(isFolded ? 1 : 2);
    });
  }
});
