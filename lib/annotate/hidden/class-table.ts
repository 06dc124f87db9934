/*
 * Which class has which id. No flag prints the ids that the code uses, but the snapshot holds each class with its own.
 * The compiler numbers a class just before its subclasses, so a test for a type is mostly one range.
 */
import { append } from '../../common/maps.js';
import { oncePer } from '../../common/memoize.js';
import type { ProgramRecords } from '../records.js';
import { type Heap, type HeapObject, heapOf } from './heap.js';
import { signed, snapshotOf } from './snapshot.js';

/** Counted from the end of a class's numbers. Sizes and the counts of type arguments lie between these two. */
const [ID_AT, STATE_AT] = [-8, -2];
const IS_ABSTRACT = 1n << 6n;

interface NumberedClass {
  readonly object: HeapObject;
  readonly id: number;
  readonly isAbstract: boolean;
}

class ClassTable {
  /** By ascending id. A class that the compiler dropped is absent, and no object has its id. */
  readonly classes: readonly NumberedClass[];

  /** `firstFreeId` is the first that is not one of the VM's own. */
  constructor(
    classes: readonly NumberedClass[],
    readonly firstFreeId: number,
    private readonly heap: Heap,
  ) {
    this.classes = classes.toSorted((a, b) => a.id - b.id);
  }

  /**
   * The fewest classes that, with all their subclasses, make up the classes with objects from `low` to `high`. One that
   * is there without some of its subclasses stands alone. Abstract classes have no objects, so they decide nothing.
   */
  cover(low: number, high: number): { readonly object: HeapObject; readonly withSubclasses: boolean }[] {
    const inside = this.classes.filter(({ id, isAbstract }) => low <= id && id <= high && !isAbstract);
    const members = new Set(inside.map(({ object }) => object));
    const partial = new Set<HeapObject>();
    for (const { object, isAbstract } of this.classes)
      if (!isAbstract && !members.has(object))
        for (const each of this.heap.ancestorsOf(object)) partial.add(each);
    const families = new Map<HeapObject, HeapObject[][]>();
    const alone: HeapObject[] = [];
    for (const object of members) {
      const line = this.heap.ancestorsOf(object).filter((each) => !partial.has(each));
      if (line.length === 0) alone.push(object);
      else append(families, line.at(-1)!, line.reverse());
    }
    // The nearest ancestor that a family shares names it, and not an abstract class further up.
    const named = [...families.values()].map((lines) => ({
      object: lines[0]!.findLast((each, depth) => lines.every((line) => line[depth] === each))!,
      withSubclasses: lines.length > 1,
    }));
    return named.concat(alone.map((object) => ({ object, withSubclasses: false })));
  }
}

/** Undefined unless the numbers are as the VM is known to write them. */
export const classTableOf = oncePer((program: ProgramRecords): ClassTable | undefined => {
  const heap = heapOf(program);
  const written = snapshotOf(program)?.classes();
  if (heap === undefined || written === undefined) return undefined;
  const classes: NumberedClass[] = [];
  for (const { object, own, fixedId } of written) {
    // A library's top level is a class too, with fewer numbers and an id beyond all others.
    if (heap.nameOf(object) === '::') continue;
    const [id, state] = [own.at(ID_AT), own.at(STATE_AT)].map((digits) => digits && signed(digits));
    if (id === undefined || state === undefined || (fixedId ?? id) !== id) return undefined;
    classes.push({ object, id: Number(id), isAbstract: (state & IS_ABSTRACT) !== 0n });
  }
  const isAbstract = (name: string): boolean | undefined =>
    classes.find(
      ({ object }) => heap.classesNamed(name).includes(object) && heap.libraryOf(object) === 'dart:core',
    )?.isAbstract;
  if (isAbstract('num') !== true || isAbstract('_Smi') !== false) return undefined;
  if (new Set(classes.map(({ id }) => id)).size < classes.length) return undefined;
  const firstFreeId = written.reduce((first, { fixedId }) => Math.max(first, Number(fixedId ?? 0n) + 1), 0);
  return new ClassTable(classes, firstFreeId, heap);
});
