/** `1 graph`, `1,597 graphs`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // `toLocaleString` takes 20 ms to load its tables.
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}
