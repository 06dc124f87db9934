import { expect } from 'chai';
import { locate } from '../../lib/diagnostics/source.js';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { sourceOfPiece } from '../../lib/input/piece.js';
import { readGraphs, splitGraphs } from '../../lib/dump/read.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusBytes, corpusFiles, corpusText } from '../support/corpus.js';
import { expectNoErrors } from '../support/diagnostics.js';

const clean = corpusText('pastes/clean.txt');
const unframed = clean.split('\n').slice(1, -2).join('\n');
const fragment = corpusText('pastes/incomplete-loop-only.txt');

const eachLine = (change) => (text) => `${text.trimEnd().split('\n').map(change).join('\n')}\n`;
const prefixed = (prefix) => eachLine((line, index) => prefix(index + 1) + line);
const escapeHtml = (text) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');
const millis = (n) => String(n % 1000).padStart(3, '0');

function read(input) {
  const { graphs, diagnostics } = readGraphs(input);
  expectNoErrors(diagnostics);
  return graphs;
}
const meaning = (input) => read(input).map((graph) => writeSexp(graph));
const verdicts = (input) => read(input).map((graph) => verifyGraph(graph).verdict);

/** What can happen to any of the three formats. */
const CHANGES = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'CR CR LF': (text) => text.replaceAll('\n', '\r\r\n'),
  'CR alone': (text) => text.replaceAll('\n', '\r'),
  BOM: (text) => `\ufeff${text}`,
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'no last line break': (text) => text.trimEnd(),
  'double spacing': (text) => text.replaceAll('\n', '\n\n'),
  indentation: prefixed(() => '    '),
  'lost indentation': eachLine((line) => line.trimStart()),
  'trailing spaces': eachLine((line) => `${line}  `),
  'logcat brief': prefixed(() => 'I/flutter (12345): '),
  'logcat tag': prefixed(() => 'E/DartVM  : '),
  'logcat time': prefixed((n) => `03-04 10:15:00.${millis(n)} E/DartVM  ( 4242): `),
  'logcat threadtime': prefixed((n) => `03-04 10:15:00.${millis(n)}  4242  4260 E DartVM  : `),
  'Android Studio': prefixed(
    (n) => `2026-03-04 10:15:00.${millis(n)}  4242-4260  DartVM    com.example.app    E  `,
  ),
  'flutter -v': prefixed((n) => (n % 3 === 0 ? `[${`+${n}`.padStart(5)} ms] ` : '[        ] ')),
  'flutter -v inside CI': prefixed((n) => `2026-03-04T10:15:00.${millis(n)}Z [        ] [   +1 ms] `),
  Jenkins: prefixed((n) => `[2026-03-04T10:15:00.${millis(n)}Z] `),
  'gh run view': prefixed((n) => `build\tRun tests\t2026-03-04T10:15:00.${millis(n)}Z `),
  syslog: prefixed((n) => `Mar  4 10:15:${String(n % 60).padStart(2, '0')} box dart[77]: `),
  'docker compose': prefixed(() => 'app-1  | '),
  'an unknown tag': prefixed(() => 'flutter: '),
  'cat -n': prefixed((n) => `${String(n).padStart(6)}\t`),
  'grep -n': prefixed((n) => `${n + 5}${n % 7 === 1 ? ':' : '-'}`),
  'grep -Hn': prefixed((n) => `out/dump.txt${n === 1 ? ':' : '-'}${n}${n === 1 ? ':' : '-'}`),
  'less -N': prefixed((n) => `${String(n + 90).padStart(7)} `),
  bat: prefixed((n) => `${String(n).padStart(4)}   │ `),
  'a quotation in a quotation': prefixed(() => '> > '),
  'a comment': prefixed(() => '// '),
  'a patch': prefixed(() => '+'),
  colour: eachLine((line) => `\x1b[31m${line}\x1b[0m`),
  'highlighted matches': (text) => text.replace(/goto|type|"is"/g, '\x1b[01;31m\x1b[K$&\x1b[m\x1b[K'),
  'a coloured prefix': prefixed(() => '\x1b[36mapp-1  |\x1b[0m '),
  entities: escapeHtml,
  'a web page': (text) => `<p>Look:</p>\n<pre><code class="x">${escapeHtml(text.trimEnd())}</code></pre>\n`,
  'no-break spaces': eachLine((line) => line.replace(/^ +/, (spaces) => '\u00a0'.repeat(spaces.length))),
  'a fence and prose': (text) =>
    `Why (I wonder) is B3 slow?\n\n\`\`\`text\n${text}\`\`\`\n\nIs v1 <- Foo(v2) it?\n`,
  'a quoted fence': (text) => prefixed(() => '> ')(`Hello\n\`\`\`\n${text}\`\`\`\nThanks`),
  'a fence on the same lines': (text) => `\`\`\`${text.trimEnd()}\`\`\`\n`,
  'a shell session': (text) => `$ dart run app.dart\nstarting\n${text}done\n$ \n`,
  "another process's lines": eachLine(
    (line, index) => `E/DartVM  ( 4242): ${line}${index % 4 === 1 ? '\nD/wifi    (  310): scan (done)' : ''}`,
  ),
};

const TEXT_CHANGES = {
  'Markdown escapes': (text) => text.replace(/[*_[\]<>#=]/g, '\\$&'),
  'inline code': eachLine((line) => `\`${line}\``),
  'line-break tags': (text) => escapeHtml(text).replaceAll('\n', '<br>\n'),
  'tabs for indentation': eachLine((line) => line.replace(/^ +/, '\t')),
};

describe('pastes', () => {
  for (const name of corpusFiles('pastes')) {
    const kind = /(\w+)[-.]/.exec(name.slice('pastes/'.length))[1];
    it(`gives ${name} its answer`, () => {
      if (kind === 'refused') {
        const { graphs, diagnostics } = readGraphs(corpusBytes(name));
        expect(graphs).to.deep.equal([]);
        expect(diagnostics[0].message).to.contain('S-expressions, VM text or VM JSON');
        return;
      }
      const answers = { incomplete: ['incomplete'], fragments: ['incomplete', 'incomplete'] };
      expect(verdicts(corpusBytes(name))).to.deep.equal(answers[kind] ?? ['valid']);
      if (kind !== 'same') return;
      const [graph] = read(corpusBytes(name));
      graph.pass = 'After AllocateRegisters';
      expect([writeSexp(graph)]).to.deep.equal(meaning(clean));
    });
  }

  it('reads an S-expression that has no-break spaces only within a line', () => {
    const [sexp] = meaning(clean);
    expect(meaning(sexp.replace(/^.*/, (line) => line.replaceAll(' ', '\u00a0')))).to.deep.equal([sexp]);
  });

  it('reads text that has no-break spaces in any one line', () => {
    for (const name of ['valid-annotated', 'incomplete-disassembly']) {
      const text = corpusText(`pastes/${name}.txt`);
      const lines = text.split('\n');
      lines.forEach((line, at) => {
        const changed = lines.with(at, line.replace(/(?<=\S) /g, '\u00a0')).join('\n');
        expect(meaning(changed), line).to.deep.equal(meaning(text));
      });
    }
  });

  const second = clean.replace('tourBoundsCheck', 'other');
  const samples = {
    'framed text': clean + second,
    'unframed text': `${unframed}\n${unframed.replace('tourBoundsCheck', 'other')}\n`,
    'a fragment': fragment,
    'annotated text': corpusText('pastes/valid-annotated.txt'),
    'the text of a disassembly': corpusText('pastes/incomplete-disassembly.txt'),
    'S-expressions': corpusText('dumps/sexp-derived/loop.sexp'),
    'S-expressions with a pass': meaning(clean + second).join(''),
    JSON: `${corpusText('dumps/dart-3.12.1/aot.jsonl').split('\n').slice(0, 2).join('\n')}\n`,
  };
  for (const [format, sample] of Object.entries(samples)) {
    const changes = /text|fragment/.test(format) ? { ...CHANGES, ...TEXT_CHANGES } : CHANGES;
    const headings = (input) => splitGraphs(input).pieces.map(({ name, pass }) => [name, pass]);
    for (const [title, change] of Object.entries(changes)) {
      it(`reads ${format} through ${title}`, () => {
        expect(meaning(change(sample))).to.deep.equal(meaning(sample));
        expect(headings(change(sample))).to.deep.equal(headings(sample));
      });
    }
  }

  it('never alters a clean dump, whatever its constants hold', () => {
    const strings = [
      '&lt;- &nbsp;',
      '\x1b[31mred',
      'a\\_b\\[',
      '\u00a0',
      '*** END CFG',
      '==== a',
      'x\r> y',
      '```',
    ];
    const constants = strings.map(
      (each, index) => `      v${100 + index} <- Constant(#${each}) T{_OneByteString}\n`,
    );
    const dump = clean.replace('      v24 <-', `${constants.join('')}      v24 <-`);
    for (const text of [dump, dump.split('\n').slice(2, -2).join('\n')]) {
      expect(splitGraphs(text).pieces.map((piece) => sourceOfPiece(piece).text)).to.deep.equal([
        text.trimEnd(),
      ]);
    }
  });

  for (const name of ['dumps/corners/aot-2.17.6.txt.gz', 'dumps/corners/jit-3.12.1.txt.gz']) {
    it(`keeps the strings and cut lines of ${name} under a prefix and CRLF`, () => {
      const text = corpusText(name);
      const texts = (input) => splitGraphs(input).pieces.map((piece) => sourceOfPiece(piece).text);
      expect(texts(CHANGES['logcat brief'](text))).to.deep.equal(texts(text));
      expect(texts(CHANGES.CRLF(text))).to.deep.equal(texts(text));
    });
  }

  it("points into the user's file", () => {
    const paste = `Look:\n\n${prefixed(() => 'I/flutter (12345): ')(clean).replaceAll('\n', '\n\n')}`;
    const source = sourceOfPiece(splitGraphs(paste).pieces[0]);
    const { line, column } = locate(source, source.text.indexOf('DartReturn'));
    expect(paste.split('\n')[line - 1].slice(column - 1)).to.equal('DartReturn:34(v5)');
  });

  it('keeps apart the graphs that two threads log in turns', () => {
    const [a, b] = [clean, second].map((text) => text.trimEnd().split('\n'));
    const log = a.map((line, index) => `E/DartVM  ( 1): ${line}\nE/DartVM  ( 2): ${b[index]}\n`).join('');
    expect(meaning(log)).to.deep.equal(meaning(clean + second));
  });

  it("drops PowerShell's error record after the first line", () => {
    const record =
      'At line:1 char:1\n+ dart app.dart 2> out.txt\n+ ~~~~\n    + CategoryInfo : NotSpecified\n \n';
    expect(meaning(`dart : ${clean.replace('\n', `\n${record}`)}`)).to.deep.equal(meaning(clean));
  });

  it('takes two fragments with the same blocks for two graphs', () => {
    expect(verdicts(`Before:\n${fragment}and after:\n${fragment}`)).to.deep.equal([
      'incomplete',
      'incomplete',
    ]);
  });

  it('takes a lone instruction for a graph only when there is no other', () => {
    const instruction = 'v5 <- LoadField(v2 . x)\n';
    expect(verdicts(instruction)).to.deep.equal(['incomplete']);
    expect(verdicts(`${instruction}is in:\n${clean}`)).to.deep.equal(['valid']);
    expect(verdicts(`${unframed}\nInlining:\n    ${instruction}`)).to.deep.equal(['valid']);
  });

  it('finds the pass of a graph with no name line', () => {
    const nameless = clean.replace(/==== .*\n/, '');
    for (const text of [nameless, nameless.replace(/\*\*\*.*\n/g, '')]) {
      expect(readGraphs(text, { pass: 'AllocateRegisters' }).graphs).to.have.length(1);
    }
  });

  it('keeps an excerpt of disassembly whole, and does not see one in the comments of S-expressions', () => {
    const excerpt = corpusText('pastes/incomplete-disassembly.txt').split('\n').slice(1, 22).join('\n');
    expect(splitGraphs(excerpt).pieces.map((piece) => sourceOfPiece(piece).text)).to.deep.equal([excerpt]);
    expect(verdicts(excerpt)).to.deep.equal(['incomplete']);
    expect(meaning(`;; B5\n${samples['S-expressions']}`)).to.deep.equal(meaning(samples['S-expressions']));
  });

  it("does not take a program's banners or JSON for graphs", () => {
    expect(verdicts(`==== Results ====\n==== done\n{"ok": true}\n{\n${clean}(1, 2)\n`)).to.deep.equal([
      'valid',
    ]);
  });

  it('reads JSON that was pretty-printed, sorted or put in an array', () => {
    const objects = samples.JSON.trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    const sorted = objects.map((each) =>
      Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))),
    );
    const texts = [objects, sorted].flatMap((list) => [
      JSON.stringify(list),
      JSON.stringify(list, undefined, 2),
      list.map((each) => JSON.stringify(each, undefined, 2)).join('\n'),
    ]);
    for (const text of texts) {
      expect(meaning(text)).to.deep.equal(meaning(samples.JSON));
      expect(readGraphs(text, { function: 'Duck.', pass: 'AllocateRegisters' }).graphs).to.have.length(1);
    }
  });
});
