import type { DiffOptions } from '../compare/diff.js';
import { diffPrograms, type FunctionDiff, type ProgramEntry } from '../compare/programs.js';
import { parsePassChoice } from '../dump/selection.js';
import { readPiece } from '../dump/read.js';
import type { Piece } from '../input/piece.js';
import type { InputReader } from './input-reader.js';
import { Spool } from './spool.js';

interface Side {
  readonly path: string;
  readonly pass: string;
}

/** What is wrong with a graph is said only the first time that it is loaded. */
function loaderOf(fetch: () => Piece, reader: InputReader): ProgramEntry['load'] {
  let isReported = false;
  return () => {
    if (isReported) return readPiece(fetch()).graph;
    isReported = true;
    return reader.readToShow(fetch());
  };
}

/** Finds one side's graphs without parsing them. Returns undefined when the side cannot be read. */
async function readSide(
  reader: InputReader,
  { path, pass }: Side,
  pairsByPass: boolean,
  spool: Spool,
): Promise<ProgramEntry[] | undefined> {
  const entries: ProgramEntry[] = [];
  const { failureCount } = reader;
  let isRepeated = false;
  for await (const batch of reader.batches({ paths: [path], pass })) {
    for (const piece of batch) {
      isRepeated ||= piece.occurrence > 1;
      entries.push({
        name: piece.name,
        stage: pairsByPass ? `${piece.pass}#${piece.occurrence}` : undefined,
        load: loaderOf(spool.keepPiece(piece), reader),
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

function* closing(results: Iterable<FunctionDiff>, spool: Spool): Generator<FunctionDiff> {
  try {
    yield* results;
  } finally {
    spool.close();
  }
}

/** Compares two inputs, or two passes of one, function by function. Returns undefined if either cannot be read. */
export async function diffInputs(
  reader: InputReader,
  a: Side,
  b: Side,
  options: DiffOptions,
): Promise<Iterable<FunctionDiff> | undefined> {
  const pairsByPass = a.pass === b.pass && parsePassChoice(a.pass) !== 'last';
  const spool = new Spool();
  const before = await readSide(reader, a, pairsByPass, spool);
  const after = await readSide(reader, b, pairsByPass, spool);
  if (before !== undefined && after !== undefined)
    return closing(diffPrograms(before, after, options), spool);
  spool.close();
  return undefined;
}
