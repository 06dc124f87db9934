/* Lays a pattern out as the steps of a search: one for each line that must be found, and a ban for each `not`. */
import type { Form, GroupForm } from '../../../grammar/pattern.js';
import { append } from '../../common/maps.js';
import { type LineForm, namesIn, partsOf } from './forms.js';

export interface Step {
  readonly form: LineForm;
  /** The group that its line must be in. */
  readonly scope: Step | undefined;
  /** The step whose line must come before. */
  readonly after: Step | undefined;
  /** It is a constant of the pool, which has no order. */
  readonly floats: boolean;
  /** The bans that can be judged once this step has its line. */
  readonly bans: Ban[];
  /** The place in the search. */
  index: number;
}

export interface Ban {
  /** The whole `(not …)`. */
  readonly not: Form;
  readonly form: LineForm;
  readonly scope: Step | undefined;
  readonly after: Step | undefined;
  before: Step | undefined;
  /** Its names that other forms bind. The rest stand for anything. */
  names: readonly string[];
  /** The step that binds the last of those, or -1. */
  boundAt: number;
}

/** What a step found, or a name that it bound, with the steps from `from` to `to` that it can still affect. */
interface Need {
  readonly subject: Step | string;
  readonly from: number;
  to: number;
}

export interface SearchPlan {
  readonly steps: readonly Step[];
  /** The bans of a pattern that has nothing else. */
  readonly bans: readonly Ban[];
  readonly needs: readonly Need[];
}

function isConstantForm(form: LineForm): boolean {
  return form.kind === 'list' && partsOf(form).opcode.endsWith('Constant');
}

/**
 * Many constants may print alike, so one is best looked at once its name is bound: just after the first step that
 * uses it, or else last.
 */
function inOrderOfSearch(written: readonly Step[]): Step[] {
  const firstUsers = new Map<string, Step>();
  for (const step of written.filter(({ floats }) => !floats).reverse())
    for (const name of namesIn(step.form)) firstUsers.set(name, step);
  const following = new Map<Step | undefined, Step[]>();
  for (const step of written.filter(({ floats }) => floats)) {
    const user = firstUsers.get(namesIn(step.form)[0] ?? '');
    append(following, user && (user.index < step.index ? step : user), step);
  }
  return written
    .flatMap((step) => [step.floats ? [] : step, following.get(step) ?? []].flat())
    .concat(following.get(undefined) ?? []);
}

/** `poolHoldsAll` says that no constant stands in a block's body, where it would have a place in the order. */
export function planSearch(forms: readonly Form[], poolHoldsAll: (form: LineForm) => boolean): SearchPlan {
  const written: Step[] = [];
  const bans: Ban[] = [];
  const add = (siblings: readonly Form[], scope: Step | undefined): void => {
    let after: Step | undefined;
    let waiting: Ban[] = [];
    for (const form of siblings) {
      if (form.kind === 'not') {
        const ban = {
          not: form,
          form: form.form as LineForm,
          scope,
          after,
          before: undefined,
          names: [],
          boundAt: -1,
        };
        bans.push(ban);
        waiting.push(ban);
        continue;
      }
      const floats = isConstantForm(form) && tagOfScope(scope) !== 'Block' && poolHoldsAll(form);
      const step = {
        form,
        scope,
        after: floats ? undefined : after,
        floats,
        bans: [],
        index: written.length,
      };
      written.push(step);
      if (floats) continue;
      for (const ban of waiting) ban.before = step;
      [after, waiting] = [step, []];
      if (form.kind === 'group') add(form.forms, step);
    }
  };
  add(forms, undefined);
  const steps = inOrderOfSearch(written);
  for (const [index, step] of steps.entries()) step.index = index;

  const needs = new Map<Step | string, Need>();
  const need = (subject: Step | string | undefined, at: number): void => {
    if (subject === undefined) return;
    const known = needs.get(subject);
    if (known !== undefined) known.to = Math.max(known.to, at);
    else
      needs.set(subject, { subject, from: (typeof subject === 'string' ? at : subject.index) + 1, to: at });
  };
  const lastFloating = steps.findLastIndex(({ floats }) => floats);
  for (const step of steps) {
    for (const name of namesIn(step.form)) need(name, step.index);
    need(step.scope, step.index);
    // At the step itself, the search has the end of `after` as its starting point.
    need(step.after, step.index - 1);
    if (step.floats) need(step, lastFloating);
  }
  const alone: Ban[] = [];
  for (const ban of bans) {
    ban.names = namesIn(ban.form).filter((name) => needs.has(name));
    ban.boundAt = Math.max(-1, ...ban.names.map((name) => needs.get(name)!.from - 1));
    const anchors = [ban.scope, ban.after, ban.before];
    const at = Math.max(ban.boundAt, ...anchors.map((step) => step?.index ?? -1));
    (steps[at]?.bans ?? alone).push(ban);
    for (const subject of [...anchors, ...ban.names]) need(subject, at);
  }
  return { steps, bans: alone, needs: [...needs.values()].filter(({ from, to }) => from <= to) };
}

export function tagOfScope(scope: Step | undefined): string | undefined {
  return (scope?.form as GroupForm | undefined)?.tag;
}
