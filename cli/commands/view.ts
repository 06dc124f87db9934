import { counted } from '../../lib/common/counted.js';
import { type Piece, pieceSize } from '../../lib/input/piece.js';
import { PAGE_LIMIT, writePage } from '../../lib/node/page.js';
import { defineCommand, INPUTS, UsageError } from '../command.js';
import { namesDartFile } from '../idle-flags.js';
import { INPUT_OPTIONS, OUTPUT_OPTION } from '../options.js';

export default defineCommand({
  summary: 'write an interactive page of the graphs, as one file that works offline',
  operands: { ...INPUTS, least: 0, usage: '[INPUT…]' },
  options: {
    ...INPUT_OPTIONS,
    ...OUTPUT_OPTION,
    against: { type: 'string', describe: 'A second, earlier dump for the page to compare against' },
  },
  examples: [
    ['dartil view dump.txt -o page.html', 'every function and pass of a dump'],
    [
      'dartil view app.dart --function parse --pass all -o page.html',
      'compile a program, and follow one function',
    ],
    ['dartil view new.txt --against old.txt -o page.html', 'show what changed since another dump'],
    ['dartil view -o viewer.html', 'an empty page, to drop files on or paste into'],
  ],
  compiles: ({ inputs, against }) => namesDartFile(inputs.concat(against ?? [])),
  async run(session, { inputs, against, output }, reader) {
    if (output === undefined && process.stdout.isTTY)
      throw new UsageError('name the page to write: -o page.html');
    if (against !== undefined && inputs.length === 0)
      throw new UsageError('--against needs an INPUT to compare');
    let size = 0;
    const collect = async (from: readonly string[]): Promise<Piece[]> => {
      const pieces: Piece[] = [];
      if (from.length === 0) return pieces;
      for await (const batch of reader.batches({ paths: from })) {
        for (const piece of batch) {
          size += pieceSize(piece);
          if (size > PAGE_LIMIT) {
            const hint = 'choose fewer with --function NAME, or with --pass last';
            throw new UsageError(
              `these graphs are over ${PAGE_LIMIT / 2 ** 20} MiB, too much for one page: ${hint}`,
            );
          }
          pieces.push(piece);
        }
      }
      return pieces;
    };
    const pieces = await collect(inputs);
    const others = await collect(against === undefined ? [] : [against]);
    if (inputs.length > 0 && pieces.length === 0) return;
    for (const piece of pieces.concat(others)) reader.readToShow(piece);
    session.write(writePage(pieces, others));
    if (inputs.length === 0) session.say('with no INPUT the page is empty: drop a dump on it, or paste one');
    else if (output !== undefined)
      session.sayOnceWritten(`wrote ${counted(pieces.length, 'graph')} to ${output}`);
  },
});
