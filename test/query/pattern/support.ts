import { expect } from 'chai';
import { noteText } from '../../../lib/diagnostics/diagnostic.js';
import { readGraphs } from '../../../lib/dump/read.js';
import type { FlowGraph } from '../../../lib/il/graph.js';
import { checkPattern } from '../../../lib/query/pattern/check.js';
import { parsePattern } from '../../../lib/query/pattern/parse.js';
import type { SList } from '../../../lib/sexp/tree.js';

export const COUNTER = `
  (def ?length (LoadField ?list (Slot TypedDataBase.length)))
  (def ?i (Phi 0 ?next))
  (def ?next (BinaryInt64Op + ?i 1))`;

export function check(graph: FlowGraph, text: string) {
  const parsed = parsePattern(text);
  expect(parsed, text).not.to.have.property('message');
  return checkPattern(graph, parsed.pattern!);
}

/** `yes`, or the rule of the failure. */
export const answer = (graph: FlowGraph, text: string) => check(graph, text)?.rule ?? 'yes';

export const notesOf = (graph: FlowGraph, text: string) => check(graph, text)!.notes!.map(noteText);

/** A graph of VM text with one block, which has two parameters `v2` and `v3`, and returns the first. */
export function textGraph(lines: readonly string[], constants: readonly string[] = []): FlowGraph {
  const text = [
    '*** BEGIN CFG',
    'After AllocateRegisters',
    '==== file:///a.dart_::_f (RegularFunction)',
    '  0: B0[graph]:0 {',
    ...constants.map((line) => `      ${line}`),
    '}',
    '  2: B1[function entry]:2 {',
    '      v2 <- Parameter(0 @rdi) T{*?}',
    '      v3 <- Parameter(1 @rsi) T{*?}',
    '}',
    ...[...lines, 'DartReturn:4(v2)'].map((line, at) => `${4 + 2 * at}:     ${line}`),
    '*** END CFG',
  ];
  return readGraphs(`${text.join('\n')}\n`).graphs[0]!;
}

export const listsIn = ({ elements }: SList) => elements.filter((each) => each.kind === 'list');
