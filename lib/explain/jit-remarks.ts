/* The remarks that only a run under the JIT can give: where optimized code was thrown away, and which calls are megamorphic. */
import { Analyses } from '../analysis/analyses.js';
import { counted } from '../common/counted.js';
import { getOrAdd, groupBy } from '../common/maps.js';
import { unanimous } from '../common/unanimous.js';
import type { OtherOutput } from '../dump/piece-reader.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { chainOf, type Frame, type Origin } from '../il/origin.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { feedbackOf, type SiteFeedback } from '../program/site-feedback.js';
import { shortFunctionName } from '../vm/function-name.js';
import { type DeoptEvent, DeoptEvents } from './deopt-events.js';
import { causeOfDeopt, causeOfFieldGuard } from './deopt-reasons.js';
import type { Cause, Observation } from './remark.js';

/** What the run must be given, for `JitRemarks` to see its deoptimizations. */
export const JIT_REMARK_FLAGS: readonly string[] = ['--trace-deoptimization'];

const MOST_CLASSES_NAMED = 5;

/** What is kept of an instruction, or of a call that was inlined. */
interface Spot {
  readonly origin: Origin;
  readonly loopDepth: number;
  readonly opcode?: string;
  readonly field?: string | undefined;
}

function keyOf(origin: Origin | undefined): string {
  return JSON.stringify(origin && chainOf(origin).map(({ frame, line }) => [frame.function, line]));
}

/** What some copies of one function have in common. The VM does not tell which of them it means. */
function commonFrame(frames: readonly Frame[]): Frame {
  const callers = frames.flatMap(({ caller }) => caller ?? []);
  const hasOneCaller = unanimous(frames.map(({ caller }) => caller?.function)) !== undefined;
  return {
    ...(frames.find(({ file }) => file !== undefined) ?? frames[0]!),
    caller: hasOneCaller ? commonFrame(callers) : undefined,
    callLine: hasOneCaller ? unanimous(frames.map(({ callLine }) => callLine)) : undefined,
  };
}

function causeOfMegamorphic({ selector, checks }: SiteFeedback): Cause {
  // A range of class ids has no name, and the list may hold classes from other calls of the selector.
  const names = [...new Set(checks.map(({ classes }) => withoutPrivateKeys(String(classes[0]))))]
    .filter((name) => !/^(?:cid |\d)/.test(name))
    .sort()
    .slice(0, MOST_CLASSES_NAMED);
  const examples = names.length === 0 ? '' : `, such as ${names.join(', ')}`;
  const name = withoutPrivateKeys(selector).replace(/^(?:dyn:)?(?:[gs]et:)?/, '');
  return {
    reason: 'many-receivers',
    message: `\`${name}\` is called on more than four classes${examples}, so each call looks its target up and none is inlined`,
  };
}

function loadedFieldOf({ opcode, attributes }: Instruction): string | undefined {
  return opcode.name === 'LoadField' ? attributes.slot?.name : undefined;
}

/** Takes the final graphs and the other output of one run, in any order between the two. */
export class JitRemarks {
  readonly #deopts = new DeoptEvents();
  /** By the function whose graphs hold them. It may be compiled many times. */
  readonly #spots = new Map<string, Map<string, Spot>>();
  readonly #megamorphic = new Map<string, Observation>();

  see(graph: FlowGraph): void {
    const { loops } = new Analyses(graph);
    const spots = getOrAdd(this.#spots, graph.name, () => new Map<string, Spot>());
    const keep = (spot: Spot): unknown =>
      spots.set(`${spot.opcode} ${spot.field} ${keyOf(spot.origin)}`, spot);
    eachInstruction(graph, (instruction) => {
      const { origin, opcode, block } = instruction;
      const loopDepth = block === undefined ? 0 : loops.depthOf(block);
      if (origin !== undefined) {
        keep({ origin, loopDepth, opcode: opcode.name, field: loadedFieldOf(instruction) });
        for (const call of chainOf(origin).slice(1)) keep({ origin: call, loopDepth });
      }
      const feedback = opcode.classes.has('call') ? feedbackOf(instruction) : undefined;
      if (feedback?.kind !== 'megamorphic') return;
      this.#megamorphic.set(`${graph.name} ${feedback.selector} ${keyOf(origin)}`, {
        kind: 'megamorphic',
        ...causeOfMegamorphic(feedback),
        graphName: graph.name,
        origin,
        loopDepth,
      });
    });
  }

  seeOutput(line: OtherOutput): void {
    this.#deopts.add(line.text);
  }

  finish(): Observation[] {
    const each = this.#deopts.events.map((event): Observation => {
      const { host, field, reason } = event;
      const cause = field === undefined ? causeOfDeopt(reason) : causeOfFieldGuard(withoutPrivateKeys(field));
      return { kind: 'deoptimization', ...cause, graphName: host, ...this.#placeOf(event) };
    });
    const repeats = groupBy(
      each,
      ({ graphName, message, origin }) => `${graphName} ${message} ${keyOf(origin)}`,
    );
    const deopts = Array.from(repeats.values(), (alike) => {
      const first = alike[0]!;
      const often = alike.length === 1 ? 'once' : counted(alike.length, 'time');
      return {
        ...first,
        message: `\`${shortFunctionName(first.graphName)}\` lost its optimized code ${often}: ${first.message}`,
      };
    });
    return [...deopts, ...this.#megamorphic.values()];
  }

  #placeOf({ host, reason, field, functions, line }: DeoptEvent): Pick<Observation, 'origin' | 'loopDepth'> {
    const all = [...(this.#spots.get(host)?.values() ?? [])];
    const chain = functions.length === 0 ? [host] : functions;
    const inChain = all.filter(({ origin }) =>
      chainOf(origin).every(({ frame }, index) => frame.function === chain[index]),
    );
    // The VM gives no line for a field guard, nor for a check that it moved out of a loop.
    const suspects =
      line !== undefined
        ? inChain.filter(({ origin }) => origin.line === line)
        : all.filter((spot) =>
            field === undefined ? spot.opcode === reason : spot.field === field.split('.').at(-1),
          );
    const isLocated =
      suspects.length > 0 &&
      unanimous(suspects.map(({ origin }) => `${origin.line} ${origin.frame.function}`)) !== undefined;
    const spots = isLocated ? suspects : inChain;
    const frame =
      spots.length > 0
        ? commonFrame(spots.map(({ origin }) => origin.frame))
        : { id: chain.length - 1, function: chain[0]! };
    if (!isLocated) return { origin: { frame, line }, loopDepth: 0 };
    return {
      origin: { frame, line: suspects[0]!.origin.line, isInferred: line === undefined ? true : undefined },
      loopDepth: Math.max(...suspects.map(({ loopDepth }) => loopDepth)),
    };
  }
}
