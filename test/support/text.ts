import { expect } from 'chai';
import { sourceOf } from '../../lib/diagnostics/source.js';
import { readVmText } from '../../lib/formats/vm-text/read.js';

/** The graph of one text dump or fragment. */
export function textGraph(text: string) {
  const { graph, diagnostics } = readVmText(sourceOf(text));
  expect(diagnostics.filter(({ severity }) => severity === 'error')).to.deep.equal([]);
  return graph!;
}
