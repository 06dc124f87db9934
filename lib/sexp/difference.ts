import { type SExp, tagOf } from './tree.js';

/** Where two trees first part. One side is undefined when it lacks the element or key. */
interface TreeDifference {
  /** From the root: a key, or an element's index with its tag, such as `3:Block`. */
  readonly path: string[];
  readonly a: SExp | undefined;
  readonly b: SExp | undefined;
}

/** Undefined for equal trees. Key order and offsets do not count; doubles are equal as by `Object.is`. */
export function treeDifference(a: SExp | undefined, b: SExp | undefined): TreeDifference | undefined {
  if (a === undefined || b === undefined) return a === b ? undefined : { path: [], a, b };
  if (a.kind !== 'list' || b.kind !== 'list') {
    const isSame = a.kind !== 'list' && b.kind !== 'list' && a.kind === b.kind && Object.is(a.value, b.value);
    return isSame ? undefined : { path: [], a, b };
  }
  for (let index = 0; index < Math.max(a.elements.length, b.elements.length); index++) {
    const difference = treeDifference(a.elements[index], b.elements[index]);
    if (difference === undefined) continue;
    const tag = tagOf(a.elements[index] ?? b.elements[index]);
    difference.path.unshift(tag === undefined ? String(index) : `${index}:${tag}`);
    return difference;
  }
  if (a.entries.length + b.entries.length === 0) return undefined;
  const [inA, inB] = [a, b].map(({ entries }) => new Map(entries.map(({ key, value }) => [key, value])));
  for (const { key } of [...a.entries, ...b.entries.filter(({ key }) => !inA!.has(key))]) {
    const difference = treeDifference(inA!.get(key), inB!.get(key));
    difference?.path.unshift(key);
    if (difference !== undefined) return difference;
  }
  return undefined;
}
