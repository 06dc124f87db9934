/* Counts what a comparison could not see. If there is any, two graphs with no difference may still not be the same. */
import { calleeOf } from '../il/calls.js';
import type { FlowGraph } from '../il/graph.js';
import {
  HIDDEN_PARTS,
  hiddenPartOfOperand,
  hiddenPartsOf,
  hidesInstructions,
  namesClassById,
} from '../il/hidden.js';
import type { Instruction } from '../il/instruction.js';
import { alignInputs, haveBareNumbers } from './agreement.js';
import { wayToDeclaration } from './found.js';
import { instructionProperties, type Criteria } from './properties.js';
import type { Item } from './item.js';
import type { Outline } from './outline.js';
import { meaningOf } from './shifting-numbers.js';

/** The parts that a dump hides, and the causes that lie in the comparison itself. */
const BLIND_SPOTS = {
  ...HIDDEN_PARTS,
  spelling: 'what the two sides state in different ways',
  renumbered: 'whether a class id or record shape that differs stands for the same',
  extension: 'which unnamed extension',
  namesake: 'which of several functions of one name',
  golden: 'what an older golden left out, which --update records',
} as const;

/** A kind of thing that a comparison could not see. */
export type BlindSpot = keyof typeof BLIND_SPOTS;

/** How often each kind was met. A kind that was not met is absent. */
export type HiddenCounts = Partial<Record<BlindSpot, number>>;

function entriesOf(hidden: HiddenCounts): [BlindSpot, number][] {
  return Object.entries(hidden) as [BlindSpot, number][];
}

export function addHidden(total: HiddenCounts, more: HiddenCounts): void {
  for (const [kind, count] of entriesOf(more)) total[kind] = (total[kind] ?? 0) + count;
}

export function countHidden(hidden: HiddenCounts): number {
  return entriesOf(hidden).reduce((sum, [, count]) => sum + count, 0);
}

/** `3 hidden: a callee's class (2); which record field (1)`, the commonest first. */
export function describeHidden(hidden: HiddenCounts): string {
  const kinds = entriesOf(hidden)
    .sort(([, a], [, b]) => b - a)
    .map(([kind, count]) => `${BLIND_SPOTS[kind]} (${count})`);
  return `${countHidden(hidden)} hidden: ${kinds.join('; ')}`;
}

/** A private name's key stands for its library. It differs between two libraries, and between two checkouts of one. */
function privateKeysOf({ attributes: { function_name = '', value, type } }: Instruction): string | undefined {
  const printed = value ?? type;
  return (printed?.kind === 'printed' ? printed.text : function_name).match(/@\d{7,}/g)?.join();
}

/** Whether two partners state anything differently that the comparison had to leave aside. */
function differInSpelling(a: Instruction, b: Instruction, criteria: Criteria): boolean {
  // A callee that is named in full has had its library compared.
  const areDeclared = a.attributes.function !== undefined && b.attributes.function !== undefined;
  if (a.trailer !== b.trailer || (!areDeclared && privateKeysOf(a) !== privateKeysOf(b))) return true;
  if (criteria.distance === 'same') return false;
  const strict: Criteria = { details: criteria.details, distance: 'same' };
  const [left, right] = [
    instructionProperties(a, strict).required,
    instructionProperties(b, strict).required,
  ];
  // Where a parameter arrives is the register allocator's business.
  return [...left.keys(), ...right.keys()].some(
    (name) => !name.startsWith('location') && left.get(name) !== right.get(name),
  );
}

/** What is not known of the numbers in two partners that the rest of the program decides. */
function hiddenMeaningOf(a: Item, b: Item, isTestOfBuilds: boolean): BlindSpot | undefined {
  const both = [a.instruction!, b.instruction!];
  const isNamed = both.every((each) => meaningOf(each) !== undefined);
  if (both.some(namesUnnamedExtension)) return isNamed ? undefined : 'extension';
  if (haveBareNumbers(a, b)) {
    // In normal form a number that has a name is a stand-in, so it says nothing that the other side's differs.
    const areComparable = both.every((each) => meaningOf(each) === undefined);
    return areComparable && a.numbers !== b.numbers ? 'renumbered' : 'class-id';
  }
  // In a build, a test that is left has its classes' names, or the ids of the VM's own, which never shift.
  return !isTestOfBuilds && both.some(namesClassById) ? 'class-id' : undefined;
}

function namesUnnamedExtension(instruction: Instruction): boolean {
  const { field } = instruction.attributes;
  const name = field?.kind === 'field' ? field.name : calleeOf(instruction);
  return name?.includes('_extension#') === true;
}

/** Counts what either graph hides of the items that were paired. `outline` is that of `before`. */
export function findBlindSpots(
  outline: Outline,
  before: FlowGraph,
  after: FlowGraph,
  criteria: Criteria,
): HiddenCounts {
  const hidden: HiddenCounts = {};
  const note = (kind: BlindSpot | undefined): void => {
    if (kind !== undefined) hidden[kind] = (hidden[kind] ?? 0) + 1;
  };
  const ofOperand = (item: Item | undefined, graph: FlowGraph): BlindSpot | undefined =>
    item?.value && hiddenPartOfOperand(item.value, graph);

  const areBuilt = before.facts.has('annotated') && after.facts.has('annotated');

  if (hidesInstructions(before) || hidesInstructions(after)) note('missing');
  // A cut move may have taken its goto along, and moves have no items.
  if (before.blocks.concat(after.blocks).some((block) => block.isCut || endsInCutMove(block.body)))
    note('cut');
  for (const item of outline.items) {
    const { instruction, partner } = item;
    const other = partner?.instruction;
    // A constant counts where it is used, and an argument at its call.
    if (instruction === undefined || other === undefined || instruction.opcode.classes.has('argument'))
      continue;
    const [way, otherWay] = [wayToDeclaration(instruction, before), wayToDeclaration(other, after)];
    const isElsewhere = way !== undefined && otherWay !== undefined && way !== otherWay;
    if (isElsewhere || differInSpelling(instruction, other, criteria)) note('spelling');
    if (instruction.opcode.classes.has('constant') && instruction.result?.kind === 'ssa') continue;
    new Set([...hiddenPartsOf(instruction, before), ...hiddenPartsOf(other, after)]).forEach(note);
    note(hiddenMeaningOf(item, partner!, areBuilt && outline.shifting?.all.has(instruction) === true));
    const aligned = alignInputs(item, partner!, partner!.inputs);
    item.inputs.forEach((input, place) => note(ofOperand(input, before) ?? ofOperand(aligned[place], after)));
  }
  return hidden;
}

function endsInCutMove(body: readonly Instruction[]): boolean {
  const last = body.at(-1);
  return last !== undefined && last.isCut && last.opcode.classes.has('move');
}
