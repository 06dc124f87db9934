import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Size } from '../render/layout/geometry.js';

/** Calls `onResize` with the size that the element had before. */
export function useResize(element: RefObject<HTMLElement | null>, onResize: (before: Size) => void): void {
  const latest = useRef(onResize);
  latest.current = onResize;
  useLayoutEffect(() => {
    const target = element.current!;
    const measure = (): Size => ({ width: target.clientWidth, height: target.clientHeight });
    let size = measure();
    const observer = new ResizeObserver(() => {
      const before = size;
      size = measure();
      // To change the layout while sizes are being observed is an error.
      if (size.width !== before.width || size.height !== before.height)
        requestAnimationFrame(() => target.isConnected && latest.current(before));
    });
    observer.observe(target);
    return () => observer.disconnect();
  }, []);
}
