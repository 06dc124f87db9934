import { append } from '../common/maps.js';
import { type Diagram, type DiagramEdge, textRow } from '../render/diagram.js';
import type { ProgramEdge, Entity } from './program.js';
import type { Reachability } from './reach.js';

/** Up to this many arrows, a selector's senders point straight at its methods. Beyond, it is a node between them. */
const MAX_DIRECT_ARROWS = 16;

/** The live functions that `include` accepts, and the calls between them. A guess is a weak edge. */
export function callGraphDiagram(
  reachability: Reachability,
  include: (entity: Entity) => boolean = () => true,
): Diagram {
  const functions = reachability.live.filter((entity) => entity.kind === 'function' && include(entity));
  const places = new Map(functions.map((entity, place) => [entity, place]));
  const nodes = functions.map(({ name, bytes }) => ({
    title: textRow(name),
    rows: bytes === undefined ? [] : [textRow(`${bytes} bytes`, 'faint')],
  }));
  const edges = new Map<string, DiagramEdge>();
  const draw = (from: number, to: number, isGuess: boolean): void => {
    const key = `${from} ${to}`;
    if (!isGuess || !edges.has(key)) edges.set(key, { from, to, kind: isGuess ? 'weak' : 'plain' });
  };

  const sourcesByHub = new Map<Entity, ProgramEdge[]>();
  for (const caller of functions) {
    for (const edge of reachability.edgesOf(caller)) {
      if (places.has(edge.to)) draw(places.get(caller)!, places.get(edge.to)!, edge.isGuess);
      else if (edge.to.kind !== 'function' && edge.to.kind !== 'class') {
        append(sourcesByHub, edge.to, edge);
      }
    }
  }
  for (const [hub, sources] of sourcesByHub) {
    const targets = edgesBeyond(reachability, hub).filter((edge) => places.has(edge.to));
    const arrows = sources.length * targets.length;
    if (arrows <= Math.max(MAX_DIRECT_ARROWS, sources.length + targets.length)) {
      for (const { from, isGuess } of sources) {
        for (const target of targets)
          draw(places.get(from)!, places.get(target.to)!, isGuess || target.isGuess);
      }
    } else {
      const place = nodes.push({ title: textRow(`(${hub.name})`, 'faint'), rows: [] }) - 1;
      for (const { from, isGuess } of sources) draw(places.get(from)!, place, isGuess);
      for (const { to, isGuess } of targets) draw(place, places.get(to)!, isGuess);
    }
  }
  return { title: 'Call graph', nodes, edges: [...edges.values()], groups: [] };
}

/** The edges into functions from a selector, field or group, and from the others that it leads to. */
function edgesBeyond(reachability: Reachability, hub: Entity): ProgramEdge[] {
  const hubs = new Set([hub]);
  const found: ProgramEdge[] = [];
  for (const next of hubs) {
    for (const edge of reachability.edgesOf(next)) {
      if (edge.to.kind === 'function') found.push(edge);
      else hubs.add(edge.to);
    }
  }
  return found;
}
