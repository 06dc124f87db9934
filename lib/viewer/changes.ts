/* Turns a diff into the marks on rows: which were added, removed, moved or changed, and where to show the removed. */
import { append } from '../common/maps.js';
import { type GraphDiff, isMove } from '../compare/diff.js';
import { instructionsOf } from '../il/block.js';
import { eachInstruction } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Subject } from './subject.js';

export const CHANGE_SIGNS = { added: '+', removed: '−', moved: '↕', changed: '~' } as const;

export type ChangeKind = keyof typeof CHANGE_SIGNS;

/** Removed subjects belong to the earlier graph, and all others to the later one. */
export function changesOf(diff: GraphDiff | undefined): Map<Subject, ChangeKind> {
  const changes = new Map<Subject, ChangeKind>();
  if (diff === undefined) return changes;
  for (const subject of [...diff.addedBlocks, ...diff.added]) changes.set(subject, 'added');
  for (const subject of [...diff.removedBlocks, ...diff.removed]) changes.set(subject, 'removed');
  for (const { after } of diff.changedBlocks) changes.set(after, 'changed');
  for (const change of diff.changed) changes.set(change.after, isMove(change) ? 'moved' : 'changed');
  return changes;
}

/** The same for one pass. A diff lets a new value stand in for a removed one, but here its users show a new name. */
export function changesByPass(diff: GraphDiff | undefined): Map<Subject, ChangeKind> {
  const changes = changesOf(diff);
  const removed = new Set(diff?.removed);
  if (diff === undefined || removed.size === 0) return changes;
  eachInstruction(diff.before, (user) => {
    const now = diff.instructionPartners.get(user);
    if (now === undefined || changes.has(now)) return;
    const lost = user.inputs.filter(({ value }) => removed.has(value.definition!));
    const names = new Set(lost.length === 0 ? [] : now.inputs.map(({ value }) => value.name));
    if (lost.some(({ value }) => !names.has(value.name))) changes.set(now, 'changed');
  });
  return changes;
}

/**
 * The removed instructions, each under what it would follow in the later graph: the nearest instruction before
 * it that stayed in place, or else its block's header. Those whose block went with them are left out.
 */
export function placeRemoved(
  diff: GraphDiff,
  changes: ReadonlyMap<Subject, ChangeKind>,
  isShown: (instruction: Instruction) => boolean,
): Map<Subject, Instruction[]> {
  const places = new Map<Subject, Instruction[]>();
  for (const block of diff.before.blocks) {
    let place: Subject | undefined = diff.blockPartners.get(block);
    for (const instruction of instructionsOf(block).filter(isShown)) {
      const partner = diff.instructionPartners.get(instruction);
      if (partner !== undefined && changes.get(partner) !== 'moved') place = partner;
      if (place === undefined || changes.get(instruction) !== 'removed') continue;
      append(places, place, instruction);
    }
  }
  return places;
}
