/* The fields that each class declares, from `--print-object-layout-to`. It names no library and no private key. */
import { append } from '../../common/maps.js';
import { oncePer } from '../../common/memoize.js';
import type { ProgramRecords } from '../records.js';
import { fieldsOf, itemsOf, parsedOrAbsent } from './json.js';

export interface LaidOutField {
  readonly owner: LaidOutClass;
  readonly name: string;
  /** In bytes from the start of the object. A static has none. */
  readonly offset: number | undefined;
}

interface LaidOutClass {
  readonly name: string;
  /** Its own, without those that it inherits. */
  readonly fields: readonly LaidOutField[];
}

export interface Layout {
  readonly classesByName: ReadonlyMap<string, readonly LaidOutClass[]>;
  readonly fieldsByName: ReadonlyMap<string, readonly LaidOutField[]>;
}

export const layoutOf = oncePer((program: ProgramRecords): Layout | undefined => {
  const classesByName = new Map<string, LaidOutClass[]>();
  const fieldsByName = new Map<string, LaidOutField[]>();
  for (const entry of itemsOf(parsedOrAbsent(program.layout())).map(fieldsOf)) {
    if (typeof entry.class !== 'string') return undefined;
    const owner = { name: entry.class, fields: new Array<LaidOutField>() };
    append(classesByName, owner.name, owner);
    for (const { field: name, offset, static: isStatic } of itemsOf(entry.fields).map(fieldsOf)) {
      if (typeof name !== 'string' || (isStatic !== true && typeof offset !== 'number')) return undefined;
      const field = { owner, name, offset: typeof offset === 'number' ? offset : undefined };
      owner.fields.push(field);
      append(fieldsByName, name, field);
    }
  }
  return classesByName.size === 0 ? undefined : { classesByName, fieldsByName };
});
