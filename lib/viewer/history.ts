import { getOrAdd } from '../common/maps.js';
import { type GraphDiff, partnerOf } from '../compare/diff.js';
import { passStep } from '../compare/pass-history.js';
import { Block } from '../il/block.js';
import { pieceSize } from '../input/piece.js';
import { type ChangeKind, changesByPass } from './changes.js';
import type { ListedCompilation } from './dump.js';
import { replacementsIn } from './replacements.js';
import { type Snapshot, takeSnapshot } from './snapshot.js';
import { findSubject, type Subject } from './subject.js';

/** A subject, and the pass in whose graph it is. */
export interface SubjectAtPass {
  readonly pass: number;
  readonly subject: Subject;
}

/** What a subject has become: itself, a new instruction in its place, or an older one that took over its uses. */
export interface Followed extends SubjectAtPass {
  readonly link: 'same' | 'replaced' | 'merged';
}

/** One compilation's graphs, each read, verified and compared with the one before when it is first asked for. */
export class History {
  static #count = 0;
  readonly id = History.#count++;
  readonly #snapshots = new Map<number, Snapshot>();
  readonly #diffs = new Map<number, GraphDiff | undefined>();
  readonly #changes = new Map<number, ReadonlyMap<Subject, ChangeKind>>();

  constructor(readonly compilation: ListedCompilation) {}

  get length(): number {
    return this.compilation.pieces.length;
  }

  snapshot(pass: number): Snapshot {
    return getOrAdd(this.#snapshots, pass, () => takeSnapshot(this.compilation.pieces[pass]!));
  }

  /** What the pass did. Undefined for the first, and next to a graph that could not be read. */
  diff(pass: number): GraphDiff | undefined {
    return getOrAdd(this.#diffs, pass, () => {
      const before = pass > 0 ? this.snapshot(pass - 1).graph : undefined;
      const after = this.snapshot(pass).graph;
      return before && after && passStep(before, after).diff;
    });
  }

  changes(pass: number): ReadonlyMap<Subject, ChangeKind> {
    return getOrAdd(this.#changes, pass, () => changesByPass(this.diff(pass)));
  }

  /** Whether the snapshot and the diff of the pass are already computed. */
  isKnown(pass: number): boolean {
    return this.#diffs.has(pass);
  }

  get isComplete(): boolean {
    return this.#diffs.size === this.length;
  }

  /** Computes the diff of every pass, and yields after each so that it can run in the background. */
  *compareAll(): Generator<void> {
    for (let pass = 0; pass < this.length; pass++) {
      this.diff(pass);
      yield;
    }
  }

  /** The same subject in a neighbouring pass, or failing that what replaced it or what it replaced. */
  step({ pass, subject }: SubjectAtPass, direction: number): Followed | undefined {
    const diff = this.diff(Math.max(pass, pass + direction));
    const partner = partnerOf(subject, diff);
    const other =
      partner ?? (diff && !(subject instanceof Block) ? replacementsIn(diff).get(subject) : undefined);
    if (other === undefined) return undefined;
    const link = partner ? 'same' : partnerOf(other, diff) ? 'merged' : 'replaced';
    return { pass: pass + direction, subject: other, link };
  }

  /** Follows a subject towards a pass, as far as it can. Where it is merged into another, it stays for that pass. */
  follow(start: SubjectAtPass, to: number): Followed {
    let reached: Followed = { pass: start.pass, subject: start.subject, link: 'same' };
    while (reached.pass !== to) {
      const next = this.step(reached, Math.sign(to - start.pass));
      if (next === undefined || (next.link === 'merged' && next.pass === to)) break;
      reached = next.link === 'same' || reached.link === 'merged' ? { ...next, link: reached.link } : next;
    }
    return reached;
  }

  /** The subject as it is at another pass, if it or a new instruction in its place exists there. */
  at(start: SubjectAtPass, pass: number): Subject | undefined {
    const reached = this.follow(start, pass);
    return reached.pass === pass && reached.link !== 'merged' ? reached.subject : undefined;
  }

  /** Looks a name up in a pass, or failing that in the nearest pass that has it. */
  find(name: string, near: number): SubjectAtPass | undefined {
    const passes = [...this.compilation.pieces.keys()].sort(
      (a, b) => Math.abs(a - near) - Math.abs(b - near),
    );
    for (const pass of passes) {
      const { graph } = this.snapshot(pass);
      const subject = graph && findSubject(graph, name);
      if (subject !== undefined) return { pass, subject };
    }
    return undefined;
  }
}

/** Parsed graphs take about twenty times the room of their text. */
const MOST_TEXT_KEPT = 8 * 1024 * 1024;
const FEWEST_KEPT = 4;

const recent = new Map<ListedCompilation, History>();

/** The histories that were asked for last are kept, and with them the user's place in each. */
export function historyOf(compilation: ListedCompilation): History {
  const history = recent.get(compilation) ?? new History(compilation);
  recent.delete(compilation);
  recent.set(compilation, history);
  let size = 0;
  for (const [age, each] of [...recent.keys()].reverse().entries()) {
    for (const piece of each.pieces) size += pieceSize(piece);
    if (age >= FEWEST_KEPT && size > MOST_TEXT_KEPT) recent.delete(each);
  }
  return history;
}
