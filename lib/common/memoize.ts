const MOST_TEXTS = 2048;
const LONGEST_TEXT = 500;

/** A copy to keep, because a slice would keep alive the whole text that it is from. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** Remembers what a short text parsed to. A dump repeats a few types and ranges millions of times. */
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
