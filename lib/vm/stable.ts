/* Takes out of names and Dart objects what differs between two builds of the same code. */
import type { Attributes } from '../il/attributes.js';
import { selectorOf } from '../il/calls.js';
import type { CidRange } from '../il/feedback.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import { isStringConstant } from '../il/hidden.js';
import type { Instruction } from '../il/instruction.js';
import { Value } from '../il/value.js';

const URI = /\b(?:file|app|org-dartlang-[a-z]+|google3):\/\S*/g;
const WORD = /[\w$&|#@]+/g;
const PRIVATE_SUFFIX = /@(?:0x[\da-f]+|\d+)/g;
const TYPE_HASH = /(?<=Type[A-Za-z]{0,9}:)(?: @\d+)? \((?:@\w+ )?H[\da-f]+\)/g;
const CLOSURE_POSITION = /(?<=<anonymous closure) @\d+/g;
/** The front end numbers a library's extensions and FFI helpers, and the program's shared mixin applications. */
const ORDINAL = /(?<=_extension#|#ffi[A-Z][a-z]{1,20})\d+|(?<=_MixinApplication)\d+(?=&)/g;

/** A string that is all one private name, with the library's key that the compiler put after it. */
const PRIVATE_NAME = /^(?:[a-z]{3,4}:){0,2}_[\w$]*@\d{7,}[\w$.=@]{0,200}$/;
const LIBRARY_URI = /^[a-z][a-z\d-]*:\/\S+\.dart$/;

function withoutFolder(uri: string): string {
  const extension = uri.lastIndexOf('.dart');
  // What follows the file's name may be the operator `/`.
  const slash = extension < 0 ? uri.search(/\/[^/]*(?:[_:~]\/[^/]*)?$/) : uri.lastIndexOf('/', extension);
  return `file:${uri.slice(slash + 1)}`;
}

function withoutSuffixes(word: string): string {
  const start = word.indexOf('_');
  return start < 0 ? word : word.slice(0, start) + word.slice(start).replace(PRIVATE_SUFFIX, '');
}

/** `_extension#3|twice` becomes `_extension#0|twice`. */
export function withoutOrdinals(name: string): string {
  return name.includes('#') || name.includes('&') ? name.replace(ORDINAL, '0') : name;
}

/** `file:///home/a/b.dart_::__f@123` becomes `file:b.dart_::__f`. Ordinals and the hashes of types go too. */
export function stableName(name: string): string {
  const text = withoutOrdinals(name).replace(URI, withoutFolder).replace(TYPE_HASH, '');
  return text.includes('@') ? text.replace(CLOSURE_POSITION, '').replace(WORD, withoutSuffixes) : text;
}

/** Gives the label that ties a TypeRef to its type. */
export type HashLabeler = (hash: bigint) => bigint;

/** Numbers named classes from 0 within one list, each range keeping its width. */
function withLocalCids(ranges: readonly CidRange[]): readonly CidRange[] {
  if (ranges.some((range) => range.className === undefined)) return ranges;
  let next = 0;
  return ranges.map((range) => {
    const firstCid = next;
    const lastCid = firstCid + range.lastCid - range.firstCid;
    next = Math.max(firstCid, lastCid) + 1;
    return { ...range, firstCid, lastCid };
  });
}

type Fields = Record<string, unknown>;

function stableFields(fields: Fields, labelHash: HashLabeler): Fields {
  if (fields.kind === 'string' && typeof fields.value === 'string') {
    return PRIVATE_NAME.test(fields.value) ? { ...fields, value: stableName(fields.value) } : fields;
  }
  const isClassNamed = fields.className !== undefined || (fields.kind === 'class' && 'name' in fields);
  const stable: Fields = {};
  // Sorted, so that hashes are labelled in one order however the object was built.
  for (const key of Object.keys(fields).sort()) {
    const part = fields[key];
    if (part === undefined || key === 'offset' || key === 'tokenPosition') continue;
    if (key === 'cid' && isClassNamed) continue;
    if (key === 'count') stable[key] = 0;
    else if (key === 'hash' && typeof part === 'bigint') stable[key] = labelHash(part);
    else stable[key] = stableData(part, labelHash);
  }
  if (fields.kind === 'instance' && (fields.class as Fields | undefined)?.name !== undefined) stable.cid = 0;
  return stable;
}

/**
 * A copy of a type, a Dart object or type feedback with stable names, and without token positions, call
 * counts, or the ids of classes that have a name. Its depth is bounded by the readers' nesting limit.
 */
export function stableData<Data>(data: Data, labelHash: HashLabeler): Data {
  if (typeof data === 'string') return stableName(data) as Data;
  if (typeof data !== 'object' || data === null || data instanceof Value || data instanceof Set) return data;
  if (Array.isArray(data)) return data.map((part: unknown) => stableData(part, labelHash)) as Data;
  if (!(data instanceof Map)) return stableFields(data as Fields, labelHash) as Data;
  const stable = new Map<string, unknown>();
  for (const [key, part] of data as Map<string, unknown>) {
    // Two libraries' private fields of one name must stay two.
    const name = stableName(key);
    stable.set(stable.has(name) ? key : name, stableData(part, labelHash));
  }
  return stable as Data;
}

/** The strings in which the compiler tells a failed assertion which file it stands in. */
export function assertionUrisOf(graph: FlowGraph): Set<Instruction> {
  const uris = new Set<Instruction>();
  eachInstruction(graph, (call) => {
    if (selectorOf(call)?.startsWith('_throwNewSource') !== true) return;
    for (const { definition } of call.inputs.map((use) => use.value)) {
      const value = definition?.attributes.value;
      if (value?.kind === 'string' && LIBRARY_URI.test(value.value)) uris.add(definition!);
    }
  });
  return uris;
}

/**
 * A copy of an instruction's attributes, as `stableData` makes them. A string is the program's own, however much it
 * looks like a path, unless it is among `assertionUris`.
 */
export function stableAttributes(
  instruction: Instruction,
  labelHash: HashLabeler,
  assertionUris?: ReadonlySet<Instruction>,
): Attributes {
  const { attributes } = instruction;
  const stable: Attributes = {};
  const untyped: Fields = stable;
  for (const name of Object.keys(attributes).sort() as (keyof Attributes)[]) {
    if (name === 'call_count' || name === 'llvm_index' || attributes[name] === undefined) continue;
    untyped[name] = stableData(attributes[name], labelHash);
  }
  const { value, contents } = attributes;
  if (contents !== undefined) stable.contents = contents;
  if (value?.kind === 'printed' && isStringConstant(instruction)) stable.value = value;
  if (value?.kind === 'string' && assertionUris?.has(instruction)) {
    stable.value = { ...value, value: stableName(value.value) };
  }
  if (stable.cids !== undefined) stable.cids = withLocalCids(stable.cids);
  if (stable.targets !== undefined) stable.targets = withLocalCids(stable.targets) as typeof stable.targets;
  if (stable.class_names !== undefined && stable.first_cid !== undefined && stable.last_cid !== undefined) {
    stable.last_cid -= stable.first_cid;
    stable.first_cid = 0;
  }
  if (stable.dest_class !== undefined && stable.dest_cid !== undefined) stable.dest_cid = 0;
  if (stable.src_class !== undefined && stable.src_cid !== undefined) stable.src_cid = 0;
  return stable;
}
