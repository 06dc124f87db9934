// Ends the process on a signal, unless the running command has asked to hear of Ctrl-C itself.

import { constants } from 'node:os';
import type { StatusLine } from './terminal.js';

let interruption: AbortController | undefined;

/** Makes the first Ctrl-C abort this signal and not the process, for work that has a partial result to keep. */
export function catchInterruption(): AbortSignal {
  interruption ??= new AbortController();
  return interruption.signal;
}

/** Leaves through `process.exit`, whose handlers remove temporary files and stop the compiler. */
export function exitOnSignals(status: StatusLine): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (signal === 'SIGINT' && interruption?.signal.aborted === false) return interruption.abort();
      status.clear();
      process.exit(128 + constants.signals[signal]);
    });
  }
}
