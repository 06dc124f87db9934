/* What the page keeps in an entry of the browser's history, beside the link. */
import type { Camera } from './camera.js';
import type { Dump } from './dump.js';

export interface OpenDumps {
  readonly dump: Dump | undefined;
  readonly against: Dump | undefined;
}

export interface Entry {
  /** The ids of the open dumps. */
  readonly dump: string | undefined;
  readonly against: string | undefined;
  /** What the window showed when the user went on from here. */
  readonly camera?: Camera | undefined;
}

export function entryOf({ dump, against }: OpenDumps): Entry {
  return { dump: dump?.id, against: against?.id };
}

/** Undefined for an address that the user typed or followed. */
export function currentEntry(): Entry | undefined {
  return (history.state as Entry | null) ?? undefined;
}

/** An address that was typed is about the dumps that are open. */
export function isAbout(entry: Entry | undefined, { dump, against }: OpenDumps): boolean {
  return entry === undefined || (entry.dump === dump?.id && entry.against === against?.id);
}
