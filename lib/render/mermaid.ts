import { type Diagram, type DiagramEdge, type DiagramNode, EDGE_LABELS, nestingOf } from './diagram.js';
import { plainLinesOf, printable } from './lines.js';
import { LIGHT } from './palette.js';

// Mermaid interprets HTML, Markdown, formulas, icons, links and directives in a label. So any character that might
// start one is written as a numeric entity.
const SPECIAL = /[^\p{L}\p{N} ,.()=+/?!-]|^[^\p{L}]|(?<=www)\./gu;

// Our lines are already wrapped, so Mermaid must not wrap them again.
const SETTINGS = { flowchart: { wrappingWidth: 1200 } };

// The defaults of Mermaid's `maxTextSize` and `maxEdges`, which only the site that shows a diagram can raise.
const MOST_CHARACTERS = 50_000;
const MOST_EDGES = 500;
const EDGE_LINE = /^ {2}n\d+ [-=]/gm;

/** Why Mermaid would show an error in place of this flowchart, if it would. */
export function whyMermaidRefuses(text: string): string | undefined {
  const sizes = [
    [text.length, MOST_CHARACTERS, 'characters'],
    [text.match(EDGE_LINE)?.length ?? 0, MOST_EDGES, 'edges'],
  ] as const;
  const [size, most, unit] = sizes.find(([size, most]) => size > most) ?? [];
  return unit && `it has ${size} ${unit}, and Mermaid draws at most ${most}; use --to svg or --to dot`;
}

export function diagramToMermaid(diagram: Diagram): string {
  const { nodes, groups, edges } = diagram;
  const body = nestingOf(diagram).map((step) => {
    if (step.kind === 'close') return '  end';
    if (step.kind === 'node') return `  n${step.index}${nodeShape(nodes[step.index]!, diagram)}`;
    return `  subgraph g${step.index} ["${escapeLabel(groups[step.index]!.label)}"]`;
  });
  return [
    'flowchart TD',
    `  %% ${printable(diagram.title).replaceAll('%%', '% % ').replace(/^$/, 'untitled')}`,
    `  %%{init: ${JSON.stringify(SETTINGS)}}%%`,
    ...body,
    ...edges.map((edge) => `  n${edge.from} ${arrowOf(edge)} n${edge.to}`),
    ...groups.map((_, index) => `  style g${index} fill:${LIGHT.loop}18,stroke:${LIGHT.loop}`),
    '  classDef default font-family:monospace',
    '  classDef missing stroke-dasharray:4 3\n',
  ].join('\n');
}

function escapeLabel(text: string): string {
  return printable(text).replace(SPECIAL, (character) => `#${character.codePointAt(0)};`);
}

function nodeShape(node: DiagramNode, { columns }: Diagram): string {
  const label = plainLinesOf(node, columns).map(escapeLabel).join('<br/>');
  return `["${label || ' '}"]${node.isMissing ? ':::missing' : ''}`;
}

function arrowOf({ kind, isBack }: DiagramEdge): string {
  const label = EDGE_LABELS[kind];
  const arrow = kind === 'exceptional' || kind === 'weak' ? '-.->' : isBack ? '==>' : '-->';
  return label === undefined ? arrow : `${arrow}|${label}|`;
}
