/* Runs a program, and measures where it spends its time. */
import { counted } from '../../common/counted.js';
import type { Profile } from '../../explain/profile.js';
import type { CompileOptions } from '../build/options.js';
import { FileError } from '../errors.js';
import { logInput } from '../read-log.js';
import { profileWithPerf } from './perf.js';
import { profileWithSampler } from './sampler.js';

/** With fewer, a share of one half may be off by more than a seventh of the whole. */
const FEWEST_SAMPLES = 50;

/** What the program prints goes to our standard error. Throws `FileError`. */
export async function profileProgram(file: string, options: CompileOptions): Promise<Profile> {
  // A program may well read the files that its arguments name.
  for (const path of options.programArguments ?? []) logInput(path);
  const profile = await (options.jit === true ? profileWithSampler : profileWithPerf)(file, options);
  const total = profile.stacks.reduce((sum, { count }) => sum + count, 0);
  if (total >= FEWEST_SAMPLES) return profile;
  throw new FileError(
    file,
    'io',
    `${file} ran too briefly to profile: ${counted(total, 'sample')}, and ${FEWEST_SAMPLES} are needed`,
    ['at most one sample is taken for each millisecond of work; give the program a second of it or more'],
  );
}
