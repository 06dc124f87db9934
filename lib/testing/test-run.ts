/* Runs one test over the graphs that it is about. */
import { optimizeGraph } from '../optimize/pipeline.js';
import { type VerifiedGraph } from '../query/verified.js';
import { countHidden, type HiddenCounts } from '../compare/blind-spots.js';
import { normalizeGraph } from '../compare/normalize.js';
import { roundTrip } from '../compare/roundtrip.js';
import type { DiffLine } from '../compare/unified.js';
import { aboutInput, diagnose, type Diagnostic, type Finding, isError } from '../diagnostics/diagnostic.js';
import type { FlowGraph } from '../il/graph.js';
import type { Frame } from '../il/origin.js';
import { ExpectationCheck, givesNoAnswer, type Surroundings } from '../query/expect.js';
import { judgePattern } from '../query/pattern/check.js';
import { type Pattern, quote } from '../query/pattern/forms.js';
import { hasNoGraphOfItsOwn, inlinedFrames } from '../query/region.js';
import type { Piece } from '../input/piece.js';
import { addValidation, noValidation, validateCompilation } from '../validate/compilation.js';
import type { Claim } from './directive.js';
import type { Scope, Subject, Test } from './plan.js';

import { shortFunctionName } from '../vm/function-name.js';
import { ownerOfCoroutineBody } from '../vm/spelling.js';

export interface TestResult {
  readonly file: string;
  /** `hotSim: no boxing in loop`. */
  readonly name: string;
  /** `error`: the test could not be run, so there is no answer. `updated`: its golden file was written. */
  readonly status: 'passed' | 'failed' | 'error' | 'updated';
  readonly diagnostics: readonly Diagnostic[];
  /** From the golden graphs to those at hand. */
  readonly diff?: readonly DiffLine[];
  /** What a comparison could not see. One that passed with any found no visible difference, and no more. */
  readonly hidden?: HiddenCounts;
  readonly unseenOperands?: number;
  readonly opaqueOperands?: number;
}

/** Whether the test is a comparison that passed without seeing all of the code. */
export function hasNoVisibleDifference({ status, hidden = {} }: TestResult): boolean {
  return status === 'passed' && countHidden(hidden) > 0;
}

/** Whether the claim is about all of an input and what reading it says, rather than about valid graphs. */
export function isAboutInput({ kind }: Claim): boolean {
  return kind === 'diagnostic' || kind === 'incomplete' || kind === 'refused';
}

/** Whether the claim says what a function's code holds. */
export function isAboutCode({ kind }: Claim): boolean {
  return kind === 'expectation' || kind === 'pattern';
}

/** Whether the test is about the steps between the VM's graphs. With `run`, it is about those of the optimizer. */
export function validatesSteps({ claim, scope }: Test): boolean {
  return claim.kind === 'validate' && scope.run === undefined;
}

function isExpectedBy({ claim }: Test, found: Diagnostic): boolean {
  if (claim.kind !== 'diagnostic') return false;
  return (
    claim.severity === found.severity &&
    claim.rule === found.rule &&
    (claim.line ?? found.line) === found.line
  );
}

export class TestRun {
  /** For a comparison: gets each valid graph, in normal form. */
  onNormalGraph: ((graph: FlowGraph) => void) | undefined;
  graphCount = 0;
  readonly #failures: Diagnostic[] = [];
  /** For a pattern: the functions into which its own was inlined. */
  readonly #hosts = new Set<string>();
  /** Where the expectation or the pattern was not met. */
  readonly #misses: Diagnostic[] = [];
  /** The functions that only start a coroutine whose body was seen. The body is judged in their place. */
  readonly #coroutines = new Set<string | undefined>();
  readonly #check: ExpectationCheck | undefined;
  readonly #validation = noValidation();
  #isUnanswered = false;
  /** The incomplete graph, the refusal or the diagnostic that the claim asks for has come. */
  #isSatisfied = false;

  /** `peers` are all the file's tests, since an error that one of them expects fails none. */
  constructor(
    readonly file: string,
    readonly test: Test,
    private readonly peers: readonly Test[],
  ) {
    this.#check =
      test.claim.kind === 'expectation' ? new ExpectationCheck(test.claim.expectation) : undefined;
  }

  /** Whether the test selects this graph. */
  isAbout(piece: Subject): boolean {
    const { selects = () => true } = this.test.scope;
    const owner = isAboutCode(this.test.claim) ? ownerOfCoroutineBody(piece.name) : undefined;
    return (
      selects(piece) || (owner !== undefined && selects({ ...piece, name: owner, functionKind: undefined }))
    );
  }

  /** Whether the test wants the graphs into which this function was inlined. A pattern only names them. */
  isAboutInlined(name: string): boolean {
    return (
      isAboutCode(this.test.claim) && this.test.scope.selects?.({ name, functionKind: undefined }) === true
    );
  }

  /** Places a finding at the test's directive. */
  atDirective(finding: Finding): Diagnostic {
    const { directive } = this.test;
    return directive === undefined
      ? aboutInput(this.file, finding)
      : diagnose(directive.source, directive.offset, directive.text.length, finding);
  }

  /** Takes a diagnostic about the input or one of its graphs. An error fails the test, unless it is expected. */
  addDiagnostic(diagnostic: Diagnostic): void {
    const { claim } = this.test;
    if (isExpectedBy(this.test, diagnostic) || (claim.kind === 'refused' && isError(diagnostic)))
      this.#isSatisfied = true;
    else if (
      isError(diagnostic) &&
      !(isAboutInput(claim) && this.peers.some((peer) => isExpectedBy(peer, diagnostic)))
    ) {
      this.#failures.push(diagnostic);
    }
  }

  /** Notes that some of the input could not be read. */
  markUnreadable(): void {
    this.#isUnanswered ||= !isAboutInput(this.test.claim);
  }

  /** Takes a graph that the test is not about, and judges the copies in it of the function that it is about. */
  addHost(original: VerifiedGraph, surroundings: Surroundings): void {
    const framesIn = (graph: FlowGraph): Frame[] => inlinedFrames(graph, (name) => this.isAboutInlined(name));
    if (original.graph !== undefined && framesIn(original.graph).length === 0) return;
    if (this.#check !== undefined) this.addGraph(original, surroundings, framesIn);
    else if (original.graph !== undefined) this.#hosts.add(shortFunctionName(original.graph.name));
  }

  addCompilation(pieces: readonly Piece[], sourceOf: Surroundings['sourceOf']): void {
    this.graphCount += pieces.length;
    const part = validateCompilation(pieces, { pass: this.test.scope.pass, sourceOf });
    addValidation(this.#validation, part);
    for (const diagnostic of [...part.diagnostics, ...part.findings]) this.addDiagnostic(diagnostic);
  }

  addGraph(
    original: VerifiedGraph,
    surroundings: Surroundings = {},
    framesIn?: (graph: FlowGraph) => Frame[],
  ): void {
    this.graphCount++;
    const { claim, scope } = this.test;
    const { graph, verdict, diagnostics } = prepared(original, scope.run, claim.kind === 'validate');
    for (const diagnostic of diagnostics) this.addDiagnostic(diagnostic);
    if (graph === undefined) return this.markUnreadable();
    if (claim.kind === 'refused') this.#fail('expected the input to be refused, but it holds a graph', graph);
    else if (claim.kind === 'incomplete') this.#isSatisfied ||= verdict === 'incomplete';
    else if (claim.kind === 'diagnostic' || verdict === 'invalid') return;
    else if (verdict === 'incomplete')
      this.#fail(`the graph is incomplete: ${graph.missing.join('; ')}`, graph);
    else if (framesIn === undefined) this.#judge(graph, surroundings);
    else this.#noteMiss(this.#check!.judgeCopies(graph, framesIn(graph), surroundings));
  }

  #fail(message: string, graph?: FlowGraph): void {
    const { kind } = this.test.claim;
    const subject = { function: graph?.name || undefined, pass: graph?.pass };
    this.#failures.push(
      this.atDirective({
        severity: 'error',
        rule: kind === 'same as' ? 'same-as' : kind === 'validate' ? 'valid' : kind,
        message,
        ...subject,
      }),
    );
  }

  /** It is reported at the directive, and its notes have the Dart lines. */
  #noteMiss(failure: Diagnostic | undefined): void {
    if (failure !== undefined) this.#misses.push(this.atDirective(failure));
  }

  /** A failure is reported at the form that is its cause. */
  #judgePattern(graph: FlowGraph, pattern: Pattern, surroundings: Surroundings): void {
    if (this.#misses.some(({ rule }) => rule === 'unknown-name' || rule === 'slow-pattern')) return;
    const failure = judgePattern(graph, pattern, surroundings);
    if (failure === undefined) return;
    const { source, offset, text } = this.test.directive!;
    const start = offset + text.length - pattern.text.length + failure.at.offset;
    const { length } = pattern.text.slice(failure.at.offset, failure.at.end).trimEnd();
    this.#misses.push(diagnose(source, start, length, failure.diagnostic));
  }

  #judge(graph: FlowGraph, surroundings: Surroundings): void {
    const { claim, scope } = this.test;
    if (claim.kind === 'golden' || claim.kind === 'same as')
      this.onNormalGraph?.(normalizeGraph(graph, scope.details));
    if (claim.kind === 'round-trip')
      for (const diagnostic of roundTrip(graph).diagnostics) this.addDiagnostic(diagnostic);
    if (claim.kind === 'pattern') this.#judgePattern(graph, claim.pattern, surroundings);
    this.#noteMiss(this.#check?.judge(graph, surroundings));
    const owner = ownerOfCoroutineBody(graph.name);
    if (owner !== undefined) this.#coroutines.add(owner);
  }

  /** The test's result. `noGraph` is called for an explanation if the test met no graph. */
  finish(noGraph: () => Finding): TestResult {
    const { claim, scope } = this.test;
    const unanswered = this.#check?.unknownNames() ?? [];
    this.#failures.push(...this.#misses.filter((miss) => !this.#coroutines.has(miss.function)));
    const missingLoop = this.#check?.missingLoop();
    if (missingLoop !== undefined && unanswered.length === 0)
      this.#failures.push(this.atDirective(missingLoop));
    if (!isAboutInput(claim)) {
      if (this.graphCount === 0 && this.#failures.length === 0)
        unanswered.push(
          this.#hosts.size > 0 ? hasNoGraphOfItsOwn(scope.function ?? 'it', this.#hosts) : noGraph(),
        );
    } else if (!this.#isSatisfied && claim.kind !== 'refused') {
      this.#fail(
        claim.kind === 'diagnostic' ? describeUnmet(claim) : 'expected an incomplete graph, and found none',
      );
    }
    const { agreed, wrong, reasons } = this.#validation;
    if (validatesSteps(this.test) && this.graphCount > 0 && agreed + wrong === 0) {
      const notes = Object.keys(reasons).map((reason) => `unchecked: ${reason}`);
      unanswered.push({
        severity: 'error',
        rule: 'cannot-tell',
        message: 'no step from one pass to the next could be judged',
        notes,
      });
    }
    const diagnostics = this.#failures.concat(unanswered.map((finding) => this.atDirective(finding)));
    const isUnanswered = this.#isUnanswered || unanswered.length > 0 || diagnostics.some(givesNoAnswer);
    const text = nameOf(this.test);
    return {
      file: this.file,
      name: scope.function === undefined ? text : `${scope.function}: ${text}`,
      status: isUnanswered ? 'error' : diagnostics.length > 0 ? 'failed' : 'passed',
      diagnostics,
    };
  }
}

function nameOf({ claim, directive }: Test): string {
  if (claim.kind === 'diagnostic') return `${claim.severity} ${claim.rule}`;
  if (claim.kind === 'pattern') return `match ${quote(claim.pattern, { offset: 0, end: Infinity })}`;
  return claim.kind === 'golden' ? 'golden' : directive!.text;
}

function describeUnmet({ severity, rule, line }: Claim & { kind: 'diagnostic' }): string {
  return `expected ${severity}[${rule}]${line === undefined ? '' : ` on line ${line}`}, and there was none`;
}

/** The graph after the optimizer's passes, if there are any. A graph that they refuse must not pass for optimized. */
function prepared(read: VerifiedGraph, passes: Scope['run'], validate: boolean): VerifiedGraph {
  if (read.diagnostics.some(isError)) return { ...read, verdict: 'invalid' };
  if (passes === undefined || read.graph === undefined || read.verdict !== 'valid') return read;
  const { outcome, graph, diagnostics } = optimizeGraph(read.graph, passes, { validate });
  if (outcome === 'optimized') return { ...read, graph };
  return {
    graph,
    verdict: 'invalid',
    diagnostics: diagnostics.map((each) => ({ ...each, severity: 'error' })),
  };
}
