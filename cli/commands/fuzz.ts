import { randomInt } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { counted } from '../../lib/common/counted.js';
import { escapeLine } from '../../lib/diagnostics/render.js';
import { type FuzzFinding, runCampaign } from '../../lib/fuzz/campaign.js';
import { caseOf, unusableOptionOf, MUTATIONS, type FuzzPlan, type Seed } from '../../lib/fuzz/cases.js';
import { FORMATS } from '../../lib/fuzz/formats.js';
import { sourceOfPiece } from '../../lib/input/piece.js';
import { describeFinding, saveFinding } from '../../lib/node/fuzz/findings.js';
import { SandboxJudge } from '../../lib/node/fuzz/sandbox.js';
import { TargetJudge } from '../../lib/node/fuzz/target.js';
import { defineCommand, UsageError } from '../command.js';
import { secondsOption, wholeNumberOption } from '../numbers.js';
import { inputOptions, JSON_OPTION } from '../options.js';
import type { Session } from '../session.js';

const DEFAULT_RUNS = 10_000;
const DEFAULT_EMITTED = 100;
const DEFAULT_FOLDER = 'fuzz-findings';
/** Each thread has a copy of the seeds. */
const MOST_SEED_CHARACTERS = 32e6;

async function readSeeds(session: Session): Promise<Seed[]> {
  const seeds: Seed[] = [];
  let size = 0;
  for await (const pieces of session.batches()) {
    for (const piece of pieces) {
      const { text } = sourceOfPiece(piece);
      seeds.push({ format: piece.format, text });
      size += text.length;
    }
    if (size <= MOST_SEED_CHARACTERS) continue;
    session.say(
      `taking only the first ${counted(seeds.length, 'graph')} as seeds; select with --function or --pass`,
    );
    break;
  }
  return seeds;
}

interface Extent {
  readonly firstRun: number;
  readonly runs: number;
  readonly signal: AbortSignal;
}

async function emit(
  session: Session,
  plan: FuzzPlan,
  extent: Extent,
  folder: string | undefined,
): Promise<number> {
  let count = 0;
  for (; count < extent.runs && !extent.signal.aborted; count++) {
    const run = extent.firstRun + count;
    const { input, format, mutation, expectation } = caseOf(plan, { run });
    const label = expectation?.kind === 'fault' ? expectation.fault.rule : mutation;
    const name = `${String(run).padStart(6, '0')}-${label}${FORMATS[format].extension}`;
    if (folder === undefined) session.write(input);
    else session.outputs.add(join(folder, name), input);
    await Promise.all([session.drain(), new Promise(setImmediate)]);
  }
  return count;
}

export default defineCommand({
  summary: "look for inputs that break dartil's readers, or your own",
  operands: '[SEEDS…]',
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
    ...inputOptions('all'),
    ...JSON_OPTION,
  },
  examples: [
    ['dartil fuzz --time 60', "test dartil's own readers for a minute"],
    ['dartil fuzz dumps/ --seed 1 --runs 100000', 'mutate real graphs as well'],
    ["dartil fuzz --format text --target './my-reader {}'", 'look for crashes and hangs in your own reader'],
    ['dartil fuzz --emit --mutate none --format sexp -o cases', 'write 100 valid graphs'],
  ],
  async run(session, args) {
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
    const plan: FuzzPlan = { ...options, seeds: args.inputs.length > 0 ? await readSeeds(session) : [] };
    if (session.exitCode === 2) return;

    const stop = new AbortController();
    session.interruption().addEventListener('abort', () => stop.abort());
    if (time !== undefined) setTimeout(() => stop.abort(), time * 1000).unref();
    const extent = {
      firstRun: args['first-run'] ?? 0,
      runs: args.runs ?? (time !== undefined ? Infinity : args.emit ? DEFAULT_EMITTED : DEFAULT_RUNS),
      signal: stop.signal,
    };
    if (args.emit) {
      runs = await emit(session, plan, extent, output);
      session.sayOnceWritten(`wrote ${counted(runs, 'case')} with --seed ${seed}`);
      return;
    }

    const judge =
      target === undefined
        ? new SandboxJudge(plan, { timeoutSeconds, jobs: args.jobs ?? Math.min(4, availableParallelism()) })
        : new TargetJudge(plan, target, { timeoutSeconds, orderlyCodes, jobs: args.jobs ?? 1 });
    const started = performance.now();
    const rate = (): string =>
      `${counted(Math.round((runs * 1000) / (performance.now() - started)), 'run')} a second`;
    const tally = (): string => `seed ${seed}: ${counted(runs, 'run')}, ${counted(saved.size, 'finding')}`;
    const statusTimer = setInterval(() => session.status.show(`${tally()}, ${rate()}`), 250);
    try {
      await runCampaign(plan, judge, {
        ...extent,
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
      });
      if (judge instanceof TargetJudge && saved.size === 0 && !session.interruption().aborted)
        await judge.checkAcceptsSomething();
    } finally {
      clearInterval(statusTimer);
      await judge.close();
    }
    session.write(`${tally()}\n`);
    session.say(
      judge instanceof TargetJudge
        ? `${rate()}; the target exited with 0 on ${counted(judge.accepted, 'case')}`
        : rate(),
    );
  },
});
