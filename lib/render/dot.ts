import { type Diagram, type DiagramEdge, type DiagramNode, EDGE_LABELS, nestingOf } from './diagram.js';
import { plainLinesOf, printable } from './lines.js';
import { LIGHT } from './palette.js';

const LOOP_FILL = `${LIGHT.loop}18`;
// Graphviz's scanner refuses a string of more than 16,384 bytes, but joins strings with `+`.
const STRING_PIECE = /.{1,1000}/gsu;

export function diagramToDot(diagram: Diagram): string {
  const { nodes, groups, edges } = diagram;
  const body = nestingOf(diagram).map((step) => {
    if (step.kind === 'close') return '  }';
    if (step.kind === 'node') return `  n${step.index} [${nodeAttributes(nodes[step.index]!, diagram)}];`;
    const label = quote(groups[step.index]!.label);
    return `  subgraph cluster_${step.index} { label=${label}; labeljust=r; style=filled; fillcolor="${LOOP_FILL}"; pencolor="${LIGHT.loop}";`;
  });
  return [
    'digraph {',
    `  graph [label=${quote(diagram.title)}, labelloc=t, labeljust=l, fontname=monospace, fontsize=10];`,
    '  node [shape=box, style=filled, fillcolor=white, fontname=monospace, fontsize=10];',
    '  edge [fontname=monospace, fontsize=10];',
    ...body,
    ...edges.map((edge) => `  n${edge.from} -> n${edge.to}${edgeAttributes(edge)};`),
    '}\n',
  ].join('\n');
}

/** In a label a backslash starts an escape and an ampersand an entity. `end` is an escape, added as it is. */
function quote(text: string, end = ''): string {
  const pieces = (printable(text).match(STRING_PIECE) ?? ['']).map((piece) =>
    piece.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;'),
  );
  return `"${pieces.join('" + "')}${end}"`;
}

function nodeAttributes(node: DiagramNode, { columns }: Diagram): string {
  const lines = plainLinesOf(node, columns).map((line) => quote(line, '\\l'));
  const style = node.isMissing ? ', style=dashed' : node.loopDepth ? `, fillcolor="${LOOP_FILL}"` : '';
  return `label=${lines.join('\n    + ')}${style}`;
}

function edgeAttributes({ kind, isBack }: DiagramEdge): string {
  const label = EDGE_LABELS[kind];
  const attributes = label === undefined ? [] : [`label=${label}`];
  if (kind === 'weak') attributes.push('style=dotted');
  else if (kind !== 'plain') attributes.push(`color="${LIGHT[kind]}"`, `fontcolor="${LIGHT[kind]}"`);
  if (kind === 'exceptional') attributes.push('style=dashed');
  if (isBack) attributes.push('penwidth=2', 'constraint=false');
  return attributes.length === 0 ? '' : ` [${attributes.join(', ')}]`;
}
