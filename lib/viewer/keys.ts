/* The keyboard shortcuts. One table drives both the key handler and the help dialog. */
import { useLayoutEffect } from 'preact/hooks';
import { PICTURE_DETAILS } from '../render/views/rows.js';
import { ZOOM_STEP } from './canvas.js';
import type { Layout } from './layout.js';
import { inMode, stepPass } from './place.js';
import { MODES, type SceneRow } from './scene.js';
import type { Session } from './session.js';
import { toggleDetail, toggleTheme } from './settings.js';
import { isNote } from './snapshot.js';
import { isIn, operandsOf, type Subject } from './subject.js';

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
  readonly layout: Layout;
  readonly stepFunction: (direction: 1 | -1) => void;
}

const directionOf = (which: number): 1 | -1 => (which % 2 === 0 ? -1 : 1);

/** The next wanted row in the given direction, wrapping around at the end. */
export function stepRow(
  { scene, highlights, reached, place }: Session,
  direction: 1 | -1,
  isWanted: (row: SceneRow) => boolean,
): SceneRow | undefined {
  const rows = [...(scene?.places.keys() ?? [])];
  if (direction < 0) rows.reverse();
  const from = (reached ?? place.address ?? highlights?.hit) === undefined ? undefined : highlights?.focus;
  const next = rows.findIndex((row) => row === from) + 1;
  return [...rows.slice(next), ...rows.slice(0, next)].find(isWanted);
}

function selectNext(session: Session, which: number, isWanted: (row: SceneRow) => boolean): void {
  const row = stepRow(session, directionOf(which), isWanted);
  if (row !== undefined) session.select(row.subject ?? row.owner, true, row.machine);
}

/** With a line selected, its instructions. Otherwise whatever has a sign or a remark. */
function isNotable({ scene, highlights, report, findings }: Session, subject: Subject): boolean {
  const { onLine, marked } = highlights!;
  if (onLine.size > 0) return onLine.has(subject);
  const isFaulty = findings.some((each) => each.subject === subject && !isNote(each));
  return isFaulty || scene!.changes.has(subject) || marked.has(subject) || report.remarksOn.has(subject);
}

function operandsOfSelection({ highlights, snapshot: { graph } }: Session): Subject[] {
  const selected = highlights?.selected;
  return graph && selected && isIn(graph, selected) ? operandsOf(selected) : [];
}

function goToDefinition(session: Session): void {
  const { focus, operand = operandsOfSelection(session)[0] } = session.highlights ?? {};
  const target = focus?.machine?.target;
  if (target !== undefined) session.select(target.owner, true, target);
  else if (operand !== undefined) session.select(operand);
}

/** The box may be in a panel that has yet to be drawn. */
function focusSearch(label: string): void {
  const focus = (): void =>
    document.querySelector<HTMLInputElement>(`input[aria-label="${label}"]`)?.select();
  focus();
  queueMicrotask(focus);
}

export function showHelp(): void {
  document.querySelector('dialog')!.showModal();
}

export const SHORTCUTS: readonly Shortcut[] = [
  {
    keys: ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'],
    help: 'Previous or next pass; with Shift, skip the quiet ones',
    run: ({ session }, which, hasShift) => session.go((now) => stepPass(now, directionOf(which), hasShift)),
  },
  {
    keys: [',', '.', '[', ']'],
    help: 'Previous or next function',
    run: (all, which) => all.stepFunction(directionOf(which)),
  },
  {
    keys: ['/', 'g'],
    help: 'Search the functions, or find text in the graph',
    run: ({ layout }, which) => {
      if (which === 0 && !layout.shown.includes('functions')) layout.toggle('functions');
      focusSearch(which === 0 ? 'Search functions' : 'Find in graph');
    },
  },
  {
    keys: ['k', 'j'],
    help: 'Select the previous or next instruction',
    run: ({ session }, which) =>
      selectNext(
        session,
        which,
        ({ subject, machine }) => subject !== undefined || machine?.line.kind === 'instruction',
      ),
  },
  {
    keys: ['p', 'n'],
    help: 'Select the previous or next change, finding, remark or mark; or instruction of the selected line',
    run: ({ session }, which) =>
      selectNext(session, which, ({ subject }) => subject !== undefined && isNotable(session, subject)),
  },
  {
    keys: ['Enter', 'h'],
    help: 'Go to the definition of an input, or follow a jump',
    run: ({ session }) => goToDefinition(session),
  },
  {
    keys: ['x'],
    help: 'Choose the next input or successor to go to',
    run: ({ session }) => {
      const operands = operandsOfSelection(session);
      const at = operands.findIndex((each) => each === session.highlights?.operand);
      if (operands.length > 0) session.chooseOperand(operands[(at + 1) % operands.length]!);
    },
  },
  { keys: ['Escape'], help: 'Select nothing', run: ({ session }) => session.select(undefined) },
  {
    keys: ['w', 's', 'a', 'd'],
    help: 'Pan; so do dragging and the wheel',
    run: ({ session: { canvas } }, which) => {
      const step = directionOf(which) * PAN_STEP;
      canvas.current?.pan(which < 2 ? 0 : step, which < 2 ? step : 0);
    },
  },
  {
    keys: ['-', '+', '_', '='],
    help: 'Zoom; so does the wheel with Ctrl',
    run: ({ session: { canvas } }, which) => canvas.current?.zoom(ZOOM_STEP ** directionOf(which)),
  },
  {
    keys: ['f', '0'],
    help: 'Fit the whole graph, or show it at its actual size',
    run: ({ session: { canvas } }, which) =>
      which === 0 ? canvas.current?.fit() : canvas.current?.actualSize(),
  },
  {
    keys: ['1', '2', '3', '4', '5'],
    help: 'Graph, text, dominators, data flow or machine code',
    run: ({ session }, which) => session.go((now) => inMode(now, MODES[which]!)),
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
    keys: ['u', 'i'],
    help: 'Show or hide the source, or the details',
    run: ({ layout }, which) => layout.toggle(which === 0 ? 'source' : 'details'),
  },
  { keys: ['o'], help: 'Light or dark', run: toggleTheme },
  { keys: ['?'], help: 'This list', run: showHelp },
];

/** Whether a key is the browser's, or that of the control which has the focus. */
function isTaken(event: KeyboardEvent): boolean {
  const { key, ctrlKey, metaKey, altKey, defaultPrevented } = event;
  // AltGr comes as Ctrl with Alt, and on a Mac as Alt alone. Many keyboards need it for a bracket.
  const isTypedSign = altKey && /^[[\]]$/.test(key);
  if (defaultPrevented || metaKey || ((ctrlKey || altKey) && !isTypedSign)) return true;
  const target = event.target as Element;
  if (target.closest('input[type=search], dialog')) return true;
  if (target.matches('select')) return ['ArrowUp', 'ArrowDown', 'Enter'].includes(key);
  return key === 'Enter' && target.matches('button');
}

export function useShortcuts(context: KeyContext): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (isTaken(event)) return;
      const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(event.key));
      if (shortcut === undefined) return;
      event.preventDefault();
      shortcut.run(context, shortcut.keys.indexOf(event.key), event.shiftKey);
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });
}
