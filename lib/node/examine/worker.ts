import { parentPort, workerData } from 'node:worker_threads';
import { examineAhead, VERIFICATION } from './examination.js';
import { type Parcel, packOutcomes, unpack } from './parcel.js';
import { ROUND_TRIP } from './roundtrip.js';

const examination = workerData === VERIFICATION.name ? VERIFICATION : ROUND_TRIP;
parentPort!.on('message', (parcel: Parcel) => {
  parentPort!.postMessage(packOutcomes(examineAhead(examination, unpack(parcel))));
});
