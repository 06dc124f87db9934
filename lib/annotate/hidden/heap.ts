/* The objects of the snapshot and their references, from `--write-v8-snapshot-profile-to`. */
import { append } from '../../common/maps.js';
import { oncePer } from '../../common/memoize.js';
import { withoutPrivateKeys } from '../../il/private-keys.js';
import type { ProgramRecords } from '../records.js';
import { fieldsOf, itemsOf, parsedOrAbsent } from './json.js';

/** An object, by its place in the profile. */
export type HeapObject = number;

const NODE_FIELDS = ['type', 'name', 'id', 'self_size', 'edge_count'];
const EDGE_FIELDS = ['type', 'name_or_index', 'to_node'];
const [NODE, EDGE] = [NODE_FIELDS.length, EDGE_FIELDS.length];
/** An id's low bits say where the object lives, and this is the space of those that the snapshot lists. */
const [SPACES, SNAPSHOT_SPACE] = [8, 1];
/** No class has this many ancestors, so a damaged profile cannot lead round and round. */
const MOST_ANCESTORS = 1000;

interface Profile {
  readonly nodes: readonly number[];
  readonly edges: readonly number[];
  readonly strings: readonly string[];
  readonly kinds: readonly string[];
  /** The type of the edges that have a number and not a name. */
  readonly elementEdge: number;
}

export class Heap {
  readonly #profile: Profile;
  readonly #firstEdges: number[] = [];
  readonly #classes = new Map<string, HeapObject[]>();
  readonly #classesByType = new Map<HeapObject | undefined, HeapObject>();
  /** The objects that the snapshot lists, by their number in it. */
  readonly listed: HeapObject[] = [];
  /** The entries of the pool that all code shares, by index. */
  readonly pool: ReadonlyMap<number, HeapObject>;

  constructor(profile: Profile) {
    this.#profile = profile;
    const { nodes } = profile;
    const pools: HeapObject[] = [];
    for (let object = 0, edge = 0; object * NODE < nodes.length; edge += nodes[object++ * NODE + 4]! * EDGE) {
      this.#firstEdges.push(edge);
      const id = nodes[object * NODE + 2]!;
      if (id % SPACES === SNAPSHOT_SPACE) this.listed[Math.floor(id / SPACES)] = object;
      const kind = this.kindOf(object);
      if (kind === 'Class') append(this.#classes, withoutPrivateKeys(this.nameOf(object)), object);
      // The profile makes up a pool for each function too, and those take no room.
      if (kind === 'ObjectPool' && this.sizeOf(object) > 0) pools.push(object);
    }
    for (const owner of [...this.#classes.values()].flat()) {
      const type = this.get(owner, 'declaration_type_');
      if (type !== undefined && this.kindOf(type) === 'Type') this.#classesByType.set(type, owner);
    }
    this.pool = pools.length === 1 ? this.elementsOf(pools[0]!) : new Map();
  }

  /** The VM's own, which has no type argument. */
  get emptyList(): HeapObject | undefined {
    return this.listed.find((object) => object !== undefined && this.nameOf(object) === '<empty_array>');
  }

  /** The VM's name for its kind, such as `Array`, `Instance` or `int`. */
  kindOf(object: HeapObject): string {
    return this.#profile.kinds[this.#profile.nodes[object * NODE]!] ?? '';
  }

  /** A declaration's name, an integer's digits, or a string up to its first NUL. */
  nameOf(object: HeapObject): string {
    return this.#profile.strings[this.#profile.nodes[object * NODE + 1]!] ?? '';
  }

  /** How many bytes of the snapshot describe it. */
  sizeOf(object: HeapObject): number {
    return this.#profile.nodes[object * NODE + 3] ?? 0;
  }

  isString(object: HeapObject): boolean {
    return this.kindOf(object).endsWith('String');
  }

  /** For read-only data: which part of the binary holds it, and where in that part. */
  addressOf(object: HeapObject): { space: number; offset: number } {
    const id = this.#profile.nodes[object * NODE + 2]!;
    return { space: id % SPACES, offset: Math.floor(id / SPACES) };
  }

  /** What an object's field of this name holds. */
  get(object: HeapObject | undefined, name: string): HeapObject | undefined {
    if (object === undefined) return undefined;
    const { edges, strings, elementEdge } = this.#profile;
    for (let at = this.#firstEdges[object]!; at < this.#endOfEdges(object); at += EDGE)
      if (edges[at] !== elementEdge && strings[edges[at + 1]!] === name) return edges[at + 2]! / NODE;
    return undefined;
  }

  /** One of the objects that the VM itself holds on to, such as `record_field_names_`. */
  root(name: string): HeapObject | undefined {
    return this.get(0, name);
  }

  /** An array's elements by index, or an instance's references by offset. */
  elementsOf(object: HeapObject): Map<number, HeapObject> {
    const { edges, elementEdge } = this.#profile;
    const elements = new Map<number, HeapObject>();
    for (let at = this.#firstEdges[object]!; at < this.#endOfEdges(object); at += EDGE)
      if (edges[at] === elementEdge) elements.set(edges[at + 1]!, edges[at + 2]! / NODE);
    return elements;
  }

  #endOfEdges(object: HeapObject): number {
    return this.#firstEdges[object + 1] ?? this.#profile.edges.length;
  }

  /** The classes of this name that the binary keeps. `name` has no private key. */
  classesNamed(name: string): readonly HeapObject[] {
    return this.#classes.get(name) ?? [];
  }

  /** The URI of the library that declares a class. */
  libraryOf(owner: HeapObject): string | undefined {
    const library = this.get(owner, 'library_');
    return library === undefined ? undefined : this.nameOf(library);
  }

  /** A class and its superclasses, as far up as the profile tells. */
  ancestorsOf(owner: HeapObject): HeapObject[] {
    const line: HeapObject[] = [];
    let each: HeapObject | undefined = owner;
    while (each !== undefined && line.length < MOST_ANCESTORS) {
      line.push(each);
      const type = this.get(each, 'super_type_');
      // Dart 2 does not say which class a type has, but a class that is not generic has just one type.
      each = this.get(type, '<type_class>') ?? this.#classesByType.get(type);
    }
    return line;
  }

  /** The names of a class and its superclasses, without private keys. Undefined unless they lead up to `Object`. */
  lineageOf(owner: HeapObject): string[] | undefined {
    const line = this.ancestorsOf(owner);
    const names = line.map((each) => withoutPrivateKeys(this.nameOf(each)));
    const above = this.get(line.at(-1), 'super_type_');
    return above !== undefined && this.kindOf(above) === 'Null' && names.at(-1) === 'Object'
      ? names
      : undefined;
  }
}

export const heapOf = oncePer((program: ProgramRecords): Heap | undefined => {
  const { snapshot, nodes, edges, strings } = fieldsOf(parsedOrAbsent(program.heapProfile()));
  const meta = fieldsOf(fieldsOf(snapshot).meta);
  const isKnownShape =
    itemsOf(meta.node_fields).join() === NODE_FIELDS.join() &&
    itemsOf(meta.edge_fields).join() === EDGE_FIELDS.join();
  if (!isKnownShape) return undefined;
  return new Heap({
    nodes: itemsOf(nodes) as number[],
    edges: itemsOf(edges) as number[],
    strings: itemsOf(strings) as string[],
    kinds: itemsOf(itemsOf(meta.node_types)[0]) as string[],
    elementEdge: itemsOf(itemsOf(meta.edge_types)[0]).indexOf('element'),
  });
});
