/* Keeps the place and the browser's address in step, in both directions. Each move is a step that Back undoes. */
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Camera } from './camera.js';
import type { CanvasControls } from './canvas.js';
import { currentEntry, entryOf, isAbout } from './entry.js';
import { followLink, linkTo, type Scope } from './link.js';
import type { Place } from './place.js';
import { whenUnpacked } from './unpack.js';

/** Browsers refuse to change the address many times a second, as a held key would. */
const HELD_KEY_DELAY_MS = 100;

interface Visit {
  readonly place: Place;
  /** What is wrong with the link that led here. */
  readonly problems: readonly string[];
  /** Set when the user moved here within the page. It has what the window showed before. */
  readonly left?: { readonly camera: Camera | undefined };
}

export interface Navigation extends Pick<Visit, 'place' | 'problems'> {
  readonly go: (move: (place: Place) => Place) => void;
  readonly dismissProblems: () => void;
}

export function useNavigation(scope: Scope, canvas: RefObject<CanvasControls | null>): Navigation {
  const dumps = { dump: scope.dump, against: scope.comparison?.against };
  const linked = (before?: Place): Visit => {
    const { place, problems } = followLink(scope, location.hash);
    return {
      problems,
      place: { ...place, revealCount: (before?.revealCount ?? 0) + 1, camera: currentEntry()?.camera },
    };
  };
  const [{ place, problems, left }, setVisit] = useState(() => linked());
  const isKeyHeld = useRef(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    const follow = (): void => {
      if (isAbout(currentEntry(), dumps)) setVisit((now) => linked(now.place));
    };
    addEventListener('popstate', () => whenUnpacked(follow), options);
    addEventListener('keydown', ({ repeat }) => (isKeyHeld.current = repeat), options);
    for (const type of ['keyup', 'pointerdown'])
      addEventListener(type, () => (isKeyHeld.current = false), options);
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => {
    document.title = `${place.history.compilation.shortName} · ${scope.dump.title} · dartil`;
    const entry = entryOf(dumps);
    const link = linkTo(scope, place);
    if (left === undefined) {
      // A bad link stays as it is, to be mended or to wait for its dump.
      history.replaceState({ ...entry, camera: place.camera }, '', problems.length > 0 ? undefined : link);
    } else if (isKeyHeld.current) {
      const timer = setTimeout(() => history.replaceState(entry, '', link), HELD_KEY_DELAY_MS);
      return () => clearTimeout(timer);
    } else if (link !== location.hash || left.camera !== canvas.current?.camera()) {
      history.replaceState({ ...entry, camera: left.camera }, '');
      history.pushState(entry, '', link);
    }
    return undefined;
  }, [place]);

  const go: Navigation['go'] = (move) =>
    setVisit((now) => {
      const next = move(now.place);
      return next === now.place
        ? now
        : { place: next, problems: [], left: { camera: canvas.current?.camera() } };
    });
  return {
    place,
    problems,
    go: (move) => whenUnpacked(() => go(move)),
    dismissProblems: () => setVisit((now) => ({ ...now, problems: [] })),
  };
}
