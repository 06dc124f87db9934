/* A diff as lines to read. A changed line uses the names of its own dump, and a context line those of the second. */
import { findProgramNumbers } from '../analysis/program-numbers.js';
import { counted } from '../common/counted.js';
import { append, groupBy } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import { type PrintOptions, printBlockHeader, printInstruction } from '../formats/vm-text/print.js';
import { type Block, instructionsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { describeOrigin } from '../vm/describe-origin.js';
import { type GraphDiff, partnerOf } from './diff.js';
import { foundPropertiesOf } from './found.js';
import { findReordered } from './reordered.js';
import { spellNumbers } from './shifting-numbers.js';

/** One line of a unified diff, which is its `sign` and then its `text`. */
export interface DiffLine {
  /** `@` starts a run of lines, and names the block that it starts in. `~` stands for a block's reorderings. */
  readonly sign: ' ' | '-' | '+' | '~' | '@';
  readonly text: string;
}

interface PlacedLine extends DiffLine {
  readonly block: Block;
}

type Subject = Block | Instruction;

/** The first graph's lines that the second lacks, by the second graph's line that they follow. */
type Removals = Map<Subject | undefined, Subject[]>;

function isBlock(subject: Subject): subject is Block {
  return 'body' in subject;
}

const MOST_NAMED = 8;

function describeReordered(moved: readonly Instruction[]): string {
  const names = moved.slice(0, MOST_NAMED).map(({ result, opcode }) => result?.name ?? opcode.name);
  const more = moved.length > MOST_NAMED ? ', …' : '';
  return `  ${counted(moved.length, 'instruction')} reordered, with no dependence changed: ${names.join(', ')}${more}`;
}

class UnifiedView {
  readonly lines: PlacedLine[] = [];
  readonly #gone: Set<Subject>;
  readonly #fresh: Set<Subject>;
  /** By either side of a change. */
  readonly #aspects = new Map<Subject, readonly string[]>();
  /** The instructions of a block that moved and changed no dependence, by the first of them. */
  readonly #reordered = new Map<Subject, Instruction[]>();
  readonly #print: PrintOptions;
  readonly #numbersIn = oncePer((graph: FlowGraph) => findProgramNumbers(graph).byUser);

  constructor(readonly diff: GraphDiff) {
    this.#gone = new Set([...diff.removed, ...diff.removedBlocks]);
    this.#fresh = new Set([...diff.added, ...diff.addedBlocks]);
    for (const { before, after, aspects } of [...diff.changed, ...diff.changedBlocks]) {
      this.#aspects.set(before, aspects).set(after, aspects);
    }
    for (const [, changes] of groupBy(findReordered(diff), ({ after }) => after.block)) {
      for (const { before, after } of changes) for (const side of [before, after]) this.#aspects.delete(side);
      const moved = changes.map(({ after }) => after).sort((a, b) => a.index - b.index);
      this.#reordered.set(moved[0]!, moved);
    }
    this.#print = { ...diff.details, deoptIds: false };
  }

  #hasMoved(subject: Subject): boolean {
    return this.#aspects.get(subject)?.includes('place') === true;
  }

  #remark(subject: Subject, sign: '-' | '+'): string {
    const partner = partnerOf(subject, this.diff);
    const aspects = this.#aspects.get(subject)?.filter((aspect) => aspect !== 'place') ?? [];
    const remarks = sign === '+' && aspects.length > 0 ? [`changed: ${aspects.join(', ')}`] : [];
    // The line itself does not show what dartil found.
    const graph = sign === '-' ? this.diff.before : this.diff.after;
    for (const [name, text] of isBlock(subject) ? [] : foundPropertiesOf(subject, graph))
      if (aspects.includes(name)) remarks.push(`${sign === '-' ? 'was' : 'now'} ${text}`);
    const numbers = aspects.includes('number') && !isBlock(subject) && this.#numbersIn(graph).get(subject);
    if (numbers) remarks.push(`${sign === '-' ? 'was' : 'now'} ${spellNumbers(numbers)}`);
    if (this.#hasMoved(subject) && partner !== undefined && !isBlock(partner)) {
      const isWithin = partnerOf(partner.block!, this.diff) === (subject as Instruction).block;
      remarks.push(
        isWithin ? 'moved within its block' : `moved ${sign === '-' ? 'to' : 'from'} ${partner.block!.name}`,
      );
    }
    const origin = isBlock(subject) ? undefined : describeOrigin(subject.origin);
    if (origin !== undefined) remarks.push(origin);
    return remarks.length === 0 ? '' : `  ; ${remarks.join('; ')}`;
  }

  #add(sign: ' ' | '-' | '+', subject: Subject, block: Block): void {
    const text = isBlock(subject)
      ? printBlockHeader(subject, this.#print)
      : `  ${printInstruction(subject, this.#print)}`;
    this.lines.push({ sign, text: sign === ' ' ? text : text + this.#remark(subject, sign), block });
  }

  #findRemovals(): Removals {
    const removals: Removals = new Map();
    let anchor: Subject | undefined;
    for (const block of this.diff.blockOrders[0]) {
      for (const subject of [block, ...instructionsOf(block)]) {
        const partner = partnerOf(subject, this.diff);
        if (this.#gone.has(subject) || this.#hasMoved(subject)) {
          append(removals, anchor, subject);
        } else if (partner !== undefined) {
          anchor = partner;
        }
      }
    }
    return removals;
  }

  build(): PlacedLine[] {
    const removals = this.#findRemovals();
    const addRemovals = (anchor: Subject | undefined, within: Block | undefined): void => {
      let block = within;
      for (const lost of removals.get(anchor) ?? []) {
        if (isBlock(lost)) block = lost;
        this.#add('-', lost, block ?? (lost as Instruction).block!);
      }
    };
    addRemovals(undefined, undefined);
    for (const block of this.diff.blockOrders[1]) {
      for (const subject of [block, ...instructionsOf(block)]) {
        const partner = partnerOf(subject, this.diff);
        const reordered = this.#reordered.get(subject);
        if (reordered !== undefined)
          this.lines.push({ sign: '~', text: describeReordered(reordered), block });
        if (this.#fresh.has(subject) || this.#hasMoved(subject)) this.#add('+', subject, block);
        else if (partner === undefined) continue;
        else if (!this.#aspects.has(subject)) this.#add(' ', subject, block);
        else {
          this.#add('-', partner, block);
          this.#add('+', subject, block);
        }
        addRemovals(subject, block);
      }
    }
    return this.lines;
  }
}

/** The lines that differ, each with `context` unchanged lines around it. */
export function unifiedLines(diff: GraphDiff, context = 2): DiffLine[] {
  const all = new UnifiedView(diff).build();
  const shown: DiffLine[] = [];
  let next = 0;
  all.forEach((line, place) => {
    if (line.sign === ' ') return;
    const from = Math.max(next, place - context);
    const first = all[from];
    if (first !== undefined && from <= place && (from > next || shown.length === 0)) {
      shown.push({ sign: '@', text: `@ ${first.block.name} @@` });
    }
    const to = Math.min(all.length, place + context + 1);
    for (let at = from; at < to; at++) shown.push({ sign: all[at]!.sign, text: all[at]!.text });
    next = Math.max(next, to);
  });
  return shown;
}
