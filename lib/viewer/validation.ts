/* Judges the passes as `dartil validate` does. One step may take seconds, so a worker does it. */
import { useEffect, useRef, useState } from 'preact/hooks';
import { oncePer } from '../common/memoize.js';
import { detachedPiece, type Piece } from '../input/piece.js';
import { type Validation, validateCompilation } from '../validate/compilation.js';
import { type PassFinding, withParameterNames } from '../validate/finding.js';
import type { Dump, ListedCompilation } from './dump.js';
import type { History } from './history.js';
import { type PlacedFinding, placeFindings } from './snapshot.js';
import { whenUnpacked } from './unpack.js';

const SCRIPT = typeof document === 'undefined' ? '' : (document.currentScript?.textContent ?? '');

/** A sentence says why there is no result. */
type Validated = Validation | string;

export const validationsOf = oncePer<Dump, Map<ListedCompilation, Validated>>(() => new Map());

export function canValidate({ skipsPasses }: Dump, { pieces }: ListedCompilation): boolean {
  return skipsPasses !== true && pieces.length > 1;
}

export function passFindingsOf(dump: Dump, compilation: ListedCompilation): readonly PassFinding[] {
  const result = validationsOf(dump).get(compilation);
  return typeof result === 'object' ? result.findings : [];
}

/** The worker's side. */
export function serveValidation(): void {
  addEventListener('message', ({ data }: MessageEvent<Piece[]>) => {
    try {
      postMessage(validateCompilation(data));
    } catch (error) {
      postMessage(`a bug in dartil stopped it: ${String(error)}`);
    }
  });
}

/** Works through the dump, always taking next the compilation that is shown, and renders again when there is news. */
export function useValidation(dump: Dump, shown: ListedCompilation): void {
  const [, setProgress] = useState({});
  const latest = useRef(shown);
  latest.current = shown;
  useEffect(() => {
    const results = validationsOf(dump);
    const waiting = new Set(
      dump.compilations.filter((each) => canValidate(dump, each) && !results.has(each)),
    );
    if (waiting.size === 0) return undefined;
    const url = URL.createObjectURL(new Blob([SCRIPT], { type: 'text/javascript' }));
    const worker = new Worker(url);
    let running: ListedCompilation | undefined;
    const startNext = (): void => {
      [running] = waiting.has(latest.current) ? [latest.current] : waiting;
      if (running === undefined) worker.terminate();
      else worker.postMessage(running.pieces.map(detachedPiece));
    };
    worker.onmessage = ({ data }: MessageEvent<Validated>) => {
      results.set(running!, data);
      waiting.delete(running!);
      if (running === latest.current || passFindingsOf(dump, running!).length > 0) setProgress({});
      startNext();
    };
    worker.onerror = (event) => {
      event.preventDefault();
      for (const each of waiting) results.set(each, 'the browser would not run its worker');
      setProgress({});
    };
    whenUnpacked(startNext);
    return () => {
      worker.terminate();
      URL.revokeObjectURL(url);
    };
  }, [dump]);
}

/** A finding on the instruction to blame, which is in the graph before if the pass removed it. */
export function placePassFinding(
  dump: Dump,
  history: History,
  pass: number,
  found: PassFinding,
): PlacedFinding {
  const { pieces, key } = history.compilation;
  const names = dump.parameterNames?.[key] ?? [];
  const named = (text: string): string => withParameterNames(text, names);
  const diagnostic = {
    ...found,
    notes: found.notes?.map((note) => (typeof note === 'string' ? named(note) : note)),
  };
  const counterexample = found.counterexample && named(found.counterexample);
  const from = pieces.findLastIndex(({ line }, at) => at <= pass && line <= found.line);
  const graph = from < 0 || found.block === undefined ? undefined : history.snapshot(from).graph;
  const blamed = graph && placeFindings(graph, [found])[0]!.subject;
  const subject = blamed && history.at({ pass: from, subject: blamed }, Math.max(from, pass - 1));
  const partner = subject && from < pass ? history.step({ pass: pass - 1, subject }, 1) : undefined;
  return { diagnostic, counterexample, subject: partner?.link === 'same' ? partner.subject : subject };
}
