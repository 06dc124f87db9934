import { parentPort, workerData } from 'node:worker_threads';
import type { RawPiece } from '../../input/piece.js';
import { examineAhead, VERIFICATION } from './examination.js';

const examination =
  workerData === VERIFICATION.name ? VERIFICATION : (await import('./roundtrip.js')).ROUND_TRIP;
parentPort!.on('message', (pieces: RawPiece[]) => parentPort!.postMessage(examineAhead(examination, pieces)));
