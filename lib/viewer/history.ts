import { getOrAdd } from '../common/maps.js';
import { type GraphDiff, partnerOf } from '../compare/diff.js';
import { passStep } from '../compare/pass-history.js';
import type { ListedCompilation } from './dump.js';
import { type Snapshot, takeSnapshot } from './snapshot.js';
import { findSubject, isIn, type Subject } from './subject.js';

/** A subject, and the pass in whose graph it is. */
export interface SubjectAtPass {
  readonly pass: number;
  readonly subject: Subject;
}

/** One compilation's graphs, each read, verified and compared with the one before when it is first asked for. */
export class History {
  static #count = 0;
  readonly id = History.#count++;
  readonly #snapshots = new Map<number, Snapshot>();
  readonly #diffs = new Map<number, GraphDiff | undefined>();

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

  /** Whether the subject is in this compilation, rather than in the dump that it is compared against. */
  has({ pass, subject }: SubjectAtPass): boolean {
    return isIn(this.snapshot(pass).graph, subject);
  }

  /** Follows a subject towards a pass, for as long as it exists. */
  follow({ pass: from, subject: start }: SubjectAtPass, to: number): SubjectAtPass {
    let pass = from;
    let subject = start;
    for (const direction = Math.sign(to - from); pass !== to; pass += direction) {
      const partner = partnerOf(subject, this.diff(Math.max(pass, pass + direction)));
      if (partner === undefined) break;
      subject = partner;
    }
    return { pass, subject };
  }

  /** The subject as it is at another pass, if it exists there. */
  at(start: SubjectAtPass, pass: number): Subject | undefined {
    const reached = this.follow(start, pass);
    return reached.pass === pass ? reached.subject : undefined;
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
