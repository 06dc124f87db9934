/* What the VM keeps true of an inline cache. */
import { counted } from '../common/counted.js';
import type { ClassReference, ICCheck, ICData } from '../il/feedback.js';
import type { Instruction } from '../il/instruction.js';
import { labelOf, type Reporter } from './reporter.js';

const SMI = /^_Smi(?:@\d+)?$/;

export function checkInlineCache(
  call: Instruction,
  { checks, testedArgumentCount }: ICData,
  reporter: Reporter,
): void {
  if (checks.length === 0) return;
  const tested = testedArgumentCount ?? call.attributes.checked_arg_count ?? checks[0]!.classes.length;
  const seen = new Set<string>();
  checks.forEach((check, at) => {
    const { classes, count } = check;
    const subject = (): string => `check ${at + 1} (${classes.join(', ')}) of ${labelOf(call)}`;
    if (classes.length !== tested) {
      const message = `${subject()} tests ${counted(classes.length, 'argument')}, but its cache tests ${tested}`;
      reporter.report('ic-argument-count', call, message);
    }
    if (count < 0) reporter.report('ic-negative-count', call, `${subject()} has the count ${count}`);
    const key = keyOf(check);
    if (!seen.has(key)) {
      seen.add(key);
      if (at > 0 && tested === 1 && classes.length === 1 && SMI.test(String(classes[0]))) {
        reporter.report('ic-smi-not-first', call, `${subject()} is for Smi, which must come first`);
      }
    } else if (classes.every(isUnique)) {
      reporter.report('ic-duplicate-check', call, `${subject()} repeats an earlier one`);
    } else {
      const message = `${subject()} repeats an earlier one, unless two classes share a name`;
      reporter.report('ic-similar-checks', call, message);
    }
  });
}

/** Two libraries may each have a public class of one name, but a private name ends in its library's key. */
function isUnique(reference: ClassReference): boolean {
  return typeof reference === 'number' || reference.includes('@') || SMI.test(reference);
}

function keyOf({ classes, target }: ICCheck): string {
  return JSON.stringify(
    classes.every(isUnique) || target.kind !== 'printed' ? classes : [...classes, target.text],
  );
}
