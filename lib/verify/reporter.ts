import { type Diagnostic, diagnose, isError, type Note } from '../diagnostics/diagnostic.js';
import { spanAt } from '../diagnostics/source.js';
import { Block } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction, Use } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import { RULES, type RuleName } from '../diagnostics/rules.js';

interface ReportDetails {
  /** The use at fault, which gives the diagnostic its place and its value. */
  readonly use?: Use | undefined;
  /** The value at fault. By default, the one that the instruction defines. */
  readonly value?: Value | undefined;
  readonly offset?: number | undefined;
  readonly notes?: readonly Note[] | undefined;
}

const RANKS = new Map(Object.keys(RULES).map((name, rank) => [name, rank]));
const REST_OF_LINE = Number.MAX_SAFE_INTEGER;

/** Collects one graph's diagnostics and gives them their places. */
export class Reporter {
  readonly #diagnostics: Diagnostic[] = [];
  readonly #deferred: (() => void)[] = [];
  readonly #blamed = new Set<Value | undefined>();

  constructor(readonly graph: FlowGraph) {}

  report(rule: RuleName, at: Instruction | Block, message: string, details: ReportDetails = {}): void {
    const { use, notes } = details;
    const value = details.value ?? use?.value ?? (at instanceof Block ? undefined : at.result);
    const block = at instanceof Block ? at : at.block;
    const exactOffset = details.offset ?? use?.offset ?? -1;
    const length = exactOffset >= 0 && value !== undefined ? value.name.length : REST_OF_LINE;
    const { source, name, pass } = this.graph;
    this.#diagnostics.push(
      diagnose(source, exactOffset >= 0 ? exactOffset : at.offset, length, {
        severity: RULES[rule].severity,
        rule,
        message,
        ...(name !== '' && { function: name }),
        ...(pass !== undefined && { pass }),
        ...(block?.isDefined && { block: block.name }),
        ...(value !== undefined && { value: value.name }),
        ...(notes !== undefined && notes.length > 0 && { notes }),
      }),
    );
  }

  /**
   * Reports a fault that may only be a symptom. It is dropped if the used value, or the one that `at` defines, turns
   * out to be defined twice or out of place, since that is then the cause.
   */
  reportConsequence(
    rule: RuleName,
    at: Instruction | Block,
    message: string,
    details: ReportDetails & { use: Use },
  ): void {
    this.#deferred.push(() => {
      if (this.#blamed.has(details.use.value) || (!(at instanceof Block) && this.#blamed.has(at.result)))
        return;
      this.report(rule, at, message, details);
    });
  }

  /** Whether an error has been reported so far. A rule that would then report only its symptoms holds back. */
  get hasErrors(): boolean {
    return this.#diagnostics.some(isError);
  }

  isBlamed(value: Value): boolean {
    return this.#blamed.has(value);
  }

  /** Marks a value as one whose definition cannot be relied on. */
  blame(value: Value): void {
    this.#blamed.add(value);
  }

  /** A note that reads `subject`, the node's place, and `rest`. For a node with no source text, it names the block. */
  noteAt(subject: string, node: Instruction | Block, rest = ''): Note {
    const { source } = this.graph;
    if (source === undefined || node.offset < 0)
      return `${subject} in ${(node instanceof Block ? node : node.block!).name}${rest}`;
    return { subject, span: spanAt(source, node.offset, REST_OF_LINE), rest };
  }

  /** In the order of the rules' table, and within a rule in the order found. */
  finish(): Diagnostic[] {
    for (const report of this.#deferred) report();
    return this.#diagnostics.sort((a, b) => RANKS.get(a.rule)! - RANKS.get(b.rule)!);
  }
}

const LONGEST_LIST = 12;

/** Joins names, and leaves out the middle of a long list. */
export function listed(items: readonly { readonly name: string }[], separator = ', '): string {
  const names = (part: typeof items): string => part.map((item) => item.name).join(separator);
  if (items.length <= LONGEST_LIST) return names(items);
  const kept = LONGEST_LIST / 2 - 1;
  return [names(items.slice(0, kept)), `(${items.length - 2 * kept} more)`, names(items.slice(-kept))].join(
    separator,
  );
}

/** `v7 (LoadField)`, or the opcode alone. */
export function labelOf(instruction: Instruction): string {
  const { result, opcode } = instruction;
  return result?.kind === 'ssa' ? `${result.name} (${opcode.name})` : opcode.name;
}
