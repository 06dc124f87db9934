import type { JSX, RefObject } from 'preact';
import { useImperativeHandle, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Box, Point, Size } from '../render/layout/geometry.js';
import { Boxes, type BoxesProps, classes } from './boxes.js';
import { type Camera, fit, keepAnchored, initialCamera, pan, reveal, visibleBox, zoom } from './camera.js';
import { useGestures } from './gestures.js';
import type { Scene } from './scene.js';
import type { Subject } from './subject.js';

export const ZOOM_STEP = 1.25;
/** A scene with more rows is drawn only near the window, and without text from far away. */
const FEW_ROWS = 400;
/** The same limit for the text view. It is higher, since people select and copy from that view. */
const FEW_LISTED_ROWS = 2000;
const TEXT_SCALE = 0.2;
const TILE = 512;

export interface CanvasControls {
  fit(): void;
  actualSize(): void;
  zoom(factor: number): void;
  pan(dx: number, dy: number): void;
}

interface CanvasProps extends Pick<BoxesProps, 'scene' | 'highlights' | 'onPick'> {
  readonly controls: RefObject<CanvasControls | null>;
  /** True for the text view, which scrolls like a document and does not zoom. */
  readonly isListing: boolean;
  readonly pass: number;
  /** Finds in this scene a subject of the scene that was shown before, at `pass`. */
  readonly carry: (subject: Subject, pass: number) => Subject | undefined;
  /** Where to look first. */
  readonly start: Subject | undefined;
  /** Each change brings the selection into view. */
  readonly revealCount: number;
}

/** The window onto a scene. It keeps its place from one scene to the next. */
export function Canvas(props: CanvasProps): JSX.Element {
  const { scene, highlights, isListing, pass, onPick } = props;
  const element = useRef<HTMLDivElement>(null);
  const [camera, setCamera] = useState<Camera>({ x: 0, y: 0, scale: 1 });
  const windowSize = (): Size => ({
    width: element.current?.clientWidth ?? innerWidth,
    height: element.current?.clientHeight ?? innerHeight,
  });
  const latest = useRef(camera);
  const move = (change: (camera: Camera) => Camera): void => {
    latest.current = change(latest.current);
    if (isListing) {
      const scroller = element.current!;
      scroller.scrollTo(latest.current.x, latest.current.y);
      latest.current = scrollOf(scroller);
    }
    setCamera(latest.current);
  };
  const zoomBy = (factor: number, at?: Point): void => {
    const size = windowSize();
    if (!isListing) move((now) => zoom(now, factor, at ?? { x: size.width / 2, y: size.height / 2 }));
  };
  const controls: CanvasControls = {
    fit: () => move(() => fit(scene.layout, windowSize())),
    actualSize: () => zoomBy(1 / latest.current.scale),
    zoom: zoomBy,
    pan: (dx, dy) => move((now) => pan(now, dx, dy)),
  };
  useImperativeHandle(props.controls, () => controls);
  const gestures = useGestures((dx, dy) => controls.pan(dx, dy), zoomBy);
  const onScroll = (): void => {
    // The event may come after the canvas has been replaced.
    if (element.current === null) return;
    const scrolled = scrollOf(element.current);
    if (isListing) return move(() => scrolled);
    // The browser's own search scrolls the element to what it finds. Turn that scroll into a pan.
    element.current.scrollTo(0, 0);
    controls.pan(scrolled.x, scrolled.y);
  };

  const shown = useRef<{ scene: Scene; pass: number; selected: Subject | undefined } | undefined>(undefined);
  useLayoutEffect(() => {
    const before = shown.current;
    if (before === undefined) {
      const start = (props.start && scene.places.get(props.start)) ?? { x: 0, y: 0 };
      move((now) => (isListing ? now : initialCamera(scene.layout, windowSize(), start)));
    } else if (before.scene !== scene) {
      const placeAfter = (subject: Subject): Box | undefined =>
        scene.places.get(props.carry(subject, before.pass) ?? subject);
      move((now) => keepAnchored(now, windowSize(), before.scene.places, before.selected, placeAfter));
    }
    shown.current = { scene, pass, selected: highlights.selected };
  }, [scene, highlights.selected]);
  useLayoutEffect(() => {
    const place = highlights.selected && scene.places.get(highlights.selected);
    if (place !== undefined) move((now) => reveal(now, windowSize(), place));
  }, [props.revealCount]);

  const { width, height } = scene.layout;
  const isSmall = scene.places.size <= (isListing ? FEW_LISTED_ROWS : FEW_ROWS);
  const region = isSmall ? { x: 0, y: 0, width, height } : tilesAround(camera);
  const withText = isSmall || camera.scale >= TEXT_SCALE;
  // Reusing the element lets Preact skip all the boxes while the user pans.
  const boxes = useMemo(
    () => <Boxes {...{ scene, highlights, region, withText, onPick }} />,
    [scene, highlights, region.x, region.y, region.width, region.height, withText, onPick],
  );
  const { x, y, scale } = camera;
  const transform = `translate(${Math.round(-x * scale)}px,${Math.round(-y * scale)}px) scale(${scale})`;
  return (
    <div
      ref={element}
      class={classes('canvas', isListing && 'listing')}
      role="application"
      aria-label="The graph. J and K select instructions; press ? for all keys."
      tabIndex={0}
      onScroll={onScroll}
      {...(isListing ? {} : gestures)}
    >
      <div
        class="world dartil"
        style={`width:${width}px;height:${height}px;transform:${isListing ? 'none' : transform}`}
      >
        {boxes}
      </div>
      {!isListing && <ZoomButtons controls={controls} scale={scale} />}
    </div>
  );
}

function scrollOf({ scrollLeft, scrollTop }: Element): Camera {
  return { x: scrollLeft, y: scrollTop, scale: 1 };
}

/** The most that the browser's window could show, rounded outwards so that it seldom changes. */
function tilesAround(camera: Camera): Box {
  const view = visibleBox(camera, { width: innerWidth, height: innerHeight });
  const [x, y] = [Math.floor(view.x / TILE) * TILE, Math.floor(view.y / TILE) * TILE];
  const cover = (length: number): number => (Math.ceil(length / TILE) + 1) * TILE;
  return { x, y, width: cover(view.width), height: cover(view.height) };
}

function ZoomButtons({ controls, scale }: { controls: CanvasControls; scale: number }): JSX.Element {
  return (
    <div class="zoom bar">
      <button class="button" aria-label="Zoom out" onClick={() => controls.zoom(1 / ZOOM_STEP)}>
        −
      </button>
      <button class="button" title="Actual size (0)" onClick={() => controls.actualSize()}>
        {Math.round(scale * 100)}%
      </button>
      <button class="button" aria-label="Zoom in" onClick={() => controls.zoom(ZOOM_STEP)}>
        +
      </button>
      <button class="button" title="Fit the whole graph (f)" onClick={() => controls.fit()}>
        Fit
      </button>
    </div>
  );
}
