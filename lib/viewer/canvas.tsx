import type { JSX, RefObject } from 'preact';
import { useImperativeHandle, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type Box, intersects, type Point, type Size } from '../render/layout/geometry.js';
import { Boxes, type BoxesProps, classes } from './boxes.js';
import {
  type Camera,
  centreOf,
  FAR_SCALE,
  fit,
  keepInSight,
  pan,
  reveal,
  toWindow,
  visibleBox,
  zoom,
} from './camera.js';
import { useGestures } from './gestures.js';
import type { Place } from './place.js';
import { useResize } from './resize.js';
import { isListing } from './scene.js';
import { cameraFor, hadFocus, rememberView } from './views.js';

export const ZOOM_STEP = 1.25;
/** A scene with more rows is drawn only near the window, and without text from far away. */
const FEW_ROWS = 400;
/** The same limit for a listing. It is higher, since people select and copy from it. */
const FEW_LISTED_ROWS = 2000;
const TEXT_SCALE = 0.2;
const TILE = 512;
/** Markers that are nearer than this many pixels are drawn as one. */
const MARKER_SIZE = 6;

export interface CanvasControls {
  camera(): Camera;
  fit(): void;
  actualSize(): void;
  zoom(factor: number): void;
  pan(dx: number, dy: number): void;
}

interface CanvasProps extends Pick<BoxesProps, 'scene' | 'highlights' | 'onPick'> {
  readonly controls: RefObject<CanvasControls | null>;
  readonly place: Place;
}

/** The window onto the scenes of one function in one view. It keeps its place from one scene to the next. */
export function Canvas(props: CanvasProps): JSX.Element {
  const { scene, highlights, place, onPick } = props;
  const { history, pass, mode } = place;
  const { focus } = highlights;
  const scrolls = isListing(mode);
  const element = useRef<HTMLDivElement>(null);
  const [camera, setCamera] = useState<Camera>({ x: 0, y: 0, scale: 1 });
  const windowSize = (): Size => ({
    width: element.current?.clientWidth ?? innerWidth,
    height: element.current?.clientHeight ?? innerHeight,
  });
  const latest = useRef(camera);
  const move = (change: (camera: Camera) => Camera): void => {
    let next = change(latest.current);
    if (scrolls) {
      element.current!.scrollTo(next.x, next.y);
      next = scrollOf(element.current!);
    }
    const { x, y, scale } = latest.current;
    if (next.x !== x || next.y !== y || next.scale !== scale) latest.current = next;
    rememberView(history, {
      mode,
      pass,
      places: scene.places,
      focus,
      window: windowSize(),
      camera: latest.current,
    });
    setCamera(latest.current);
  };
  const inSight = (next: Camera): Camera =>
    scrolls ? next : keepInSight(next, windowSize(), scene.layout.nodes);
  /** Without a point, zooms at what the user is after if that is in view, and otherwise at the middle. */
  const zoomBy = (factor: number, at?: Point): void => {
    if (scrolls) return;
    const [from, size] = [latest.current, windowSize()];
    const view = visibleBox(from, size);
    const boxes = at
      ? []
      : [focus, ...highlights.found].flatMap((row) => (row && scene.places.get(row)) ?? []);
    const box = boxes.find((each) => intersects(each, view));
    const next = zoom(from, factor, at ?? toWindow(from, centreOf(box ?? view)));
    move(() => (box !== undefined && next.scale >= FAR_SCALE ? reveal(next, size, box) : inSight(next)));
  };
  const controls: CanvasControls = {
    camera: () => latest.current,
    fit: () => scrolls || move(() => fit(scene.layout, windowSize())),
    actualSize: () => zoomBy(1 / latest.current.scale),
    zoom: (factor) => zoomBy(factor),
    pan: (dx, dy) => move((now) => inSight(pan(now, dx, dy))),
  };
  useImperativeHandle(props.controls, () => controls);
  const drag = (dx: number, dy: number): void => move((now) => pan(now, dx, dy));
  const gestures = useGestures(drag, (dx, dy) => controls.pan(dx, dy), zoomBy);
  const onScroll = (): void => {
    // The event may come after the canvas has been replaced.
    if (element.current === null) return;
    const scrolled = scrollOf(element.current);
    if (scrolls) return move(() => scrolled);
    // The browser's own search scrolls the element to what it finds. Turn that scroll into a pan.
    element.current.scrollTo(0, 0);
    drag(scrolled.x, scrolled.y);
  };

  const revealed = useRef<number | undefined>(undefined);
  useLayoutEffect(() => {
    // On a return to a view, a selection that the user had scrolled away from stays out of sight.
    const wantsReveal =
      revealed.current === undefined
        ? !hadFocus(history, mode, focus)
        : revealed.current !== place.revealCount;
    revealed.current = place.revealCount;
    const box = wantsReveal && focus !== undefined ? scene.places.get(focus) : undefined;
    const kept = cameraFor(history, scene, { mode, pass, focus, window: windowSize() });
    move(() => (box === undefined ? kept : reveal(kept, windowSize(), box)));
  }, [scene, focus, place.revealCount]);
  useLayoutEffect(() => move((now) => place.camera ?? now), [place.camera]);
  useResize(element, (before) => {
    const box = focus && scene.places.get(focus);
    const wasSeen =
      box !== undefined &&
      latest.current.scale >= FAR_SCALE &&
      intersects(box, visibleBox(latest.current, before));
    move((now) => (wasSeen ? reveal(now, windowSize(), box) : inSight(now)));
  });

  const { width, height } = scene.layout;
  const isSmall = scene.places.size <= (scrolls ? FEW_LISTED_ROWS : FEW_ROWS);
  const region = isSmall ? { x: 0, y: 0, width, height } : tilesAround(camera);
  const withText = isSmall || camera.scale >= TEXT_SCALE;
  // Reusing the element lets Preact skip all the boxes while the user pans.
  const boxes = useMemo(
    () => <Boxes {...{ scene, highlights, region, withText, onPick }} />,
    [scene, highlights, region.x, region.y, region.width, region.height, withText, onPick],
  );
  const { x, y, scale } = camera;
  const isFar = scale < FAR_SCALE;
  const transform = `translate(${Math.round(-x * scale)}px,${Math.round(-y * scale)}px) scale(${scale})`;
  // Lines keep about one pixel's width. Each new width restyles every box, so it goes by powers of two.
  const pixel = isFar ? 2 ** Math.round(-Math.log2(scale)) : 1;
  return (
    <div
      ref={element}
      class={classes('canvas', scrolls && 'listing', mode === 'code' && 'code', isFar && 'far')}
      role="application"
      aria-label="The graph. J and K select instructions; press ? for all keys."
      tabIndex={0}
      onScroll={onScroll}
      {...(scrolls ? {} : gestures)}
    >
      <div
        class="world dartil"
        style={`width:${width}px;height:${height}px;transform:${scrolls ? 'none' : transform};--pixel:${pixel}px`}
      >
        {boxes}
      </div>
      {isFar && <Markers {...props} camera={camera} />}
      {!scrolls && <ZoomButtons controls={controls} scale={scale} />}
    </div>
  );
}

/** Shows at a fixed size where the lit rows are, which from far away are thinner than a pixel. */
function Markers({ scene, highlights, camera }: CanvasProps & { camera: Camera }): JSX.Element {
  const { found, onLine, focus } = highlights;
  const kinds = {
    'on-line': Array.from(onLine, (subject) => scene.rows.get(subject)),
    found: [...found],
    selected: [focus],
  };
  const markers = new Map<string, JSX.Element>();
  for (const [kind, rows] of Object.entries(kinds)) {
    for (const box of rows.flatMap((row) => (row && scene.places.get(row)) ?? [])) {
      const { x, y } = toWindow(camera, centreOf(box));
      if (x < 0 || y < 0 || x > innerWidth || y > innerHeight) continue;
      const cell = `${kind} ${Math.round(x / MARKER_SIZE)} ${Math.round(y / MARKER_SIZE)}`;
      markers.set(cell, <div class={`marker ${kind}`} style={`left:${x}px;top:${y}px`} />);
    }
  }
  return <div aria-hidden="true">{[...markers.values()]}</div>;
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
