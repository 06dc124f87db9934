import type { Piece } from '../lib/input/piece.js';
import type { Examination, Outcome } from '../lib/node/examine/examination.js';
import { ExaminationQueue, MOST_DEFAULT_JOBS } from '../lib/node/examine/queue.js';
import type { InputReader } from '../lib/node/input-reader.js';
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

/** Examines the selected graphs, and hands each outcome over in input order. Readers' diagnostics are reported. */
export async function examineInputs(
  session: Session,
  reader: InputReader,
  examination: Examination,
  jobs: number | undefined,
  take: (piece: Piece, outcome: Outcome) => void,
): Promise<void> {
  const { paths: inputs, options: reading } = reader;
  const selectsAll =
    reading.function === undefined && (reading.pass ?? reading.defaultPass ?? 'all') === 'all';
  const queue = new ExaminationQueue(examination, {
    jobs,
    expectedSize: selectsAll ? totalSize(inputs) || undefined : undefined,
    onOutcome(piece, outcome) {
      const { verdict, readerDiagnostics } = outcome;
      session.report(readerDiagnostics, verdict === undefined ? 2 : 1);
      if (verdict !== undefined && verdict !== 'valid') session.raise(1);
      take(piece, outcome);
    },
    afterBatch: () => session.drain(),
  });
  await queue.run(reader.batches({ inTurn: (say) => queue.inTurn(say) }));
}
