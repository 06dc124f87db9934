// The string alternative is bounded, so that a text full of open quotes is split in linear time.
const TOKEN = /[\w.+@$-]+|"(?:[^"\\\n]|\\.){0,200}"|\s+|[^]/g;

/** Splits any text, in any format or none, into pieces that join to give it back. */
export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** Lines, each with its line feed. */
export function linesOf(text: string): string[] {
  return text.split(/(?<=\n)/);
}

/** The token ranges, end excluded, that run from a bracket to its partner. Outer ones come first. */
export function bracketedRanges(tokens: readonly string[]): { from: number; to: number }[] {
  const ranges: { from: number; to: number }[] = [];
  const open: number[] = [];
  tokens.forEach((token, index) => {
    if (token === '(' || token === '[' || token === '{') open.push(index);
    else if (open.length > 0 && (token === ')' || token === ']' || token === '}')) {
      ranges.push({ from: open.pop()!, to: index + 1 });
    }
  });
  return ranges.sort((a, b) => a.from - b.from);
}
