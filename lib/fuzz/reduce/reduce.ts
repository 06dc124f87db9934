/* Test-case reduction: shrinks an input as a graph where it parses, and as text where it does not. */
import { increment } from '../../common/maps.js';
import { type Diagnostic, isError } from '../../diagnostics/diagnostic.js';
import { decodeUtf8, encodeUtf8, hasBytesAt, fingerprint } from '../../common/bytes.js';
import { sourceOfPiece } from '../../input/piece.js';
import { readGraphs, readPiece, splitGraphs } from '../../dump/read.js';
import { RULES } from '../../diagnostics/rules.js';
import { verifyGraph } from '../../verify/verify.js';
import { messagePattern } from '../message-pattern.js';
import { FORMATS } from '../formats.js';
import { shrinkList, type ReductionTest } from './chunks.js';
import { shrinkGraph } from './graph.js';
import { shrinkStep } from './step.js';
import { reduceText } from './text.js';

/** What a reduction may break, and when it must stop. */
export interface ReduceOptions {
  /**
   * - `graph`, the default: an input that parses stays one, and gains no fault. Any other goes by tokens.
   * - `all`: the same, and then on by tokens, whatever that breaks.
   * - `tokens`: by tokens alone. The input is never parsed.
   * - `step`: the input is the graphs before and after a pass, and each edit is made to both.
   */
  readonly by?: 'graph' | 'all' | 'tokens' | 'step' | undefined;
  /** Ends the search. What was reached by then is the result. */
  readonly signal?: AbortSignal | undefined;
}

/** Shrinks an input for which `test` holds, to a small one for which it still does. */
export async function reduceInput(
  input: Uint8Array,
  test: ReductionTest<Uint8Array>,
  { by = 'graph', signal }: ReduceOptions = {},
): Promise<Uint8Array> {
  const search = new Search(input, test, signal);
  try {
    // An input that is being reduced may well be one that makes our own reader throw.
    if (by === 'step') return await reduceStep(search);
    const isDone =
      by !== 'tokens' &&
      (await reduceGraphs(search).then(
        () => by === 'graph',
        () => false,
      ));
    if (!isDone) await reduceTokens(search);
  } catch (error) {
    if (!signal?.aborted || error !== signal.reason) throw error;
  }
  return search.best;
}

/** What the readers and the verifier say of an input. */
export function diagnosticsOf(input: Uint8Array): Diagnostic[] {
  const { graphs, diagnostics } = readGraphs(input);
  return diagnostics.concat(graphs.flatMap((graph) => verifyGraph(graph).diagnostics));
}

/**
 * A test that holds while a rule fires for the cause that it has in `input`: the same value or, for the rules
 * of readers, which have many causes, the same message. Undefined if the rule does not fire there.
 */
export function ruleTest(input: Uint8Array, rule: string): ReductionTest<Uint8Array> | undefined {
  const causes = (candidate: Uint8Array): string[] =>
    diagnosticsOf(candidate)
      .filter((diagnostic) => diagnostic.rule === rule)
      .map(({ value, message }) => (Object.hasOwn(RULES, rule) ? (value ?? '') : messagePattern(message)));
  const [cause] = causes(input);
  return cause === undefined ? undefined : (candidate) => causes(candidate).includes(cause);
}

type Guard = (candidate: Uint8Array) => boolean;

/** The smallest passing input so far, and the candidates already tried. */
class Search {
  readonly #tried = new Set<string>();

  constructor(
    public best: Uint8Array,
    private readonly test: ReductionTest<Uint8Array>,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.#isNew(best);
  }

  /** Makes the candidate the best if it passes. None is tested twice. */
  async attempt(candidate: Uint8Array, guard?: Guard): Promise<boolean> {
    this.signal?.throwIfAborted();
    return guard?.(candidate) !== false && this.#isNew(candidate) && this.#take(candidate);
  }

  /** Replaces the best input by another spelling of it, such as our writer's, if that passes too. */
  async respell(text: string, guard?: Guard): Promise<boolean> {
    const candidate = encodeUtf8(text);
    this.#isNew(candidate);
    const isSame = candidate.length === this.best.length && hasBytesAt(this.best, 0, candidate);
    return isSame || (guard?.(candidate) !== false && this.#take(candidate));
  }

  async #take(candidate: Uint8Array): Promise<boolean> {
    const passes = await this.test(candidate);
    if (passes) this.best = candidate;
    return passes;
  }

  #isNew(candidate: Uint8Array): boolean {
    const { size } = this.#tried;
    return this.#tried.add(`${candidate.length} ${fingerprint(candidate)}`).size > size;
  }
}

/** Allows a candidate that no rule objects to more often than it does to `input`. */
function noWorseThan(input: Uint8Array): Guard {
  const faultsOf = (bytes: Uint8Array): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const { rule, severity } of diagnosticsOf(bytes)) {
      if (severity !== 'note' || rule === 'not-understood') increment(counts, rule);
    }
    return counts;
  };
  const allowed = faultsOf(input);
  return (candidate) => [...faultsOf(candidate)].every(([rule, count]) => count <= (allowed.get(rule) ?? 0));
}

async function reduceGraphs(search: Search): Promise<void> {
  const all = splitGraphs(search.best).pieces.map((piece) => ({
    piece,
    text: sourceOfPiece(piece).text.replace(/(?<!\n)$/, '\n'),
  }));
  const joined = (parts: Readonly<typeof all>): string => parts.map(({ text }) => text).join('');
  let isStructured = all.length > 0 && (await search.respell(joined(all)));
  const kept = isStructured
    ? await shrinkList(all, (parts) => parts.length > 0 && search.attempt(encodeUtf8(joined(parts))))
    : [];
  const guard = noWorseThan(search.best);
  for (const part of kept) {
    const { graph } = readPiece(part.piece);
    const { write } = FORMATS[part.piece.format];
    const withText = (text: string): string =>
      joined(kept.map((each) => (each === part ? { ...part, text } : each)));
    // The test may depend on a spelling that the writer does not use.
    if (graph === undefined || !(await search.respell(withText(write(graph)), guard))) isStructured = false;
    else
      part.text = write(
        await shrinkGraph(graph, (smaller) => search.attempt(encodeUtf8(withText(write(smaller))), guard)),
      );
  }
  if (isStructured) return;
  const { graphs, diagnostics } = readGraphs(search.best);
  const parses = graphs.length > 0 && !diagnostics.some(isError);
  await reduceTokens(search, parses ? guard : undefined);
}

async function reduceStep(search: Search): Promise<Uint8Array> {
  const { pieces } = splitGraphs(search.best);
  const [before, after] = pieces.map((piece) => readPiece(piece).graph);
  if (before === undefined || after === undefined) return search.best;
  const { write } = FORMATS[pieces[0]!.format];
  const guard = noWorseThan(search.best);
  await shrinkStep([before, after], (step) =>
    search.attempt(encodeUtf8(step.map((graph) => write(graph)).join('')), guard),
  );
  return search.best;
}

async function reduceTokens(search: Search, guard?: Guard): Promise<void> {
  const { best } = search;
  const text = decodeUtf8(best);
  // Bytes that are not UTF-8 may be the point, so then each byte is a character.
  const isUtf8 = !text.includes('\uFFFD');
  const encode = isUtf8
    ? encodeUtf8
    : (bytes: string): Uint8Array => Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  const whole = isUtf8 ? text : Array.from(best, (byte) => String.fromCharCode(byte)).join('');
  await reduceText(whole, (candidate) => search.attempt(encode(candidate), guard));
}
