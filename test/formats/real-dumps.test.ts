import { expect } from 'chai';
import { sourceOf } from '../../lib/diagnostics/source.js';
import { readSexp } from '../../lib/formats/sexp/read.js';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { writeVmText } from '../../lib/formats/vm-text/write.js';
import { instructionsOf, successorsOf } from '../../lib/il/block.js';
import { sourceOfPiece } from '../../lib/input/piece.js';
import { readPiece, splitGraphs } from '../../lib/dump/read.js';
import { dumpDart } from '../../lib/node/compile.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusBytes, corpusFiles, corpusGraphs, corpusPath } from '../support/corpus.js';
import { describeWithOldSdk, describeWithSdk } from '../support/sdk.js';

/** The lines from the name to the end of the last block. */
function graphLines(text: string): string[] {
  const lines = text.split('\n').map((line) => line.trimEnd());
  const start = lines.findIndex((line) => line.startsWith('==== '));
  const end = lines.indexOf('*** END CFG');
  return lines.slice(start, end < 0 ? undefined : end).filter((line) => line !== '');
}

/** Reads every graph with nothing left over, and returns how many there were. */
function checkDump(bytes: Uint8Array, { comparesLines }): number {
  const { pieces, diagnostics } = splitGraphs(bytes);
  expect(diagnostics).to.deep.equal([]);
  for (const piece of pieces) {
    const place = `line ${piece.line}`;
    const read = readPiece(piece);
    expect(read.diagnostics, place).to.deep.equal([]);
    const graph = read.graph!;
    expect(
      verifyGraph(graph).diagnostics.filter(({ severity }) => severity !== 'note'),
      place,
    ).to.deep.equal([]);
    expect(graph.missing, place).to.deep.equal([]);
    if (!comparesLines) continue;
    const written = graphLines(writeVmText(readSexp(sourceOf(writeSexp(graph))).graph!));
    const printed = graphLines(sourceOfPiece(piece).text);
    const isCut = (line: string) => line.endsWith(' // cut by the VM');
    if (!written.some(isCut)) {
      expect(written.join('\n'), place).to.equal(printed.join('\n'));
      continue;
    }
    const originals = new Set(printed);
    expect(
      written.filter((line) => !isCut(line) && !originals.has(line)),
      place,
    ).to.deep.equal([]);
    expect(Math.abs(written.length - printed.length), place).to.be.at.most(written.filter(isCut).length);
  }
  return pieces.length;
}

async function compiled(program: string, options): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of dumpDart(corpusPath(`programs/${program}`), options)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

describe("text → S-expression → text gives the compiler's lines back", () => {
  for (const name of corpusFiles('dumps').filter((file) => /3\.12\.1.*\.txt/.test(file))) {
    it(name, () => {
      expect(checkDump(corpusBytes(name), { comparesLines: true })).to.be.above(0);
    });
  }
});

describeWithSdk('fresh dumps from Dart 3', (sdk) => {
  for (const [program, annotate] of Object.entries({
    'libraries.dart': false,
    'records-and-ffi.dart': true,
  })) {
    it(`reads ${program} whole and valid, and writes its lines back`, async () => {
      expect(checkDump(await compiled(program, { sdk, annotate }), { comparesLines: true })).to.be.above(
        1000,
      );
    });
  }
});

describeWithOldSdk('a fresh dump from Dart 2', (sdk) => {
  it('is read whole and valid', async () => {
    const plain = await compiled('libraries.dart', { sdk, annotate: false });
    expect(checkDump(plain, { comparesLines: false })).to.be.above(1000);
    const annotated = await compiled('libraries.dart', { sdk, function: ['file:*', 'dart:convert*'] });
    expect(checkDump(annotated, { comparesLines: false })).to.be.above(50);
  });
});

describe('the text and JSON dumps of one compilation', () => {
  const HIDDEN_BY_ONE_PRINTER = new Set(['ParallelMove', 'MoveArgument']);

  function outline(graph, json) {
    return graph.blocks
      .toSorted((a, b) => a.id - b.id)
      .map((block) => {
        // With several igotos, only JSON says where each leads.
        const isIndirect = block.body.at(-1)?.opcode.name === 'IndirectGoto';
        const successors = isIndirect ? [] : successorsOf(block).map(({ name }) => name);
        const instructions = instructionsOf(block)
          .filter(({ opcode }) => !HIDDEN_BY_ONE_PRINTER.has(opcode.name))
          .map(({ opcode, result, inputs }) => {
            let shown = inputs;
            if (opcode.name === 'NativeCall') shown = [];
            if (!json && opcode.spec.inputsAfterArguments) shown = inputs.slice(-1);
            return `${result?.kind === 'ssa' ? result.name : ''} ${opcode.name} ${shown.map((use) => use.value.name).join()}`;
          });
        const edges = block.kind === 'graph' ? successors.sort() : successors;
        return `${block.name} ${block.kind} > ${edges.join()}\n${instructions.join('\n')}`;
      })
      .join('\n');
  }

  for (const [text, json] of [
    ['dart-3.12.1/aot.txt', 'dart-3.12.1/aot.jsonl'],
    ['dart-2.17.6/aot.txt', 'dart-2.17.6/aot.jsonl'],
    ['corners/aot-3.12.1.txt.gz', 'corners/aot-3.12.1.jsonl.gz'],
    ['corners/aot-2.17.6.txt.gz', 'corners/aot-2.17.6.jsonl.gz'],
  ]) {
    it(`agree on blocks, opcodes, results and operands: ${text}`, () => {
      const fromText = corpusGraphs(`dumps/${text}`);
      const fromJson = corpusGraphs(`dumps/${json}`);
      expect(fromText.map(({ name }) => name)).to.deep.equal(fromJson.map(({ name }) => name));
      fromText.forEach((graph, index) => {
        if (graph.blocks.some((block) => block.isCut)) return;
        expect(outline(graph, false), graph.name).to.equal(outline(fromJson[index], true));
      });
    });
  }
});
