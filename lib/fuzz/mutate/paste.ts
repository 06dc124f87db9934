/* What people and their tools do to a text dump on its way into a bug report. */
import { isBlockHeader } from '../../formats/vm-text/lines.js';
import type { Random } from '../../common/random.js';

/** A line of a paste. */
interface PastedLine {
  readonly text: string;
  /** It held an instruction or a block's header in the dump, and still holds all of that. */
  readonly isIl: boolean;
}

type Lines = readonly PastedLine[];

interface Paste {
  readonly text: string;
  /** The numbers of the lines that hold an instruction or a block's header. */
  readonly ilLines: readonly number[];
  /** Nothing was done that could pass for a fault of the graph. */
  readonly isFaithful: boolean;
}

const other = (text: string): PastedLine => ({ text, isIl: false });

function rewritten(lines: Lines, change: (text: string, at: number) => string): Lines {
  return lines.map((line, at) => ({ ...line, text: change(line.text, at) }));
}

/** Without the graph's first block, so that nothing can take it for whole. */
function excerpt(random: Random, lines: Lines): Lines {
  const first = lines.findIndex(({ isIl }) => isIl) + 1;
  const from = first + random.below(Math.max(1, lines.length - first));
  return lines.slice(from, from + random.between(1, 30)).filter(({ text }) => !text.startsWith('***'));
}

const instructionsIn = (lines: Lines): Lines =>
  lines.filter(({ text, isIl }) => isIl && !isBlockHeader(text));

const SEPARATORS = [
  '==>',
  '->',
  '→',
  'becomes',
  'After:',
  'vs.',
  '// after',
  '--- after ---',
  'is turned into',
];
const ELISIONS = ['...', '    ...', '[...]', '…', '<snip>'];
const PROSE = [
  '',
  'Why is this slow?',
  'and then',
  '(see above)',
  'hello from the program',
  '{',
  '}',
  'Thanks!',
];

/** Machine code of x64, ia32, arm64 and arm, with its bytes. */
const MACHINE_CODE: readonly (readonly [bytes: string, text: string])[][] = [
  [
    ['488b480f', 'movq rcx,[rax+0xf]'],
    ['0f8631000000', 'jna 0x00007f9e849321eb'],
    ['c3', 'ret'],
  ],
  [
    ['8b4d08', 'mov ecx,[ebp+0x8]'],
    ['f20f59d1', 'mulsd xmm2,xmm1'],
    ['52', 'push edx'],
  ],
  [
    ['f9402350', 'ldr tmp, [thr, #64]'],
    ['1e612800', 'fadd v0, v0, v1'],
    ['54000109', 'bls +32'],
  ],
  [
    ['e92d4800', 'stmdb sp!, {fp, lr}'],
    ['e0910001', 'adds r0, r1, r1'],
    ['eafffff6', 'b ->loop'],
  ],
];

/** How the VM, gdb and objdump print a comment and a machine instruction, and what people leave of that. */
const LISTING_STYLES: readonly {
  comment(text: string, at: number): string;
  code(address: string, bytes: string, text: string): string;
}[] = [
  {
    comment: (text) => `        ;; ${text}`,
    code: (at, bytes, text) => `0x${at}    ${bytes.padEnd(22)} ${text}`,
  },
  { comment: (text) => `        ;; ${text}`, code: (at, _, text) => `0x${at}    ${text}` },
  { comment: (text) => `;; ${text}`, code: (_, __, text) => `  ${text}` },
  {
    comment: (text) => `; ${text}`,
    code: (at, bytes, text) => `  ${at}:\t${bytes.replace(/..(?=.)/g, '$& ')} \t${text}`,
  },
  {
    comment: (text, at) => `${68_000 + at}   ${text}`,
    code: (at, _, text) => `   0x${at} <+12>:    ${text}`,
  },
];

function asListing(random: Random, lines: Lines): Lines {
  const style = random.pick(LISTING_STYLES);
  const machineCode = random.pick(MACHINE_CODE);
  return lines.flatMap((line, at) => {
    const plain = line.text.replace(/^\s*(?:\d+:\s+|;; )?/, '');
    // The VM lists no code for what a header defines.
    if (!line.isIl || /^ {6}[v(]/.test(line.text)) return [];
    const comment = isBlockHeader(plain) ? plain.slice(0, plain.indexOf('[')) : plain;
    const code = random.some(2, () =>
      other(style.code((0x7f0000 + 16 * at).toString(16), ...random.pick(machineCode))),
    );
    const label = random.oneIn(8) ? [other(`L${at}:`)] : [];
    return [{ text: style.comment(comment, at), isIl: !isBlockHeader(plain) }, ...label, ...code];
  });
}

type Edit = (random: Random, lines: Lines) => Lines;

/** What is left of a valid graph after one of these is never invalid. */
const FAITHFUL_EDITS: readonly Edit[] = [
  (_, lines) => lines,
  (random, lines) => lines.slice(0, random.between(1, lines.length)),
  excerpt,
  (random, lines) =>
    lines.toSpliced(
      random.between(3, Math.max(3, lines.length - 2)),
      random.between(1, 4),
      other(random.pick(ELISIONS)),
    ),
  (random, lines) => random.shuffled(instructionsIn(lines)).slice(0, random.between(1, 12)),
  (random, lines) => [...excerpt(random, lines), other(random.pick(SEPARATORS)), ...excerpt(random, lines)],
  (random, lines) => [
    ...lines,
    other('*** END CFG'),
    other(random.pick(PROSE)),
    ...instructionsIn(excerpt(random, lines)),
  ],
  (random, lines) => asListing(random, lines),
  (random, lines) => excerpt(random, asListing(random, lines)),
];

const CARELESS_EDITS: readonly Edit[] = [
  (random, lines) => random.shuffled(lines),
  (random, lines) => lines.filter(() => !random.oneIn(3)),
  (random, lines) =>
    lines.flatMap((line) =>
      random.oneIn(4) ? [other(random.pick([...PROSE, ...SEPARATORS, '```'])), line] : line,
    ),
  (random, lines) => lines.toSpliced(random.below(lines.length), 0, ...excerpt(random, lines)),
  (random, lines) => lines.toSpliced(random.below(lines.length), 0, ...lines),
  (random, lines) =>
    rewritten(lines, (text) =>
      random.oneIn(6) ? random.pick(['// ', ';; ', '- ', 'hot: ', 'see ', '# ', '/* ']) + text : text,
    ),
];

const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const fenced = (lines: Lines, opening: string, closing: string): Lines => [
  other(opening),
  ...lines,
  other(closing),
];
const share = (random: Random): string => (random.below(2000) / 100).toFixed(2);

const DECORATIONS: readonly Edit[] = [
  (_, lines) => lines,
  (random, lines) => [
    other(random.pick(PROSE.slice(0, 4))),
    ...fenced(lines, '```', '```'),
    other('Thanks!'),
  ],
  (_, lines) => rewritten(lines, (text) => text.trimStart()),
  (_, lines) => rewritten(lines, (text) => `> ${text}`),
  (_, lines) => rewritten(lines, (text) => `I/flutter ( 1234): ${text}`),
  (random, lines) =>
    rewritten(lines, (text) => (random.oneIn(2) ? `${share(random)}% ` : '').padStart(8) + text),
  (random, lines) =>
    rewritten(lines, (text) => `${(random.oneIn(2) ? share(random) : '').padStart(7)} │ ${text}`),
  (_, lines) =>
    fenced(
      rewritten(lines, (text) => `<span class="line">${escaped(text)}</span>`),
      '<pre><code>',
      '</code></pre>',
    ),
  (_, lines) =>
    fenced(
      rewritten(lines, (text) => escaped(text).replace(/\b[vB]\d+|\b[A-Z]\w+/g, '<span class="n">$&</span>')),
      '<div class="highlight"><pre>',
      '</pre></div>',
    ),
];

/** Cuts, shuffles and decorates one graph of a text dump. `isIl` tells which of its lines, from 1, hold IL. */
export function asPaste(random: Random, dump: string, isIl: (line: number) => boolean): Paste {
  const original = dump
    .trimEnd()
    .split('\n')
    .map((text, at) => ({ text, isIl: isIl(at + 1) }));
  let lines = random.pick(FAITHFUL_EDITS)(random, original);
  const isFaithful = !random.oneIn(3);
  if (!isFaithful)
    for (const edit of [random.pick(CARELESS_EDITS), ...random.some(1, () => random.pick(CARELESS_EDITS))])
      lines = edit(random, lines);
  lines = random.pick(DECORATIONS)(random, lines);
  return {
    text: lines.map(({ text }) => `${text}\n`).join(''),
    ilLines: lines.flatMap((line, at) => (line.isIl ? at + 1 : [])),
    isFaithful,
  };
}
