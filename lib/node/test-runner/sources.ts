import { filesUnder, isProgram, isFolder } from '../files.js';
import { GOLDEN_SUFFIX, inputOf, Planner } from './planner.js';

/** Whether a test under these paths is about Dart source: its own file, or that of its `input` directive. */
export async function testsDartSource(paths: readonly string[]): Promise<boolean> {
  const files = paths.flatMap((path) => (isFolder(path) ? filesUnder(path) : [path]));
  const planner = new Planner();
  for (const file of files.filter((each) => !each.endsWith(GOLDEN_SUFFIX))) {
    const { plan } = await planner.planFor(file);
    const { tests, errors, isSkipped } = plan;
    if (isProgram(inputOf(file, plan)) && !isSkipped && tests.length + errors.length > 0) return true;
  }
  return false;
}
