import type { DOMAttributes } from 'preact';
import { useRef } from 'preact/hooks';
import type { Point } from '../render/layout/geometry.js';

/** A press that moves less than this is a click. */
const DRAG_THRESHOLD = 4;
const WHEEL_LINE = 16;
const ZOOM_PER_PIXEL = 0.01;
/** One notch of a mouse's wheel is worth many of a touchpad's events. */
const MOST_ZOOM_PIXELS = 25;

/** Dragging and the wheel pan. The wheel with Ctrl zooms, and that is also how browsers report a pinch. */
export function useGestures(
  drag: (dx: number, dy: number) => void,
  pan: (dx: number, dy: number) => void,
  zoom: (factor: number, at: Point) => void,
): DOMAttributes<HTMLDivElement> {
  const last = useRef<Point | undefined>(undefined);
  return {
    onPointerDown({ clientX, clientY }) {
      last.current = { x: clientX, y: clientY };
    },
    onPointerMove({ buttons, clientX, clientY, pointerId, currentTarget: element }) {
      if (buttons === 0) last.current = undefined;
      if (last.current === undefined) return;

      const [dx, dy] = [last.current.x - clientX, last.current.y - clientY];
      if (!element.hasPointerCapture(pointerId) && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
      // Capturing also keeps the release from clicking a row.
      element.setPointerCapture(pointerId);
      last.current = { x: clientX, y: clientY };
      drag(dx, dy);
    },
    onWheel(event) {
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
      const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
      if (event.ctrlKey || event.metaKey) {
        const { left, top } = event.currentTarget.getBoundingClientRect();
        const pixels = Math.max(-MOST_ZOOM_PIXELS, Math.min(MOST_ZOOM_PIXELS, dy));
        zoom(Math.exp(-pixels * ZOOM_PER_PIXEL), { x: event.clientX - left, y: event.clientY - top });
      } else if (event.shiftKey) pan(dx + dy, 0);
      else pan(dx, dy);
    },
  };
}
