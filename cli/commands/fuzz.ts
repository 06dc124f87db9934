import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { counted } from '../../lib/common/counted.js';
import { escapeLine } from '../../lib/diagnostics/render.js';
import type { FuzzFinding } from '../../lib/fuzz/campaign.js';
import { unusableOptionOf, MUTATIONS, type FuzzPlan } from '../../lib/fuzz/cases.js';
import { describeFinding, saveFinding } from '../../lib/node/fuzz/findings.js';
import { fuzz, namedCases, readSeeds } from '../../lib/node/fuzz/run.js';
import { defineCommand, INPUTS, UsageError } from '../command.js';
import { secondsOption, wholeNumberOption } from '../numbers.js';
import { INPUT_OPTIONS, JSON_OPTION } from '../options.js';
import { catchInterruption } from '../signals.js';

const DEFAULT_RUNS = 10_000;
const DEFAULT_EMITTED = 100;
const DEFAULT_FOLDER = 'fuzz-findings';

export default defineCommand({
  summary: "look for inputs that break dartil's readers, or your own",
  operands: { ...INPUTS, least: 0, usage: '[SEEDS…]' },
  options: {
    seed: wholeNumberOption('seed', 0, 'The same seed gives the same run', 'a random one'),
    runs: {
      ...wholeNumberOption('runs', 0, 'How many cases', `${DEFAULT_RUNS}; with --emit, ${DEFAULT_EMITTED}`),
      conflicts: 'time',
    },
    time: secondsOption('time', 'Run for this many seconds instead'),
    'first-run': wholeNumberOption('first-run', 0, "The first case's number, to repeat a finding", '0'),
    target: { type: 'string', describe: "Give each case to this shell command; {} is the case's file" },
    'exit-codes': {
      type: 'string',
      implies: 'target',
      describe: "The target's exit codes that are not crashes (a list with commas)",
      defaultDescription: '0,1,2',
    },
    timeout: secondsOption('timeout', 'Seconds after which a case is a hang', '10'),
    emit: {
      type: 'boolean',
      conflicts: ['target', 'timeout', 'jobs'],
      describe: 'Only write the cases: to the folder of -o, or to standard output',
    },
    format: {
      choices: ['sexp', 'text', 'json'],
      array: true,
      describe: 'Only cases in these formats (a list with commas)',
    },
    mutate: {
      choices: MUTATIONS,
      array: true,
      describe: 'Only these mutations (a list with commas); none gives valid graphs',
    },
    blocks: wholeNumberOption(
      'blocks',
      1,
      'Roughly the most blocks in a generated graph',
      'mostly a few, up to 12',
      2000,
    ),
    'vm-dialect': { type: 'boolean', describe: "Generate S-expressions with none of dartil's extensions" },
    jobs: wholeNumberOption(
      'jobs',
      1,
      'How many cases run at once',
      'the cores, up to 4; with --target, 1',
      256,
    ),
    output: {
      alias: 'o',
      type: 'string',
      describe: 'The folder for findings',
      defaultDescription: DEFAULT_FOLDER,
    },
    ...INPUT_OPTIONS,
    ...JSON_OPTION,
  },
  examples: [
    ['dartil fuzz --time 60', "test dartil's own readers for a minute"],
    ['dartil fuzz dumps/ --seed 1 --runs 100000', 'mutate real graphs as well'],
    ["dartil fuzz --format text --target './my-reader {}'", 'look for crashes and hangs in your own reader'],
    ['dartil fuzz --emit --mutate none --format sexp -o cases', 'write 100 valid graphs'],
  ],
  async run(session, args, reader) {
    const { seed = randomInt(2 ** 31), time, target, timeout: timeoutSeconds = 10, output } = args;
    const orderlyCodes = (args['exit-codes'] ?? '0,1,2')
      .split(',')
      .map((code) => Number(code.trim() || Number.NaN));
    if (!orderlyCodes.every(Number.isInteger))
      throw new UsageError('--exit-codes takes numbers with commas, such as 0,1,65');
    const options = {
      seed,
      formats: args.format,
      mutations: args.mutate,
      blocks: args.blocks,
      vmDialect: args['vm-dialect'],
    };
    const idle = unusableOptionOf(options, args.inputs.length > 0);
    if (idle !== undefined) throw new UsageError(idle);
    if (args.emit && args.json && output === undefined)
      throw new UsageError('with --json, --emit needs a folder for the cases: -o DIR');
    let runs = 0;
    const saved = new Map<FuzzFinding, string>();
    session.document = () => ({
      runs,
      findings: Array.from(saved, ([finding, file]) => describeFinding(finding, seed, file)),
      seed,
    });
    const plan: FuzzPlan = { ...options, seeds: args.inputs.length > 0 ? await readSeeds(reader) : [] };
    if (session.exitCode === 2) return;

    const extent = {
      firstRun: args['first-run'] ?? 0,
      runs: args.runs ?? (time !== undefined ? Infinity : args.emit ? DEFAULT_EMITTED : DEFAULT_RUNS),
      seconds: time,
      interruption: catchInterruption(),
    };
    if (args.emit) {
      for await (const { name, input } of namedCases(plan, extent)) {
        if (output === undefined) session.write(input);
        else session.outputs.add(join(output, name), input);
        runs++;
        await session.drain();
      }
      session.sayOnceWritten(`wrote ${counted(runs, 'case')} with --seed ${seed}`);
      return;
    }

    const started = performance.now();
    const rate = (): string =>
      `${counted(Math.round((runs * 1000) / (performance.now() - started)), 'run')} a second`;
    const tally = (): string => `seed ${seed}: ${counted(runs, 'run')}, ${counted(saved.size, 'finding')}`;
    const statusTimer = setInterval(() => session.status.show(`${tally()}, ${rate()}`), 250);
    const accepted = await fuzz(plan, {
      ...extent,
      target,
      orderlyCodes,
      timeoutSeconds,
      jobs: args.jobs,
      onProgress: (done) => (runs = done),
      onFinding(finding) {
        const file = saveFinding(session.outputs, output ?? DEFAULT_FOLDER, finding, seed);
        saved.set(finding, file);
        session.raise(1);
        const [headline, ...details] = finding.message.split('\n');
        const again = `again with --seed ${seed} --first-run ${finding.run} --runs 1`;
        const lines = [...details, `saved as ${file}; ${again}`].map(
          (line) => `  ${escapeLine(line.trim())}\n`,
        );
        session.write(`${session.colors.red(finding.oracle)}: ${escapeLine(headline!)}\n${lines.join('')}`);
        void session.drain();
      },
    }).finally(() => clearInterval(statusTimer));
    session.write(`${tally()}\n`);
    session.say(
      rate() + (accepted === undefined ? '' : `; the target exited with 0 on ${counted(accepted, 'case')}`),
    );
  },
});
