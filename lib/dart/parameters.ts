/* The parameters of the function that is declared around a line. */
import { oncePer } from '../common/memoize.js';
import { locate, type Source } from '../diagnostics/source.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Frame, Origin } from '../il/origin.js';
import { declarationsOf } from './declarations.js';
import { dartTokens } from './tokens.js';

const declarationsIn = oncePer(({ text }: Source) => declarationsOf(text));

const DEPTHS = new Map([
  ...Array.from('([{<', (mark) => [mark, 1] as const),
  ...Array.from(')]}>', (mark) => [mark, -1] as const),
]);

/**
 * The names of the required positional parameters, as the compiler numbers them. A member of a class or an extension
 * has `this` first; a factory has its type arguments there. Empty where the declaration is not understood.
 */
function parameterNamesAt(source: Source, line: number): string[] {
  const declaration = declarationsIn(source).find(
    ({ container, from, to }) =>
      container === undefined && locate(source, from).line <= line && line <= locate(source, to).line,
  );
  if (declaration === undefined) return [];
  const { words, owner, from, to } = declaration;
  const hidden = owner === '' || words.includes('static') ? [] : ['this'];
  const head = words.slice(
    0,
    words.findIndex((word) => ['=>', '{', ':', ';'].includes(word)),
  );
  // With a second parenthesis, one belongs to a record or a function type. A getter has none.
  if (head.filter((word) => word === '(').length !== 1 || head.includes('get')) return hidden;
  const tokens = dartTokens(source.text.slice(from, to + 1)).flatMap(({ kind, text }) =>
    kind === 'comment' ? [] : text,
  );
  const before = head[head.indexOf('(') - 1];
  const start = tokens.findIndex(
    (token, at) => token === '(' && [before, '>'].includes(tokens[at - 1]) && tokens[at - 2] !== '@',
  );
  const names: string[] = [];
  let [name, depth] = ['', 0];
  for (const token of start < 0 ? [] : tokens.slice(start + 1)) {
    if (depth === 0 && (token === ',' || token === ')') && name !== '') names.push(name);
    if (depth === 0 && [')', '[', '{'].includes(token)) break;
    if (depth === 0) name = token === ',' ? '' : /^[\w$]/.test(token) ? token : name;
    depth += DEPTHS.get(token) ?? 0;
  }
  return [...hidden, ...names];
}

/** Those of a graph's function. Empty where its source is not at hand, and for a closure or an OSR entry. */
export function parameterNamesOf(
  graph: FlowGraph,
  sourceOf: ((frame: Frame) => Source | undefined) | undefined,
): string[] {
  if (graph.functionKind?.includes('Closure') !== false || graph.blocks.some(({ kind }) => kind === 'osr'))
    return [];
  // A constructor also has the lines of its class's field initializers, so the last line is taken.
  let last: Origin | undefined;
  eachInstruction(graph, ({ origin }) => {
    if (origin?.frame.id === 0 && (origin.line ?? 0) > (last?.line ?? 0)) last = origin;
  });
  const source = last && sourceOf?.(last.frame);
  return source === undefined ? [] : parameterNamesAt(source, last!.line!);
}
