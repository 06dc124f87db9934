/* Dart values: each pool name is a constant, no constant contains itself, and each TypeRef has its type. */
import { append } from '../common/maps.js';
import { type AttributeName, type Attributes, attributeSpec } from '../il/attributes.js';
import type { CompileType } from '../il/compile-type.js';
import { type DartValue, type PoolReference, partsOf } from '../il/dart-value.js';
import type { Instruction } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import { labelOf, listed, type Reporter } from './reporter.js';

export class ConstantChecker {
  /** For each pool constant that refers to other constants, those references. */
  readonly #contents = new Map<Value, PoolReference[]>();
  readonly #reported = new Set<Value>();
  /** The hashes of the types around the value being visited. */
  readonly #openHashes: bigint[] = [];

  constructor(private readonly reporter: Reporter) {}

  /** Checks `subject`, which is `at` or its comparison, and reports at `at`. `checkOperands` must have passed. */
  check(subject: Instruction, at: Instruction): void {
    const { attributes, inputs } = subject;
    this.#visitType(subject.type, at);
    for (let index = 0; index < inputs.length; index++) {
      const { type } = inputs[index]!;
      if (type !== 'inherited') this.#visitType(type, at);
    }
    let hasOtherParts = false;
    let name: AttributeName;
    for (name in attributes) {
      const value = attributes[name];
      if (typeof value !== 'object') continue;
      const { kind } = attributeSpec(name);
      if (kind === 'compileType') this.#visitType(value as CompileType, at);
      else if (kind === 'dartValue')
        this.#visit(value as DartValue, at, name === 'value' ? at.result : undefined);
      else hasOtherParts ||= kind === 'slot' || kind === 'targets' || kind === 'icData';
    }
    if (hasOtherParts) this.#visitSlotAndFeedback(attributes, at);
  }

  #visitSlotAndFeedback({ slot, targets, ic_data: cache }: Attributes, at: Instruction): void {
    this.#visit(slot?.field, at);
    if (targets !== undefined) for (const { target } of targets) this.#visit(target, at);
    if (cache === undefined) return;
    for (const { target } of cache.checks) this.#visit(target, at);
    for (const part of [cache.receiversStaticType, cache.owner, cache.argumentsDescriptor])
      this.#visit(part, at);
  }

  /**
   * Looks for cycles by depth-first search. Of several references that lead back from one constant, one is reported.
   */
  finish(): void {
    if (this.#contents.size === 0) return;
    const done = new Set<Value>();
    for (const start of this.#contents.keys()) {
      if (done.has(start)) continue;
      const path = [start];
      const places = new Map([[start, 0]]);
      let isReported = false;
      while (path.length > 0) {
        const constant = path.at(-1)!;
        const reference = this.#contents.get(constant)?.pop();
        if (reference === undefined) {
          done.add(path.pop()!);
          places.delete(constant);
        } else if (places.has(reference.value)) {
          if (!isReported) this.#reportCycle(path.slice(places.get(reference.value)));
          isReported = true;
        } else if (!done.has(reference.value)) {
          places.set(reference.value, path.push(reference.value) - 1);
          isReported = false;
        }
      }
    }
  }

  #reportCycle(cycle: Value[]): void {
    const first = cycle[0]!;
    if (this.#reported.has(first)) return;
    this.#reported.add(first);
    const message = `${first.name} contains itself: ${listed([...cycle, first], ' -> ')}`;
    this.reporter.report('constant-cycle', first.definition!, message);
  }

  #visitType(type: CompileType | undefined, at: Instruction): void {
    if (type !== undefined && 'type' in type) this.#visit(type.type, at);
  }

  /** Recursion is safe here: readers limit nesting, and pool names are not followed. */
  #visit(value: DartValue | undefined, at: Instruction, container?: Value): void {
    if (value === undefined || value.kind === 'printed' || value.kind === 'int') return;
    if (value.kind === 'reference') return this.#visitReference(value, at, container);
    if (value.kind === 'typeRef' && value.target === undefined)
      return this.#checkBinding(value.hash, value.offset, at);
    const hash = value.kind === 'type' ? value.hash : undefined;
    if (hash !== undefined) this.#openHashes.push(hash);
    for (const part of partsOf(value)) this.#visit(part, at, container);
    if (hash !== undefined) this.#openHashes.pop();
  }

  #checkBinding(hash: bigint | undefined, offset: number | undefined, at: Instruction): void {
    const binders = this.#openHashes.filter((open) => open === hash).length;
    if (binders === 1) return;
    const owners = binders === 0 ? 'no type around it has' : `${binders} types around it have`;
    const why = hash === undefined ? 'neither a type nor a hash' : `the hash ${hash}, which ${owners}`;
    this.reporter.report('unbound-type-reference', at, `a TypeRef in ${labelOf(at)} has ${why}`, { offset });
  }

  #visitReference(reference: PoolReference, at: Instruction, container: Value | undefined): void {
    const { value, offset } = reference;
    const { definition } = value;
    if (definition?.opcode.classes.has('constant')) {
      if (container?.definition !== at) return;
      append(this.#contents, container, reference);
      return;
    }
    if (this.#reported.has(value) || (definition === undefined && this.reporter.graph.missing.length > 0))
      return;
    this.#reported.add(value);
    const subject = `${value.name} stands for a Dart value in ${labelOf(at)}`;
    if (definition === undefined)
      this.reporter.report('undefined-value', at, `${subject} but is never defined`, { value, offset });
    else
      this.reporter.report('not-a-constant', at, `${subject} but is defined by ${definition.opcode.name}`, {
        value,
        offset,
      });
  }
}
