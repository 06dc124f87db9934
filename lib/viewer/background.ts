import { useEffect, useState } from 'preact/hooks';
import { whenUnpacked } from './unpack.js';

/** Short enough that keys and the pointer never wait for long. */
const SLICE_MS = 12;
const REPAINT_MS = 150;

/** Runs the steps of some work between events, and renders again as its results come in. */
export function useBackgroundWork(start: () => Iterator<void>, inputs: readonly unknown[]): void {
  const [, setProgress] = useState({});
  useEffect(() => {
    const steps = start();
    let paintedAt = -Infinity;
    let isWanted = true;
    const slice = (): void => {
      if (!isWanted) return;
      const until = performance.now() + SLICE_MS;
      let isDone = false;
      while (!isDone && performance.now() < until) isDone = steps.next().done === true;
      if (!isDone) setTimeout(slice);
      if (!isDone && performance.now() < paintedAt + REPAINT_MS) return;
      paintedAt = performance.now();
      setProgress({});
    };
    whenUnpacked(() => setTimeout(slice));
    return () => (isWanted = false);
  }, inputs);
}
