import { sourceOf } from '../../lib/diagnostics/source.js';
import { readVmText } from '../../lib/formats/vm-text/read.js';
import { expectNoErrors } from './diagnostics.js';

/** The graph of one text dump or fragment. */
export function textGraph(text: string) {
  const { graph, diagnostics } = readVmText(sourceOf(text));
  expectNoErrors(diagnostics);
  return graph!;
}
