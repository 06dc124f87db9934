/* What a pass did, as lines to read. */
import { groupBy } from '../common/maps.js';
import { printInstruction } from '../formats/vm-text/print.js';
import type { Instruction } from '../il/instruction.js';
import { describeOrigin, describePlaces, usersPlace } from '../vm/describe-origin.js';
import { OPERANDS_ONLY } from './details.js';
import { countByOpcode, type PassStep } from './pass-history.js';
import type { DiffLine } from './unified.js';

const MOST_PLACES = 8;

/** The Dart lines of some instructions, as a remark. */
function placesOf(instructions: readonly Instruction[]): string {
  const origins = instructions.flatMap(({ origin }) => usersPlace(origin) ?? []);
  const lines = new Map(origins.map((origin) => [`${origin.frame.file} ${origin.line}`, origin]));
  const inOrder = [...groupBy([...lines.values()], ({ frame }) => frame.file).values()];
  const places = describePlaces(inOrder.flatMap((inFile) => inFile.sort((a, b) => a.line! - b.line!)));
  if (places.length > MOST_PLACES) places.splice(MOST_PLACES, Infinity, '…');
  return places.length === 0 ? '' : `  ; ${places.join(', ')}`;
}

/** How many of each opcode were added, removed, moved and changed. */
export function tallyLines({ added, removed, moved, changed }: PassStep): DiffLine[] {
  const after = ({ after }: { after: Instruction }): Instruction => after;
  const rows = [
    ['+', 'added  ', added],
    ['-', 'removed', removed],
    [' ', 'moved  ', moved.map(after)],
    [' ', 'changed', changed.map(after)],
  ] as const;
  return rows.flatMap(([sign, verb, instructions]) => {
    const counts = [...countByOpcode(instructions)].map(([name, count]) => `${count} ${name}`);
    return counts.length === 0
      ? []
      : { sign, text: ` ${verb} ${counts.join(', ')}${placesOf(instructions)}` };
  });
}

/** A line for each instruction that the pass touched. */
export function instructionLines({ added, removed, moved, changed }: PassStep): DiffLine[] {
  const line = (sign: DiffLine['sign'], instruction: Instruction, remark: string): DiffLine => ({
    sign,
    text: ` ${instruction.block!.name}: ${printInstruction(instruction, OPERANDS_ONLY)}${[remark, describeOrigin(instruction.origin) ?? []].flat().join('; ')}`,
  });
  return [
    ...removed.map((instruction) => line('-', instruction, '  ; removed')),
    ...added.map((instruction) => line('+', instruction, '  ; added')),
    ...moved.map(({ before, after }) =>
      line(
        ' ',
        after,
        before.block!.id === after.block!.id
          ? '  ; moved within its block'
          : `  ; moved from ${before.block!.name}`,
      ),
    ),
    ...changed.map(({ after, aspects }) => line(' ', after, `  ; changed: ${aspects.join(', ')}`)),
  ];
}
