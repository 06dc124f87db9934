import { shortened } from '../../common/shortened.js';
import { type Diagnostic, diagnose } from '../../diagnostics/diagnostic.js';
import type { Source } from '../../diagnostics/source.js';
import { flatText, READABLE_ESCAPES } from '../../sexp/flat.js';
import { type Entry, type SExp, type SList, tagOf } from '../../sexp/tree.js';
import type { Malformed } from './context.js';
import { isBlockName } from './names.js';

const MAX_QUOTED = 60;

/** A node for a message, cut short if it is long. */
export function quoteNode(node: SExp): string {
  return shortened(flatText(node, READABLE_ESCAPES), MAX_QUOTED);
}

/** A list around a node, and the key or index at which the way down leaves it. */
interface Step {
  readonly list: SList;
  readonly at: string | number;
}

function contains(node: SExp, offset: number): boolean {
  return node.offset === offset || (node.kind === 'list' && node.offset < offset && offset <= node.close);
}

function pathTo(root: SExp, offset: number): Step[] {
  const path: Step[] = [];
  for (let node: SExp | undefined = root; node?.kind === 'list' && node.offset !== offset; ) {
    const list: SList = node;
    const entry: Entry | undefined = list.entries.find(({ value }) => contains(value, offset));
    const index = list.elements.findIndex((element) => contains(element, offset));
    path.push({ list, at: entry?.key ?? index });
    node = entry?.value ?? list.elements[index];
  }
  return path;
}

/** `as the deopt_id of FlowGraph`, `as operand 2 of Goto`, `in the env of Goto`. */
function roleOf(path: readonly Step[]): string {
  const depth = path.findLastIndex(({ list }) => /^(?:[A-Z]\w+|def|value)$/.test(tagOf(list) ?? ''));
  const step = path[depth];
  if (step === undefined) return '';
  const tag = tagOf(step.list);
  const isDirect = depth === path.length - 1;
  if (typeof step.at === 'string') return ` ${isDirect ? 'as' : 'in'} the ${step.at} of ${tag}`;
  return isDirect && step.at > 0 && depth > 1 ? ` as operand ${step.at} of ${tag}` : ` in ${tag}`;
}

/** Words a fault, with the place that it has in the graph. */
export function describeFault(
  { node, cause }: Malformed,
  root: SExp,
  name: string,
  source: Source | undefined,
): Diagnostic {
  const path = pathTo(root, node.offset);
  const blockName = path
    .map(({ list }) => list.elements[1])
    .find((second) => second !== undefined && isBlockName(second));
  let message: string;
  if ('problem' in cause) {
    const isNamed = node.kind !== 'list' || node === root;
    message = isNamed ? cause.problem : `${cause.problem}: ${quoteNode(node)}`;
  } else {
    message = `expected ${cause.expected}${roleOf(path)}, found ${quoteNode(node)}`;
    if (cause.because !== undefined) message += `: ${cause.because}`;
  }
  const length = node.kind === 'list' ? node.close - node.offset + 1 : flatText(node).length;
  return diagnose(source, node.offset, length, {
    severity: 'error',
    rule: 'malformed',
    message,
    function: name === '' ? undefined : name,
    block: blockName === undefined ? undefined : flatText(blockName),
  });
}
