import { join } from 'node:path';
import type { FuzzFinding } from '../../fuzz/campaign.js';
import { FORMATS } from '../../fuzz/formats.js';
import { encodeUtf8, fingerprint } from '../../common/bytes.js';
import type { RunOutputs } from '../run-outputs.js';

/** A finding as JSON gives it. */
export function describeFinding(
  finding: FuzzFinding,
  seed: number,
  file: string,
): Record<string, string | number> {
  const { oracle, message, run, mutation, format, count } = finding;
  return { oracle, message, file, seed, run, mutation, format, count };
}

/** Writes the shrunk case, and beside it how it was found. One cause always has one name. Returns the case's path. */
export function saveFinding(outputs: RunOutputs, folder: string, finding: FuzzFinding, seed: number): string {
  const stem = join(folder, `${finding.oracle}-${fingerprint(encodeUtf8(finding.signature))}`);
  const file = stem + FORMATS[finding.format].extension;
  outputs.saveNow(file, finding.input);
  const record = { ...describeFinding(finding, seed, file), count: undefined };
  outputs.saveNow(`${stem}.finding.json`, `${JSON.stringify(record, undefined, 2)}\n`);
  return file;
}
