/* `--function` and `--pass`: which graphs of a dump are wanted, and what to suggest when none is. */
import type { Finding } from '../diagnostics/diagnostic.js';
import { shortFunctionName } from '../vm/function-name.js';
import { type PassName, parsePassName } from '../vm/passes.js';
import { detachedPiece, type Piece } from '../input/piece.js';
import { nearNames } from '../common/suggest.js';
import { type FunctionMatcher, functionMatcher } from '../vm/function-matcher.js';
import { append } from '../common/maps.js';
import { inlinedNamesIn } from './inlined-names.js';
import type { Compilation } from './compilation.js';

/** Which graphs of an input are wanted. */
export interface SelectionOptions {
  /** A member, `Class.member` or a glob; or several. Every function when absent. */
  readonly function?: string | readonly string[] | undefined;
  /** `CSE`, `Before CSE`, `Canonicalize#3`, `last`, or `all`, which is the default. */
  readonly pass?: string | undefined;
  /** Beside the functions that `function` matches, take those into which a match was inlined. */
  readonly withHosts?: boolean | undefined;
}

type Named = Pick<Piece, 'name' | 'functionKind'>;
type OnePass = PassName & { readonly occurrence: number | undefined };
type PassChoice = 'all' | 'last' | OnePass;

/** Reads the value of `--pass`. */
export function parsePassChoice(text = 'all'): PassChoice {
  const [, pass, occurrence] = /^(.*?)(?:#(\d+))?$/s.exec(text)!;
  const named = parsePassName(pass!);
  if (occurrence === undefined && (named.name === 'all' || named.name === 'last')) return named.name;
  return { ...named, occurrence: occurrence === undefined ? undefined : Number(occurrence) };
}

/** Whether the piece is the graph of that pass, and of that run of it if one was named. */
export function isChosen(
  { pass = '', occurrence }: Pick<Piece, 'pass' | 'occurrence'>,
  choice: OnePass,
): boolean {
  const { when, name } = parsePassName(pass);
  return when === choice.when && name === choice.name && occurrence === (choice.occurrence ?? occurrence);
}

const MAX_REMEMBERED_NAMES = 200_000;
const LISTED = 12;

function listed(names: Iterable<string>): string {
  const all = [...new Set(names)];
  const more = all.length > LISTED ? `, and ${all.length - LISTED} more` : '';
  return all.slice(0, LISTED).join(', ') + more;
}

/** Names as people write them: `Circle.area` for the getter `Circle.get_area`, and `Circle.new`. */
export function asWritten(shortName: string): string {
  return shortName.replace(/(^|\.)(?:dyn_)?[gs]et_/, '$1').replace(/\.$/, '.new');
}

/** Failing a near name, the members of a class whose name comes near. */
function nearFunctions(typed: string, names: readonly string[]): string[] {
  const near = nearNames(typed, names);
  const classOf = (name: string): string => name.slice(0, Math.max(0, name.indexOf('.')));
  if (near.length > 0 || classOf(typed) === '') return near;
  const [nearClass] = nearNames(classOf(typed), names.map(classOf), 1);
  return names.filter((name) => nearClass !== '' && classOf(name) === nearClass);
}

/** The error for a pattern that matches none of the functions, with the names that come near. */
export function missingFunction(pattern: string, fullNames: Iterable<string>, why?: string): Finding {
  const names = [...fullNames]
    .filter((name) => name !== '')
    .map(shortFunctionName)
    .map(asWritten);
  const near = nearFunctions(pattern.replace(/[*?]/g, ''), names);
  let note = `the input has ${listed(names)}`;
  if (near.length > 0) note = `did you mean ${listed(near)}?`;
  else if (names.length === 0) note = 'the graphs in the input have no name line';
  const notes = why === undefined ? [note] : [note, why];
  return {
    severity: 'error',
    rule: 'no-match',
    unmatched: 'function',
    message: `no function matches '${pattern}'`,
    notes,
  };
}

/** Chooses among the pieces of one or more inputs, and can say why it chose none. */
export class Selection {
  readonly #patterns: readonly { text: string; matches: FunctionMatcher; hasMatched: boolean }[];
  readonly #pass: PassChoice;
  /** Whether each function is wanted, by name. The names are kept for suggestions too. */
  readonly #functions = new Map<string, { kind: string | undefined; isWanted: boolean }>();
  /** The passes of the wanted functions: whether each is wanted, and how often one compilation ran it. */
  readonly #passes = new Map<string, { isWanted: boolean; most: number }>();
  /** For `last`: the latest piece of each compilation that is not over. */
  readonly #latest = new Map<number, Piece>();
  /** For `Before X`: the same. */
  readonly #previous = new Map<number, Piece>();
  /** For `last`: graphs of callees and intrinsics, which count only in an input that has no others. */
  readonly #reserve = new Map<string, Piece>();
  /** For `onCompilation`: the chosen pieces of each compilation that is not over. */
  readonly #gathered = new Map<number, Piece[]>();
  #hasOwnCompilation = false;
  #seenCount = 0;
  #chosenCount = 0;

  /** `onCompilation` gets the chosen pieces of each compilation together, as soon as it is over. */
  constructor(
    private readonly options: SelectionOptions,
    private readonly onCompilation?: (pieces: Piece[]) => void,
  ) {
    this.#patterns = [options.function ?? []]
      .flat()
      .map((text) => ({ text, matches: functionMatcher(text), hasMatched: false }));
    this.#pass = parsePassChoice(options.pass);
  }

  /**
   * Tells of all the functions of an input that will offer only the wanted ones, so that the others can be suggested.
   * Returns whether any is wanted.
   */
  expect(functions: readonly Named[]): boolean {
    this.#seenCount += functions.length;
    return functions.filter((each) => this.#wantsFunction(each)).length > 0;
  }

  /** Adds the piece to `chosen` if it is wanted, now or once its compilation is over. */
  offer(piece: Piece, chosen: Piece[]): void {
    this.#seenCount++;
    if (!this.#wantsFunction(piece) && !this.#wantsInlinedIn(piece)) return;
    if (this.#pass === 'last') this.#latest.set(piece.compilation, piece);
    else if (this.#pass === 'all' || this.#wantsPass(piece, this.#pass)) this.#choose(piece, chosen);
    if (typeof this.#pass === 'object' && this.#pass.when === 'before')
      this.#offerPrevious(piece, this.#pass, chosen);
  }

  /** The VM mostly prints only after each pass. The graph before one is then that after the pass before. */
  #offerPrevious(piece: Piece, wanted: OnePass, chosen: Piece[]): void {
    const previous = this.#previous.get(piece.compilation);
    this.#previous.set(piece.compilation, piece);
    if (previous === undefined || !isChosen(piece, { ...wanted, when: 'after' })) return;
    if (parsePassName(previous.pass ?? '').when === 'after') this.#choose(previous, chosen);
  }

  endCompilation(compilation: number, chosen: Piece[]): void {
    const piece = this.#latest.get(compilation);
    this.#latest.delete(compilation);
    this.#previous.delete(compilation);
    if (piece?.role === 'main') {
      this.#hasOwnCompilation = true;
      this.#reserve.clear();
      this.#choose(piece, chosen);
    } else if (piece !== undefined && !this.#hasOwnCompilation) {
      this.#reserve.set(piece.name, piece);
    }
    this.#handOver(compilation);
  }

  endInput(chosen: Piece[]): void {
    for (const piece of this.#reserve.values()) this.#choose(piece, chosen);
    this.#reserve.clear();
    this.#hasOwnCompilation = false;
    for (const compilation of this.#gathered.keys()) this.#handOver(compilation);
  }

  /** The wanted pieces of compilations that have been read already. */
  chooseFrom(compilations: readonly Compilation[]): Set<Piece> {
    const chosen: Piece[] = [];
    for (const { pieces } of compilations) {
      for (const piece of pieces) this.offer(piece, chosen);
      this.endCompilation(pieces[0]!.compilation, chosen);
    }
    this.endInput(chosen);
    return new Set(chosen);
  }

  /** An error for each function and pass that was asked for and matched none of the graphs offered. */
  misses(whyMissing?: (pattern: string) => string): Finding[] {
    if (this.#seenCount === 0) return [];
    const missed = this.#patterns.filter((pattern) => !pattern.hasMatched);
    const findings = missed.map(({ text }) =>
      missingFunction(text, this.#functions.keys(), whyMissing?.(text)),
    );
    if (this.#chosenCount === 0 && this.#passes.size > 0) findings.push(this.#missingPass());
    return findings;
  }

  #choose(piece: Piece, chosen: Piece[]): void {
    this.#chosenCount++;
    chosen.push(piece);
    if (this.onCompilation !== undefined) append(this.#gathered, piece.compilation, detachedPiece(piece));
  }

  #handOver(compilation: number): void {
    const pieces = this.#gathered.get(compilation);
    this.#gathered.delete(compilation);
    if (pieces !== undefined) this.onCompilation?.(pieces);
  }

  #wantsFunction({ name, functionKind: kind }: Named): boolean {
    if (this.#patterns.length === 0) return true;
    const known = this.#functions.get(name);
    if (known !== undefined && known.kind === kind) return known.isWanted;
    const matching = this.#patterns.filter((pattern) => pattern.matches(name, kind));
    for (const pattern of matching) pattern.hasMatched = true;
    const isWanted = matching.length > 0;
    if (this.#functions.size < MAX_REMEMBERED_NAMES) this.#functions.set(name, { kind, isWanted });
    return isWanted;
  }

  #wantsInlinedIn(piece: Piece): boolean {
    if (this.options.withHosts !== true) return false;
    return (
      inlinedNamesIn(piece).filter((name) => this.#wantsFunction({ name, functionKind: undefined })).length >
      0
    );
  }

  #wantsPass({ pass = '', occurrence }: Piece, wanted: OnePass): boolean {
    let known = this.#passes.get(pass);
    if (known === undefined) {
      known = { isWanted: isChosen({ pass, occurrence: wanted.occurrence ?? 1 }, wanted), most: 0 };
      if (this.#passes.size < MAX_REMEMBERED_NAMES) this.#passes.set(pass, known);
    }
    known.most = Math.max(known.most, occurrence);
    return known.isWanted && (wanted.occurrence ?? occurrence) === occurrence;
  }

  #missingPass(): Finding {
    const typed = this.options.pass ?? '';
    const names = [...this.#passes.keys()]
      .filter((pass) => pass !== '')
      .map((pass) => pass.replace(/^After /, ''));
    const repeated = [...this.#passes].find(([, { isWanted }]) => isWanted);
    const near = nearNames(typed.replace(/^(?:after|before) |#\d+$/gi, ''), names);
    const notes = [];
    if (repeated !== undefined) notes.push(`a compilation has at most ${repeated[1].most} of ${repeated[0]}`);
    else if (
      /^before /i.test(typed) &&
      near[0]?.toLowerCase() === parsePassName(typed.replace(/#\d+$/, '')).name
    )
      notes.push(`no compilation in the input has a graph ahead of that run of ${near[0]}`);
    else if (near.length > 0) notes.push(`did you mean ${listed(near)}?`);
    else
      notes.push(
        names.length > 0 ? `the input has ${listed(names)}` : 'the graphs in the input name no pass',
      );
    if (names.length <= 1) notes.push('`dartil dump --all-passes` prints a graph after every pass');
    return {
      severity: 'error',
      rule: 'no-match',
      unmatched: 'pass',
      message: `no pass matches '${typed}'`,
      notes,
    };
  }
}
