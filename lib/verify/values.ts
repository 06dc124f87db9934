/* SSA form: each value is defined once, and before every use. */
import { counted } from '../common/counted.js';
import { Block } from '../il/block.js';
import { eachInstruction, eachUse, isUnoptimized } from '../il/graph.js';
import type { Environment, Instruction, Use } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import type { TrustedFlow } from './flow.js';
import { hasReliableInputs } from './operands.js';
import { labelOf, listed, type Reporter } from './reporter.js';
import { type BadUse, reportBadUses } from './bad-uses.js';

/** Checks definitions and uses as the verifier walks the graph, and reports each value once at the end. */
export class ValueChecker {
  readonly isSsa: boolean;
  readonly #badUses: BadUse[] = [];
  readonly #redefined = new Set<Value>();
  /** A value in a register pair also takes the next id. This maps that id to the pair's definition. */
  readonly #pairs = new Map<number, Instruction>();
  /** The latest run of adjacent materializations and the index after it, cached so that a long run is scanned once. */
  #materializations: { readonly from: Instruction; readonly end: number } | undefined = undefined;
  #hasDeadPhis = false;

  constructor(
    private readonly flow: TrustedFlow,
    private readonly reporter: Reporter,
  ) {
    this.isSsa = !isUnoptimized(flow.graph);
  }

  checkHeader(block: Block): void {
    // The environment of a header sees what the header defines.
    if (block.environment !== undefined)
      this.#checkFrames(block.environment, block, block, block.initialDefinitions.length + block.phis.length);
    if (block.phis.length === 0) return;
    this.#checkPhis(block);
    this.#hasDeadPhis ||= block.phis.some(isDeadPhi);
  }

  checkInstruction(instruction: Instruction, block: Block): void {
    const { result, inputs, index, comparison } = instruction;
    if (result?.kind === 'ssa') {
      if (result.definition !== instruction) this.#checkRedefinition(result, result.definition!, instruction);
      else if (result.isPair) this.#pairs.set(result.id + 1, instruction);
    }
    for (let at = 0; at < inputs.length; at++) {
      const use = inputs[at]!;
      if (this.#isAvailable(use, instruction, block, index)) continue;
      if (!hasReliableInputs(instruction)) break;
      const isPhi = instruction.opcode.classes.has('phi');
      // Where a phi's input must be defined depends on its predecessor: see `#checkPhis`.
      if (
        use.value.definition !== undefined &&
        (isPhi || this.#holdsSibling(instruction, use.value.definition))
      )
        continue;
      this.#badUses.push({ use, user: instruction, role: 'input', block });
    }
    if (instruction.environment !== undefined)
      this.#checkFrames(instruction.environment, instruction, block, index);
    if (comparison?.environment !== undefined)
      this.#checkFrames(comparison.environment, instruction, block, index);
  }

  finish(): void {
    if (this.#pairs.size > 0) {
      eachInstruction(this.flow.graph, (instruction) => {
        const { result } = instruction;
        const pair = result?.kind === 'ssa' ? this.#pairs.get(result.id) : undefined;
        if (pair !== undefined) this.#checkRedefinition(result!, pair, instruction);
      });
    }
    if (this.#hasDeadPhis) this.#checkDeadPhis();
    if (this.#badUses.length === 0) return;
    // Nothing tells which of two definitions a use means.
    const badUses = this.#badUses.filter(({ use }) => !this.#redefined.has(use.value));
    reportBadUses(badUses, this.flow, this.reporter);
  }

  /** Only another dead phi may use one. */
  #checkDeadPhis(): void {
    const { reporter } = this;
    const reported = new Set<Value>();
    eachUse(this.flow.graph, (use, user, inEnvironment) => {
      const { value } = use;
      if (value.definition === undefined || !isDeadPhi(value.definition) || reported.has(value)) return;
      if (!(user instanceof Block) && (isDeadPhi(user) || !(inEnvironment || hasReliableInputs(user))))
        return;
      reported.add(value);
      const subject = user instanceof Block ? user.name : labelOf(user);
      const message = `${value.name} is a dead phi, but ${inEnvironment ? 'the environment of ' : ''}${subject} uses it`;
      const notes = [reporter.noteAt(`${value.name} is defined`, value.definition)];
      reporter.reportConsequence('dead-phi-used', user, message, { use, notes });
    });
  }

  #checkFrames(
    innermost: Environment | undefined,
    user: Instruction | Block,
    block: Block,
    index: number,
  ): void {
    for (let frame = innermost; frame !== undefined; frame = frame.outer) {
      for (const use of frame.entries) {
        if (use.value.kind === 'argument' || this.#isAvailable(use, user, block, index)) continue;
        this.#badUses.push({ use, user, role: 'environment', block });
      }
    }
  }

  /** False only when it is certain that the value may not exist at place `index` of `block`. */
  #isAvailable({ value }: Use, user: Instruction | Block, block: Block, index: number): boolean {
    const { definition } = value;
    if (definition === undefined)
      return value.kind === 'unnamed' || (value.kind === 'temporary' && !this.isSsa);
    const { flow } = this;
    if (!flow.isWhole) {
      const gaps = user instanceof Block ? 0 : flow.gapsBefore(user);
      if (gaps !== flow.gapsBefore(definition) || (gaps > 0 && definition.block !== block)) return true;
    }
    return definition.block === block ? definition.index < index : !flow.canAvoid(definition.block!, block);
  }

  /** After allocation sinking, adjacent materializations may refer to one another in any order, even in a cycle. */
  #holdsSibling(user: Instruction, definition: Instruction): boolean {
    const block = user.block!;
    if (definition.block !== block || !user.opcode.classes.has('materialization')) return false;
    if (this.#materializations?.from.block !== block || user.index >= this.#materializations.end) {
      const headerSize = block.initialDefinitions.length + block.phis.length;
      let end = user.index + 1;
      while (block.body[end - headerSize]?.opcode.classes.has('materialization')) end++;
      this.#materializations = { from: user, end };
    }
    return definition.index < this.#materializations.end;
  }

  #checkPhis(block: Block): void {
    const { flow } = this;
    const predecessors = phiPredecessors(block, flow);
    if (predecessors === undefined) return;
    for (const phi of block.phis) {
      const { inputs } = phi;
      if (!hasReliableInputs(phi)) continue;
      const mayBeShort = phi.isCut || (block.isCut && phi === block.phis.at(-1));
      if (mayBeShort ? inputs.length > predecessors.length : inputs.length !== predecessors.length) {
        const has = `${block.name} has ${counted(predecessors.length, 'predecessor')}`;
        const message = `${labelOf(phi)} has ${counted(inputs.length, 'input')}, but ${has}`;
        const notes =
          predecessors.length === 0
            ? []
            : [`it needs one for each of ${listed(predecessors)}, in that order`];
        this.reporter.report('phi-arity', phi, message, { notes });
        continue;
      }
      for (let at = 0; at < inputs.length; at++) {
        const use = inputs[at]!;
        const predecessor = predecessors[at]!;
        const { definition } = use.value;
        if (definition === undefined || flow.gapsBefore(definition) > 0 || !flow.ownsItsEdges(predecessor))
          continue;
        if (flow.canAvoid(definition.block!, predecessor))
          this.#badUses.push({ use, user: phi, role: 'phi', block: predecessor });
      }
    }
  }

  #checkRedefinition(value: Value, first: Instruction, second: Instruction): void {
    const { reporter, flow } = this;
    if (flow.graph.facts.has('repeats_constants') && repeatsConstant(first, second)) {
      const message = `${value.name} is listed in ${first.block!.name} and again in ${second.block!.name}`;
      reporter.report('repeated-constant', second, message);
      return;
    }
    this.#redefined.add(value);
    reporter.blame(value);
    const how =
      first.result === value ? 'first defined' : `the second half of ${first.result!.name}, defined`;
    reporter.report('redefined-value', second, `${value.name} is defined twice`, {
      notes: [reporter.noteAt(`${value.name} is ${how}`, first)],
    });
  }
}

function isDeadPhi({ attributes }: Instruction): boolean {
  return attributes.is_dead === true;
}

/** The block that each phi input comes from, or undefined when that is not known. */
function phiPredecessors(block: Block, flow: TrustedFlow): readonly Block[] | undefined {
  if (flow.hasDistrustedPredecessors(block) || block.kind === 'unknown') return undefined;
  return (
    block.declaredPredecessors ??
    (flow.isWhole && flow.mayLackEdges.size === 0 ? block.predecessors : undefined)
  );
}

function repeatsConstant(first: Instruction, second: Instruction): boolean {
  const block = second.block!;
  if (
    first.block!.kind !== 'graph' ||
    block === first.block ||
    second.index >= block.initialDefinitions.length
  )
    return false;
  if (first.opcode !== second.opcode || !first.opcode.classes.has('constant')) return false;
  const isLastOfCutHeader = (constant: Instruction): boolean =>
    constant.block!.isCut && constant === constant.block!.initialDefinitions.at(-1);
  if (first.isCut || second.isCut || isLastOfCutHeader(first) || isLastOfCutHeader(second)) return true;
  return Object.is(printedForm(first), printedForm(second));
}

/** All that a text or JSON dump says of a constant. */
function printedForm({ attributes: { value } }: Instruction): unknown {
  if (value === undefined) return undefined;
  return value.kind === 'printed' ? value.text : 'value' in value ? value.value : value.kind;
}
