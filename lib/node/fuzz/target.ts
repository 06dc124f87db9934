import { constants } from 'node:os';
import type { Judge } from '../../fuzz/campaign.js';
import { caseOf, type FuzzPlan, type CaseRecipe } from '../../fuzz/cases.js';
import { type FuzzFailure, failure } from '../../fuzz/failure.js';
import { messagePattern } from '../../fuzz/message-pattern.js';
import { FORMATS } from '../../fuzz/formats.js';
import { encodeUtf8 } from '../../common/bytes.js';
import { FileError } from '../errors.js';
import type { JudgeOptions } from './sandbox.js';
import { type CommandResult, UserCommand } from './shell.js';

/** How to run another program, and which of its endings are not crashes. */
export interface TargetOptions extends JudgeOptions {
  /** The exit codes of a program that has accepted or refused its input in good order. */
  readonly orderlyCodes: readonly number[];
}

/** The innermost frame of an uncaught exception's report. Node, Python and Java exit with 1 after one. */
const INNERMOST_FRAMES = [
  /^[ \t]+at (?!.*\bnode:).{1,300}:\d+\)?$/m,
  /^#0 +\S.{0,300}/m,
  /panicked at .{1,300}/,
  /^ {2}File ".{1,300}(?![^]*^ {2}File ")/m,
];

/** How many valid graphs a program may refuse before it is taken to refuse everything. */
const MAX_VALID_ATTEMPTS = 20;

function signalOf({ signal, status = 0 }: CommandResult): string | undefined {
  // A shell passes its child's signal on as an exit code.
  return signal ?? Object.entries(constants.signals).find(([, number]) => status === 128 + number)?.[0];
}

function failureOf(
  result: CommandResult,
  { orderlyCodes, timeoutSeconds }: TargetOptions,
): FuzzFailure | undefined {
  const { status, stderr, timedOut } = result;
  if (timedOut) return failure('target-hang', `the target did not end in ${timeoutSeconds} s`);
  if (status === 0) return undefined;
  const frame = INNERMOST_FRAMES.map((pattern) => pattern.exec(stderr)?.[0]).find(
    (found) => found !== undefined,
  );
  if (frame === undefined && status !== undefined && orderlyCodes.includes(status)) return undefined;
  const signal = signalOf(result);
  const ending = signal === undefined ? `exited with code ${status}` : `was killed by ${signal}`;
  const lines = stderr.split('\n').filter((line) => line.trim() !== '');
  const cause = frame?.trim().replace(/0x[\da-f]+/gi, '') ?? messagePattern(lines[0] ?? '');
  const message = [`the target ${ending}`, ...lines.slice(0, 12).map((line) => line.slice(0, 200))].join(
    '\n',
  );
  return failure('target-crash', message, `${ending} ${cause}`);
}

/** Gives each case to someone else's program. Its crashes and hangs are the failures. */
export class TargetJudge implements Judge {
  readonly batchSize = 1;
  readonly shrinkBudget = 500;
  readonly jobs: number;
  /** How many of the campaign's cases the program accepted, by exiting with 0. */
  accepted = 0;
  readonly #command: UserCommand;

  constructor(
    private readonly plan: FuzzPlan,
    private readonly command: string,
    private readonly options: TargetOptions,
  ) {
    this.jobs = options.jobs;
    this.#command = new UserCommand(command, options.timeoutSeconds);
  }

  judge(recipes: readonly CaseRecipe[]): Promise<(FuzzFailure | undefined)[]> {
    return Promise.all(
      recipes.map(async (recipe) => {
        const { input, format } = caseOf(this.plan, recipe);
        const result = await this.#command.run(input, FORMATS[format].extension);
        if ('run' in recipe && result.status === 0) this.accepted++;
        return failureOf(result, this.options);
      }),
    );
  }

  /**
   * Throws `FileError` if the program accepts no input at all, as when its script is misnamed: a campaign against it
   * finds nothing and shows nothing. If it accepted none of the cases, it is tried on seeds and on valid graphs.
   */
  async checkAcceptsSomething(): Promise<void> {
    if (this.accepted > 0 || !this.options.orderlyCodes.includes(0)) return;
    const seeds = (this.plan.seeds ?? []).slice(0, MAX_VALID_ATTEMPTS);
    const valid = Array.from({ length: MAX_VALID_ATTEMPTS }, (_, run) =>
      caseOf({ ...this.plan, mutations: ['none'] }, { run }),
    );
    let said = '';
    for (const { input, format } of [
      ...seeds.map(({ text, format }) => ({ input: encodeUtf8(text), format })),
      ...valid,
    ]) {
      const { status, stderr, timedOut } = await this.#command.run(input, FORMATS[format].extension);
      if (status === 0) return;
      said = stderr.trim().slice(0, 500);
      if (timedOut) break;
    }
    const message = 'the target exited with 0 on no case, nor on valid graphs, so it may not have read any';
    throw new FileError(this.command, 'target', message, said === '' ? [] : [{ output: said }]);
  }

  close(): void {
    this.#command.close();
  }
}
