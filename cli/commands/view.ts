import { counted } from '../../lib/common/counted.js';
import { makePage } from '../../lib/node/view.js';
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
    profile: {
      type: 'boolean',
      describe: 'Run the program with the words after --, and show where its time goes',
    },
    source: {
      type: 'boolean',
      describe: "Embed the functions' Dart source; --no-source leaves it out",
      defaultDescription: 'on',
      // The parser takes a switch that is false for one that was not given.
      coerce: (isOn: boolean) => (isOn ? 'on' : 'off'),
    },
  },
  examples: [
    ['dartil view dump.txt -o page.html', 'every function and pass of a dump'],
    [
      'dartil view app.dart --function parse --pass all -o page.html',
      'compile a program, and follow one function',
    ],
    ['dartil view app.dart --profile -o page.html -- input.png', 'run it, and open on the hottest function'],
    ['dartil view new.txt --against old.txt -o page.html', 'show what changed since another dump'],
    ['dartil view -o viewer.html', 'an empty page, to drop files on or paste into'],
  ],
  compiles: ({ inputs, against }) => namesDartFile(inputs.concat(against ?? [])),
  async run(session, args, reader) {
    const { inputs, against, output, profile } = args;
    if (output === undefined && process.stdout.isTTY)
      throw new UsageError('name the page to write: -o page.html');
    if (against !== undefined && inputs.length === 0)
      throw new UsageError('--against needs an INPUT to compare');
    if (profile && (inputs.length !== 1 || !namesDartFile(inputs)))
      throw new UsageError('--profile runs a program, so it needs one .dart file');
    const withSource = args.source !== 'off';
    const made = await makePage(reader, { against, withSource, withProfile: profile === true });
    if (made === undefined) return;
    session.write(made.page);
    if (inputs.length === 0) session.say('with no INPUT the page is empty: drop a dump on it, or paste one');
    else if (output !== undefined)
      session.sayOnceWritten(`wrote ${counted(made.graphCount, 'graph')} to ${output}`);
  },
});
