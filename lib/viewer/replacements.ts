/* What a pass put in the place of the instructions that it removed. */
import { append, groupBy } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import type { GraphDiff } from '../compare/diff.js';
import { eachInstruction } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';

/** The inputs that a user has now, in the order in which it had them. A phi's go by their edges. */
function inputsAfter(user: Instruction, now: Instruction, diff: GraphDiff): (Instruction | undefined)[] {
  const definitions = now.inputs.map(({ value }) => value.definition);
  if (!user.block!.phis.includes(user)) return user.inputs.length === now.inputs.length ? definitions : [];
  const edges = now.block!.predecessors;
  return user.block!.predecessors.map((edge) => definitions[edges.indexOf(diff.blockPartners.get(edge)!)]);
}

/** For each removed value, what its users take now. */
function heirsIn(diff: GraphDiff): Map<Instruction, Instruction[]> {
  const heirs = new Map<Instruction, Instruction[]>();
  const isRemoved = (each: Instruction | undefined): boolean =>
    each !== undefined && !diff.instructionPartners.has(each);
  eachInstruction(diff.before, (user) => {
    const now = diff.instructionPartners.get(user);
    if (now === undefined || !user.inputs.some(({ value }) => isRemoved(value.definition))) return;
    for (const [at, heir] of inputsAfter(user, now, diff).entries()) {
      const old = user.inputs[at]?.value.definition;
      if (heir !== undefined && isRemoved(old)) append(heirs, old!, heir);
    }
  });
  return heirs;
}

/**
 * From each removed instruction to the one that has its name, or else all of its uses, or else its deopt id. An
 * instruction that was added leads back to the first that it replaced.
 */
export const replacementsIn = oncePer((diff: GraphDiff): ReadonlyMap<Instruction, Instruction> => {
  const nameOf = ({ result }: Instruction): string | undefined =>
    result?.kind === 'ssa' ? result.name : undefined;
  const deoptIdOf = ({ deoptId, comparison }: Instruction): number | undefined =>
    deoptId ?? comparison?.deoptId;
  const [byName, byDeoptId] = [groupBy(diff.added, nameOf), groupBy(diff.added, deoptIdOf)];
  byName.delete(undefined);
  byDeoptId.delete(undefined);
  const heirs = heirsIn(diff);
  const replacements = new Map<Instruction, Instruction>();
  for (const old of diff.removed) {
    const [heir, rival] = new Set(heirs.get(old));
    // A call becomes its checks and then its operation. Inlined code counts its deopt ids anew.
    const namesake = byDeoptId
      .get(deoptIdOf(old))
      ?.findLast(({ block }) => block === diff.blockPartners.get(old.block!));
    const now = byName.get(nameOf(old))?.[0] ?? (rival === undefined ? heir : undefined) ?? namesake;
    if (now === undefined) continue;
    replacements.set(old, now);
    if (!diff.instructionPartners.has(now) && !replacements.has(now)) replacements.set(now, old);
  }
  return replacements;
});
