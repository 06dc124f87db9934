/* Reads the inputs of `view`, and makes their page. */
import { counted } from '../common/counted.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { parsePassChoice } from '../dump/selection.js';
import { type Piece, pieceSize } from '../input/piece.js';
import type { Build } from './build/build.js';
import { FileError } from './errors.js';
import { displayName, STANDARD_INPUT } from './files.js';
import type { InputReader } from './input-reader.js';
import { pageContentsOf } from './page-contents.js';
import { pageHolding } from './page.js';
import { profileProgram } from './profile/profile.js';

/** The most text of graphs that one page holds, in bytes. With more it opens slowly, and is too large to attach. */
export const PAGE_LIMIT = 64 * 1024 * 1024;

interface ViewOptions {
  readonly against: string | undefined;
  readonly withSource: boolean;
  /** Run the one input, which is a program. */
  readonly withProfile: boolean;
}

/** Gathers the pieces of a page, and remembers the build that each was printed from. */
class Gatherer {
  readonly builds = new Map<Piece, Build | undefined>();
  #size = 0;

  constructor(private readonly reader: InputReader) {}

  async gather(reading: Parameters<InputReader['batches']>[0]): Promise<Piece[]> {
    const pieces: Piece[] = [];
    const builds = new Map<string, Build>();
    let latest: Build | undefined;
    for await (const batch of this.reader.batches({ ...reading, onBuild: (build) => (latest = build) })) {
      for (const piece of batch) {
        // A build is announced just before the first piece of its input.
        if (latest !== undefined && piece.file.endsWith(' (dump)')) builds.set(piece.file, latest);
        latest = undefined;
        this.#size += pieceSize(piece);
        if (this.#size > PAGE_LIMIT) {
          const message = `these graphs are over ${PAGE_LIMIT / 2 ** 20} MiB, too much for one page`;
          throw new FileError(piece.file, 'limit', message, [
            'choose fewer with --function NAME, or with --pass last',
          ]);
        }
        this.builds.set(piece, builds.get(piece.file));
        pieces.push(piece);
      }
    }
    return pieces;
  }

  /** That the earlier dump lacks a function is a difference, and no error. If it lacks the pass, its last one serves. */
  async gatherAgainst(path: string, pass = this.reader.options.pass): Promise<Piece[]> {
    const { reader } = this;
    let lacksPass = false;
    const onDiagnostic = (diagnostic: Diagnostic): void => {
      if (diagnostic.rule !== 'no-match') return reader.fail([diagnostic]);
      if (diagnostic.unmatched === 'function')
        reader.listener.onRemark(`in ${displayName(path)}, ${diagnostic.message}`);
      else if (path === STANDARD_INPUT || pass === 'last') reader.fail([diagnostic]);
      else lacksPass = true;
    };
    const pieces = await this.gather({ paths: [path], pass, onDiagnostic });
    if (!lacksPass) return pieces;
    reader.listener.onRemark(`${path} has no pass '${pass}', so its last graphs are compared`);
    return this.gatherAgainst(path, 'last');
  }
}

/** Undefined when the inputs gave no graph, which the reader's listener has heard. Throws `FileError`. */
export async function makePage(
  reader: InputReader,
  { against: againstPath, withSource, withProfile }: ViewOptions,
): Promise<{ page: string; graphCount: number } | undefined> {
  const paths = [...new Set(reader.paths)];
  const gatherer = new Gatherer(reader);
  const shown = paths.length === 0 ? [] : await gatherer.gather({ paths });
  if (paths.length > 0 && shown.length === 0) return undefined;
  const { failureCount } = reader;
  const against = againstPath === undefined ? [] : await gatherer.gatherAgainst(againstPath);
  const isAgainstRead = againstPath !== undefined && reader.failureCount === failureCount;
  const { withoutCode, ...contents } = pageContentsOf(shown, {
    withSource,
    profile: withProfile ? await profileProgram(paths[0]!, reader.options) : undefined,
    buildOf: (piece) => gatherer.builds.get(piece),
    read: (piece) => reader.readToShow(piece),
  });
  for (const piece of against) reader.readToShow(piece);

  const { listener } = reader;
  const passageCount = contents.sources.flatMap(({ passages }) => passages).length;
  if (passageCount > 0) {
    const source = `${counted(passageCount, 'function')} from ${counted(contents.sources.length, 'file')}`;
    listener.onRemark(`the page holds the Dart source of ${source}; --no-source leaves it out`);
  }
  if (withoutCode > 0) {
    const hint = 'choose fewer with --function';
    listener.onRemark(
      `there is no room for the machine code of ${counted(withoutCode, 'function')}; ${hint}`,
    );
  }
  const againstFile = isAgainstRead ? displayName(againstPath) : undefined;
  const skipsPasses = parsePassChoice(reader.options.pass) !== 'all';
  return { page: pageHolding({ ...contents, against, againstFile, skipsPasses }), graphCount: shown.length };
}
