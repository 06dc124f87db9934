// Groups a dump's graphs into compilations. The VM does not mark them: a name comes again when the JIT
// recompiles and for each sibling closure, callees are optimized in the middle of their caller, and threads
// take turns. The order of the passes tells them apart.

import { increment } from '../common/maps.js';
import { memoize } from '../common/memoize.js';
import { type PassName, parsePassName } from '../vm/passes.js';
import type { CompilationRole, Piece, RawPiece } from '../input/piece.js';

// More than the compiler has threads, plus the depth of its inlining.
const MAX_OPEN = 16;

/** What a pass line says about where in a compilation its graph stands. */
interface Step extends PassName {
  readonly key: string;
  readonly isFirst: boolean;
  /** `--trace-inlining` printed it, and it shows a callee. */
  readonly isCalleeGraph: boolean;
}

const stepOf = memoize((line): Step => {
  const pass = parsePassName(line);
  const { when, name, landmark } = pass;
  return {
    ...pass,
    key: `${when} ${name}`,
    isFirst: landmark === 'optimized-start' || landmark === 'unoptimized-start',
    isCalleeGraph: name.startsWith('callee graph'),
  };
});

function isAt(step: Step, when: Step['when'], landmark: Step['landmark']): boolean {
  return step.landmark === landmark && step.when === when;
}

/** A compilation that is not over. */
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
export class CompilationNumbering {
  /** Oldest first. */
  #open: Run[] = [];
  #runCount = 0;
  #pieceCount = 0;
  #isOver: Run | undefined;

  constructor(private readonly onEnd: (compilation: number) => void) {}

  /** Call `settle` once the piece has been dealt with. */
  number(raw: RawPiece): Piece {
    const step = stepOf(raw.pass ?? '');
    const run = this.#continuedRun(raw.name, step) ?? this.#startRun(raw.name, step);
    const occurrence = increment(run.counts, step.key);
    run.last = step;
    if (run.role === 'inlinee' && !step.runsOnCallees) run.role = 'main';
    run.isPastInlining ||= !step.runsOnCallees && !isAt(step, 'before', 'inliner');
    if (raw.pass === undefined || isAt(step, 'after', 'end')) this.#isOver = run;
    const { format, file, line, name, functionKind, pass, content, bodyId } = raw;
    const { number: compilation, role } = run;
    const index = ++this.#pieceCount;
    return {
      format,
      file,
      line,
      name,
      functionKind,
      pass,
      content,
      bodyId,
      index,
      compilation,
      occurrence,
      role,
    };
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

  #continuedRun(name: string, step: Step): Run | undefined {
    for (let index = this.#open.length - 1; index >= 0; index--) {
      const run = this.#open[index]!;
      if (run.name !== name || (run.role === 'intrinsic') !== step.isIntrinsic) continue;
      if (run.role !== 'inlinee') return continuesOwnRun(run, step) ? run : undefined;
      if (continuesInlinee(run, step)) return run;
      // An excerpt of a dump may begin like a callee and then go on.
      if (!step.runsOnCallees && !step.isFirst && run.last.landmark !== 'last-callee-pass') {
        if (run.last.landmark !== 'callee-after-passes') return run;
      }
    }
    return undefined;
  }

  #startRun(name: string, step: Step): Run {
    const isInlinee = step.landmark === 'first-callee-pass' || step.isCalleeGraph;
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
      isWhole: step.landmark === 'optimized-start',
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
  if (step.name === '' || step.isCalleeGraph) return false;
  if (step.isFirst) return run.last.name === step.name && !run.counts.has(step.key);
  if (run.last.landmark === 'unoptimized-start') return step.landmark === 'end';
  // Here a function is being inlined into itself, and the graph is the callee's.
  if (step.landmark === 'first-callee-pass' && run.isWhole) {
    if (isAt(run.last, 'after', 'first-callee-pass') || isAt(run.last, 'before', 'inliner')) return false;
  }
  if (!run.counts.has(step.key) || step.repeats || step.runsOnCallees) return true;
  // `--trace-inlining` and `--compiler-passes` each print the graph after inlining.
  return run.isWhole && step.landmark !== 'register-allocator';
}

function continuesInlinee(run: Run, step: Step): boolean {
  if (!step.runsOnCallees || step.landmark === 'callee-before-passes') return false;
  if (run.last.landmark === 'callee-after-passes') return false;
  return !isAt(run.last, 'after', 'last-callee-pass') || step.landmark === 'callee-after-passes';
}
