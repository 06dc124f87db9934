import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import fc from 'fast-check';
import { LIMITS } from '../../lib/diagnostics/limits.js';
import { sourceOfPiece } from '../../lib/input/piece.js';
import { PieceReader } from '../../lib/dump/piece-reader.js';
import { readGraphs, splitGraphs } from '../../lib/dump/read.js';
import { Selection } from '../../lib/dump/selection.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusBytes, corpusText } from '../support/corpus.js';
import { expectNoErrors } from '../support/diagnostics.js';

const clean = corpusText('pastes/clean.txt');
const other = clean.replace('tourBoundsCheck', 'other');
const sexp = corpusText('dumps/sexp-derived/loop.sexp');
const json = `${corpusText('dumps/dart-3.12.1/aot.jsonl').split('\n')[0]}\n`;

function splitChunks(chunks) {
  const diagnostics = [];
  const reader = new PieceReader('f', new Selection({}), { onDiagnostic: (each) => diagnostics.push(each) });
  const pieces = [];
  for (const chunk of chunks) {
    pieces.push(...reader.push(chunk));
    if (reader.hasStopped) break;
  }
  pieces.push(...reader.end());
  return { pieces: pieces.map((piece) => ({ ...piece, content: sourceOfPiece(piece) })), diagnostics };
}

function judge(text) {
  const { graphs, diagnostics } = readGraphs(text);
  expectNoErrors(diagnostics);
  return graphs.map((graph) => `${graph.name.split('_').at(-1)} ${verifyGraph(graph).verdict}`);
}

describe('the splitter', () => {
  const counts = {
    'dumps/dart-3.12.1/aot.txt': 28,
    'dumps/dart-3.12.1/aot.jsonl': 28,
    'dumps/dart-3.12.1/aot-disassembly.txt.gz': 28,
    'dumps/dart-3.12.1/aot-passes.txt.gz': 1793,
    'dumps/dart-3.12.1/aot-inlining.txt': 34,
    'dumps/dart-3.12.1/whole.txt.gz': 1597,
    'dumps/dart-2.17.6/aot-disassembly.txt.gz': 33,
    'dumps/dart-2.17.6/jit-unoptimized.txt.gz': 44,
    'dumps/sexp-derived/try-catch.sexp': 3,
  };
  for (const [name, count] of Object.entries(counts)) {
    it(`finds the ${count} graphs of ${name}, each at its line`, () => {
      const lines = corpusText(name).split('\n');
      const { pieces, diagnostics } = splitGraphs(corpusBytes(name));
      expect(diagnostics).to.deep.equal([]);
      expect(pieces).to.have.length(count);
      for (const piece of pieces)
        expect(sourceOfPiece(piece).text.split('\n')[0]).to.equal(lines[piece.line - 1]);
    });
  }

  it('gives the same pieces however the bytes are chunked', () => {
    const parts = [clean, sexp, json, 'é😀 output\n', '\n', clean.slice(0, 400), sexp.slice(0, 99), '```\n'];
    parts.push(corpusText('pastes/incomplete-disassembly.txt'), corpusText('pastes/same-logcat.txt'));
    const inputs = fc.array(fc.constantFrom(...parts), { maxLength: 6 });
    const encodings = fc.constantFrom('utf8', 'utf16le');
    const property = fc.property(
      inputs,
      encodings,
      fc.integer({ min: 1, max: 700 }),
      (texts, encoding, size) => {
        const bytes = Buffer.from(`\ufeff${texts.join('')}`, encoding);
        const chunks = [];
        for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
        expect(splitChunks(chunks)).to.deep.equal(splitChunks([bytes]));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('gives the same pieces from large chunks, whatever lies across their seams', () => {
    const line = '    CheckStackOverflow:8(stack=0, loop=0)\n';
    const large = clean.replace('*** END', `${line.repeat(2000)}*** END`);
    const parts = [
      clean.repeat(20),
      large,
      sexp.repeat(9),
      json,
      `${'é'.repeat(25_000)}\n`,
      clean.slice(0, 400),
    ];
    const inputs = fc.array(fc.constantFrom(...parts), { minLength: 8, maxLength: 14 });
    const property = fc.property(inputs, fc.integer({ min: 65_536, max: 90_000 }), (texts, size) => {
      const bytes = Buffer.from(texts.join(''));
      const chunks = [];
      for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
      expect(splitChunks(chunks)).to.deep.equal(splitChunks([bytes]));
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('leaves clean graphs undecoded, as plain data', () => {
    const { pieces } = splitGraphs(clean + sexp + json);
    expect(pieces.map(({ format }) => format)).to.deep.equal(['text', 'sexp', 'sexp', 'json']);
    for (const piece of pieces) expect(piece.content).to.be.instanceOf(Uint8Array);
    expect(structuredClone(pieces).map(sourceOfPiece)).to.deep.equal(pieces.map(sourceOfPiece));
  });

  it('keeps disassembly with its graph, and the tables after it out', () => {
    const [piece] = splitGraphs(corpusBytes('dumps/dart-2.17.6/aot-disassembly.txt.gz')).pieces;
    const { text } = sourceOfPiece(piece);
    expect(text).to.contain('*** END CFG\nCode for optimized').and.not.contain('Source positions');
  });

  it('passes on the output between graphs', () => {
    const lines = [];
    const text = `before\n${clean}I/flutter ( 1): Deoptimizing 'f'\n${other}after`;
    splitGraphs(text, { onOtherOutput: ({ line, text }) => lines.push([line, text]) });
    const height = clean.split('\n').length - 1;
    expect(lines).to.deep.equal([
      [1, 'before'],
      [height + 2, "Deoptimizing 'f'"],
      [2 * height + 3, 'after'],
    ]);
  });

  it('refuses a precompiler trace, gzip data, unmarked UTF-16 and nothing at all, each in its own words', () => {
    const refusal = (input) =>
      readGraphs(input)
        .diagnostics.map(({ rule, message }) => `${rule}: ${message}`)
        .join();
    expect(refusal(corpusBytes('traces/precompiler-trace.json'))).to.match(
      /^precompiler-trace: .*dartil reach/,
    );
    expect(refusal(gzipSync(clean))).to.match(/^no-graph: this is gzip data/);
    for (const bytes of [Buffer.from(clean, 'utf16le'), Buffer.from(clean, 'utf16le').swap16()])
      expect(refusal(bytes)).to.match(/^no-graph: this looks like UTF-16 without a byte-order mark/);
    expect(refusal('PK\x03\x04....')).to.match(/^no-graph: no graph found/);
    expect(refusal('')).to.match(/^no-graph: the input is empty/);
  });

  describe('on broken text', () => {
    it("finds the corpus's damaged graphs incomplete", () => {
      const verdicts = judge(corpusBytes('damaged/damaged-interleaved-3.12.1.txt.gz')).map(
        (each) => each.split(' ')[1],
      );
      expect(verdicts).to.have.length(9).and.include('incomplete').and.not.include('invalid');
    });

    const body = clean.indexOf('      v22');
    const end = clean.indexOf('*** END');

    it('takes a graph out of the middle of another, wherever it lands', () => {
      for (let at = body; at < end; at++) {
        const text = clean.slice(0, at) + other + clean.slice(at) + other;
        expect(judge(text), `at ${at}`).to.deep.equal([
          'tourBoundsCheck incomplete',
          'other valid',
          'other valid',
        ]);
      }
    });

    it('finds no fault in two graphs that were written in turns', () => {
      // The C library writes 4,096 bytes at a time.
      const chunk = 4096;
      const texts = splitGraphs(corpusBytes('dumps/corners/jit-3.12.1.txt.gz'))
        .pieces.map((piece) => `${sourceOfPiece(piece).text}\n`)
        .filter((text) => text.length > chunk + 100 && text.length < 3 * chunk);
      expect(texts.length).to.be.above(5);
      for (const first of texts) {
        for (const second of texts) {
          if (first === second) continue;
          const text =
            first.slice(0, chunk) + second.slice(0, chunk) + first.slice(chunk) + second.slice(chunk);
          expect(judge(text).filter((verdict) => !verdict.endsWith('incomplete'))).to.deep.equal([]);
        }
      }
    });

    it('never calls a file that was cut short invalid', () => {
      for (let at = clean.indexOf('====') + 8; at < end - 1; at++) {
        expect(judge(other + clean.slice(0, at))[1], `at ${at}`).to.match(/ incomplete$/);
      }
    });
  });

  describe('on broken S-expressions and JSON', () => {
    const [first] = sexp.split('\n\n');
    const outcome = (text) => {
      const { graphs, diagnostics } = readGraphs(text);
      return { graphs: graphs.length, hasError: diagnostics.some(({ severity }) => severity === 'error') };
    };
    const breakages = {
      'a missing parenthesis': first.slice(0, -1),
      'an open string': first.replace('"<optimized out>"', '"<optimized out>'),
      'a parenthesis too many at the end': `${first})`,
      'a misspelt root': first.replace('FlowGraph', 'Flowgraph'),
      'a cut object': json.slice(0, 300),
    };
    for (const [title, broken] of Object.entries(breakages)) {
      it(`reports ${title} and reads on`, () => {
        expect(outcome(`${broken}\n${sexp}${json}`)).to.deep.equal({ graphs: 3, hasError: true });
        expect(outcome(`${sexp}${broken}\n${sexp}`)).to.deep.equal({ graphs: 4, hasError: true });
      });
    }

    it('reports the blocks that a parenthesis too many leaves outside', () => {
      expect(outcome(first.replace('\n (Block', ')\n (Block')).hasError).to.equal(true);
    });

    it('reads several graphs on a line, and brackets in comments and strings', () => {
      const line = first.replaceAll('\n', ' ');
      const commented = first.replace('\n', ' ; )) "\n').replace('<optimized out>', ')) ;');
      expect(outcome(`; (FlowGraph x\n${line} ${line}\n${commented}`)).to.deep.equal({
        graphs: 3,
        hasError: false,
      });
    });
  });

  describe('at the limits', () => {
    it('stops at a line that is too long, after the graphs before it', () => {
      const filler = Buffer.alloc(LIMITS.lineSize / 16, 'x');
      const { pieces, diagnostics } = splitChunks([Buffer.from(clean), ...Array(1000).fill(filler)]);
      expect(pieces).to.have.length(1);
      expect(diagnostics.map(({ rule, line }) => [rule, line])).to.deep.equal([
        ['limit', clean.split('\n').length],
      ]);
    });

    it('refuses a graph that is too large, and reads on', () => {
      const filler = Buffer.from(`      v1 <- Constant(#${'x'.repeat(LIMITS.graphSize / 64)})\n`);
      const start = Buffer.from(clean.slice(0, clean.indexOf('      v22')));
      const { pieces, diagnostics } = splitChunks([start, ...Array(65).fill(filler), Buffer.from(other)]);
      expect(pieces.map(({ name }) => name)).to.deep.equal(['app:///tour.dart_::_other']);
      expect(diagnostics.map(({ rule, line }) => [rule, line])).to.deep.equal([['limit', 1]]);
    });
  });
});
