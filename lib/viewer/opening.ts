/* Which dumps are open. Each opening is a step in the browser's history, so none is lost to the next. */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { OWN } from './dump.js';
import { currentEntry, type Entry, entryOf, isAbout, type OpenDumps } from './entry.js';
import { dumpNamedBy, linkBeforeComparing } from './link.js';
import { whyNotDump } from './load.js';
import type { Shelf } from './shelf.js';
import { whenUnpacked } from './unpack.js';

export type Slot = keyof OpenDumps;

export interface Notice {
  readonly text: string;
  readonly undo?: (() => void) | undefined;
}

interface Opening extends OpenDumps {
  readonly notice: Notice | undefined;
  readonly setNotice: (notice: Notice | undefined) => void;
  /** `refusals` say what else was given and cannot be read. */
  readonly open: (slot: Slot, files: readonly File[], refusals?: readonly string[]) => void;
}

/** The dumps of an entry. Where its dump is lost, the page's own stand in, and the link's warning says so. */
export async function dumpsOf(shelf: Shelf, entry: Entry = OWN): Promise<OpenDumps> {
  const dump = await shelf.get(entry.dump);
  if (dump === undefined && entry.dump !== undefined && entry !== OWN) return dumpsOf(shelf);
  return { dump, against: await shelf.get(entry.against) };
}

export function useOpening(shelf: Shelf, initial: OpenDumps): Opening {
  const [dumps, setDumps] = useState(initial);
  const [notice, setNotice] = useState<Notice | undefined>(undefined);
  // A reading is wanted for as long as it is the latest of its slot.
  const now = useRef({ dumps, dump: {}, against: {}, dumpIsRead: Promise.resolve() }).current;
  const show = (next: OpenDumps, link: string, how: 'pushState' | 'replaceState'): void => {
    history[how](entryOf(next), '', link || '#');
    now.dumps = next;
    whenUnpacked(() => setDumps(next));
  };

  const read = async (slot: Slot, files: readonly File[], refusals: readonly string[]): Promise<void> => {
    const ticket = (now[slot] = {});
    const isWanted = (): boolean => now[slot] === ticket;
    if (slot === 'dump') now.against = {};
    else await now.dumpIsRead;
    const beside = slot === 'against' ? now.dumps.dump : undefined;
    const { dump, problems } = await shelf.add(files, beside, isWanted);
    if (!isWanted()) return;
    const [before, link] = [now.dumps, location.hash];
    const replaced = dump && (beside === undefined ? before.dump : before.against);
    const undo = (): void => {
      show(before, link, 'pushState');
      setNotice(undefined);
    };
    const lines = [...refusals, ...problems];
    if (replaced !== undefined) lines.push(`Opened ${dump!.title} in place of ${replaced.title}.`);
    setNotice(lines.length === 0 ? undefined : { text: lines.join('\n'), undo: replaced && undo });
    if (dump === undefined) return;
    if (beside !== undefined)
      return show({ dump: beside, against: dump }, linkBeforeComparing(link), 'pushState');
    // A link that came with the empty page, or that names a dump which the page lacks, may be meant for this one.
    const named = dumpNamedBy(link);
    const isAwaited = before.dump === undefined || (named === dump.title && named !== before.dump.title);
    show(
      { dump, against: undefined },
      isAwaited && (named ?? dump.title) === dump.title ? link : '',
      'pushState',
    );
  };

  const open: Opening['open'] = (slot, given, others = []) => {
    const refusals = [...others, ...given.flatMap((file) => whyNotDump(file) ?? [])];
    const files = given.filter((file) => whyNotDump(file) === undefined);
    if (files.length + refusals.length === 0) return;
    if (files.length === 0) return setNotice({ text: refusals.join('\n') });
    setNotice({ text: 'Reading…' });
    const reading = read(slot, files, refusals).catch(reportError);
    if (slot === 'dump') now.dumpIsRead = reading;
  };

  useLayoutEffect(() => {
    history.replaceState({ ...currentEntry(), ...entryOf(dumps) }, '');
    addEventListener('popstate', () => {
      const ticket = (now.dump = now.against = {});
      setNotice(undefined);
      const entry = currentEntry();
      if (isAbout(entry, now.dumps)) return;
      void dumpsOf(shelf, entry).then((found) => {
        if (now.dump !== ticket) return;
        show(found, location.hash, 'replaceState');
        // If what stands in for a lost dump is open already, only this makes it follow the link.
        dispatchEvent(new PopStateEvent('popstate'));
      });
    });
    addEventListener('beforeunload', (event) => {
      const { dump, against } = now.dumps;
      if ([dump, against].some((each) => each && !shelf.outlastsReload(each))) event.preventDefault();
    });
  }, []);
  return { ...dumps, notice, setNotice, open };
}
