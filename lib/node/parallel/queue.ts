/*
 * Runs a task on a stream of graphs, on several threads, and gives the reports in input order. The main thread reads
 * the input and finds the repeated graphs. It also takes the batches that no worker has room for.
 */
import { type Piece, pieceSize, type PieceText, sourceOfPiece } from '../../input/piece.js';
import { Workers } from './pool.js';
import { type Original, Repeats } from './repeats.js';
import { type GraphReport, runBatch, runTask, type TaskName } from './tasks.js';

const MEGABYTE = 1024 * 1024;
/** A smaller input is done before a worker has started. */
const LEAST_SIZE_FOR_WORKERS = 4 * MEGABYTE;

/** How far the reading may be ahead of the output, for each worker. */
const LEAD_PER_WORKER = 16 * MEGABYTE;
/** A batch holds on to the chunk that it points into, however little of it is selected. */
const LEAST_BATCH_COST = MEGABYTE / 4;
/** Enough for a worker to stay busy while the main thread runs a batch of its own. */
const BATCHES_PER_WORKER = 4;

interface QueueOptions {
  /** The most threads to use, the calling one included. */
  readonly jobs?: number | undefined;
  /** The size of all the batches, if it is known. */
  readonly expectedSize?: number | undefined;
  readonly onReport: (piece: Piece, report: GraphReport) => void;
  /** It is awaited after each batch's reports, so that a slow consumer slows the reading. */
  readonly afterBatch?: (() => Promise<void>) | undefined;
}

export class TaskQueue {
  readonly #repeats = new Repeats();
  readonly #workers: Workers;
  /** Settles when every report so far has been handed over. */
  #lastTurn: Promise<void> = Promise.resolve();
  readonly #backlog: { readonly turn: Promise<void>; readonly cost: number }[] = [];
  #backlogCost = 0;
  #sizeSoFar = 0;

  constructor(
    private readonly task: TaskName,
    private readonly options: QueueOptions,
  ) {
    this.#workers = new Workers(options.jobs, BATCHES_PER_WORKER);
  }

  /** Reports are handed over as they come, even while the next batch is still awaited. */
  async run(batches: AsyncIterable<readonly Piece[]>): Promise<void> {
    try {
      for await (const batch of batches) await this.#add(batch);
    } finally {
      await this.#lastTurn.finally(() => this.#workers.stop());
    }
  }

  /** Does something once the reports of all the batches so far have been handed over. */
  inTurn(action: () => void | Promise<void>): void {
    this.#lastTurn = this.#lastTurn.then(action);
    // A failure is thrown by `run`, which may be waiting for input just now.
    this.#lastTurn.catch(() => {});
  }

  async #add(batch: readonly Piece[]): Promise<void> {
    const originals = this.#repeats.originalsOf(batch);
    const fresh = originals.filter((original, index) => original.piece === batch[index]);
    await this.#considerWorkers();
    const done = this.#fillReports(fresh);
    done.catch(() => {});
    this.inTurn(async () => {
      await done;
      batch.forEach((piece, index) => {
        const report = this.#repeats.reportOn(piece, originals[index]!) ?? runTask(this.task, piece);
        this.options.onReport(piece, report);
      });
      await this.options.afterBatch?.();
    });
    const size = batch.reduce((sum, piece) => sum + pieceSize(piece), 0);
    this.#sizeSoFar += size;

    await this.#limitBacklog(Math.max(size, LEAST_BATCH_COST));
  }

  async #fillReports(originals: readonly Original[]): Promise<void> {
    if (originals.length === 0) return;
    const pieces = originals.map(({ piece }) => piece);
    const reports = this.#workers.hasRoom
      ? await this.#runInPool(pieces)
      : this.#workers.runHere(() => runBatch({ task: this.task, pieces }));
    originals.forEach((original, index) => {
      original.report = reports[index];
    });
  }

  async #considerWorkers(): Promise<void> {
    const { expectedSize = 0 } = this.options;
    const done = this.#sizeSoFar;
    if (this.#workers.areWelcome && done >= LEAST_SIZE_FOR_WORKERS) await this.#workers.start();
    // The size of a compressed file is passed before its end.
    else await this.#workers.startIfItRepays(expectedSize > done ? expectedSize / done - 1 : undefined);
  }

  #runInPool(pieces: readonly PieceText[]): Promise<(GraphReport | undefined)[]> {
    // Sending a piece's bytes would copy the whole chunk that they point into.
    const texts = pieces.map((piece): PieceText => {
      const { format, file, line } = piece;
      return { format, file, line, content: sourceOfPiece(piece) };
    });
    return this.#workers.run('runBatch', { task: this.task, pieces: texts });
  }

  async #limitBacklog(cost: number): Promise<void> {
    this.#backlog.push({ turn: this.#lastTurn, cost });
    this.#backlogCost += cost;
    while (this.#backlogCost > this.#workers.count * LEAD_PER_WORKER) {
      const oldest = this.#backlog.shift()!;
      await oldest.turn;
      this.#backlogCost -= oldest.cost;
    }
  }
}
