/* Explains a program or a dump: reads its final graphs, measures it if asked, and reports on the user's own lines. */
import { resolve } from 'node:path';
import { unlistedJumps } from '../analysis/implicit-edges.js';
import { computeLoops } from '../analysis/loops.js';
import { matchesGlob } from '../common/glob.js';
import { memoize } from '../common/memoize.js';
import { sourceOf, spanOfLine } from '../diagnostics/source.js';
import { JIT_REMARK_FLAGS, JitRemarks } from '../explain/jit-remarks.js';
import { observe } from '../explain/observe.js';
import type { StackPlace } from '../explain/profile.js';
import type { Observation, Remark, RemarkKind } from '../explain/remark.js';
import { type HotPlace, type ProfileSummary, Report, type ReportScope } from '../explain/report.js';
import type { FlowGraph } from '../il/graph.js';
import type { Callees } from '../query/allocating-calls.js';
import { functionMatcher } from '../vm/function-matcher.js';
import { isSdkFunction, parseFunctionName } from '../vm/function-name.js';
import { isProgram } from './files.js';
import { PackageConfig } from './packages.js';
import { profileProgram } from './profile/profile.js';
import { readSourceFile, sourceFinder } from './program-files.js';
import { type InputOptions, streamGraphs } from './read-inputs.js';

/** What to explain. `function` narrows the remarks to a function's own lines and what was inlined into it. */
export interface ExplainOptions extends InputOptions {
  /** Packages beside the program's own, by name or glob. The SDK is called `dart`. */
  readonly otherPackages?: readonly string[] | undefined;
  /** Only remarks in files whose paths end like one of these, or match it as a glob. */
  readonly files?: readonly string[] | undefined;
  readonly kinds?: readonly RemarkKind[] | undefined;
  readonly outsideLoops?: boolean | undefined;
  /** Run the program with `programArguments`, and rank by what is measured. */
  readonly profile?: boolean | undefined;
}

/** The remarks in their order, and what a profile measured. */
export interface Explanation {
  readonly remarks: readonly Remark[];
  readonly profile: ProfileSummary | undefined;
}

/** A dump does not tell which package is the user's, so there all but the SDK are. */
function scopeOf(input: string, options: ExplainOptions): ReportScope {
  const config = isProgram(input) ? PackageConfig.of(input, options.packages) : undefined;
  const own = config?.packageOf(resolve(input));
  const packageOfFile = memoize((file) => config?.packageOf(file) ?? '');
  const packageOfName = memoize(
    (name) =>
      /^package:([^/]+)\//.exec(parseFunctionName(name).library)?.[1] ??
      (/^[a-z][\w+.-]*:/.test(name) ? '' : 'dart'),
  );
  const isCharged = ({ function: name, file }: StackPlace): boolean => {
    const isMixin = name.includes('&') && file !== undefined;
    const isSdk =
      isSdkFunction(name) ||
      (isMixin && /[\\/]lib[\\/](?:collection|core|_internal)[\\/]/.test(file) && packageOfFile(file) === '');
    const holder = isSdk
      ? 'dart'
      : isMixin && config !== undefined
        ? packageOfFile(file)
        : packageOfName(name);
    const isOwn = holder !== 'dart' && (config === undefined || holder === '' || holder === own);
    return (
      isOwn ||
      (options.otherPackages ?? []).some(
        (pattern) => matchesGlob(pattern, holder) && (holder !== 'dart' || pattern === 'dart'),
      )
    );
  };
  const matches = options.function === undefined ? undefined : functionMatcher(options.function);
  const isInFile = (file = ''): boolean =>
    options.files?.some(
      (pattern) => file === resolve(pattern) || matchesGlob(`*/${pattern}`, file.replaceAll('\\', '/')),
    ) ?? true;
  const isNamed = memoize((name) => matches?.(name) ?? true);
  // To name a function or a file is to ask about it, whichever package it is in.
  const isAsked = (place: StackPlace): boolean =>
    (matches ?? options.files) !== undefined &&
    isNamed(place.function) &&
    isInFile(place.file) &&
    !isSdkFunction(place.function);
  return {
    isCharged: (place) => isCharged(place) || isAsked(place),
    isSelected: (place) => isNamed(place.function) && isInFile(place.file),
    kinds: options.kinds,
    outsideLoops: options.outsideLoops === true,
  };
}

function withExcerpt(place: HotPlace): HotPlace {
  const text = place.file && readSourceFile(place.file);
  return text
    ? { ...place, excerpt: spanOfLine(sourceOf(text, place.file), place.line!).excerpt?.text.trim() }
    : place;
}

/** Where a jump table leads is known only once the graph is annotated. */
function mayHaveLoop(plain: FlowGraph): boolean {
  return unlistedJumps(plain).jumps.length > 0 || computeLoops(plain).loops.length > 0;
}

/** What goes wrong with reading goes to `onDiagnostic`. Throws `FileError` if a profile cannot be taken. */
export async function explain(input: string, options: ExplainOptions): Promise<Explanation> {
  const scope = scopeOf(input, options);
  const sources = sourceFinder();
  const profile = options.profile === true ? await profileProgram(input, options) : undefined;
  const report = new Report(scope, sources, profile);
  let callees: Callees | undefined;
  const jit = new JitRemarks();
  const latest = new Map<string | number, Observation[]>();
  const graphs = streamGraphs([input], {
    ...options,
    vmFlags: [...(options.vmFlags ?? []), ...(options.jit === true ? JIT_REMARK_FLAGS : [])],
    onOtherOutput(output) {
      jit.seeOutput(output);
      options.onOtherOutput?.(output);
    },
    pass: options.pass ?? 'last',
    function: options.function ?? (isProgram(input) && options.jit !== true ? '*' : undefined),
    withHosts: true,
    // A name does not tell a function's file, so with `files` every package has to be read.
    narrows: (name) =>
      scope.isCharged({ function: name }) ||
      name.includes('&') ||
      (options.files !== undefined && !isSdkFunction(name)),
    // Most functions have no loop, and so get no remark.
    annotates: scope.outsideLoops || profile !== undefined ? undefined : mayHaveLoop,
    onCallees: (found) => (callees = found),
  });
  for await (const { graph } of graphs) {
    const observations = observe(graph, { callees, sourceOf: sources }, report.wants);
    if (options.jit !== true && !graph.facts.has('jit')) report.add(observations);
    else {
      jit.see(graph);
      // The JIT compiles a function again as it learns, and only the last code stays. Closures share a name.
      latest.set(graph.functionKind === 'ClosureFunction' ? latest.size : graph.name, observations);
    }
  }
  report.add([...[...latest.values()].flat(), ...jit.finish()]);
  const summary = report.summary();
  return {
    remarks: report.remarks(),
    profile: summary && { ...summary, lines: summary.lines.map(withExcerpt) },
  };
}
