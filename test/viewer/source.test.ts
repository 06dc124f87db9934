import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'chai';
import { checksumOf } from '../../lib/dart/checksum.js';
import { readPiece, splitGraphs } from '../../lib/dump/read.js';
import { jumpTargetOf } from '../../lib/explain/code-origins.js';
import { pageContentsOf } from '../../lib/node/page-contents.js';
import { pageHolding } from '../../lib/node/page.js';
import { dartil, scratchFolder } from '../support/cli.js';
import { describeWithSdk } from '../support/sdk.js';
import { DUMPS, describeViewer, pageOf, section } from './driver.js';

const PROGRAM = `int at(List<int> list, int i) => list[i]; // <img src=x>

const secret = 'not in any graph';

int sum(List<int> list, int n) {
  var total = 0;
  for (var i = 0; i < n; i++) {
    total += at(list, i);
  }
  return total;
}
`;

const [SUM, AT] = ['sum', 'at'].map((name) => `file:///app.dart_::_${name}`) as [string, string];

/** `sum` before and after a pass that removes a copy of its bounds check, and then its machine code. */
function dumpOf(file: string): string {
  const place = `file ${JSON.stringify(file)}, checksum "${checksumOf(PROGRAM)}"`;
  const graph = (pass: string, extra: string) =>
    `*** BEGIN CFG
After ${pass}
==== ${SUM} (RegularFunction)
// dartil { facts (annotated), }
// dartil { frame (0 "${SUM}" { ${place}, }), }
// dartil { frame (1 "${AT}" { ${place}, caller 0, line 8, }), }
B0[graph]:0 {
      v0 <- UnboxedConstant(#0) int64
      v1 <- UnboxedConstant(#1) int64
}
B1[function entry]:2 {
      v2 <- Parameter(0) T{_Int64List}
      v3 <- Parameter(1) int64
}
    v4 <- LoadField(v2 . TypedDataBase.length {final}) T{_Smi} @1 1
    v5 <- UnboxInt64(v4) int64 @1 1
    goto:4 B2
B2[join]:6 pred(B1, B3) {
      v6 <- phi(v0, v9) alive int64
      v7 <- phi(v0, v10) alive int64
}
    Branch if RelationalOp(<, v7, v3) T{bool} goto (3, 4) @0 7
B3[target]:8
    GenericCheckBound:10(v5, v7) int64 @1 1
${extra}    v8 <- LoadIndexed([_Int64List] v2, v7) int64 @1 1
    v9 <- BinaryInt64Op(+ [tr], v6, v8) int64 @0 8
    v10 <- BinaryInt64Op(+ [tr], v7, v1) int64 @0 7
    goto:14 B2
B4[target]:16
    DartReturn:18(v6) @0 10
*** END CFG
`.replace(/@(\d \d+)$/gm, '// dartil { origin ($1), }');
  const code = `Code for optimized function '${SUM}' (RegularFunction) {
        ;; B2
        ;; Branch if RelationalOp(<, v7, v3) T{bool} goto (3, 4)
0x0    7d0c                   jge +14
        ;; B3
        ;; GenericCheckBound:10(v5, v7) int64
0x2    730b                   jnc +13
        ;; v8 <- LoadIndexed([_Int64List] v2, v7) int64
0x4    488b1cd7               movq rbx,[rdi+rdx*8]
        ;; v9 <- BinaryInt64Op(+ [tr], v6, v8) int64
0x8    4803c390               addq rax,rbx
        ;; goto:14 B2
0xc    ebf2                   jmp -12
        ;; B4
        ;; DartReturn:18(v6)
0xe    c3                     ret
        ;; slow path check bound operation
0xf    e8fbffffff             call +0
}
`;
  return graph('LICM', '    GenericCheckBound:12(v5, v7) int64 @1 1\n') + graph('CSE', '') + code;
}

function unpackedText(page: string): string {
  const packed = readFileSync(page, 'utf8').matchAll(/<script type="text\/plain" id="[\w-]+">([^<]*)/g);
  return Array.from(packed, ([, base64]) => gunzipSync(Buffer.from(base64!, 'base64')).toString()).join();
}

describe('jumpTargetOf', () => {
  it('reads the jumps of each CPU, and no call', () => {
    const targets = {
      'jnz +16': 116,
      'jmp -4': 96,
      'jna 0x00000070': 112,
      'b.ls +8': 108,
      'beq -8': 92,
      'b 0x20': 32,
      'cbz r0, +12': 112,
      'tbnzw r0, #0, -12': 88,
      'bgeu a0, a1, +6': 106,
      'j +2': 102,
      'call +0': undefined,
      'bl +0': undefined,
      'jal +0': undefined,
      'jmp [rax+0x7]': undefined,
      'bic r0, r0, 4': undefined,
    };
    for (const [text, target] of Object.entries(targets))
      expect(jumpTargetOf({ kind: 'instruction', address: '0x64', bytes: '', text }), text).to.equal(target);
  });
});

describeViewer("the viewer's source, remarks and machine code", (viewer) => {
  const { open, visit, see, texts, click, press, isWithin } = viewer;
  const folder = scratchFolder();
  const [file, dump, profiled] = ['app.dart', 'app.txt', 'profiled.html'].map((name) =>
    join(folder, name),
  ) as [string, string, string];
  const attributes = (selector: string, name: string) =>
    viewer.page
      .locator(selector)
      .evaluateAll((all, name) => all.map((each) => each.getAttribute(name)), name);

  before(() => {
    writeFileSync(file, PROGRAM);
    writeFileSync(dump, dumpOf(file));
    const cold = dumpOf(file).replaceAll(SUM, 'file:///app.dart_::_cold');
    const inSum = (line: number) => ({ function: SUM, file, line });
    const stacks = [
      { places: [{ function: AT, file, line: 1 }, inSum(8)], count: 60 },
      { places: [inSum(8)], count: 10 },
      { places: [{ function: 'file:///app.dart_::_main', file, line: 20 }], count: 30 },
    ];
    const contents = pageContentsOf(splitGraphs(cold + dumpOf(file)).pieces, {
      withSource: true,
      profile: { method: 'a test', stacks },
      buildOf: () => undefined,
      read: (piece) => readPiece(piece).graph,
    });
    writeFileSync(profiled, pageHolding({ ...contents, against: [] }));
  });

  it("lights a line's instructions and their machine code, from pass to pass", async () => {
    await open([dump], '#pass=LICM');
    await see('.source', '// <img src=x>');
    await click('.line[data-line="8"]');
    expect(await attributes('.row.on-line', 'data-name')).to.deep.equal([
      'v4',
      'v5',
      'B3.0',
      'B3.1',
      'v8',
      'v9',
    ]);
    await press('ArrowRight', '5');
    await see('.line.current[data-line="8"]');
    expect(await attributes('.machine.on-line', 'data-address')).to.deep.equal(['0x2', '0x4', '0x8', '0xf']);
    await viewer.page.reload();
    await see(section('Slow path'), 'call');
    await press('n', 'n');
    await see('.row.selected.on-line[data-name=v5]');
  });

  it("lights an instruction's line, and each call that inlined it", async () => {
    await open([dump], '#pass=LICM&value=v8');
    expect(await texts('.chain button')).to.deep.equal(['at :1', 'sum :8']);
    expect(await attributes('.line.lit', 'data-line')).to.deep.equal(['8', '1']);
    await see('.line.current[data-line="1"]');
    await click('.chain button', 'sum');
    await press('ArrowRight');
    await see('h2', 'After CSE');
    await see('.line.current[data-line="8"]');
    await see('.row.selected[data-name=v8]');
  });

  it('holds only the functions shown, says so, and with --no-source holds none', async () => {
    const bare = join(folder, 'bare.html');
    expect(dartil(['view', dump, '-o', bare]).stderr).to.contain(
      'Dart source of 2 functions from 1 file; --no-source',
    );
    expect(unpackedText(bare)).to.contain('total += at').and.not.contain('secret');
    expect(dartil(['view', dump, '--no-source', '-o', bare]).stderr).to.not.contain('source');
    expect(unpackedText(bare)).to.contain('LoadIndexed').and.not.contain('total').and.not.contain('list[i]');
    await visit(bare, '#line=8');
    await see('.source', 'lacks the text');
    await see('.row.on-line[data-name=v9]');
  });

  it('puts remarks and shares on lines and instructions, and sorts by them', async () => {
    await visit(profiled);
    await see('h2', /^sum /);
    expect(await texts('#functions .option')).to.deep.equal(['sum app.dart170%', 'cold app.dart1']);
    expect((await texts('.line .time')).filter(Boolean)).to.deep.equal(['10%', '60%']);
    await see('.line[data-line="1"] + .aside', 'bounds-check');
    await see('.row[data-name="B3.0"]', /60% +bounds-check$/);
    await see('.row[data-name=v9]', /10%$/);
    await click(`${section('Remarks')} button`, 'bounds-check in a loop (60% of samples)');
    await see('.row.selected', 'GenericCheckBound');
    await press('ArrowLeft');
    await see(section('Remarks on the last pass'), 'bounds-check');
  });

  it('says what explain says, of a dump that it was made from or that was dropped on it', async () => {
    const name = `${DUMPS}/aot.txt`;
    const { remarks } = JSON.parse(dartil(['explain', name, '--json']).stdout) as {
      remarks: { function: string; message: string }[];
    };
    await open([name]);
    for (const isDropped of [false, true]) {
      if (isDropped) await viewer.dropFiles([['dropped.txt', readFileSync(name)]]);
      await see('h1', isDropped ? 'dropped' : 'aot');
      await viewer.page.getByLabel('Sort functions').selectOption('remarks');
      await viewer.page.waitForFunction(
        (count) =>
          [...document.querySelectorAll('#functions .remark')].reduce(
            (sum, each) => sum + Number(each.textContent),
            0,
          ) === count,
        remarks.length,
      );
      const counts = (await texts('#functions .remark')).map(Number);
      expect(counts).to.deep.equal(counts.toSorted((a, b) => b - a));
      await click('#functions .option');
      const [shown] = await texts('h2 b');
      expect(await texts(`${section('Remarks')} button > div:not(.dim)`)).to.have.members(
        remarks.filter((each) => each.function === shown).map(({ message }) => message.replaceAll('`', '')),
      );
    }
  });

  it('marks the pass that validate blames, with the counterexample', async () => {
    await open(['corpus/cases/miscompiled/store-through-view.txt']);
    await see('#passes .option', /^CSE.*wrong$/);
    await see('#functions .badge', 'wrong');
    await see('.row.removed:has(+ .finding)', 'v7 <- LoadIndexed');
    await see('.finding + .finding', /overlaps parameter 0.*returns 0.*returns 3/s);
    await see('.inspector', '0 agreed, 1 wrong');
    await press('ArrowLeft');
    expect(await texts('.finding, h2 .badge')).to.deep.equal([]);
  });

  it('follows jumps into a slow path and back, with absolute addresses too', async () => {
    await viewer.page.setViewportSize({ width: 1400, height: 300 });
    await open([`${DUMPS}/aot-disassembly.txt.gz`, '--function', 'tourLoop'], '#function=tourLoop&view=code');
    await click('.jump', 'slow path');
    await see('.box:has(.machine.selected)', /^slow path 1 CheckStackOverflowSlowPath, for B5.2/);
    expect(await isWithin('.machine.selected')).to.equal(true);
    await see('.statement', 'CheckStackOverflow');
    await press('j', 'j', 'j', 'j', 'j', 'Enter');
    await see('.machine.selected', 'cmpq rdx,rcx');
    await viewer.page.goBack();
    await see('.machine.selected', 'jmp');
  });

  it('gives all text a contrast of 4.5 to 1, in light and in dark', async () => {
    await visit(profiled, '#line=1');
    for (const key of ['n', 'o', '5', 'o']) {
      await press(key);
      expect(await viewer.page.evaluate(FAINT_TEXTS), key).to.deep.equal([]);
    }
    await viewer.openPasses('#function=tourLoop&pass=Canonicalize%234&value=v5');
    await see('#passes .quiet');
    for (const key of ['l', 'o']) {
      await press(key);
      expect(await viewer.page.evaluate(FAINT_TEXTS), key).to.deep.equal([]);
    }
  });

  describeWithSdk('of a program', (sdk) => {
    it('has its lines and machine code', async () => {
      await visit(
        pageOf(['corpus/cases/explain/inlined-lines.dart', '--sdk', sdk, '--function', 'hot']),
        '#line=inlined-lines.dart:7&view=code',
      );
      await see('.line.current', 'int at(int i) => b[i];');
      await see('.row.on-line', 'GenericCheckBound');
      await see('.machine.on-line .jump', 'slow path');
      await see('.aside', 'bounds-check');
    });
  });
});

/** Runs in the page. A canvas mixes the backgrounds behind each text, and then its colour on top, as the browser would. */
const FAINT_TEXTS = `(() => {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const paint = (colour, opacity = 1) => {
    Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    const [r, g, b] = Array.from(canvas.getImageData(0, 0, 1, 1).data, (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const faint = new Set();
  for (const element of document.querySelectorAll('.app :not(svg *, option, :disabled)')) {
    if (![...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
    const styles = [];
    for (let each = element; each !== null; each = each.parentElement) styles.unshift(getComputedStyle(each));
    const behind = styles.map((style) => paint(style.backgroundColor)).at(-1);
    const ink = paint(styles.at(-1).color, styles.reduce((product, style) => product * style.opacity, 1));
    const ratio = Math.max(ink / behind, behind / ink);
    if (ratio < 4.5) faint.add(ratio.toFixed(1) + ' ' + element.className + ' in ' + element.parentElement.className);
  }
  return [...faint];
})()`;
