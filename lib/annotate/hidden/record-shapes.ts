/* A record's shape is a number: how many fields it has, and which of the program's lists of field names. */
import { SHAPE_UNIT } from '../../analysis/program-numbers.js';
import { withoutPrivateKeys } from '../../il/private-keys.js';
import type { Heap } from './heap.js';

/** The fields in the order of the record: `$1`, `$2`, then the named ones. */
export function recordFieldNames(shape: number, heap: Heap | undefined): string[] | undefined {
  const [count, list] = [shape % SHAPE_UNIT, Math.floor(shape / SHAPE_UNIT)];
  let names: string[] = [];
  if (list > 0) {
    const table = heap?.root('record_field_names_');
    const array = table === undefined ? undefined : heap?.elementsOf(table).get(list);
    if (heap === undefined || array === undefined) return undefined;
    const strings = [...heap.elementsOf(array).values()];
    if (strings.length === 0 || strings.length > count || !strings.every((each) => heap.isString(each)))
      return undefined;
    names = strings.map((each) => withoutPrivateKeys(heap.nameOf(each)));
  }
  return [...Array.from({ length: count - names.length }, (_, index) => `$${index + 1}`), ...names];
}
