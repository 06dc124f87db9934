// Tells a watcher which files are taken as input. Many are known only once the work is under way: the dumps in a
// folder, a golden, the file that a directive names.

const watchers = new Set<(path: string) => void>();

/** Calls `watcher` with each input from now on, until the returned function is called. It may throw to stop the work. */
export function watchInputs(watcher: (path: string) => void): () => void {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

/** Every reader calls this for a file, or `-`, whose content it uses. A file that is only passed over is no input. */
export function logInput(path: string): void {
  for (const watcher of watchers) watcher(path);
}
