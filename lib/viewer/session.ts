/* The state of an open dump, all that follows from it, and the ways to change it. */
import type { RefObject } from 'preact';
import { type Dispatch, type StateUpdater, useMemo, useRef, useState } from 'preact/hooks';
import { diffGraphs, type GraphDiff } from '../compare/diff.js';
import { passLabel } from '../input/piece.js';
import { type Navigation, useNavigation } from './address.js';
import { useBackgroundWork } from './background.js';
import type { CanvasControls } from './canvas.js';
import { changesOf } from './changes.js';
import { addressOf, type MachineLine } from './code-listing.js';
import { Comparison } from './comparison.js';
import type { Dump } from './dump.js';
import { findRows } from './find.js';
import { type Highlights, highlightsOf } from './highlights.js';
import type { Followed, History } from './history.js';
import type { Scope } from './link.js';
import { matchingPass, NO_CHOICE, type Picked, type Place, reachedFrom } from './place.js';
import { type PlacedReport, placeReport, reportOf } from './remarks.js';
import { buildScene, isListing, type Scene, type SceneRow } from './scene.js';
import type { Settings } from './settings.js';
import type { PlacedFinding, Snapshot } from './snapshot.js';
import { isIn, type Subject } from './subject.js';
import { survey } from './survey.js';
import { passFindingsOf, placePassFinding, useValidation } from './validation.js';

export interface SessionProps {
  readonly dump: Dump;
  readonly against: Dump | undefined;
  readonly settings: Settings;
  readonly setSettings: Dispatch<StateUpdater<Settings>>;
}

/** What is shown of one graph. */
interface Shown {
  readonly snapshot: Snapshot;
  /** The compilation's last graph, which has the remarks and the machine code. */
  readonly last: Snapshot;
  /** The same function in the other dump, while that is the baseline. */
  readonly other: History | undefined;
  /** From the baseline to this graph. */
  readonly diff: GraphDiff | undefined;
  readonly report: PlacedReport;
  /** The verifier's, and what validation found of this pass. */
  readonly findings: readonly PlacedFinding[];
  /** Undefined when the graph could not be read. */
  readonly scene: Scene | undefined;
}

export interface Session extends SessionProps, Scope, Navigation, Shown {
  readonly canvas: RefObject<CanvasControls | null>;
  readonly setCanvasWidth: (width: number) => void;
  readonly reached: Followed | undefined;
  readonly highlights: Highlights | undefined;
  readonly changeSettings: (changes: Partial<Settings>) => void;
  /** Selects a subject of this graph or of the baseline's. By default it is brought into view. */
  readonly select: (subject: Subject | undefined, reveals?: boolean, machine?: MachineLine) => void;
  readonly selectLine: (line: string) => void;
  readonly selectHit: (row: SceneRow) => void;
  readonly chooseOperand: (operand: Subject) => void;
}

function useShown({ dump, comparison }: Scope, place: Place, { show }: Settings, canvasWidth: number): Shown {
  const { history, pass, mode, baseline } = place;
  const { compilation } = history;
  const [snapshot, last] = [history.snapshot(pass), history.snapshot(history.length - 1)];
  const { graph } = snapshot;
  const other = useMemo(
    () => (baseline === 'other' ? comparison?.otherOf(compilation) : undefined),
    [history, baseline],
  );
  const { diff, changes } = useMemo(() => {
    if (baseline === 'previous') return { diff: history.diff(pass), changes: history.changes(pass) };
    const before = other?.snapshot(matchingPass(place, other)).graph;
    const diff = before && graph && diffGraphs(before, graph);
    return { diff, changes: changesOf(diff) };
  }, [snapshot, baseline, other]);
  const report = useMemo(() => placeReport(reportOf(dump, compilation, last), last), [last]);
  const wrong = passFindingsOf(dump, compilation).find(
    (each) => each.pass === passLabel(compilation.pieces[pass]!),
  );
  const findings = useMemo(
    () => (wrong ? [placePassFinding(dump, history, pass, wrong), ...snapshot.findings] : snapshot.findings),
    [snapshot, wrong],
  );
  const width = isListing(mode) ? canvasWidth : 0;
  const scene = useMemo(
    () => graph && buildScene(graph, { mode, show, findings, diff, changes, report, width }),
    [snapshot, mode, show, findings, changes, width],
  );
  return { snapshot, last, other, diff, report, findings, scene };
}

export function useSession(props: SessionProps): Session {
  const { dump, against, settings, setSettings } = props;
  const [scope] = useState<Scope>(() => ({ dump, comparison: against && new Comparison(dump, against) }));
  const canvas = useRef<CanvasControls>(null);
  const navigation = useNavigation(scope, canvas);
  const { place, go } = navigation;
  const { history, pass, line, address } = place;
  useBackgroundWork(() => history.compareAll(), [history]);
  useBackgroundWork(() => scope.comparison?.survey() ?? [].values(), []);
  useBackgroundWork(() => survey(dump), []);
  useValidation(dump, history.compilation);

  const [canvasWidth, setCanvasWidth] = useState(innerWidth);
  const shown = useShown(scope, place, settings, canvasWidth);
  const {
    scene,
    other,
    snapshot: { graph },
  } = shown;
  const reached = useMemo(() => reachedFrom(place), [place]);
  const hasLines = history.compilation.pieces[pass]!.format !== 'json';
  const found = useMemo(
    () => (graph && scene ? findRows(scene, graph, settings.query, hasLines) : []),
    [scene, settings.query],
  );
  // These two hold only until the next move.
  const [cursor, setCursor] = useState<{ selected?: Subject | undefined; hit?: SceneRow; operand?: Subject }>(
    {},
  );
  const selected = reached?.subject;
  const { hit, operand } = cursor.selected === selected ? cursor : { hit: undefined, operand: undefined };
  const highlights = useMemo(() => {
    const chosen = {
      selected,
      line,
      address,
      operand,
      found,
      hit: hit && found.includes(hit) ? hit : undefined,
    };
    return graph && scene && highlightsOf(graph, scene, chosen, settings.marksLoops);
  }, [scene, selected, line, address, operand, found, hit, settings.marksLoops]);

  const pickOf = (subject: Subject): Picked => {
    if (graph !== undefined && isIn(graph, subject)) return { history, pass, subject, isStruck: false };
    const isTheirs = other !== undefined && shown.diff !== undefined && isIn(shown.diff.before, subject);
    return isTheirs
      ? { history: other, pass: matchingPass(place, other), subject, isStruck: false }
      : { history, pass: pass - 1, subject, isStruck: true };
  };
  const select: Session['select'] = (subject, reveals = true, machine) => {
    setCursor({});
    go((now) => ({
      ...now,
      selection: subject && pickOf(subject),
      line: subject !== undefined && highlights?.onLine.has(subject) ? now.line : undefined,
      address: machine && addressOf(machine),
      revealCount: now.revealCount + Number(reveals),
    }));
  };
  return {
    ...props,
    ...scope,
    ...navigation,
    ...shown,
    canvas,
    setCanvasWidth,
    reached,
    highlights,
    select,
    changeSettings: (changes) => setSettings((now) => ({ ...now, ...changes })),
    selectLine(line) {
      setCursor({});
      go((now) => ({ ...now, ...NO_CHOICE, line, revealCount: now.revealCount + 1 }));
    },
    selectHit(row) {
      select(row.subject ?? row.owner, true, row.machine);
      setCursor({ selected: row.subject ?? row.owner, hit: row });
    },
    chooseOperand: (operand) => setCursor({ selected, operand }),
  };
}
