/* Adds to the graphs that the VM printed what its other output tells of them. */
import { sourceOf } from '../diagnostics/source.js';
import { CompilationNumbering } from '../dump/numbering.js';
import { plainGraphOf, printAnnotated } from '../formats/vm-text/annotations.js';
import { readVmText } from '../formats/vm-text/read.js';
import { codeBytesOf, type FlowGraph } from '../il/graph.js';
import { stageBoundsOf } from '../vm/facts.js';
import { parsePassName } from '../vm/passes.js';
import { hiddenPartFiller } from './hidden/fill.js';
import { OriginFinder } from './origins.js';
import type { FunctionRecord, ProgramRecords, SourceRecords } from './records.js';

const INLINING_ID = / iid: -?\d+(?=$| \/\/ dartil \{)/gm;
export const GRAPH = /^\*\*\* BEGIN CFG\n.*?^\*\*\* END CFG$/gms;

const read = (text: string): FlowGraph | undefined => readVmText(sourceOf(text)).graph;

export function withoutInliningIds(text: string): string {
  return text.replace(INLINING_ID, '');
}

/** A graph's first two lines, of which the second names its pass. */
const HEADING = /^.*\n((?:Before|After) .*)\n/;

/** Has `fill` complete each graph of the function's own compilation, and writes what it added into the text. */
function annotateEach(
  text: string,
  ownName: string,
  fill: (graph: FlowGraph, isBeforeInlining: boolean) => void,
): string {
  const numbering = new CompilationNumbering(() => {});
  let isBeforeInlining = false;
  // Four passes in five leave a graph as it was, and at the same stage it then gets the same annotations.
  let last: { body: string; stage: string; graph: FlowGraph; annotated: string } | undefined;
  return text.replace(GRAPH, (graphText) => {
    const [heading = '', statedPass] = HEADING.exec(graphText) ?? [];
    const body = graphText.slice(heading.length);
    const earlier = statedPass !== undefined && last?.body === body ? last : undefined;
    const named = earlier?.graph ?? read(graphText);
    if (named === undefined) return graphText;
    const { name, functionKind } = named;
    const pass = earlier === undefined ? named.pass : statedPass;
    const content = sourceOf(graphText);
    const { role } = numbering.number({
      name,
      functionKind,
      pass,
      format: 'text',
      file: '',
      line: 1,
      content,
    });
    numbering.settle();
    // The graphs of a callee that is being inlined have none of the function's numbers.
    if (role !== 'main' || name !== ownName) return graphText;
    const { landmark, when } = parsePassName(pass ?? '');
    if (landmark === 'optimized-start' || landmark === 'inliner')
      isBeforeInlining = landmark !== 'inliner' || when === 'before';
    const { least, greatest } = stageBoundsOf(pass ?? '');
    const stage = `${least} ${greatest} ${isBeforeInlining}`;
    if (earlier?.stage === stage) return heading + earlier.annotated;
    const graph = earlier === undefined ? named : read(graphText)!;
    const plain = plainGraphOf(graph);
    fill(graph, isBeforeInlining);
    graph.facts.add('annotated');
    last = { body, stage, graph, annotated: printAnnotated(plain, graph).slice(heading.length) };
    return heading + last.annotated;
  });
}

/**
 * `text` is what some run printed while it compiled this function to the same code: graphs of any passes, with
 * inlining ids, and whatever stands between them.
 */
export function annotate(text: string, record: FunctionRecord, program: ProgramRecords): string {
  const final = read(record.real());
  if (final === undefined) return withoutInliningIds(text);
  const origins = new OriginFinder(record, program, final);
  const fillHiddenParts = hiddenPartFiller(record, program, final);
  return withoutInliningIds(
    annotateEach(text, record.name, (graph, isBeforeInlining) => {
      origins.assign(graph, isBeforeInlining);
      fillHiddenParts(graph);
      if (graph.facts.has('registers_allocated')) graph.codeBytes = codeBytesOf(final);
    }),
  );
}

/** The same with origins alone, which is all that a run of the JIT can tell. */
export function annotateOrigins(text: string, record: FunctionRecord, program: SourceRecords): string {
  const final = read(record.real());
  if (final === undefined) return withoutInliningIds(text);
  const origins = new OriginFinder(record, program, final);
  return withoutInliningIds(annotateEach(text, record.name, (...graph) => origins.assign(...graph)));
}

/**
 * The final graph with its hidden parts, for one who asks only what the function does. That saves finding origins,
 * and writing the graph as text to be read again, which are most of the work of `annotate`.
 */
export function filledGraphOf(record: FunctionRecord, program: ProgramRecords): FlowGraph | undefined {
  const final = read(record.real());
  if (final === undefined) return undefined;
  hiddenPartFiller(record, program, final)(final);
  final.facts.add('annotated');
  return final;
}
