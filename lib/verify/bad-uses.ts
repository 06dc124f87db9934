/* Turns the uses that lack a definition, or come before it, into one diagnostic for each value. */
import type { Note } from '../diagnostics/diagnostic.js';
import { counted } from '../common/counted.js';
import { groupBy } from '../common/maps.js';
import type { Block } from '../il/block.js';
import { Instruction, type Use } from '../il/instruction.js';
import type { TrustedFlow } from './flow.js';
import { labelOf, listed, type Reporter } from './reporter.js';

export interface BadUse {
  readonly use: Use;
  readonly user: Instruction | Block;
  readonly role: 'input' | 'phi' | 'environment';
  /** Where the value is needed: for a phi, the predecessor. */
  readonly block: Block;
}

const DOMINANCE_RULES = {
  input: 'use-not-dominated',
  phi: 'phi-input-not-dominated',
  environment: 'environment-not-dominated',
} as const;

// Each path that shows how a definition is avoided costs a search of the graph, and nobody reads past the first few.
const MAX_EXAMPLE_PATHS = 20;

export function reportBadUses(badUses: readonly BadUse[], flow: TrustedFlow, reporter: Reporter): void {
  const byValue = groupBy(badUses, ({ use }) => use.value);
  let pathCount = 0;
  let belowCuts: Set<Block> | undefined;
  for (const [value, uses] of byValue) {
    if (value.kind !== 'ssa') reportNonSsaUse(uses, reporter);
    else if (value.definition !== undefined)
      reportEarlyUse(uses, pathCount++ < MAX_EXAMPLE_PATHS, flow, reporter);
    else if (flow.isWhole) {
      const unexplained = uses.filter((badUse) =>
        value.omission === 'cut'
          ? !isBelow((belowCuts ??= blocksBelowCuts(flow)), badUse)
          : !fitsOmission(badUse),
      );
      if (unexplained.length > 0) reportUndefined(unexplained, reporter);
      else reportOmission(uses[0]!, reporter);
    }
  }
}

/** Whether the use is of a kind for which the VM's printer is known to leave the definition out. */
function fitsOmission({ use, user, role }: BadUse): boolean {
  if (role === 'environment') return use.value.omission === 'materialization';
  if (use.value.omission !== 'constant' || !(user instanceof Instruction)) return false;
  return user.opcode.classes.has('register-arguments') || user.opcode.classes.has('argument');
}

/** The blocks where a definition that was lost from a cut header may be used. */
function blocksBelowCuts(flow: TrustedFlow): Set<Block> {
  const { dominators } = flow;
  const below = new Set<Block>();
  for (const block of dominators.order.preorder) {
    const parent = dominators.immediateDominator(block);
    if (block.isCut || !dominators.order.isReachable(block) || (parent !== undefined && below.has(parent)))
      below.add(block);
  }
  return below;
}

function isBelow(below: Set<Block>, { user, block }: BadUse): boolean {
  if (below.has(block)) return true;
  const isPhi = user instanceof Instruction && user.opcode.classes.has('phi');
  return (
    isPhi && (block.declaredPredecessors ?? block.predecessors).some((predecessor) => below.has(predecessor))
  );
}

const OMISSIONS = {
  constant: ['hidden-constant', 'a constant that the VM did not print'],
  materialization: ['detached-materialization', 'a detached MaterializeObject'],
  cut: ['cut-line', 'defined in the part of a header that was cut'],
} as const;

function reportOmission({ use, user }: BadUse, reporter: Reporter): void {
  const [rule, what] = OMISSIONS[use.value.omission!];
  reporter.report(rule, user, `${use.value.name} is taken to be ${what}`, { use });
}

/** An input says more about the cause than an environment does, so it is the one shown. */
function useToShow(uses: readonly BadUse[]): BadUse {
  return uses.find(({ role }) => role === 'input') ?? uses.find(({ role }) => role === 'phi') ?? uses[0]!;
}

function otherUsesNote(uses: readonly BadUse[], shown: BadUse, reporter: Reporter): Note[] {
  const next = uses.find((other) => other !== shown);
  if (next === undefined) return [];
  return [reporter.noteAt(`the same goes for ${counted(uses.length - 1, 'more use')}, the next`, next.user)];
}

function usedWhere({ role, block }: BadUse): string {
  return role === 'environment' ? `is in an environment in ${block.name}` : `is used in ${block.name}`;
}

function reportUndefined(uses: readonly BadUse[], reporter: Reporter): void {
  const shown = useToShow(uses);
  const { use, user } = shown;
  const message = `${use.value.name} ${usedWhere(shown)} but is never defined`;
  reporter.report('undefined-value', user, message, { use, notes: otherUsesNote(uses, shown, reporter) });
}

function reportNonSsaUse(uses: readonly BadUse[], reporter: Reporter): void {
  const shown = useToShow(uses);
  const { use, user } = shown;
  const why =
    use.value.kind === 'argument'
      ? 'may stand only in an environment'
      : 'is a stack temporary, and the graph is in SSA form';
  const message = `${use.value.name} ${usedWhere(shown)} but ${why}`;
  reporter.report('non-ssa-use', user, message, { use, notes: otherUsesNote(uses, shown, reporter) });
}

function reportEarlyUse(
  uses: readonly BadUse[],
  wantsPath: boolean,
  flow: TrustedFlow,
  reporter: Reporter,
): void {
  const shown = useToShow(uses);
  const { use, user, role, block } = shown;
  const { name } = use.value;
  const definition = use.value.definition!;
  const home = definition.block!;
  reporter.blame(use.value);
  const others = otherUsesNote(uses, shown, reporter);
  if (definition === user && role !== 'phi') {
    const message = `${labelOf(definition)} ${role === 'input' ? 'is its own input' : 'is in its own environment'}`;
    reporter.report('self-use', user, message, { use, notes: others });
    return;
  }
  let path = '';
  let message = `${name} ${usedWhere(shown)} before it is defined there`;
  if (home !== block) {
    if (wantsPath) path = `; ${listed(flow.pathAvoiding(home, block), ' -> ')} avoids ${home.name}`;
    const subject =
      role === 'phi' && user instanceof Instruction
        ? `${name} is the input of ${labelOf(user)} from ${block.name} but is`
        : `${name} ${usedWhere(shown)} but`;
    message = `${subject} defined in ${home.name}, which does not dominate ${role === 'phi' ? block.name : 'it'}`;
  }
  reporter.report(DOMINANCE_RULES[role], user, message, {
    use,
    notes: [reporter.noteAt(`${name} is defined`, definition, path), ...others],
  });
}
