/*
 * Stands in for the package string-width in the command line's bundle. yargs measures only dartil's own help with it,
 * in which each character is one column wide. The package loads Unicode's tables, which takes a fifth of a short run.
 */
export default function plainWidth(text: string): number {
  return text.length;
}
