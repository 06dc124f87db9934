import { expect } from 'chai';
import { LIMITS } from '../../../lib/diagnostics/limits.js';
import { sourceOf } from '../../../lib/diagnostics/source.js';
import { readVmText } from '../../../lib/formats/vm-text/read.js';
import { writeVmText } from '../../../lib/formats/vm-text/write.js';
import { successorsOf } from '../../../lib/il/block.js';
import { codeSize } from '../../../lib/il/machine-code.js';
import { verifyGraph } from '../../../lib/verify/verify.js';
import { corpusText } from '../../support/corpus.js';
import { textGraph } from '../../support/text.js';

const paste = (name: string) => corpusText(`pastes/${name}.txt`);
const clean = paste('clean');
const verdictOf = (text: string) => verifyGraph(textGraph(text)).verdict;
const edges = (graph) =>
  graph.blocks.map(
    (block) =>
      `${block.name}>${successorsOf(block)
        .map(({ name }) => name)
        .join()}`,
  );

describe('a graph of a text dump', () => {
  it('has its name, pass, kinds and edges', () => {
    const graph = textGraph(clean);
    expect(graph).to.include({
      name: 'app:///tour.dart_::_tourBoundsCheck',
      functionKind: 'RegularFunction',
      pass: 'After AllocateRegisters',
    });
    expect(graph.blocks.map(({ kind }) => kind)).to.deep.equal([
      'graph',
      'normal',
      'join',
      'target',
      'target',
    ]);
    expect(edges(graph)).to.deep.equal(['B0>B1', 'B1>B5', 'B5>B3,B4', 'B3>B5', 'B4>']);
  });

  it('binds a use that comes before its definition', () => {
    const phi = textGraph(clean).blocks[2]!.phis[1]!;
    expect(phi.inputs[1]!.value.definition?.attributes.operator).to.equal('+');
  });

  it('keeps the line breaks of a regular expression in its name', () => {
    const graph = textGraph(clean.replace(/==== .*/, '==== dart:core_RegExp_a\nB7[b]\nc (IrregexpFunction)'));
    expect(graph).to.include({ name: 'dart:core_RegExp_a\nB7[b]\nc', functionKind: 'IrregexpFunction' });
    expect(graph.missing).to.deep.equal([]);
  });

  it('is whole without its framing lines', () => {
    expect(verdictOf(clean.split('\n').slice(3, -2).join('\n'))).to.equal('valid');
  });

  it('is incomplete, never invalid, wherever the text stops', () => {
    const end = clean.indexOf('DartReturn:34(v5)');
    for (let length = clean.indexOf('  0: B0'); length < end; length++) {
      expect(verdictOf(clean.slice(0, length)), clean.slice(0, length).slice(-60)).to.equal('incomplete');
    }
  });

  it('is incomplete, never invalid, for any run of its lines', () => {
    const lines = clean.split('\n').slice(3, -2);
    for (let from = 1; from < lines.length; from++) {
      for (let to = from + 1; to <= lines.length; to++) {
        const text = `${lines.slice(from, to).join('\n')}\n`;
        if (text !== '}\n') expect(verdictOf(text), text).to.equal('incomplete');
      }
    }
  });

  it('is incomplete, never invalid, with any run of its lines elided', () => {
    const lines = clean.split('\n');
    for (let from = 3; from < lines.length - 2; from++) {
      for (let to = from + 1; to <= lines.length - 2; to++) {
        const text = [...lines.slice(0, from), '  ...', ...lines.slice(to)].join('\n');
        expect(verdictOf(text), text).to.equal('incomplete');
        expect(verdictOf(writeVmText(textGraph(text))), text).to.equal('incomplete');
      }
    }
  });

  it("is incomplete, never invalid, when a program's output breaks a line", () => {
    for (let at = clean.indexOf('  0: B0'); at < clean.indexOf('*** END'); at++) {
      const text = `${clean.slice(0, at)}check 55\n${clean.slice(at)}`;
      expect(verdictOf(text), text).to.not.equal('invalid');
    }
  });

  it('is never invalid when a terminal wraps its lines', () => {
    for (const graph of [clean, corpusText('dumps/dart-3.12.1/jit.txt').split('*** END CFG')[3]!]) {
      for (let width = 20; width < 140; width++) {
        const text = graph.replace(new RegExp(`(?<!^====.*)(.{${width}})(?=.)`, 'gm'), '$1\n');
        expect(verdictOf(text), text).to.not.equal('invalid');
      }
    }
  });

  it('still has its faults when whole lines of other output stand in it', () => {
    expect(verdictOf(corpusText('faults/redefined-value.txt').replace(' 31: ', 'check 55\n 31: '))).to.equal(
      'invalid',
    );
  });

  it('does not take two inputs for a pair, wherever their line stops', () => {
    const line = 'NativeReturn((v5, v6) (@rax int64))';
    for (let length = 1; length <= line.length; length++) {
      const text = clean.slice(0, clean.indexOf('DartReturn')) + line.slice(0, length);
      expect(textGraph(text).blocks[2]!.phis[0]!.result!.isPair, line.slice(0, length)).to.equal(false);
    }
  });

  it('ignores remarks on lines of their own, and arrows before a line', () => {
    const marked = clean
      .replace(' 18:  ', '// the check\n--> 18:  ')
      .replace(' 20:  ', '      ^^^^^\n 20:  ');
    expect(writeVmText(textGraph(marked))).to.equal(clean);
  });

  describe('with a line that the VM cut', () => {
    const cut = (line: string, room = 3999) => Buffer.from(line).subarray(0, room).toString();
    const many = Array.from({ length: 900 }, () => 'v22').join(', ');

    it('drops the last token and stays valid', () => {
      for (const name of ['f', 'fo', 'foo', 'food', 'foods']) {
        const text = clean.replace(' 31: ', `${cut(` 30:     StaticCall:4( ${name}<0> ${many})`)}\n 31: `);
        const call = textGraph(text).blocks.at(-1)!.body[0]!;
        expect(call.isCut).to.equal(true);
        expect(new Set(call.inputs.map((use) => use.value.name))).to.deep.equal(new Set(['v22']));
        expect(verdictOf(text)).to.equal('valid');
        expect(verdictOf(writeVmText(textGraph(text)))).to.equal('valid');
      }
    });

    it('sees a cut inside a character', () => {
      const line = cut(`      v90 <- Constant(#x${'€'.repeat(2000)}) T{_TwoByteString}`, 3998);
      const constant = textGraph(clean.replace('\n}', `\n${line}\n}`)).entry.initialDefinitions[2]!;
      expect(constant.isCut).to.equal(true);
      expect(constant.attributes.value?.kind).to.equal('printed');
    });

    it('calls a shorter broken line incomplete', () => {
      expect(
        verdictOf(
          clean.replace('v5, v21 T{_Smi}) [-9223372036854775808, 9223372036854775807] int64', 'v5, v2'),
        ),
      ).to.equal('incomplete');
    });
  });

  describe('with machine code', () => {
    const listing = paste('incomplete-disassembly');

    it('gives each instruction its bytes', () => {
      const graph = textGraph(clean + listing);
      const sizes = graph.blocks[3]!.body.map(
        (instruction) => `${instruction.opcode.name} ${codeSize(instruction.code)}`,
      );
      expect(sizes).to.deep.equal([
        'ParallelMove 6',
        'GenericCheckBound 9',
        'LoadIndexed 5',
        'IntConverter 3',
        'BinaryInt64Op 3',
        'BinaryInt64Op 4',
        'Goto 2',
      ]);
      expect(codeSize(graph.blocks[1]!.code)).to.equal(4);
      expect(codeSize(graph.slowPaths)).to.equal(14);
      expect(graph.missing).to.deep.equal([]);
    });

    it('writes the listing back', () => {
      expect(writeVmText(textGraph(clean + listing))).to.equal(clean + listing);
    });

    it('makes an incomplete graph of a listing alone', () => {
      const graph = textGraph(listing);
      expect(edges(graph)).to.deep.equal(edges(textGraph(clean)));
      expect(graph.name).to.equal('app:///tour.dart_::_tourBoundsCheck');
      expect(verifyGraph(graph).verdict).to.equal('incomplete');
    });
  });

  it('refuses text with no IL, and a line past the limit', () => {
    expect(readVmText(sourceOf('hello\n')).diagnostics[0]).to.include({ rule: 'syntax', line: 1 });
    const long = readVmText(sourceOf(`B0[graph]:0\n${'x'.repeat(LIMITS.tokenSize + 1)}`));
    expect(long.graph).to.equal(undefined);
    expect(long.diagnostics[0]).to.include({ rule: 'limit', line: 2 });
  });
});
