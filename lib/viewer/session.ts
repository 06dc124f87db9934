/* The state of an open dump, all that follows from it, and the ways to change it. */
import { type Dispatch, type StateUpdater, useEffect, useMemo, useState } from 'preact/hooks';
import { diffGraphs, type GraphDiff } from '../compare/diff.js';
import { readPiece } from '../dump/read.js';
import { useBackgroundWork } from './background.js';
import { type ListedCompilation, type Dump, matchingPass } from './dump.js';
import { type Highlights, highlightsOf } from './highlights.js';
import { followLink, linkTo, type Place } from './place.js';
import { buildScene, type Scene } from './scene.js';
import { INITIAL_SETTINGS, type Settings } from './settings.js';
import type { Snapshot } from './snapshot.js';
import type { Subject } from './subject.js';
import { type Pairing, surveyPairings } from './survey.js';

/** Browsers refuse to change the address many times a second, as a held key would. */
const LINK_DELAY_MS = 100;

export interface Session {
  readonly dump: Dump;
  readonly against: Dump | undefined;
  readonly place: Place;
  readonly settings: Settings;
  readonly pairings: ReadonlyMap<ListedCompilation, Pairing>;
  readonly snapshot: Snapshot;
  /** From the baseline to this graph. */
  readonly diff: GraphDiff | undefined;
  /** Undefined, with `highlights`, when the graph could not be read. */
  readonly scene: Scene | undefined;
  readonly highlights: Highlights | undefined;
  readonly setPlace: Dispatch<StateUpdater<Place>>;
  readonly setSettings: Dispatch<StateUpdater<Settings>>;
  /** Selects a subject of this graph, or one that this pass removed. By default it is brought into view. */
  readonly select: (subject: Subject | undefined, reveals?: boolean) => void;
}

export function useSession(dump: Dump, against: Dump | undefined, warn: (message: string) => void): Session {
  const [place, setPlace] = useLinkedPlace(dump, warn);
  const [settings, setSettings] = useState(INITIAL_SETTINGS);
  const { history, pass, selection, mode } = place;
  const { show, baseline, marksLoops, query } = settings;
  useEffect(() => setSettings((now) => ({ ...now, baseline: against ? 'other' : 'previous' })), [against]);

  const pairings = useMemo(() => new Map<ListedCompilation, Pairing>(), [against]);
  useBackgroundWork(
    () => (against ? surveyPairings(dump, against, history.compilation, pairings) : [].values()),
    [pairings],
  );

  const snapshot = history.snapshot(pass);
  const { graph, findings } = snapshot;
  const other = pairings.get(history.compilation)?.other;
  const diff = useMemo(() => {
    if (baseline === 'previous') return history.diff(pass);
    if (baseline === 'none' || other === undefined || graph === undefined) return undefined;
    const before = readPiece(other.pieces[matchingPass(history.compilation, pass, other)]!).graph;
    return before && diffGraphs(before, graph);
  }, [snapshot, baseline, other]);
  const scene = useMemo(
    () => graph && buildScene(graph, mode, show, findings, diff),
    [snapshot, mode, show, diff],
  );
  const highlights = useMemo(() => {
    const reached = selection && history.follow(selection, pass).subject;
    return graph && scene && highlightsOf(graph, scene, reached, marksLoops, query);
  }, [scene, selection, marksLoops, query]);

  const select = (subject: Subject | undefined, reveals = true): void => {
    const isRemoved = subject !== undefined && scene?.changes.get(subject) === 'removed';
    const from = isRemoved && baseline === 'previous' ? pass - 1 : pass;
    setPlace((now) => ({
      ...now,
      selection: subject && { pass: from, subject },
      revealCount: now.revealCount + Number(reveals),
    }));
  };
  return {
    dump,
    against,
    place,
    settings,
    pairings,
    snapshot,
    diff,
    scene,
    highlights,
    setPlace,
    setSettings,
    select,
  };
}

/** Keeps the place and the URL's fragment in step, in both directions. */
function useLinkedPlace(dump: Dump, warn: (message: string) => void): [Place, Dispatch<StateUpdater<Place>>] {
  const linked = (): Place => {
    const { place, missing } = followLink(dump, location.hash);
    if (missing.length > 0) warn(`The link names what this dump does not have: ${missing.join(', ')}.`);
    return place;
  };
  const [place, setPlace] = useState(linked);
  useEffect(() => {
    const follow = (): void => setPlace(linked());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  useEffect(() => {
    document.title = `${place.history.compilation.shortName} · ${dump.title} · dartil`;
    const timer = setTimeout(() => history.replaceState(null, '', linkTo(place)), LINK_DELAY_MS);
    return () => clearTimeout(timer);
  }, [place]);
  return [place, setPlace];
}
