import { countUnknownOpcodes, roundTrip } from '../../compare/roundtrip.js';
import type { Examination } from './examination.js';

export const ROUND_TRIP: Examination = {
  name: 'roundtrip',
  sizeWorthAThread: 25e6,
  judge(graph) {
    const { verdict, diagnostics, mismatch } = roundTrip(graph);
    const counts = new Map<string, number>();
    countUnknownOpcodes(graph, counts);
    const unknownOpcodes = counts.size > 0 ? counts : undefined;
    return { verdict, diagnostics, isDifferent: mismatch !== undefined, unknownOpcodes };
  },
};
