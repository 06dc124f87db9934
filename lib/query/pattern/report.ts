/* Says why a pattern does not match: how far it came, what its names stood for, and which line came nearest. */
import type { Extent, Form } from '../../../grammar/pattern.js';
import { shortened } from '../../common/shortened.js';
import type { Finding, Note } from '../../diagnostics/diagnostic.js';
import { Instruction } from '../../il/instruction.js';
import { flatText, READABLE_ESCAPES } from '../../sexp/flat.js';
import { type Entry, listNode, type SExp, tagOf, valueAt } from '../../sexp/tree.js';
import type { Callees } from '../allocating-calls.js';
import { dartNote, type SourceFinder } from '../describe-hits.js';
import { Budget, Fitter, type Mismatch } from './fit.js';
import { LONGEST_QUOTE, operandNamesIn, type Pattern, partsOf, quote, quoteForm } from './forms.js';
import type { Line } from './listing.js';
import { candidatesFor, type DeadEnd, type Doubt } from './search.js';
import { type Step, tagOfScope } from './steps.js';

/** A finding, the part of the pattern that it is about, and the line of the graph. */
export interface Verdict {
  readonly finding: Omit<Finding, 'severity'>;
  readonly at: Extent;
  readonly line: Line | undefined;
}

interface NearMiss {
  readonly line: Line;
  readonly mismatches: readonly Mismatch[];
  /** Why the line is not in the step's place, if it is not. */
  readonly misplacement: string | undefined;
  readonly distance: number;
}

/** What a line is shown without. A mismatch in one of these is still named. */
const UNSHOWN_KEYS = new Set([
  'position',
  'deopt_id',
  'env',
  'token_pos',
  'inlining_id',
  'origin',
  'machine_code',
  'moves',
]);
const MOST_MATCHES_SHOWN = 6;
const MOST_BINDINGS_SHOWN = 12;
const MOST_MISMATCHES_SHOWN = 3;
const MOST_COMPARED = 4000;

function plain(node: SExp): SExp {
  if (node.kind !== 'list') return node;
  const tag = tagOf(node);
  if (tag === 'value' || tag === 'at') return plain(node.elements[1]!);
  const [, result, held] = node.elements;
  if (tag === 'def' && result?.kind === 'symbol' && result.value === '_') return plain(held!);
  // A callee's full name is long, and repeats its short one.
  const isShown = ({ key }: Entry): boolean =>
    !UNSHOWN_KEYS.has(key) && !(key === 'function' && valueAt(node, 'function_name'));
  const entries = tag === 'def' ? [] : node.entries.filter(isShown);
  return listNode(node.elements.map(plain), entries);
}

function show(node: SExp): string {
  return shortened(flatText(node, READABLE_ESCAPES), LONGEST_QUOTE);
}

function showLine({ group, tree, node }: Line): string {
  if (node instanceof Instruction) return `${show(plain(tree))} in ${node.block!.name}`;
  const isLabelled = node !== undefined || group === 'FlowGraph';
  return show(plain(listNode(tree.elements.slice(0, isLabelled ? 2 : 1), tree.entries)));
}

function misplacementOf(
  line: Line,
  { scope, after, floats }: Step,
  lines: readonly Line[],
): string | undefined {
  const [group, previous] = [scope && lines[scope.index], after && lines[after.index]];
  if (group !== undefined && (line.position <= group.position || line.position > group.end))
    return `it is not inside ${showLine(group)}`;
  if (line === previous || (floats && lines.includes(line))) return 'an earlier form has matched it';
  if (previous === undefined || line.position > previous.end) return undefined;
  return `it does not come after ${showLine(previous)}`;
}

function nearestMiss(
  { listing, lines, bindings }: DeadEnd,
  step: Step,
  callees: Callees,
): NearMiss | undefined {
  const { form } = step;
  const fitter = new Fitter(listing, callees, new Budget(Infinity));
  const ofItsKind = candidatesFor(form, fitter);
  for (const [name, value] of bindings) fitter.bindings.set(name, value);
  const related = operandNamesIn(form).flatMap((name) => listing.mentioning(bindings.get(name) ?? ''));
  const start = lines.at(-1)?.position ?? 0;
  const nearby = ofItsKind.toSorted((a, b) => Math.abs(a.position - start) - Math.abs(b.position - start));
  let nearest: NearMiss | undefined;
  for (const line of new Set([...related.slice(0, MOST_COMPARED), ...nearby.slice(0, MOST_COMPARED)])) {
    if (line.isRepeat && tagOfScope(step.scope) !== 'Block') continue;
    const mismatches = (fitter.mismatches = [] as Mismatch[]);
    const isComparable = fitter.fits(form, line);
    fitter.unbind(0);
    const misplacement = misplacementOf(line, step, lines);
    const distance = mismatches.reduce(
      (sum, each) => sum + each.distance,
      misplacement === undefined ? 0 : 1.5,
    );
    if (isComparable && distance > 0 && distance < (nearest?.distance ?? Infinity))
      nearest = { line, mismatches, misplacement, distance };
  }
  return nearest;
}

export class Reporter {
  constructor(
    private readonly pattern: Pattern,
    private readonly callees: Callees,
    private readonly sourceOf: SourceFinder | undefined,
  ) {}

  #dartNotes(line: Line | undefined): Note[] {
    return [dartNote(line?.original?.origin, this.sourceOf) ?? []].flat();
  }

  #progressNotes({ lines, bindings }: DeadEnd): Note[] {
    const shown = lines.slice(-MOST_MATCHES_SHOWN);
    const names = [...bindings].slice(-MOST_BINDINGS_SHOWN).map(([name, value]) => `${name} = ${value}`);
    const matches = shown.map((line) => {
      const place = dartNote(line.original?.origin, this.sourceOf);
      const text = `matched ${showLine(line)}`;
      return typeof place === 'object' && 'span' in place ? { subject: `${text},`, span: place.span } : text;
    });
    return [
      ...(shown.length < lines.length ? [`matched ${lines.length - shown.length} earlier forms`] : []),
      ...matches,
      ...(names.length > 0 ? [`with ${names.length < bindings.size ? '…, ' : ''}${names.join(', ')}`] : []),
    ];
  }

  #missNotes(step: Step, miss: NearMiss | undefined): Note[] {
    const { form } = step;
    if (miss === undefined)
      return [`the graph has no ${form.kind === 'group' ? form.tag : partsOf(form).opcode}`];
    const reasons = miss.mismatches.slice(0, MOST_MISMATCHES_SHOWN).map(({ wanted, found }) => {
      return `where the pattern has ${quote(this.pattern, wanted)}, it has ${typeof found === 'string' ? found : show(found)}`;
    });
    return [
      `the nearest miss is ${showLine(miss.line)}`,
      ...[...reasons, miss.misplacement ?? []].flat().map((reason) => `  ${reason}`),
      ...this.#dartNotes(miss.line),
    ];
  }

  /** Of the dead ends that came furthest, tells of the one with the nearest miss. */
  failure(deadEnds: readonly DeadEnd[]): Verdict {
    const furthest = Math.max(...deadEnds.map(({ progress }) => progress));
    const [{ end, miss }] = deadEnds
      .filter(({ progress }) => progress === furthest)
      .map((each) => ({
        end: each,
        miss: 'step' in each.cause ? nearestMiss(each, each.cause.step, this.callees) : undefined,
      }))
      .sort((a, b) => (a.miss?.distance ?? MOST_COMPARED) - (b.miss?.distance ?? MOST_COMPARED)) as [
      { end: DeadEnd; miss: NearMiss | undefined },
    ];
    const { cause } = end;
    const notes = this.#progressNotes(end);
    if ('ban' in cause) {
      const message = `found what ${quoteForm(this.pattern, cause.ban.not)} forbids`;
      notes.push(`it forbids ${showLine(cause.line)}`, ...this.#dartNotes(cause.line));
      return { finding: { rule: 'pattern', message, notes }, at: cause.ban.not, line: cause.line };
    }
    const { form } = cause.step;
    notes.push(...this.#missNotes(cause.step, miss));
    const finding = {
      rule: 'pattern',
      message: `nothing matches ${quoteForm(this.pattern, form)}`,
      notes,
    } as const;
    return { finding, at: form, line: miss?.line ?? end.lines.at(-1) };
  }

  /** For a pattern that matches only if what is hidden turns out well. */
  doubt(doubts: readonly Doubt[]): Verdict {
    const formOf = ({ subject }: Doubt): Form => ('not' in subject ? subject.not : subject.form);
    const notes = doubts.slice(0, MOST_MISMATCHES_SHOWN).flatMap((doubt) => {
      const { line, hidden } = doubt;
      const subject =
        line === undefined
          ? ''
          : `${showLine(line)} may be ${'not' in doubt.subject ? 'forbidden' : 'the match'}, but `;
      return [`${subject}the dump does not show ${hidden}`, ...this.#dartNotes(line)];
    });
    const [first] = doubts as [Doubt];
    const message = `cannot tell whether ${quoteForm(this.pattern, formOf(first))} holds`;
    return { finding: { rule: 'cannot-match', message, notes }, at: formOf(first), line: first.line };
  }
}
