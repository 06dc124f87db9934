import type { Piece } from '../lib/input/piece.js';
import { MOST_DEFAULT_JOBS } from '../lib/node/parallel/pool.js';
import { TaskQueue } from '../lib/node/parallel/queue.js';
import type { InputReader } from '../lib/node/input-reader.js';
import type { GraphReport, TaskName } from '../lib/node/parallel/tasks.js';
import { wholeNumberOption } from './numbers.js';
import { totalSize } from './progress.js';
import type { Session } from './session.js';

export const JOBS_OPTION = {
  jobs: wholeNumberOption(
    'jobs',
    1,
    'Threads for a large input',
    `one a core, up to ${MOST_DEFAULT_JOBS}`,
    64,
  ),
};

/** Runs a task on the selected graphs, and hands each report over in input order. Readers' diagnostics are shown. */
export async function runOnInputs(
  session: Session,
  reader: InputReader,
  task: TaskName,
  jobs: number | undefined,
  take: (piece: Piece, report: GraphReport) => void,
): Promise<void> {
  const { function: functions, pass = 'all' } = reader.options;
  const queue = new TaskQueue(task, {
    jobs,
    expectedSize: functions === undefined && pass === 'all' ? totalSize(reader.paths) : undefined,
    onReport(piece, report) {
      const { verdict, readerDiagnostics } = report;
      session.report(readerDiagnostics, verdict === undefined ? 2 : 1);
      if (verdict !== undefined && verdict !== 'valid') session.raise(1);
      take(piece, report);
    },
    afterBatch: () => session.drain(),
  });
  await queue.run(reader.batches({ annotate: task !== 'verify', inTurn: (say) => queue.inTurn(say) }));
}
