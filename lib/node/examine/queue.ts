/*
 * Examines a stream of graphs on several threads, and gives the outcomes in input order. The main thread reads,
 * finds the repeats, and may do a batch itself when no worker has room for it.
 */
import { availableParallelism } from 'node:os';
import { type Piece, pieceSize } from '../../input/piece.js';
import { type Examination, examine, examineAhead, type Outcome } from './examination.js';
import { type Original, Repeats } from './repeats.js';
import type { ExaminationWorker } from './workers.js';

/** Each thread has a heap of its own, and with more than this the reading cannot keep up. */
export const MOST_DEFAULT_JOBS = 4;

const MEGABYTE = 1024 * 1024;
/** A smaller input is done before a worker has started and warmed up. */
const LEAST_SIZE_FOR_WORKERS = 4 * MEGABYTE;
/** An input known to be this large goes to workers from the start, which spares the main thread its warming up. */
const LEAST_SIZE_TO_DELEGATE = 32 * MEGABYTE;
/** How far the reading may be ahead of the output, for each worker. */
const LEAD_PER_WORKER = 16 * MEGABYTE;
/** A batch holds on to the chunk that it points into, however little of it is selected. */
const LEAST_BATCH_COST = MEGABYTE / 4;

interface QueueOptions {
  /** The most threads to use, the calling one included. */
  readonly jobs?: number | undefined;
  /** The size of all the batches, if it is known. */
  readonly expectedSize?: number | undefined;
  readonly onOutcome: (piece: Piece, outcome: Outcome) => void;
  /** Is waited for after each batch's outcomes, so that a slow consumer slows the reading. */
  readonly afterBatch?: (() => Promise<void>) | undefined;
}

export class ExaminationQueue {
  readonly #repeats = new Repeats();
  readonly #workers: ExaminationWorker[] = [];
  /** Settles when everything so far has been handed over. */
  #lastTurn: Promise<void> = Promise.resolve();
  readonly #backlog: { readonly turn: Promise<void>; readonly cost: number }[] = [];
  #backlogCost = 0;
  #sizeSoFar = 0;
  /** Of the graphs that were no repeats. */
  #freshSizeSoFar = 0;
  readonly #mostWorkers: number;
  readonly #delegates: boolean;

  constructor(
    private readonly examination: Examination,
    private readonly options: QueueOptions,
  ) {
    const { jobs = Math.min(availableParallelism(), MOST_DEFAULT_JOBS), expectedSize = 0 } = options;
    this.#mostWorkers = jobs - 1;
    this.#delegates = jobs > 1 && expectedSize >= LEAST_SIZE_TO_DELEGATE;
  }

  /** Outcomes are handed over as they come, even while the next batch is still awaited. */
  async run(batches: AsyncIterable<readonly Piece[]>): Promise<void> {
    try {
      if (this.#delegates) await this.#startWorker();
      for await (const batch of batches) await this.#add(batch);
    } finally {
      await this.#lastTurn.finally(() => Promise.all(this.#workers.map((worker) => worker.stop())));
    }
  }

  /** Does something once the outcomes of all the batches so far have been handed over. */
  inTurn(action: () => void | Promise<void>): void {
    this.#lastTurn = this.#lastTurn.then(action);
    // A failure is thrown by `run`, which may be waiting for input just now.
    this.#lastTurn.catch(() => {});
  }

  async #add(batch: readonly Piece[]): Promise<void> {
    const originals = batch.map((piece) => this.#repeats.originalOf(piece));
    const fresh = originals.filter((original, index) => original.piece === batch[index]);
    const worker = fresh.length > 0 ? await this.#freeWorker() : undefined;
    const examined = this.#examine(fresh, worker);
    examined.catch(() => {});
    this.inTurn(async () => {
      await examined;
      batch.forEach((piece, index) => {
        this.options.onOutcome(
          piece,
          this.#repeats.outcomeOf(piece, originals[index]!) ?? examine(this.examination, piece),
        );
      });
      await this.options.afterBatch?.();
    });
    const size = batch.reduce((sum, piece) => sum + pieceSize(piece), 0);
    this.#sizeSoFar += size;
    this.#freshSizeSoFar += fresh.reduce((sum, { piece }) => sum + pieceSize(piece), 0);
    await this.#limitBacklog(Math.max(size, LEAST_BATCH_COST));
  }

  async #examine(fresh: readonly Original[], worker: ExaminationWorker | undefined): Promise<void> {
    const pieces = fresh.map(({ piece }) => piece);
    const outcomes =
      worker === undefined ? examineAhead(this.examination, pieces) : await worker.examine(pieces);
    fresh.forEach((original, index) => {
      original.outcome = outcomes[index];
    });
  }

  /** The worker with the most room. Another is started when none has any. */
  async #freeWorker(): Promise<ExaminationWorker | undefined> {
    if (this.#sizeSoFar < LEAST_SIZE_FOR_WORKERS && !this.#delegates) return undefined;
    const [freest] = this.#workers.toSorted((a, b) => b.room - a.room);
    if (freest !== undefined && freest.room > 0) return freest;
    if (this.#workers.length < this.#mostWorkers) return this.#startWorker();
    return this.#shouldHelp() ? undefined : freest;
  }

  async #startWorker(): Promise<ExaminationWorker> {
    const { ExaminationWorker } = await import('./workers.js');
    this.#workers.push(new ExaminationWorker(this.examination));
    return this.#workers.at(-1)!;
  }

  /** Each thread that examines has V8 compile all the code again, and only long work repays that. */
  #shouldHelp(): boolean {
    if (!this.#delegates) return true;
    if (this.#sizeSoFar < LEAST_SIZE_FOR_WORKERS) return false;
    const freshSize = this.#freshSizeSoFar * Math.max(1, this.options.expectedSize! / this.#sizeSoFar);
    return freshSize > this.examination.sizeWorthAThread * this.#workers.length;
  }

  async #limitBacklog(cost: number): Promise<void> {
    this.#backlog.push({ turn: this.#lastTurn, cost });
    this.#backlogCost += cost;
    while (this.#backlogCost > this.#workers.length * LEAD_PER_WORKER) {
      const oldest = this.#backlog.shift()!;
      await oldest.turn;
      this.#backlogCost -= oldest.cost;
    }
  }
}
