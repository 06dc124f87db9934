import { increment } from '../common/maps.js';
import type { DiffOptions } from '../compare/diff.js';
import { diffPrograms, type FunctionDiff, type ProgramEntry } from '../compare/programs.js';
import { parsePassChoice } from '../dump/selection.js';
import { readPiece } from '../dump/read.js';
import { compilationKeyOf, type Piece } from '../input/piece.js';
import type { InputReader } from './input-reader.js';
import { Spool } from './spool.js';

interface Side {
  readonly path: string;
  readonly pass: string;
  /** This side's own function, which is paired with the other's whatever their names. */
  readonly function?: string | undefined;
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
  { path, pass, function: own }: Side,
  pairsByPass: boolean,
  spool: Spool,
): Promise<ProgramEntry[] | undefined> {
  const entries: ProgramEntry[] = [];
  const { failureCount } = reader;
  let isRepeated = false;
  const runs = new Map<string, number>();
  const selection = own === undefined ? {} : { function: own };
  for await (const batch of reader.batches({ paths: [path], pass, ...selection })) {
    for (const piece of batch) {
      // The graph before a pass may bear the name of another, so the runs of one pass are counted here.
      const run =
        typeof parsePassChoice(pass) === 'object' ? increment(runs, compilationKeyOf(piece)) : undefined;
      isRepeated ||= (run ?? piece.occurrence) > 1;
      const stage = run === undefined ? `${piece.pass}#${piece.occurrence}` : String(run);
      entries.push({
        name: own === undefined ? piece.name : '',
        stage: pairsByPass ? stage : undefined,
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
