/* Wildcards in function names. Libraries have no `?`, or build a regular expression that can take exponential time. */

export function isGlob(pattern: string): boolean {
  return /[*?]/.test(pattern);
}

/** Whether all of `text` matches. `*` stands for any run of characters and `?` for one; brackets are literal. */
export function matchesGlob(pattern: string, text: string): boolean {
  // Only the last `*` is ever retried.
  let star = -1;
  let starMatchEnd = 0;
  let patternAt = 0;
  for (let at = 0; at < text.length; ) {
    const wanted = pattern[patternAt];
    if (wanted === '*') {
      star = patternAt++;
      starMatchEnd = at;
    } else if (wanted === '?' || wanted === text[at]) {
      patternAt++;
      at++;
    } else if (star >= 0) {
      patternAt = star + 1;
      at = ++starMatchEnd;
    } else {
      return false;
    }
  }
  while (pattern[patternAt] === '*') patternAt++;
  return patternAt === pattern.length;
}
