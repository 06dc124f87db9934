/* The parameters of the function that is declared around a line. */
import { oncePer } from '../common/memoize.js';
import { locate, type Source } from '../diagnostics/source.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import { viewOfType } from '../il/compile-type.js';
import type { Instruction } from '../il/instruction.js';
import type { Frame, Origin } from '../il/origin.js';
import { declarationsOf } from './declarations.js';
import { dartTokens } from './tokens.js';

const declarationsIn = oncePer(({ text }: Source) => declarationsOf(text));

const DEPTHS = new Map([
  ...Array.from('([{<', (mark) => [mark, 1] as const),
  ...Array.from(')]}>', (mark) => [mark, -1] as const),
]);

const MODIFIER = /^(?:final|var|covariant|required|this|super)$/;
/** Types, as the source and as the compiler spell them, that have no value in common. */
const FAMILIES = [
  /^(?:int(?:\d+)?|_Smi|_Mint)$/,
  /^(?:double|_Double)$/,
  /^bool$/,
  /^(?:String|_\w+ByteString)$/,
  /^_?(?:Growable|Immutable|(?:Uint|Int|Float)\d+)?(?:List|ArrayView)\b/,
];

interface Declared {
  /** Absent for a named parameter, since the compiler reorders those. */
  readonly name: string | undefined;
  /** The first word of its type. */
  readonly type: string;
}

/**
 * The parameters in the order of the source. A member of a class or an extension
 * has `this` first; a factory has its type arguments there. Empty where the declaration is not understood.
 */
function parametersAt(source: Source, line: number): Declared[] {
  const declaration = declarationsIn(source).find(
    ({ container, from, to }) =>
      container === undefined && locate(source, from).line <= line && line <= locate(source, to).line,
  );
  if (declaration === undefined) return [];
  const { words, owner, from, to } = declaration;
  const hidden = owner === '' || words.includes('static') ? [] : [{ name: 'this', type: '' }];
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
  const declared: Declared[] = [...hidden];
  let own: string[] = [];
  let [depth, isNamed, isDefault] = [0, false, false];
  for (const token of start < 0 ? [] : tokens.slice(start + 1)) {
    const isOwn = depth === 0 && !(isDefault && /^[[{]$/.test(token));
    if (isOwn && /^[,)\]}]$/.test(token)) {
      if (own.length > 0)
        declared.push({ name: isNamed ? undefined : own.at(-1), type: own.length === 2 ? own[0]! : '' });
      if (token !== ',') break;
      [own, isDefault] = [[], false];
    } else if (isOwn && /^[[{]$/.test(token)) isNamed = token === '{';
    else {
      isDefault ||= depth === 0 && token === '=';
      if (depth === 0 && !isDefault && /^[\w$]/.test(token) && !MODIFIER.test(token)) own.push(token);
      depth += DEPTHS.get(token) ?? 0;
    }
  }
  return declared;
}

/** Whether what the compiler knows of a parameter allows it to be one that is declared with this type. */
function mayBeOfType(parameter: Instruction | undefined, type: string): boolean {
  const representation = parameter?.representation ?? 'tagged';
  const known = representation === 'tagged' ? viewOfType(parameter?.type).plainName : representation;
  const family = known === undefined ? undefined : FAMILIES.find((each) => each.test(known));
  const own = FAMILIES.find((each) => each.test(type));
  return family === undefined || own === undefined || family === own;
}

/** For each of the parameters, the place of the first declaration that it can be, given those before it. */
function earliestPlaces(
  parameters: readonly (Instruction | undefined)[],
  declared: readonly Declared[],
): number[] {
  let place = -1;
  return parameters.map((parameter) => {
    do place++;
    while (place < declared.length && !mayBeOfType(parameter, declared[place]!.type));
    return place;
  });
}

/**
 * The AOT compiler drops a parameter that is unused or always the same constant, and numbers the rest anew. So a name
 * is given only where every way to line up the two lists gives the same.
 */
function namesByIndex(graph: FlowGraph, declared: readonly Declared[]): string[] {
  const printed = graph.blocks
    .flatMap(({ kind, initialDefinitions }) => (kind === 'catch' ? [] : initialDefinitions))
    // The descriptor of the arguments has the index after the last parameter's, and a register of its own.
    .filter(
      ({ opcode, attributes }) =>
        opcode.name === 'Parameter' && !/^(?:r10|r4|s4)$/.test(attributes.location ?? ''),
    );
  const count = printed.reduce((most, { attributes }) => Math.max(most, (attributes.index ?? -1) + 1), 0);
  if (count > declared.length) return [];
  const parameters = Array.from({ length: count }, (_, index) =>
    printed.find(({ attributes }) => attributes.index === index),
  );
  const latest = earliestPlaces(parameters.toReversed(), declared.toReversed()).reverse();
  // A method keeps its receiver. That of an extension is a parameter like any other.
  const keepsThis = declared[0]?.name === 'this' && !graph.name.includes('_::_');
  return earliestPlaces(parameters, declared).map((place, index) =>
    place === declared.length - 1 - latest[index]! || (index === 0 && keepsThis)
      ? (declared[place]?.name ?? '')
      : '',
  );
}

/** By the index of each `Parameter` of the graph, with '' for one that is in doubt. Empty where its source is not at hand, and for a closure or an OSR entry. */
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
  return source === undefined ? [] : namesByIndex(graph, parametersAt(source, last!.line!));
}
