import { sourceOf } from '../../lib/diagnostics/source.js';
import { readVmText } from '../../lib/formats/vm-text/read.js';
import { expectNoErrors } from './diagnostics.js';

/** The graph of one text dump or fragment. */
export function textGraph(text: string) {
  const { graph, diagnostics } = readVmText(sourceOf(text));
  expectNoErrors(diagnostics);
  return graph!;
}

/** A dump that dartil wrote, as the VM alone prints it. */
export function withoutComments(dump: string): string {
  return dump.replace(/^\/\/ dartil .*\n| \/\/ dartil \{.*/gm, '');
}
