import { increment } from '../common/maps.js';

const LONGEST_STEM = 100;
const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** Makes file names out of text from a dump: legal on every system, and distinct even where case is ignored. */
export class FileNamer {
  readonly #counts = new Map<string, number>();

  name(title: string, extension: string): string {
    const words = title.replace(/[^\w.$-]+/g, '-').slice(0, LONGEST_STEM);
    const trimmed = words.replace(/^[-.]+|[-.]+$/g, '') || 'graph';
    const stem = RESERVED_ON_WINDOWS.test(trimmed) ? `_${trimmed}` : trimmed;
    const count = increment(this.#counts, stem.toLowerCase());
    // No stem holds a `~`, so a numbered name cannot meet a plain one.
    return `${stem}${count === 1 ? '' : `~${count}`}.${extension}`;
  }
}
