import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { decodeXML } from 'entities';
import { VIEWS, writeDot, writeMermaid, writeSvg } from '../../lib/render/write.js';
import { corpusGraph, corpusGraphs } from '../support/corpus.js';
import { describeWithChromium, describeWithGraphviz } from '../support/program-suites.js';
import { textGraph } from '../support/text.js';
import { HOSTILE, HOSTILE_TEXT } from './samples.js';

const AOT = 'dumps/dart-3.12.1/aot.txt';
const withoutSpaces = (text: string) => text.replace(/\s/g, '');

describeWithChromium('writeSvg', (browser) => {
  async function open(svg: string) {
    const page = await browser().newPage();
    await page.goto(`data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`);
    return page;
  }

  it('keeps the text of a dump as text', async () => {
    const page = await open(writeSvg(textGraph(HOSTILE_TEXT)));
    const { text, tags } = await page.evaluate(() => ({
      text: document.documentElement.textContent,
      tags: [...new Set([...document.querySelectorAll('*')].map(({ tagName }) => tagName))],
    }));
    expect(tags).to.have.members(['svg', 'title', 'style', 'rect', 'text', 'tspan', 'g', 'path']);
    expect(withoutSpaces(text)).to.contain(withoutSpaces(HOSTILE)).and.contain('a\\x01b\\u202ec\\uffff');
    expect(text).to.contain('<i>"f"&x;\\, After <b>Pass</b>');
  });

  it('keeps every line inside its box', async () => {
    for (const name of ['main', 'tourConstants']) {
      const page = await open(writeSvg(corpusGraph(AOT, { function: name }), { show: ['types', 'ranges'] }));
      const room = await page.$$eval('.node text', (lines) =>
        lines.map(
          (line) =>
            line.parentElement!.firstElementChild!.getBoundingClientRect().right -
            line.getBoundingClientRect().right,
        ),
      );
      expect(room.length).to.be.above(20);
      expect(Math.min(...room)).to.be.within(0, 20);
    }
  });
});

describeWithGraphviz('writeDot', (dot) => {
  const run = (format: string, input: string) =>
    execFileSync(dot, [`-T${format}`], { input, encoding: 'utf8', maxBuffer: 1 << 28 });

  it('gives Graphviz every block and edge', () => {
    const graphs = corpusGraphs(AOT);
    const plain = run('plain', graphs.map((graph) => writeDot(graph)).join(''));
    const blocks = graphs.flatMap((graph) => graph.blocks);
    expect(plain.match(/^node /gm)).to.have.length(blocks.length);
    expect(plain.match(/^edge /gm)).to.have.length(blocks.flatMap((block) => block.predecessors).length);
  });

  it('keeps the text of a dump as text, in every view', () => {
    for (const view of VIEWS) {
      const svg = run('svg', writeDot(textGraph(HOSTILE_TEXT), { view, show: [] }));
      const shown = [...svg.matchAll(/<text [^>]*>([^<]*)</g)].map(([, text]) => decodeXML(text!)).join('');
      expect(shown).to.contain('<i>"f"&x;\\, After <b>Pass</b>');
      if (view !== 'dominators') expect(withoutSpaces(shown)).to.contain(withoutSpaces(HOSTILE));
    }
  });

  it('writes a block with more text than one string of DOT may hold', () => {
    const graph = textGraph(
      `B1[function entry]:2\n${'  CheckStackOverflow:8(stack=0, loop=0)\n'.repeat(600)}`,
    );
    expect(run('svg', writeDot(graph)).match(/>CheckStackOverflow/g)).to.have.length(600);
  });
});

describe('writeMermaid', () => {
  it('nests loops, labels branches and thickens back edges', () => {
    const text = writeMermaid(corpusGraph(AOT, { function: 'tourNestedLoops' }));
    expect(text).to.match(/^flowchart TD\n/);
    expect(text.match(/^ {2}(subgraph|end)\b/gm)!.join('')).to.equal('  subgraph  subgraph  end  end');
    expect(text.match(/-->\|T\|/g)).to.have.length(4);
    expect(text.match(/==>/g)).to.have.length(2);
  });

  it('writes by its code every character that Mermaid would interpret', () => {
    const label = /^ {2}n0\["(.*)"\]$/m
      .exec(writeMermaid(textGraph(HOSTILE_TEXT)))![1]!
      .replaceAll('<br/>', '');
    expect(label.replace(/#\d+;/g, '')).to.not.match(/["<>&#%*_`\\:;{}[\]]/);
    const decoded = label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(Number(code)));
    expect(withoutSpaces(decoded)).to.contain(withoutSpaces(HOSTILE));
  });
});
