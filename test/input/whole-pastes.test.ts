import { expect } from 'chai';
import { Analyses } from '../../lib/analysis/analyses.js';
import { noteText } from '../../lib/diagnostics/diagnostic.js';
import { readGraphs, splitGraphs } from '../../lib/dump/read.js';
import { writeVmText } from '../../lib/formats/vm-text/write.js';
import { linesReadInto, lostLines } from '../../lib/fuzz/lost-lines.js';
import { asPaste } from '../../lib/fuzz/mutate/paste.js';
import { Random } from '../../lib/common/random.js';
import { instructionsOf } from '../../lib/il/block.js';
import { codeSize } from '../../lib/il/machine-code.js';
import { sourceOfPiece } from '../../lib/input/piece.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusBytes, corpusText } from '../support/corpus.js';

const paste = (name: string) => corpusText(`pastes/${name}.txt`);
const clean = paste('clean');
const listing = paste('incomplete-disassembly');

const instructionsIn = (graph) => graph.blocks.flatMap(instructionsOf);
const opcodesIn = (graph) =>
  instructionsIn(graph)
    .map(({ opcode }) => opcode.name)
    .join(' ');
const verdictsOf = (text: string) => readGraphs(text).graphs.map((graph) => verifyGraph(graph).verdict);
const warningsOf = (text: string) =>
  readGraphs(text)
    .diagnostics.filter(({ severity }) => severity !== 'note')
    .map(({ message }) => message);

/** The opcodes of each graph, none of which may be whole or have a line left unread. */
function fragmentsOf(text: string): string[] {
  expect(warningsOf(text)).to.deep.equal([]);
  expect(new Set(verdictsOf(text))).to.deep.equal(new Set(['incomplete']));
  return readGraphs(text).graphs.map(opcodesIn);
}

describe('a line of a paste that looks like IL', () => {
  const files = [
    '3.12.1/aot.txt',
    '3.12.1/jit.txt',
    '2.17.6/jit-unoptimized.txt.gz',
    '2.17.6/aot-disassembly.txt.gz',
  ];
  for (const file of files) {
    it(`is in a graph or in a warning, however the graphs of ${file} are cut, shuffled and decorated`, () => {
      const dumps = splitGraphs(corpusBytes(`dumps/dart-${file}`))
        .pieces.flatMap((piece) => sourceOfPiece(piece).text.split(/^(?=Code for)/m))
        .filter((text) => text.length < 4000);
      let checked = 0;
      for (let run = 0; run < 250; run++) {
        const random = Random.seeded(1, run);
        const dump = random.pick(dumps);
        const read = linesReadInto(readGraphs(dump).graphs);
        const { text, ilLines, isFaithful } = asPaste(random, dump, (line) => read.has(line));
        const { graphs, diagnostics } = readGraphs(text);
        expect(lostLines(ilLines, graphs, diagnostics), text).to.deep.equal([]);
        if (isFaithful)
          expect(
            graphs.map((graph) => verifyGraph(graph).verdict),
            text,
          ).to.not.include('invalid');
        checked += ilLines.length;
      }
      expect(checked).to.be.above(1000);
    });
  }

  it('counts as lost once its warning is taken away', () => {
    const { graphs, diagnostics } = readGraphs(`${clean}v90 <- BoxInt64(v5)\n`);
    expect(lostLines([31, 33], graphs, diagnostics)).to.deep.equal([]);
    expect(lostLines([31, 33], graphs, [])).to.deep.equal([33]);
  });

  it("is in the graph when it gives an entry's moves", () => {
    const { graphs } = readGraphs('B1[function entry]:2\nParallelMove rax <- rdi\nDartReturn(v0)\n');
    expect(graphs[0].blocks.flatMap(({ moves }) => moves ?? [])).to.have.lengthOf(1);
    expect(lostLines([1, 2, 3], graphs, [])).to.deep.equal([]);
  });

  const strays = [
    'ParallelMove ',
    'v90 <- BoxInt64(v5)',
    'hot: StoreField(v1 . x = v2)',
    ' (def v9 (LoadClassId v2))',
    '"o":"LoadField","i":[2]}]}]}',
  ];
  const dumps = {
    text: clean,
    JSON: `${corpusText('dumps/dart-3.12.1/aot.jsonl').split('\n')[0]}\n`,
    'S-expressions': corpusText('pastes/valid-static-call-count.sexp'),
  };
  for (const [format, dump] of Object.entries(dumps)) {
    it(`is named when it follows the last graph of ${format}`, () => {
      for (const stray of strays) {
        const { graphs, diagnostics } = readGraphs(`${dump.trimEnd()}\n${stray}`);
        expect(graphs, stray).to.have.length(1);
        expect(
          diagnostics.map(({ line }) => line),
          stray,
        ).to.deep.equal([dump.trimEnd().split('\n').length + 1]);
      }
    });
  }

  it('is named with its neighbours in one warning', () => {
    const text = `${clean}hot v1 <- Box(v2)\nhot v3 <- Box(v4)\ndone\nhot v5 <- Box(v6)\n`;
    expect(warningsOf(text)).to.deep.equal(['lines 33-34, 36 look like IL, but were not read']);
  });

  it('is named when it is commented out, or has run into the line above', () => {
    expect(warningsOf(clean.replace(' 18:', '// 18:'))).to.deep.equal([
      'line 23 looks like IL, but was not read',
    ]);
    const joined = clean.replace('\n 20:', '   20:');
    expect(warningsOf(joined)).to.deep.equal(['line 23 looks like IL, but was not read']);
    expect(verdictsOf(joined)).to.deep.equal(['incomplete']);
  });

  it("is not seen in a program's own output, nor in a remark beside an instruction", () => {
    expect(warningsOf(`Box(3)\nPoint(1, 2)\n${clean}took 12:30 (about)\n{"o":"k"}\n`)).to.deep.equal([]);
    expect(warningsOf(clean.replace('Return:34(v5)', '$& // was v7 <- Box(v5)'))).to.deep.equal([]);
  });
});

describe('a pasted disassembly', () => {
  it('may start in mid-block', () => {
    const text = paste('incomplete-disassembly-mid-block');
    expect(fragmentsOf(text)).to.deep.equal(['LoadStaticField LoadField UnboxInt64']);
    for (const each of [text, writeVmText(readGraphs(text).graphs[0]!)]) {
      const body = instructionsIn(readGraphs(each).graphs[0]).slice(0, 3);
      expect(body.map(({ code }) => codeSize(code))).to.deep.equal([8, 4, 3]);
    }
  });

  it('may have labels, and no addresses or bytes', () => {
    const text = paste('incomplete-disassembly-no-bytes');
    expect(fragmentsOf(text)).to.deep.equal(['CheckStackOverflow Branch BoxInt64 BinaryInt64Op Goto']);
    const [graph] = readGraphs(text).graphs;
    const box = instructionsIn(graph)[2];
    expect(new Analyses(graph!).loops.depthOf(box.block)).to.equal(1);
    expect(box.code).to.deep.equal([
      { kind: 'instruction', address: '', bytes: '', text: 'adds r0, r1, r1' },
    ]);
  });

  const body = listing.split('\n').slice(1, -2);
  const [whole] = fragmentsOf(listing);
  const styles: Record<string, (line: string, at: number) => string> = {
    'no bytes': (line) => line.replace(/^(0x\w+) +\w+/, '$1'),
    'no addresses': (line) => line.replace(/^0x\w+ +\w+/, ''),
    percentages: (line, at) => (at % 3 === 0 ? '12.5% ' : '').padStart(8) + line,
    'perf annotate': (line, at) =>
      `${(at % 3 === 0 ? '0.52' : '').padStart(8)} :   ${line.replace(/^0x(\w+) +\w+/, '$1:')}`,
    gdb: (line, at) => line.replace(/^ +;; /, `${68_000 + at}   `).replace(/^(0x\w+) +\w+/, '   $1 <+4>:'),
    objdump: (line) =>
      line
        .replace(/^ +;;/, ';')
        .replace(/^0x(\w+) +(\w+)/, (_, at, bytes) => `  ${at}:\t${bytes.replace(/../g, '$& ')}\t`),
    "Observatory's table": (line) =>
      line.replace(/^(0x\w+)? *(?:[\da-f]+ +)?(.*)/, '$1 |   | 0.06% (1) | $2 |  '),
  };
  for (const [title, style] of Object.entries(styles)) {
    it(`is read whole with ${title}`, () => {
      const text = `${body.map(style).join('\n')}\n`;
      expect(fragmentsOf(text)).to.deep.equal([whole]);
      const load = instructionsIn(readGraphs(text).graphs[0]).find(
        ({ opcode }) => opcode.name === 'LoadIndexed',
      );
      expect(load.block.name).to.equal('B3');
      expect(load.code[0]).to.include({ kind: 'instruction', text: 'movsxdq rbx,[rdi+rdx*4+0x17]' });
    });
  }

  for (const [cpu, line, bytes, text] of [
    ['arm64', '0x7f80a01c    f9402350               ldr tmp, [thr, #64]', 'f9402350', 'ldr tmp, [thr, #64]'],
    ['arm64', '0x7f80a01c    fadd v0, v0, v1', '', 'fadd v0, v0, v1'],
    ['arm', '0xf3f80f04    e92d4800               stmdb sp!, {fp, lr}', 'e92d4800', 'stmdb sp!, {fp, lr}'],
    [
      'ia32',
      "0xf60b6b68    b8f9c493f6             mov eax,0xf693c4f9  'true'",
      'b8f9c493f6',
      "mov eax,0xf693c4f9  'true'",
    ],
  ]) {
    it(`parts the bytes from ${text} on ${cpu}`, () => {
      const [box] = instructionsIn(readGraphs(`;; v9 <- BoxInt64(v5)\n${line}\n`).graphs[0]);
      expect(box.code[0]).to.include({ bytes, text });
    });
  }

  it("may have the marks that perf's terminal gives to jumps", () => {
    const text = ';; goto:28 B5\n  1.25 │ 30:   cmp    0x38(%r14),%rsp\n       │     ↑ jmp    30\n';
    const [goto] = instructionsIn(readGraphs(text).graphs[0]);
    expect(goto.code.map(({ kind }) => kind)).to.deep.equal(['instruction', 'instruction']);
  });

  it('does not join two blocks across an ellipsis', () => {
    const [graph] = readGraphs(listing.replace(/ +;; v23[^]*?;; ParallelMove rax <- r8/, '...')).graphs;
    expect(instructionsIn(graph).at(-1).block.name).to.not.equal('B3');
  });

  it('stays with its graph across the marker of 2014', () => {
    const { graphs } = readGraphs(paste('valid-2014-code'));
    expect(graphs.map((graph) => codeSize(instructionsIn(graph).at(-1).code))).to.deep.equal([1]);
  });
});

describe('fragments', () => {
  it('are parted by an arrow or a word', () => {
    const text = paste('fragments-arrow');
    for (const separator of ['==>', '→', 'becomes', 'After:', '// after', 'which I would like to be', ''])
      for (const each of [text, text.replaceAll('```\n', '')])
        expect(fragmentsOf(each.replace('==>', separator)), separator).to.deep.equal([
          'LoadIndexed',
          'LoadIndexed',
        ]);
    expect(fragmentsOf('v1 <- Box(v0)\n=>\nv2 <- BoxInt64(v0)\nDartReturn(v2)\n')).to.deep.equal([
      'Box',
      'BoxInt64 DartReturn',
    ]);
  });

  it('are parted where a diff turns from what it removes to what it adds', () => {
    const lines = ['- v9 <- BoxInt64(v2)', '- CheckSmi(v9)', '+ CheckSmi(v2)', '+ v10 <- UnboxInt64(v2)'];
    expect(fragmentsOf(lines.join('\n'))).to.deep.equal(['BoxInt64 CheckSmi', 'CheckSmi UnboxInt64']);
    const unframed = clean.slice(clean.indexOf('===='), clean.indexOf('*** END'));
    const changed = unframed.replace(/^/gm, ' ').replace(/^ (.*LoadIndexed.*)/m, '-$1\n+$1');
    expect(fragmentsOf(changed).map((each) => each.match(/LoadIndexed/g)?.length)).to.deep.equal([1, 1]);
  });

  it('are parted by a comment above a label', () => {
    const loop = paste('incomplete-disassembly-no-bytes').replace(/^[^]*?(?=again:)/, '');
    expect(fragmentsOf(`${loop}// after\n${loop}`)).to.deep.equal(
      Array(2).fill('Branch BoxInt64 BinaryInt64Op Goto'),
    );
  });

  it('are parted inside a listing that was never closed', () => {
    const start = listing.slice(0, listing.indexOf('        ;; B5'));
    expect(fragmentsOf(`${start}->\n${start.slice(start.indexOf('        ;; v13'))}`)).to.have.length(2);
  });

  it('include a graph that stops before its catch block, or the targets of its jump table', () => {
    expect(verdictsOf('B0[graph]:0\nB1[function entry]:2\n    igoto:(v2)\n')).to.deep.equal(['incomplete']);
    const body =
      'B0[graph]:0\nB1[function entry]:2\n    goto:4 B2\nB2[join try_idx 0]:6 pred(B1)\n    goto:8 B3\n';
    expect(verdictsOf(`${body}B3[join]:10 pred(B2)\n    Stop()\n`)).to.deep.equal(['incomplete']);
  });

  it("include a graph whose targets are all a branch's, so that its jump table has none yet", () => {
    const start = 'B0[graph]:0\nB1[function entry]:2\n    Branch if TestSmi(v2, v1) goto (2, 3)\n';
    const text = `${start}B2[target]:4\n    igoto:(v2)\nB3[target]:6\n    Stop()\n`;
    expect(readGraphs(text).graphs[0].missing).to.deep.equal(['its end is missing']);
    expect(verdictsOf(text)).to.deep.equal(['incomplete']);
  });

  it("do not take a branch's target for the entry that was left out", () => {
    const text = (targets: string) =>
      `B0[graph]:0\n...\nB2[target]:4\n    Stop()\nB3[target]:6\n    Branch if TestSmi(v2, v1) goto (${targets})\n`;
    const entriesOf = (text: string) =>
      readGraphs(text).graphs[0].entry.entrySuccessors.map(({ name }) => name);
    expect(entriesOf(text('2, 4'))).to.deep.equal([]);
    expect(verdictsOf(text('2, 4'))).to.deep.equal(['incomplete']);
    expect(entriesOf(text('4, 5'))).to.deep.equal(['B2']);
  });

  it('keep a constant below the phis of a block with no header', () => {
    const text = '```\n  v5 <- phi(v0) alive\nv6 <- UnboxedConstant:16(#1) env={ v5 }\ngoto:18 B3\n```\n';
    expect(fragmentsOf(text)).to.deep.equal(['Phi UnboxedConstant Goto']);
  });

  it('name the line after a graph that broke in behind a comment mark', () => {
    const [head, tail] = [clean.slice(0, clean.indexOf(' 18:')), clean.slice(clean.indexOf(' 18:'))];
    for (const mark of ['// ', ';; ']) {
      const before = `${head}${mark}${clean}`;
      const { graphs, diagnostics } = readGraphs(before + tail);
      expect(lostLines([before.split('\n').length], graphs, diagnostics), mark).to.deep.equal([]);
    }
  });

  it('are read through the tags of a highlighter, also from one line', () => {
    const text = paste('incomplete-highlighted');
    const rows = text.match(/<span.*<\/span>/g)!;
    const wrapped = ['div', 'p', 'tr'].map((tag) => rows.map((row) => `<${tag}>${row}</${tag}>`).join(''));
    for (const each of [text, text.trimEnd().replaceAll('\n', '<br>'), ...wrapped])
      expect(fragmentsOf(each)).to.deep.equal(['Parameter BooleanNegate DartReturn']);
  });

  it('keep the tags in a constant', () => {
    const [graph] = readGraphs('> v1 <- Constant(#<b>a</b><br>b) T{_OneByteString}\n').graphs;
    expect(instructionsIn(graph)[0].attributes.value.value).to.equal('<b>a</b><br>b');
  });

  it('have no known order without a header, and do under one', () => {
    expect(fragmentsOf(paste('incomplete-collage'))).to.deep.equal([
      'StoreField Phi AllocateObject LoadField',
    ]);
    const lines = 'v3 <- BooleanNegate(v4)\nv4 <- BooleanNegate(v2)\n';
    const moves = 'MoveArgument(sp[1] <- v2)\nMoveArgument(sp[1] <- v1)\nStaticCall:4( f<0> v1, v2)\n';
    const constants = 'v3 <- UnboxedConstant:4(#0) env={ v0 }\nv0 <- Constant(#null)\n';
    for (const each of [lines, moves, constants])
      expect(verdictsOf(each), each).to.deep.equal(['incomplete']);
    expect(verdictsOf(`B3[target]:4\n${lines}`)).to.deep.equal(['invalid']);
    expect(
      verdictsOf(` 10: B3[target]:4\n${lines.replace('v3', ' 18: v3').replace('\nv4', '\n 12: v4')}`),
    ).to.deep.equal(['incomplete']);
  });

  it('are never said to be cut by the VM', () => {
    const [fenced] = readGraphs(paste('incomplete-fenced')).graphs;
    expect(instructionsIn(fenced).some(({ isCut }) => isCut)).to.equal(false);
    for (let end = clean.indexOf('  0: B0'); end < clean.length; end++) {
      const [graph] = readGraphs(clean.slice(0, end)).graphs;
      const said = [writeVmText(graph!), ...verifyGraph(graph!).diagnostics.map(({ message }) => message)];
      expect(said.join('\n')).to.not.match(/the VM/);
    }
  });
});

describe('the log of a Flutter build', () => {
  const relayed = (line: string) => `[        ] [   +1 ms] ${line}\n`;
  const started = (cpu: string) =>
    relayed(
      `executing: /f/bin/cache/artifacts/engine/android-${cpu}-release/linux-x64/gen_snapshot --deterministic`,
    );
  const lines = corpusText('dumps/dart-3.12.1/aot.txt').trimEnd().split('\n').slice(0, 400);
  const causes = (log: string) =>
    readGraphs(log).diagnostics.filter(({ rule }) => rule === 'several-compilers');

  function inTurns(random: Random): string {
    const waiting = [0, 1, 2].map(() => [...lines]);
    let log = '';
    while (waiting.some((each) => each.length > 0))
      log += random.pick(waiting).splice(0, random.between(1, 90)).map(relayed).join('');
    return log;
  }

  it('names the cause once when it ran several compilers, and finds no fault in their mixed lines', () => {
    for (let seed = 0; seed < 20; seed++) {
      const log =
        (seed % 2 === 0 ? ['arm', 'arm64', 'x64'].map(started).join('') : '') + inTurns(Random.seeded(seed));
      expect(causes(log).map(({ notes }) => notes!.map(noteText).join()))
        .to.have.length(1)
        .and.match(/--target-platform android-arm64/);
      expect(verdictsOf(log), `seed ${seed}`).to.include('incomplete').and.not.include('invalid');
    }
  });

  it('says nothing when it ran one, and keeps a fault', () => {
    const log =
      started('arm64') + corpusText('faults/use-not-dominated.txt').split('\n').map(relayed).join('');
    expect(causes(log)).to.deep.equal([]);
    expect(verdictsOf(log)).to.deep.equal(['invalid']);
  });
});

describe('a graph that has its name and no frame', () => {
  it('ends where B0 comes again', () => {
    const [, , name, ...blocks] = clean.trimEnd().split('\n').slice(0, -1);
    const { graphs } = readGraphs([name, ...blocks, ...blocks].join('\n'));
    expect(graphs.map(opcodesIn)).to.deep.equal(Array(2).fill(opcodesIn(readGraphs(clean).graphs[0])));
  });
});
