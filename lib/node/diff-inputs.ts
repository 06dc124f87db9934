import type { DiffOptions } from '../compare/diff.js';
import { diffPrograms, type FunctionDiff, type ProgramEntry } from '../compare/programs.js';
import { parsePassChoice } from '../dump/selection.js';
import { detachedPiece } from '../input/piece.js';
import type { InputReader } from './input-reader.js';

interface Side {
  readonly path: string;
  readonly pass: string;
}

/** Finds one side's graphs without parsing them. Returns undefined when the side cannot be read. */
async function readSide(
  reader: InputReader,
  { path, pass }: Side,
  pairsByPass: boolean,
): Promise<ProgramEntry[] | undefined> {
  const entries: ProgramEntry[] = [];
  const { failureCount } = reader;
  let isRepeated = false;
  for await (const batch of reader.batches({ paths: [path], pass })) {
    for (const piece of batch.map(detachedPiece)) {
      isRepeated ||= piece.occurrence > 1;
      entries.push({
        name: piece.name,
        stage: pairsByPass ? `${piece.pass}#${piece.occurrence}` : undefined,
        load: () => reader.readToShow(piece),
      });
    }
  }
  if (isRepeated && !pairsByPass && !/#\d+$|^last$/i.test(pass)) {
    reader.listener.onRemark(
      `a compilation runs '${pass}' more than once, and all count; '${pass}#2' picks one`,
    );
  }
  return entries.length === 0 && reader.failureCount > failureCount ? undefined : entries;
}

/** Compares two inputs, or two passes of one, function by function. Returns undefined if either cannot be read. */
export async function diffInputs(
  reader: InputReader,
  a: Side,
  b: Side,
  options: DiffOptions,
): Promise<Iterable<FunctionDiff> | undefined> {
  const pairsByPass = a.pass === b.pass && parsePassChoice(a.pass) !== 'last';
  const before = await readSide(reader, a, pairsByPass);
  const after = await readSide(reader, b, pairsByPass);
  return before && after && diffPrograms(before, after, options);
}
