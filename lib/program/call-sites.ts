/* Collects the JIT's type feedback for each call site, merging the many graphs in which a dump prints one site. */
import { Analyses } from '../analysis/analyses.js';
import type { LoopForest } from '../analysis/loops.js';
import { append } from '../common/maps.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { learnClassNames } from './class-names.js';
import { feedbackOf, SITE_KINDS, type SiteFeedback } from './site-feedback.js';

/** One call in a function, with the type feedback that the JIT gathered for it. */
export interface CallSite extends SiteFeedback {
  readonly function: string;
  readonly deoptId?: number | undefined;
  readonly inLoop: boolean;
  /** It came into `function` with inlined code, whose own graphs are not in the input. */
  readonly isInlined: boolean;
}

/** A site, and where it was last seen. */
interface Site {
  readonly function: string;
  readonly deoptId: number | undefined;
  readonly isInlined: boolean;
  feedback: SiteFeedback;
  inLoop: boolean;
  file: string | undefined;
  compilation: string | undefined;
  graph: number;
  signature: string;
}

/**
 * Gathers call sites from graphs, one at a time. A site is known by its function, deopt id and selector.
 * Inlined code keeps its own deopt ids and sibling closures share a name, so the feedback must agree too.
 */
export class CallSiteCollector {
  /** Names for the class ids in S-expressions, as far as the graphs tell. */
  readonly classNames = new Map<number, string>();
  /**
   * Sites from AOT dumps are dropped, since their caches are empty and their counts invented. Not every graph shows
   * which compiler made it, so this is decided by file.
   */
  readonly #aotFiles = new Set<string | undefined>();
  readonly #jitFiles = new Set<string | undefined>();
  readonly #sites: Site[] = [];
  readonly #byFunctionAndCall = new Map<string, Site[]>();
  /** The latest sites of any function under each deopt id and selector. */
  readonly #byCall = new Map<string, Site>();
  readonly #compilations = new Set<string>();
  #graphCount = 0;

  /** `compilation` is the same for the graphs of one run of the pipeline, which must come in order. */
  add(graph: FlowGraph, compilation?: string): void {
    const file = graph.source?.file;
    if (graph.facts.has('jit')) this.#jitFiles.add(file);
    if (graph.facts.has('aot')) {
      this.#aotFiles.add(file);
      return;
    }
    this.#graphCount++;
    const isLaterPass = compilation !== undefined && this.#compilations.has(compilation);
    if (compilation !== undefined) this.#compilations.add(compilation);
    let loops: LoopForest | undefined;
    eachInstruction(graph, (call) => {
      const feedback = call.opcode.classes.has('call') ? feedbackOf(call) : undefined;
      if (feedback === undefined) return;
      loops ??= new Analyses(graph).loops;
      const site = this.#siteOf(graph, call, feedback, compilation, isLaterPass);
      if (site !== undefined) site.inLoop ||= loops.depthOf(call.block!) > 0;
    });
    if (loops !== undefined) learnClassNames(graph, this.classNames);
  }

  get hasSeenAotCode(): boolean {
    return this.#aotFiles.size > 0;
  }

  /** The highest warm-up count first. */
  sites(): CallSite[] {
    return this.#sites
      .filter(({ file }) => !this.#aotFiles.has(file) || this.#jitFiles.has(file))
      .map(({ function: name, deoptId, feedback, inLoop, isInlined }) => ({
        function: name,
        ...feedback,
        deoptId,
        inLoop,
        isInlined,
      }))
      .sort((a, b) => b.count - a.count);
  }

  /**
   * Finds or adds the site of a printed call. Undefined when the call is an inlined copy of another function's site.
   */
  #siteOf(
    { name, source }: FlowGraph,
    call: Instruction,
    feedback: SiteFeedback,
    compilation: string | undefined,
    isLaterPass: boolean,
  ): Site | undefined {
    const callKey = `${call.deoptId} ${call.tokenPosition} ${feedback.selector}`;
    const key = `${callKey} ${name}`;
    const signature = JSON.stringify(feedback.checks);
    const sighting = { file: source?.file, compilation, graph: this.#graphCount, signature };
    const known = this.#byFunctionAndCall.get(key) ?? [];
    // Without a deopt id, nothing says that two calls in one graph are copies of one.
    const free = known.filter((site) => site.graph !== sighting.graph);
    let site =
      (call.deoptId === undefined ? free : known).find((each) => each.signature === signature) ??
      free.find((each) => canBecome(each, feedback, compilation));
    if (site === undefined) {
      const original = isLaterPass ? this.#byCall.get(callKey) : undefined;
      if (original !== undefined && original.function !== name && canBecome(original, feedback))
        return undefined;
      site = {
        function: name,
        deoptId: call.deoptId,
        isInlined: isLaterPass,
        feedback,
        inLoop: false,
        ...sighting,
      };
      this.#sites.push(site);
      append(this.#byFunctionAndCall, key, site);
    }
    if (!site.isInlined) this.#byCall.set(callKey, site);
    return Object.assign(site, sighting, { feedback: merge(site.feedback, feedback) });
  }
}

/** The sites of some graphs, the highest warm-up count first. */
export function callSitesOf(graphs: Iterable<FlowGraph>): CallSite[] {
  const collector = new CallSiteCollector();
  for (const graph of graphs) collector.add(graph);
  return collector.sites();
}

/**
 * Whether `next` may be a later state of the site. An inline cache does not change during a compilation, and only grows
 * between two. The compiler's `Targets[…]` list holds some of the cache's targets.
 */
function canBecome(site: Site, next: SiteFeedback, compilation?: string): boolean {
  const areCaches = site.feedback.source === 'cache' && next.source === 'cache' && hasClasses(next);
  if (areCaches && compilation !== undefined && compilation === site.compilation) return false;
  const [before, after] = [site.feedback, next].map(
    ({ checks }) => new Set(checks.map(({ classes, target }) => (areCaches ? classes.join() : target))),
  );
  const [fewer, more] = before!.size <= after!.size ? [before!, after!] : [after!, before!];
  return [...fewer].every((each) => more.has(each));
}

function hasClasses({ checks }: SiteFeedback): boolean {
  return checks.some(({ classes }) => classes.length > 0);
}

/** Counts only grow, so the higher is the later. Where they are equal, a cache says more than a list of targets. */
function merge(known: SiteFeedback, next: SiteFeedback): SiteFeedback {
  const isFuller =
    next.source === 'cache' && (known.source !== 'cache' || next.checks.length > known.checks.length);
  const isLater = next.count > known.count || (next.count === known.count && isFuller && hasClasses(next));
  // The target list of a megamorphic call mixes in the classes of other sites, so the cache itself is the better source.
  const areBothMegamorphic = known.kind === 'megamorphic' && next.kind === 'megamorphic';
  const prefersNext = areBothMegamorphic && known.source !== next.source ? next.source === 'cache' : isLater;
  const best = prefersNext ? next : known;
  const other = best === next ? known : next;
  const highest =
    SITE_KINDS.indexOf(other.kind) > SITE_KINDS.indexOf(best.kind) && hasClasses(other) ? other : best;
  return {
    ...best,
    kind: highest.kind,
    isKindLowerBound: highest.isKindLowerBound && highest.kind !== 'megamorphic',
    deoptReasons: [...new Set([...known.deoptReasons, ...next.deoptReasons])],
  };
}
