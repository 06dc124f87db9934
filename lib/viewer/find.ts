/* Finds text in a scene. */
import { locate } from '../diagnostics/source.js';
import { printInstruction } from '../formats/vm-text/print.js';
import { Block } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import { textOf } from '../render/diagram.js';
import { rowOf, type Scene, type SceneRow } from './scene.js';
import { type Subject, subjectsOf } from './subject.js';

const ANNOTATION = / \/\/ dartil \{.*/;

const plain = (text: string): string =>
  text.replace(ANNOTATION, '').replace(/\s+/g, ' ').trim().toLowerCase();

/** A subject as the dump has it, and as `diff` and a disassembly print it. */
function spellingsOf(subject: Subject, { source }: FlowGraph, hasLines: boolean): string[] {
  const line =
    hasLines && source !== undefined && subject.offset >= 0 ? locate(source, subject.offset).lineText : '';
  const code = (subject.code ?? []).map((each) =>
    each.kind === 'instruction' ? `${each.address} ${each.bytes} ${each.text}` : '',
  );
  if (subject instanceof Block) return [line, ...code];
  const brief = { environments: false, deoptIds: false, types: false, ranges: false };
  return [line, `;; ${printInstruction(subject, {})}`, printInstruction(subject, brief), ...code];
}

/**
 * The rows that show some text, in reading order. If none does, those that would if nothing were left out, since the
 * text may have been copied from the dump. `hasLines` is false for JSON, which has a whole graph on one line.
 */
export function findRows(scene: Scene, graph: FlowGraph, query: string, hasLines: boolean): SceneRow[] {
  const wanted = plain(query);
  if (wanted === '') return [];
  const rows = [...scene.places.keys()];
  const visible = rows.filter(({ spans }) => plain(textOf(spans)).includes(wanted));
  if (visible.length > 0) return visible;
  const holders = subjectsOf(graph).filter((subject) =>
    spellingsOf(subject, graph, hasLines).some((text) => plain(text).includes(wanted)),
  );
  const found = new Set(holders.map((subject) => rowOf(scene, subject)));
  return rows.filter((row) => found.has(row));
}
