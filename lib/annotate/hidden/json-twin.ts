/* What the final graph's JSON has and its text lacks: whole strings, the sense of tests, and the order of jump tables. */
import { oncePer } from '../../common/memoize.js';
import { sourceOf } from '../../diagnostics/source.js';
import { readVmJson } from '../../formats/vm-json/read.js';
import type { Attributes } from '../../il/attributes.js';
import { instructionsOf, terminatorOf } from '../../il/block.js';
import { isStringConstant } from '../../il/hidden.js';
import type { Instruction } from '../../il/instruction.js';
import { spellString } from './contents.js';
import type { Compiled } from './findings.js';

const JSON_GRAPH = '\n{"p":';

function keyOf(instruction: Instruction): string | undefined {
  const { opcode, comparison, result, inputs, block } = instruction;
  const place = result?.name ?? (opcode.isControl ? block!.name : undefined);
  return (
    place &&
    `${place} ${opcode.name} ${comparison?.opcode.name} ${inputs.map(({ value }) => value.name).join()}`
  );
}

const twinsOf = oncePer(({ record }: Compiled): Map<string | undefined, Instruction> => {
  const history = record.history() ?? '';
  const start = history.lastIndexOf(JSON_GRAPH) + 1;
  if (start === 0) return new Map();
  const { graph } = readVmJson(sourceOf(history.slice(start, history.indexOf('\n', start) >>> 0)));
  const twins = new Map(graph?.blocks.flatMap(instructionsOf).map((each) => [keyOf(each), each]));
  twins.delete(undefined);
  return twins;
});

function twinOf(instruction: Instruction, compiled: Compiled): Instruction | undefined {
  return twinsOf(compiled).get(keyOf(instruction));
}

/** The sense of a test, or of the test of a Branch. */
export function* findNegations(compiled: Compiled): Generator<[Instruction, Attributes]> {
  for (const instruction of compiled.instructions) {
    if (!(instruction.comparison ?? instruction).opcode.spec.found?.includes('operator')) continue;
    const twin = twinOf(instruction, compiled);
    if (twin?.successors.every(({ id }, place) => id === instruction.successors[place]?.id))
      yield [instruction, { operator: (twin.comparison ?? twin).attributes.operator }];
  }
}

/** Every string that JSON shows has a finding. It is empty if the text shows the string whole. */
export function* findStrings(compiled: Compiled): Generator<[Instruction, Attributes]> {
  for (const constant of compiled.instructions) {
    // A line that is cut has lost the type that would say whether it is a string.
    if (!constant.opcode.classes.has('constant') || !(constant.isCut || isStringConstant(constant))) continue;
    const [shown, whole] = [constant.attributes.value, twinOf(constant, compiled)?.attributes.value];
    if (whole?.kind !== 'string') continue;
    const isWhole = shown?.kind === 'string' && shown.value === whole.value;
    yield [constant, isWhole ? {} : { contents: spellString(whole.value) }];
  }
}

/** The ids of each jump table's targets, in order. */
export function findJumpTables(compiled: Compiled): Map<Instruction, number[]> {
  const tables = new Map<Instruction, number[]>();
  for (const jump of compiled.final.blocks.map(terminatorOf)) {
    const twin = jump?.opcode.successorCount === 'any' ? twinOf(jump, compiled) : undefined;
    if (twin !== undefined)
      tables.set(
        jump!,
        twin.successors.map(({ id }) => id),
      );
  }
  return tables;
}
