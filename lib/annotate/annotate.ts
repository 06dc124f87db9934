/* Adds to the graphs that the VM printed what its other output tells of them. */
import { sourceOf } from '../diagnostics/source.js';
import { CompilationNumbering } from '../dump/numbering.js';
import { plainGraphOf, printAnnotated } from '../formats/vm-text/annotation-syntax.js';
import { readVmText } from '../formats/vm-text/read.js';
import type { FlowGraph } from '../il/graph.js';
import { parsePassName } from '../vm/passes.js';
import { hiddenPartFiller } from './hidden/fill.js';
import { OriginFinder } from './origins.js';
import type { FunctionRecord, ProgramRecords } from './records.js';

const INLINING_ID = / iid: -?\d+(?=$| \/\/ dartil \{)/gm;
const GRAPH = /^\*\*\* BEGIN CFG\n.*?^\*\*\* END CFG$/gms;

const read = (text: string): FlowGraph | undefined => readVmText(sourceOf(text)).graph;

/**
 * `text` is what some run printed while it compiled this function to the same code: graphs of any passes, with
 * inlining ids, and whatever stands between them.
 */
export function annotate(text: string, record: FunctionRecord, program: ProgramRecords): string {
  const final = read(record.real());
  if (final === undefined) return text.replace(INLINING_ID, '');
  const origins = new OriginFinder(record, program, final);
  const fillHiddenParts = hiddenPartFiller(record, program, final);
  const numbering = new CompilationNumbering(() => {});
  let isBeforeInlining = false;
  const annotated = text.replace(GRAPH, (graphText) => {
    const known = read(graphText);
    if (known === undefined) return graphText;
    const { name, functionKind, pass } = known;
    const { role } = numbering.number({
      name,
      functionKind,
      pass,
      format: 'text',
      file: '',
      line: 1,
      content: known.source!,
    });
    numbering.settle();
    // The graphs of a callee that is being inlined have none of the function's numbers.
    if (role !== 'main' || name !== record.name) return graphText;
    const { landmark, when } = parsePassName(pass ?? '');
    if (landmark === 'optimized-start' || landmark === 'inliner')
      isBeforeInlining = landmark !== 'inliner' || when === 'before';
    const plain = plainGraphOf(known);
    origins.assign(known, isBeforeInlining);
    fillHiddenParts(known);
    known.facts.add('annotated');
    return printAnnotated(plain, known);
  });
  return annotated.replace(INLINING_ID, '');
}
