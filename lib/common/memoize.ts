const MOST_TEXTS = 2048;
const LONGEST_TEXT = 500;

/** A copy of a text that is to be kept. In V8, a slice keeps alive the whole text that it was cut from. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** Remembers what short texts parsed to, in flat memory. A dump has a few dozen pass names, but one on every graph. */
export function memoize<Result>(parse: (text: string) => Result): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    if (text.length > LONGEST_TEXT) return parse(text);
    let result = known.get(text);
    if (result === undefined) {
      if (known.size >= MOST_TEXTS) known.clear();
      const key = detached(text);
      result = parse(key);
      known.set(key, result);
    }
    return result;
  };
}

/** Computes a result once for each object. */
export function oncePer<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const known = new WeakMap<Key, Result>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key)!;
  };
}
