/* Text names a field or a static without its owner, so two accesses that print alike may mean two places. */
import type { Instruction } from '../il/instruction.js';
import { placeOf } from '../il/places.js';
import type { Value } from '../il/value.js';
import { originalOf, type Setting } from '../interpret/setting.js';

const isStore = ({ opcode }: Instruction): boolean => opcode.classes.has('store');

/** Whether the value is arithmetic on the result of one of the loads. */
function isComputedFrom(value: Value, loads: readonly Instruction[]): boolean {
  const { definition } = originalOf(value);
  return (
    definition?.attributes.operator !== undefined &&
    definition.inputs.some((use) => loads.includes(originalOf(use.value).definition!))
  );
}

/** Two variables of one name may share a closure's context, and a method may mean `x` or `super.x`. */
function mayHoldTwo({ definition }: Value, setting: Setting): boolean {
  if (definition === undefined) return true;
  const isReceiver =
    definition.opcode.name === 'Parameter' &&
    definition.attributes.index === 0 &&
    !setting.graphs[0]!.name.includes('_::_');
  return isReceiver || ['', 'Context'].includes(setting.claimOf(definition).className);
}

/**
 * Whether a pass may rightly have passed over a store that seems to be to the access's place, as from `B.count` to `A.count`.
 * A name is taken for one place where a graph loads it, computes, and stores it again.
 */
export function mayHaveNamesake(access: Instruction, setting: Setting): boolean {
  const place = placeOf(access);
  if (place === undefined || place.part === 'element') return false;
  const alike = setting.accessesLike(place);
  if (
    alike.every((each) => each.place.hides === undefined) ||
    alike.some(({ instruction }) => instruction.attributes.is_unshadowed)
  )
    return false;
  const ownerOf = ({ inputs }: Instruction): Value | undefined =>
    place.part === 'static' ? undefined : originalOf(inputs[0]!.value);
  const owner = ownerOf(access);
  if (owner !== undefined && !mayHoldTwo(owner, setting)) return false;
  const onOwner = alike
    .map(({ instruction }) => instruction)
    .filter((each) => ownerOf(each)?.id === owner?.id);
  const meetsStore = setting.graphs.some((graph) => {
    const own = onOwner.filter(({ block }) => graph.blocks[block!.index] === block);
    return own.length > 1 && own.some(isStore);
  });
  return (
    meetsStore && !onOwner.some((each) => isStore(each) && isComputedFrom(each.inputs.at(-1)!.value, onOwner))
  );
}
