import { counted } from '../../lib/common/counted.js';
import {
  describeSize,
  failureOfCommand,
  failureOfRule,
  REDUCIBLE_RULES,
  shrinkFailure,
} from '../../lib/node/fuzz/reduce-input.js';
import { defineCommand, didYouMean, ONE_INPUT, UsageError } from '../command.js';
import { secondsOption } from '../numbers.js';
import { INPUT_OPTIONS, OUTPUT_OPTION } from '../options.js';
import { catchInterruption } from '../signals.js';

export default defineCommand({
  summary: 'shrink a failing input',
  operands: ONE_INPUT,
  options: {
    rule: { type: 'string', conflicts: 'test', describe: 'Shrink while this rule still fires' },
    test: {
      type: 'string',
      describe: "Shrink while this shell command still succeeds; {} is the candidate's file",
    },
    timeout: { ...secondsOption('timeout', 'Seconds after which a test has failed', '60'), implies: 'test' },
    by: {
      choices: ['graph', 'all', 'tokens'],
      describe:
        'graph keeps what parses a graph, with no new fault; all then goes on by tokens; tokens never parses',
      defaultDescription: 'graph',
    },
    ...INPUT_OPTIONS,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil reduce dump.txt --rule use-not-dominated', 'the few instructions that show a fault'],
    [
      "dartil reduce big.sexp --test './my-pass {} 2>&1 | grep -q Assertion' -o small.sexp",
      'what breaks your own tool',
    ],
  ],
  async run(session, { rule, test: command, timeout = 60, by }, reader) {
    if (rule === undefined && command === undefined) throw new UsageError('give --rule RULE or --test CMD');
    if (rule !== undefined && !REDUCIBLE_RULES.includes(rule))
      throw new UsageError(`there is no rule '${rule}'${didYouMean(rule, REDUCIBLE_RULES)}`);
    const failure = await (command === undefined
      ? failureOfRule(reader, rule!)
      : failureOfCommand(reader, command, timeout));
    if (failure === undefined) return;

    const signal = catchInterruption();
    const { result, tests } = await shrinkFailure(failure, { by, signal }, (size, done) =>
      session.status.show(`${counted(size, 'byte')} after ${counted(done, 'test')}`),
    );
    session.write(result);
    const [before, after] = [failure.input, result].map((bytes) => describeSize(bytes, by !== 'tokens'));
    const ending = signal.aborted ? 'interrupted; so far reduced' : 'reduced';
    session.say(`${ending} ${before} to ${after} in ${counted(tests, 'test')}`);
  },
});
