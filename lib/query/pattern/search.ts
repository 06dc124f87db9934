/*
 * Looks for lines that fit a pattern's steps, by backtracking. It remembers where it has failed, with only what the
 * later steps depend on, so forms that share no names cost their sum and not their product.
 */
import { getOrAdd } from '../../common/maps.js';
import { countLeading } from '../../common/search.js';
import { HIDDEN_PARTS, hidesInstructions } from '../../il/hidden.js';
import { Instruction } from '../../il/instruction.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import type { Callees } from '../allocating-calls.js';
import { namesOpcode } from '../names.js';
import { Budget, Fitter } from './fit.js';
import { type LineForm, operandNamesIn, type Pattern, partsOf } from './forms.js';
import { type Line, type Listing, type Listings, nameIn } from './listing.js';
import { type Ban, planSearch, type SearchPlan, type Step, tagOfScope } from './steps.js';

/** Something that the dump hides, and that decides whether a form holds. */
export interface Doubt {
  readonly subject: Step | Ban;
  readonly line: Line | undefined;
  readonly hidden: string;
}

/** Where a search came to a stop. */
export interface DeadEnd {
  readonly listing: Listing;
  /** The lines of the steps that matched. */
  readonly lines: readonly Line[];
  readonly bindings: ReadonlyMap<string, string>;
  /** The step for which no line was left, or the ban that a line broke. */
  readonly cause: { readonly step: Step } | { readonly ban: Ban; readonly line: Line };
  /** How far it came. */
  readonly progress: number;
}

/** Of the dead ends that came equally far, so many are kept to choose the nearest miss from. */
const MOST_DEAD_ENDS = 24;

/** The lines that fit a ban's form, in order. */
interface Offenders {
  readonly certain: Line[];
  readonly doubtful: { readonly line: Line; readonly hidden: string }[];
}

/** The lines of one step that are still to be tried. */
interface Choice {
  readonly candidates: readonly Line[];
  next: number;
  /** The lines lie after `from`, and up to `to`. */
  readonly from: number;
  to: number;
  readonly boundCount: number;
  readonly doubtCount: number;
}

/** The shortest list that is known to hold every line that may fit. */
export function candidatesFor(form: LineForm, { listing, bindings }: Fitter): readonly Line[] {
  let lines =
    form.kind === 'group' ? listing.groupsTagged(form.tag) : listing.instructionsNamed(partsOf(form).opcode);
  for (const name of operandNamesIn(form)) {
    const bound = bindings.get(name);
    const mentions = bound !== undefined && listing.definitionOf(bound) ? listing.mentioning(bound) : lines;
    if (mentions.length < lines.length) lines = mentions;
  }
  return lines;
}

function fitsAlone(fitter: Fitter, form: LineForm, line: Line): boolean {
  const fits = fitter.fits(form, line);
  fitter.unbind(0);
  return fits;
}

/** What the dump may lack whole, if a line that fits the form may be among it. */
export function whatIsLeftOut(form: LineForm, { graph, hidesConstants }: Listing): string | undefined {
  if (graph.missing.length > 0 || graph.facts.has('garbled')) return HIDDEN_PARTS.missing;
  const mayBe = (opcode: string): boolean =>
    form.kind === 'list' && namesOpcode(partsOf(form).opcode, opcodeNamed(opcode));
  if (mayBe('Parameter') && graph.blocks.some(({ isCut }) => isCut)) return HIDDEN_PARTS.cut;
  const lacksConstants = hidesConstants || hidesInstructions(graph) || graph.entry.isCut;
  return lacksConstants && (mayBe('Constant') || mayBe('UnboxedConstant'))
    ? HIDDEN_PARTS.constant
    : undefined;
}

/**
 * - `possible`: a match may rest on what the dump hides.
 * - `certain`: it may not.
 * - `furthest`: as `possible`, but lines are tried even when too few are left for the later forms.
 */
export type Goal = 'possible' | 'certain' | 'furthest';

/** One search in one listing. */
export class Search {
  readonly #fitter: Fitter;
  readonly #plan: SearchPlan;
  readonly #lines: Line[] = [];
  readonly #doubts: Doubt[] = [];
  /** Those that came furthest. They are kept only when that is the goal. */
  deadEnds: DeadEnd[] = [];
  /** The last position at which each step leaves room for those after it. */
  readonly #latest = new Map<Step, number>();
  /** For each step and state, the earliest place from which the rest of the pattern has failed. */
  readonly #failures = new Map<Step, Map<string, number>>();
  readonly #needs = new Map<Step, (Step | string)[]>();
  readonly #offenders = new Map<Ban, Map<string, Offenders>>();

  constructor(
    pattern: Pattern,
    private readonly listing: Listing,
    private readonly listings: Listings,
    private readonly goal: Goal,
    private readonly callees: Callees,
    private readonly budget: Budget,
  ) {
    this.#fitter = new Fitter(listing, callees, budget);
    const planner = new Fitter(listing, callees, new Budget(Infinity));
    const inBodies = listing.instructionsNamed('*Constant').filter(({ node }) => {
      return (
        node instanceof Instruction &&
        node.opcode.classes.has('constant') &&
        node.index >= node.block!.initialDefinitions.length
      );
    });
    this.#plan = planSearch(
      pattern.forms,
      (form) => !inBodies.some((line) => fitsAlone(planner, form, line)),
    );
  }

  /** Matches backwards with no regard to names. This keeps a run of lines that look alike from being tried every way. */
  #findLatest(): void {
    let limit = Infinity;
    for (const step of this.#plan.steps.toReversed()) {
      if (step.floats) continue;
      const candidates = candidatesFor(step.form, this.#fitter);
      let at = countLeading(candidates, ({ position }) => position < limit) - 1;
      while (at >= 0 && !fitsAlone(this.#fitter, step.form, candidates[at]!)) at--;
      limit = candidates[at]?.position ?? -1;
      this.#latest.set(step, limit);
    }
  }

  /** What the match rests on, which is nothing if it is certain. Undefined when there is no match. */
  run(): readonly Doubt[] | undefined {
    if (this.goal !== 'furthest') this.#findLatest();
    const { steps, bans } = this.#plan;
    if (!bans.every((ban) => this.#holds(ban, undefined))) return undefined;
    const choices: Choice[] = [];
    for (let at = 0; at >= 0; ) {
      const step = steps[at];
      if (step === undefined) return this.#doubts;
      this.budget.spend();
      const choice = (choices[at] ??= this.#open(step));
      if (this.#advance(step, choice)) at++;
      else {
        this.#close(step, choice);
        choices.length = at--;
      }
    }
    return undefined;
  }

  #stateAt(step: Step): string {
    const needs = getOrAdd(this.#needs, step, () =>
      this.#plan.needs
        .filter(({ from, to }) => from <= step.index && step.index <= to)
        .map((need) => need.subject),
    );
    this.budget.spend(needs.length);
    const { bindings } = this.#fitter;
    return needs
      .map((need) => (typeof need === 'string' ? bindings.get(need) : this.#lines[need.index]!.position))
      .join();
  }

  #open(step: Step): Choice {
    const scope = step.scope && this.#lines[step.scope.index];
    const from = step.after ? this.#lines[step.after.index]!.end : (scope?.position ?? -1);
    const failedFrom = this.#failures.get(step)?.get(this.#stateAt(step)) ?? Infinity;
    const candidates = candidatesFor(step.form, this.#fitter);
    return {
      candidates,
      next: countLeading(candidates, ({ position }) => position <= from),
      from,
      to: Math.min(scope?.end ?? Infinity, failedFrom, this.#latest.get(step) ?? Infinity),
      boundCount: this.#fitter.boundCount,
      doubtCount: this.#doubts.length,
    };
  }

  /** Gives the step its next line, if there is one. */
  #advance(step: Step, choice: Choice): boolean {
    const fitter = this.#fitter;
    for (;;) {
      fitter.unbind(choice.boundCount);
      this.#doubts.length = choice.doubtCount;
      this.#lines.length = step.index;
      const line = choice.candidates[choice.next++];
      if (line === undefined || line.position > choice.to) return false;
      if (line.isRepeat && tagOfScope(step.scope) !== 'Block') continue;
      if (!fitter.fits(step.form, line) || (fitter.doubts.length > 0 && this.goal === 'certain')) continue;
      if (step.floats && this.#isTaken(line)) continue;
      if (fitter.doubts.length > 0) this.#doubts.push({ subject: step, line, hidden: fitter.doubts[0]! });
      this.#lines.push(line);
      if (step.bans.every((ban) => this.#holds(ban, step, choice))) return true;
    }
  }

  #isTaken(line: Line): boolean {
    this.budget.spend(this.#lines.length >> 6);
    return this.#lines.includes(line);
  }

  #close(step: Step, { from }: Choice): void {
    const failures = getOrAdd(this.#failures, step, () => new Map<string, number>());
    const state = this.#stateAt(step);
    // To remember a state takes far longer than to compare a term, and takes memory too.
    this.budget.spend(24);
    failures.set(state, Math.min(from, failures.get(state) ?? Infinity));
    this.#noteDeadEnd({ step }, step.index);
  }

  #noteDeadEnd(cause: DeadEnd['cause'], progress: number): void {
    if (this.goal !== 'furthest') return;
    const furthest = this.deadEnds[0]?.progress ?? -Infinity;
    if (progress > furthest) this.deadEnds = [];
    if (progress < furthest || this.deadEnds.length === MOST_DEAD_ENDS) return;
    const bindings = new Map(this.#fitter.bindings);
    this.deadEnds.push({ listing: this.listing, lines: [...this.#lines], bindings, cause, progress });
  }

  /** A ban must hold in both listings. Otherwise a line could slip by in the one that spells it another way. */
  #holds(ban: Ban, step: Step | undefined, choice?: Choice): boolean {
    let doubt: Omit<Doubt, 'subject'> | undefined;
    // Mostly the opcode is absent, and the normal form need not be made.
    const isAbsent =
      ban.form.kind === 'list' &&
      this.listings.printed.instructionsNamed(partsOf(ban.form).opcode).length === 0;
    for (const listing of isAbsent ? [] : [this.listing, this.listings.otherThan(this.listing)]) {
      const [scope, after, before] = [ban.scope, ban.after, ban.before].map(
        (anchor) => anchor && listing.twinOf(this.#lines[anchor.index]!),
      );
      // The normal form has no moves.
      if ((ban.after && !after) || (ban.before && !before)) continue;
      const from = after?.end ?? scope?.position ?? -1;
      const to = before === undefined ? (scope?.end ?? Infinity) : before.position - 1;
      const { certain, doubtful } = this.#offendersOf(ban, listing);
      const line = certain[countLeading(certain, ({ position }) => position <= from)];
      if (line !== undefined && line.position <= to) {
        this.#noteDeadEnd({ ban, line: this.listing.twinOf(line) ?? line }, (step?.index ?? -1) + 0.5);
        // Every later line for this step would have the same one before it.
        if (choice && listing === this.listing && ban.before === step && ban.boundAt < step!.index)
          choice.to = -1;
        return false;
      }
      const unsure = doubtful[countLeading(doubtful, (each) => each.line.position <= from)];
      if (unsure !== undefined && unsure.line.position <= to) doubt ??= unsure;
    }
    const hidden = whatIsLeftOut(ban.form, this.listing);
    if (hidden !== undefined) doubt ??= { line: undefined, hidden };
    if (doubt !== undefined) this.#doubts.push({ ...doubt, subject: ban });
    return doubt === undefined || this.goal !== 'certain';
  }

  /** What a listing calls a value or a block of the one that is searched. */
  #nameIn(listing: Listing, name: string): string {
    if (listing === this.listing || /^[ta_]/.test(name)) return name;
    const definition = this.listing.definitionOf(name);
    return nameIn(definition && listing.twinOf(definition)?.tree.elements[1]) ?? 'nothing';
  }

  #offendersOf(ban: Ban, listing: Listing): Offenders {
    const bound = ban.names.map((name) => this.#fitter.bindings.get(name));
    const known = getOrAdd(this.#offenders, ban, () => new Map<string, Offenders>());
    this.budget.spend(4);
    return getOrAdd(known, `${listing === this.listing} ${bound.join()}`, () => {
      const fitter = new Fitter(listing, this.callees, this.budget);
      for (const [at, name] of bound.entries())
        if (name !== undefined) fitter.bindings.set(ban.names[at]!, this.#nameIn(listing, name));
      const offenders: Offenders = { certain: [], doubtful: [] };
      this.budget.spend(32);
      for (const line of candidatesFor(ban.form, fitter)) {
        const isSeen = !line.isRepeat || tagOfScope(ban.scope) === 'Block';
        if (isSeen && fitter.fits(ban.form, line)) {
          // A name that a form in doubt left unbound fits anything, which proves nothing.
          const hidden = fitter.doubts[0] ?? (bound.includes(undefined) ? HIDDEN_PARTS.unknown : undefined);
          if (hidden === undefined) offenders.certain.push(line);
          else offenders.doubtful.push({ line, hidden });
        }
        fitter.unbind(0);
      }
      return offenders;
    });
  }
}
