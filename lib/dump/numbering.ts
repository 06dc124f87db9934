// Groups a dump's graphs into compilations. The VM does not mark them: a name comes again when the JIT
// recompiles and for each sibling closure, callees are optimized in the middle of their caller, and threads
// take turns. The order of the passes tells them apart.

import { increment } from '../common/maps.js';
import { type PassName, parsePassName } from '../vm/passes.js';
import type { CompilationRole, Piece, RawPiece } from '../input/piece.js';

/** The passes that run on a callee before it is inlined. */
const INLINEE_PASSES = new Set([
  'applyclassids',
  'typepropagation',
  'applyicdata',
  'canonicalize',
  'constantpropagation',
  'constantpropagation (round 2)',
  'tryoptimizepatterns',
  'callee graph (unoptimized)',
  'callee graph (optimized)',
]);

/** The passes that one compilation may run more than once. */
const REPEATING_PASSES = new Set([
  ...INLINEE_PASSES,
  'optimizebranches',
  'eliminatedeadphis',
  'dce',
  'selectrepresentations',
]);

const FIRST_PASSES = new Set(['computessa', 'unoptimized compilation']);
const LAST_PASS = 'generatecode';

// More than the compiler has threads, plus the depth of its inlining.
const MAX_OPEN = 16;

/** What a pass line says about where in a compilation its graph stands. */
interface Step extends PassName {
  readonly key: string;
  readonly isFirst: boolean;
  readonly isLast: boolean;
  readonly repeats: boolean;
  readonly isPastInlining: boolean;
  readonly runsOnInlinees: boolean;
  readonly isIntrinsic: boolean;
}

function stepOf(pass: string): Step {
  const { when, name } = parsePassName(pass);
  return {
    when,
    name,
    key: `${when} ${name}`,
    isFirst: FIRST_PASSES.has(name),
    isLast: when === 'after' && name === LAST_PASS,
    isPastInlining: !INLINEE_PASSES.has(name) && !(when === 'before' && name === 'inlining'),
    repeats: REPEATING_PASSES.has(name),
    runsOnInlinees: INLINEE_PASSES.has(name),
    isIntrinsic: name.includes('intrinsic'),
  };
}

interface Run {
  readonly number: number;
  readonly name: string;
  role: CompilationRole;
  /** It was seen from its first pass, so it will be seen to its last. */
  readonly isWhole: boolean;
  /** It has reached a pass after which no callee can come. */
  isPastInlining: boolean;
  last: Step;
  readonly counts: Map<string, number>;
}

/** Numbers the graphs of one input, and tells when a compilation is over. */
export class Compilations {
  readonly #steps = new Map<string, Step>();
  /** Oldest first. */
  #open: Run[] = [];
  #runCount = 0;
  #pieceCount = 0;
  #isOver: Run | undefined;

  constructor(private readonly onEnd: (compilation: number) => void) {}

  /** Call `settle` once the piece has been dealt with. */
  number(raw: RawPiece): Piece {
    const step = this.#stepOf(raw.pass ?? '');
    const run = this.#continuedRun(raw.name, step) ?? this.#startRun(raw.name, step);
    const occurrence = increment(run.counts, step.key);
    run.last = step;
    if (run.role === 'inlinee' && !step.runsOnInlinees) run.role = 'main';
    run.isPastInlining ||= step.isPastInlining;
    if (raw.pass === undefined || step.isLast) this.#isOver = run;
    const { format, file, line, name, functionKind, pass, content } = raw;
    const { number: compilation, role } = run;
    const index = ++this.#pieceCount;
    return { format, file, line, name, functionKind, pass, content, index, compilation, occurrence, role };
  }

  /** Ends the last piece's compilation, if that piece was certainly its last. */
  settle(): void {
    const over = this.#isOver;
    this.#isOver = undefined;
    if (over !== undefined)
      this.#endRuns((run) => run === over || (run.role !== 'main' && run.number > over.number));
  }

  end(): void {
    this.#endRuns(() => true);
  }

  #stepOf(pass: string): Step {
    let step = this.#steps.get(pass);
    if (step === undefined) {
      if (this.#steps.size > 1000) this.#steps.clear();
      step = stepOf(pass);
      this.#steps.set(pass, step);
    }
    return step;
  }

  #continuedRun(name: string, step: Step): Run | undefined {
    for (let index = this.#open.length - 1; index >= 0; index--) {
      const run = this.#open[index]!;
      if (run.name !== name || (run.role === 'intrinsic') !== step.isIntrinsic) continue;
      if (run.role !== 'inlinee') return continuesOwnRun(run, step) ? run : undefined;
      if (continuesInlinee(run, step)) return run;
      // An excerpt of a dump may begin like a callee and then go on.
      if (!step.runsOnInlinees && !step.isFirst && run.last.name !== 'tryoptimizepatterns') {
        if (run.last.name !== 'callee graph (optimized)') return run;
      }
    }
    return undefined;
  }

  #startRun(name: string, step: Step): Run {
    const isInlinee = step.name === 'applyclassids' || step.name.startsWith('callee graph');
    const role = step.isIntrinsic ? 'intrinsic' : isInlinee ? 'inlinee' : 'main';
    this.#endRuns((run) => {
      if (run.role !== 'main') return run.name === name || role === 'main';
      return role === 'main' && (run.name === name || (!run.isWhole && run.isPastInlining));
    });
    if (this.#open.length >= MAX_OPEN) {
      const oldest = this.#open.find((run) => run.role !== 'main') ?? this.#open[0];
      this.#endRuns((run) => run === oldest);
    }
    const run: Run = {
      number: ++this.#runCount,
      name,
      role,
      isWhole: step.name === 'computessa',
      isPastInlining: false,
      last: step,
      counts: new Map(),
    };
    this.#open.push(run);
    return run;
  }

  #endRuns(isOver: (run: Run) => boolean): void {
    const ended = this.#open.filter(isOver);
    this.#open = this.#open.filter((run) => !ended.includes(run));
    for (const run of ended) this.onEnd(run.number);
  }
}

function continuesOwnRun(run: Run, step: Step): boolean {
  if (step.name === '' || step.name.startsWith('callee graph')) return false;
  if (step.isFirst) return run.last.name === step.name && !run.counts.has(step.key);
  if (run.last.name === 'unoptimized compilation') return step.name === LAST_PASS;
  // A function that is inlined into itself.
  if (step.name === 'applyclassids' && run.isWhole) {
    if (run.last.key === 'after applyclassids' || run.last.key === 'before inlining') return false;
  }
  if (!run.counts.has(step.key) || step.repeats) return true;
  // `--trace-inlining` and `--compiler-passes` each print the graph after inlining.
  return run.isWhole && step.name !== 'allocateregisters';
}

function continuesInlinee(run: Run, step: Step): boolean {
  if (!step.runsOnInlinees || step.name === 'callee graph (unoptimized)') return false;
  if (run.last.name === 'callee graph (optimized)') return false;
  return run.last.key !== 'after tryoptimizepatterns' || step.name === 'callee graph (optimized)';
}
