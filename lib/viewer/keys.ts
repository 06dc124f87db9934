/* The keyboard shortcuts. One table drives both the key handler and the help dialog. */
import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { PICTURE_DETAILS } from '../render/views/rows.js';
import { type CanvasControls, ZOOM_STEP } from './canvas.js';
import { stepPass } from './place.js';
import { MODES } from './scene.js';
import type { Session } from './session.js';
import { toggleDetail, toggleTheme } from './settings.js';
import { isNote } from './snapshot.js';
import type { Subject } from './subject.js';

const PAN_STEP = 120;

interface Shortcut {
  /** As `KeyboardEvent.key` spells them. */
  readonly keys: readonly string[];
  readonly help: string;
  /** `which` is the key's place in `keys`. */
  readonly run: (context: KeyContext, which: number, hasShift: boolean) => void;
}

interface KeyContext {
  readonly session: Session;
  readonly canvas: RefObject<CanvasControls | null>;
  readonly stepFunction: (direction: 1 | -1) => void;
}

const directionOf = (which: number): 1 | -1 => (which % 2 === 0 ? -1 : 1);

/** Selects the next wanted row in the given direction, wrapping around at the end. */
export function stepSelection(
  session: Session,
  direction: 1 | -1,
  isWanted: (row: Subject) => boolean,
): void {
  const rows = [...(session.scene?.places.keys() ?? [])];
  if (direction < 0) rows.reverse();
  const next = rows.findIndex((row) => row === session.highlights?.selected) + 1;
  const found = [...rows.slice(next), ...rows.slice(0, next)].find(isWanted);
  if (found !== undefined) session.select(found);
}

export function showHelp(): void {
  document.querySelector('dialog')!.showModal();
}

export const SHORTCUTS: readonly Shortcut[] = [
  {
    keys: ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'],
    help: 'Previous or next pass; with Shift, skip the quiet ones',
    run: ({ session }, which, hasShift) =>
      session.setPlace((now) => stepPass(now, directionOf(which), hasShift)),
  },
  {
    keys: ['[', ']'],
    help: 'Previous or next function',
    run: (all, which) => all.stepFunction(directionOf(which)),
  },
  {
    keys: ['/', 'g'],
    help: 'Search the functions, or find text in the graph',
    run: (_, which) => document.querySelectorAll<HTMLInputElement>('input[type=search]')[which]!.select(),
  },
  {
    keys: ['k', 'j'],
    help: 'Select the previous or next instruction',
    run: ({ session }, which) => stepSelection(session, directionOf(which), () => true),
  },
  {
    keys: ['p', 'n'],
    help: 'Select the previous or next change, finding or mark',
    run: ({ session }, which) => {
      const faulty = new Set(
        session.snapshot.findings.filter((each) => !isNote(each)).map(({ subject }) => subject),
      );
      const isWanted = (row: Subject): boolean =>
        faulty.has(row) || session.scene!.changes.has(row) || session.highlights!.marked.has(row);
      stepSelection(session, directionOf(which), isWanted);
    },
  },
  { keys: ['Escape'], help: 'Select nothing', run: ({ session }) => session.select(undefined) },
  {
    keys: ['w', 's', 'a', 'd'],
    help: 'Pan; so do dragging and the wheel',
    run: ({ canvas }, which) => {
      const step = directionOf(which) * PAN_STEP;
      canvas.current?.pan(which < 2 ? 0 : step, which < 2 ? step : 0);
    },
  },
  {
    keys: ['-', '+', '_', '='],
    help: 'Zoom; so does the wheel with Ctrl',
    run: ({ canvas }, which) => canvas.current?.zoom(ZOOM_STEP ** directionOf(which)),
  },
  {
    keys: ['f', '0'],
    help: 'Fit the whole graph, or show it at its actual size',
    run: ({ canvas }, which) => (which === 0 ? canvas.current?.fit() : canvas.current?.actualSize()),
  },
  {
    keys: ['1', '2', '3', '4'],
    help: 'Graph, text, dominators or data flow',
    run: ({ session }, which) => session.setPlace((now) => ({ ...now, mode: MODES[which]! })),
  },
  {
    keys: PICTURE_DETAILS.map((detail) => detail[0]!),
    help: `Show or hide ${PICTURE_DETAILS.join(', ')}`,
    run: ({ session }, which) => session.setSettings((now) => toggleDetail(now, PICTURE_DETAILS[which]!)),
  },
  {
    keys: ['l'],
    help: 'Mark checks, boxing, allocations and calls in loops',
    run: ({ session }) => session.setSettings((now) => ({ ...now, marksLoops: !now.marksLoops })),
  },
  {
    keys: ['i'],
    help: 'Show or hide the details panel',
    run: ({ session }) => session.setSettings((now) => ({ ...now, hasInspector: !now.hasInspector })),
  },
  { keys: ['o'], help: 'Light or dark', run: toggleTheme },
  { keys: ['?'], help: 'This list', run: showHelp },
];

export function useShortcuts(context: KeyContext): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      const field = (event.target as Element).closest<HTMLElement>('input[type=search], select, dialog');
      if (field !== null) {
        if (event.key === 'Escape') field.blur();
        return;
      }
      const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(event.key));
      if (shortcut === undefined) return;
      event.preventDefault();
      shortcut.run(context, shortcut.keys.indexOf(event.key), event.shiftKey);
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });
}
