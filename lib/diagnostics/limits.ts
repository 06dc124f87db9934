const MEBI = 1024 * 1024;

/** Input past one of these is refused under the rule `limit`. Sizes count after gunzip. */
export const LIMITS = {
  /** Lists within lists, in S-expressions and JSON. Recursion over a tree is safe up to here. */
  nestingDepth: 400,
  /** One graph's text, in bytes. */
  graphSize: 64 * MEBI,
  /** One line, in bytes. JSON and the compact layout put a whole graph on a line. */
  lineSize: 64 * MEBI,
  /** One word or string of an S-expression, or one instruction of a text dump, in characters. */
  tokenSize: 4 * MEBI,
} as const;

/** `64 MiB`. */
export function describeSize(bytes: number): string {
  return `${bytes / MEBI} MiB`;
}
