/* Streams the graphs of whatever a user may name as an input: a file, a folder, Dart source or standard input. */
import { aboutInput, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { FlowGraph } from '../il/graph.js';
import { saysNotDump } from '../input/split/other-files.js';
import { detachedPiece, type Piece } from '../input/piece.js';
import { type InputListener, PieceReader } from '../dump/piece-reader.js';
import { readPiece } from '../dump/read.js';
import { Selection } from '../dump/selection.js';
import { FinalGraphs } from '../program/final-graphs.js';
import type { Callees } from '../query/allocating-calls.js';
import { functionMatcher } from '../vm/function-matcher.js';
import type { Build } from './build/build.js';
import { calleesOf, dumpBuild } from './build/dump.js';
import { buildProgram } from './build/find-build.js';
import { type CompileOptions, dumpDart, explainEmptyDump, whyNotCompiled } from './compile.js';
import { FileError } from './errors.js';
import {
  type ChunkOptions,
  displayName,
  filesUnder,
  isFolder,
  isProgram,
  isSexpFile,
  readChunks,
} from './files.js';
import { logInput } from './read-log.js';
import { Compilation } from '../dump/compilation.js';

/** Which graphs to stream, how to compile a `.dart` input, and who hears of errors and progress. */
export interface InputOptions extends CompileOptions, ChunkOptions, InputListener {
  /** The pass to select when `pass` is absent. Unlike `pass: 'all'`, it has a `.dart` file print no more graphs. */
  readonly defaultPass?: 'all' | 'last' | undefined;
  /**
   * Gets the final graphs of each input, selected or not, ahead of its selected ones. In a dump those then wait until
   * it has ended, since a callee may come last.
   */
  readonly onCallees?: ((callees: Callees) => void) | undefined;
  /** Gets the files of a folder that hold no graphs, if it has any. */
  readonly onPassedOver?: ((folder: string, files: readonly string[]) => void) | undefined;
}

/** The options with those that only dartil's own commands use. */
export interface ReadingOptions extends InputOptions {
  /** Gets what the compiler made of each input that is compiled ahead of time, before its graphs. */
  readonly onBuild?: ((build: Build) => void) | undefined;
}

/** Reads one input, which is not a folder. */
async function* piecesOf(
  path: string,
  selection: Selection,
  options: ReadingOptions,
  isSurelyDump = true,
): AsyncGenerator<Piece[]> {
  // The lack of graphs has a cause that is reported in its own words.
  let isExplained = false;
  // A file is protected from being overwritten only once its content shows it to be a dump. A folder may also hold
  // an earlier run's report, which this run is free to replace.
  let isKnown = false;
  const logged = (pieces: Piece[], isLast = false): Piece[] => {
    if (!isKnown && (isLast || pieces.length > 0)) {
      isKnown = true;
      logInput(path);
    }
    return pieces;
  };
  const isSource = isProgram(path);
  const onDiagnostic = (diagnostic: Diagnostic): void => {
    isKnown ||= saysNotDump(diagnostic);
    if (diagnostic.rule !== 'no-graph') options.onDiagnostic(diagnostic);
    else if (!isExplained) options.onDiagnostic(isSource ? explainEmptyDump(path, options) : diagnostic);
  };
  // Line numbers count in what the compiler printed, and must not be taken for the source's.
  const name = isSource ? `${path} (dump)` : displayName(path);
  const reader = new PieceReader(name, selection, { ...options, onDiagnostic }, isSurelyDump);
  const isBuilt = isSource && options.jit !== true;
  const finalReader =
    options.onCallees === undefined || isBuilt
      ? undefined
      : new PieceReader(name, new Selection({ pass: 'last' }), { onDiagnostic() {} }, isSurelyDump);
  const callees = new FinalGraphs();
  const waiting: Piece[][] = [];
  const open = async (): Promise<AsyncIterable<Uint8Array>> => {
    if (!isSource) return readChunks(path, options);
    if (!isBuilt)
      return dumpDart(path, finalReader === undefined ? options : { ...options, function: undefined });
    const build = await buildProgram(path, options);
    options.onBuild?.(build);
    isExplained = !selection.expect(build.functions);
    options.onCallees?.(calleesOf(build));
    return dumpBuild(build, path, options);
  };
  try {
    for await (const chunk of await open()) {
      if (isBuilt) options.onBytesRead?.(chunk.length);
      if (finalReader === undefined) yield logged(reader.push(chunk));
      else {
        waiting.push(logged(reader.push(chunk)).map(detachedPiece));
        for (const piece of finalReader.push(chunk)) callees.add(piece);
      }
      if (reader.hasStopped) break;
    }
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    isExplained = true;
    options.onDiagnostic(error.diagnostic);
  }
  for (const piece of finalReader?.end() ?? []) callees.add(piece);
  if (!isBuilt) options.onCallees?.(callees);
  yield* waiting;
  yield logged(reader.end(), true);
}

async function* piecesUnder(
  folder: string,
  selection: Selection,
  options: InputOptions,
): AsyncGenerator<Piece[]> {
  const files = filesUnder(folder);
  const passedOver: string[] = [];
  for (const file of files) {
    const onDiagnostic = (diagnostic: Diagnostic): void => {
      if (saysNotDump(diagnostic)) passedOver.push(file);
      else options.onDiagnostic(diagnostic);
    };
    if (isProgram(file)) passedOver.push(file);
    else yield* piecesOf(file, selection, { ...options, onDiagnostic }, isSexpFile(file));
  }
  if (passedOver.length === files.length) {
    const message = `no file under ${folder} holds S-expressions, VM text or VM JSON`;
    const notes = files.some(isProgram)
      ? ['a .dart or .dill file is compiled only when it is named by itself']
      : [];
    throw new FileError(folder, 'no-graph', message, notes);
  }
  if (passedOver.length > 0) options.onPassedOver?.(folder, passedOver);
}

/**
 * Streams the selected graphs of files, folders, `.dart` files and `-`, unparsed, a batch for each chunk read.
 * Nothing is read ahead of the consumer. An input that fails is reported to `onDiagnostic`, and the rest go on.
 */
export async function* readPieceBatches(
  inputs: readonly string[],
  options: ReadingOptions,
  onCompilation?: (pieces: Piece[]) => void,
): AsyncGenerator<Piece[]> {
  const pass = options.pass ?? options.defaultPass;
  const selection = new Selection(
    { function: options.function, pass, withHosts: options.withHosts },
    onCompilation,
  );
  let build: Build | undefined;
  const onBuild = (made: Build): void => {
    build = made;
    options.onBuild?.(made);
  };
  for (const input of inputs) {
    try {
      yield* (isFolder(input) ? piecesUnder : piecesOf)(input, selection, { ...options, onBuild });
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      options.onDiagnostic(error.diagnostic);
    }
  }
  const whyMissing = (pattern: string): string => whyNotCompiled(options, build, functionMatcher(pattern));
  for (const miss of selection.misses(inputs.some(isProgram) ? whyMissing : undefined)) {
    options.onDiagnostic(aboutInput(inputs.map(displayName).join(', '), miss));
  }
}

/** A graph, and where in its input it stands. */
export interface InputGraph {
  readonly graph: FlowGraph;
  readonly piece: Piece;
}

/** Streams the selected graphs of the inputs, one in memory at a time. Readers' errors go to `onDiagnostic`. */
export async function* streamGraphs(
  inputs: readonly string[],
  options: InputOptions,
): AsyncGenerator<InputGraph> {
  for await (const batch of readPieceBatches(inputs, options)) {
    for (const piece of batch) {
      const graph = parseAndReport(piece, options);
      if (graph !== undefined) yield { graph, piece };
    }
  }
}

/**
 * Streams the compilations of the inputs, each once it is over, with its selected graphs unparsed. A callee that
 * is being inlined therefore comes before its caller. Readers' errors go to `onDiagnostic` as steps are taken.
 */
export async function* streamCompilations(
  inputs: readonly string[],
  options: InputOptions,
): AsyncGenerator<Compilation> {
  const over: Compilation[] = [];
  const gather = (pieces: Piece[]): void => {
    over.push(new Compilation(pieces, (piece) => parseAndReport(piece, options)));
  };
  for await (const _ of readPieceBatches(inputs, options, gather)) yield* over.splice(0);
}

function parseAndReport(piece: Piece, options: InputOptions): FlowGraph | undefined {
  const { graph, diagnostics } = readPiece(piece);
  for (const diagnostic of diagnostics) options.onDiagnostic(diagnostic);
  return graph;
}
