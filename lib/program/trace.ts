/* Reads the precompiler's trace, which lists every function that it compiled and what each refers to. */
import type { Source } from '../diagnostics/source.js';
import { type JsonReport, readJsonReport } from './json-input.js';
import { type ProgramEdgeKind, type Entity, Program } from './program.js';
import { internSelector, isDynamicName, selectorsRunning } from './selectors.js';

const CELLS = 4;
const ROOT_CLASS = 'dart:core:Object';
const EXTRACTOR = '[tear-off-extractor] ';
/** Begins the name of a dispatch-table selector that no function in the trace answers. */
export const UNNAMED_SELECTOR = 'table selector ';

/** A function or a field of the entity table. */
interface TraceMember {
  readonly entity: Entity;
  readonly owner: Entity;
  readonly name: string;
  readonly isDynamic: boolean;
  readonly selectorId: number;
}

/** Reads the file that `--trace-precompiler-to` writes. Functions are named `library:Class:name`. */
export function readTrace(source: Source): JsonReport<Program> {
  return readJsonReport(source, 'precompiler trace', (json) => {
    const { trace, entities, strings } = Object(json) as Record<string, unknown>;
    if (!Array.isArray(trace) || !Array.isArray(entities) || !Array.isArray(strings)) {
      return 'it needs the arrays "trace", "entities" and "strings"';
    }
    return new TraceReader(strings).read(entities, trace);
  });
}

/** A method that can fail returns a string that says what is wrong. */
class TraceReader {
  readonly #program = new Program('trace');
  readonly #entities: Entity[] = [];
  readonly #members: TraceMember[] = [];
  readonly #fieldsByInitializer = new Map<string, Entity>();
  readonly #tableSelectorNames = new Map<number, string>();

  constructor(private readonly strings: readonly unknown[]) {}

  read(cells: readonly unknown[], events: readonly unknown[]): Program | string {
    const problem = this.#readEntities(cells) ?? this.#readEvents(events);
    if (problem !== undefined) return problem;
    this.#connectMembers();
    return this.#program;
  }

  #string(index: unknown): string | undefined {
    const string = typeof index === 'number' ? this.strings[index] : undefined;
    return typeof string === 'string' ? string : undefined;
  }

  #entity(index: unknown): Entity | undefined {
    return typeof index === 'number' ? this.#entities[index] : undefined;
  }

  #readEntities(cells: readonly unknown[]): string | undefined {
    if (cells.length % CELLS !== 0) return `"entities" does not have ${CELLS} cells for each entity`;
    const rows = Array.from({ length: cells.length / CELLS }, (_, row) =>
      cells.slice(row * CELLS, (row + 1) * CELLS),
    );
    // A member may come before its class.
    for (const [index, [tag, libraryIndex, nameIndex]] of rows.entries()) {
      if (tag !== 'C') continue;
      const [library, name] = [this.#string(libraryIndex), this.#string(nameIndex)];
      if (library === undefined || name === undefined) return `entity ${index} names no string`;
      this.#entities[index] = this.#program.add('class', `${library}:${name === '::' ? '' : name}`);
    }
    for (const [index, [tag, ownerIndex, nameIndex, selectorId]] of rows.entries()) {
      if (tag === 'C') continue;
      if (tag !== 'S' && tag !== 'F' && tag !== 'V') return `entity ${index} is not of kind C, S, F or V`;
      const [owner, name] = [this.#entity(ownerIndex), this.#string(nameIndex)];
      if (owner?.kind !== 'class') return `entity ${index} has no class`;
      if (name === undefined) return `entity ${index} names no string`;
      if (typeof selectorId !== 'number') return `entity ${index} has no selector id`;
      const entity =
        tag === 'V'
          ? this.#program.add('field', `${owner.name}.${name}`)
          : this.#program.add('function', `${owner.name}:${name}`);
      this.#entities[index] = entity;
      if (tag === 'V') this.#fieldsByInitializer.set(`${owner.name}:init:${name}`, entity);
      this.#members.push({ entity, owner, name, isDynamic: tag === 'F', selectorId });
      if (tag === 'F' && !isDynamicName(name))
        this.#tableSelectorNames.set(selectorId, withoutExtractor(name));
    }
    return undefined;
  }

  #readEvents(events: readonly unknown[]): string | undefined {
    if (events[0] !== 'R') return '"trace" does not begin with the roots, "R"';
    let compiled: Entity | undefined;
    let targets: Entity[] = [];
    for (let at = 1; at < events.length; at++) {
      const event = events[at];
      if (event === 'R' || event === 'C' || event === 'E') {
        this.#connectReferences(compiled, targets);
        if (event === 'E') return undefined;
        targets = [];
        compiled = event === 'C' ? this.#entity(events[++at]) : undefined;
        if (event === 'C' && compiled?.kind !== 'function') return `trace[${at}] is not a function`;
        continue;
      }
      const target =
        event === 'S' || event === 'T' ? this.#selector(event, events[++at]) : this.#entity(event);
      if (target === undefined) return `trace[${at}] is not an entity, a selector or an event`;
      targets.push(target);
    }
    return '"trace" stops before its end, "E"';
  }

  /**
   * The first time that the VM meets a class it goes on to the superclasses, up to one that it knows; after a
   * field, to its initializer. It never does so again, so these belong to the class or the field, not to `from`.
   */
  #connectReferences(from: Entity | undefined, targets: readonly Entity[]): void {
    const program = this.#program;
    const hasKnownAncestry = ({ name, edges }: Entity): boolean => edges.length > 0 || name === ROOT_CLASS;
    let runEnd = 0;
    for (let at = 0; at < targets.length; at++) {
      const target = targets[at]!;
      if (from === undefined) (target.kind === 'class' ? program.runtimeClasses : program.roots).push(target);
      else if (this.#fieldsByInitializer.get(target.name) !== (targets[at - 1] ?? from)) {
        program.connect(from, edgeKindTo(target), target);
      }
      runEnd = Math.max(runEnd, at);
      while (targets[runEnd]?.kind === 'class' && !hasKnownAncestry(targets[runEnd]!)) runEnd++;
      if (targets[runEnd]?.kind !== 'class') continue;
      for (; at < runEnd; at++) program.connect(targets[at]!, 'superclass', targets[at + 1]!);
    }
  }

  #selector(tag: 'S' | 'T', operand: unknown): Entity | undefined {
    if (tag === 'S') {
      const name = this.#string(operand);
      return name === undefined ? undefined : internSelector(this.#program, name);
    }
    if (typeof operand !== 'number') return undefined;
    const name = this.#tableSelectorNames.get(operand) ?? `${UNNAMED_SELECTOR}${operand}`;
    return this.#program.intern('selector', name, tableKey(operand));
  }

  #connectMembers(): void {
    const program = this.#program;
    for (const { entity, owner, name, isDynamic, selectorId } of this.#members) {
      const field = this.#fieldsByInitializer.get(entity.name);
      if (field !== undefined) program.connect(field, 'initializer', entity);
      if (!isDynamic) continue;
      const routes = selectorsRunning(withoutExtractor(name), name.startsWith(EXTRACTOR));
      // A forwarder has its method's id, but the dispatch table holds the method.
      if (!isDynamicName(name)) routes.push([tableKey(selectorId), 'answer']);
      for (const [key, kind] of routes) {
        const selector = program.find('selector', key);
        if (selector !== undefined) program.connect(selector, kind, entity, { needs: owner });
      }
    }
  }
}

function withoutExtractor(name: string): string {
  return name.startsWith(EXTRACTOR) ? name.slice(EXTRACTOR.length) : name;
}

function tableKey(selectorId: number): string {
  return `table ${selectorId}`;
}

function edgeKindTo({ kind }: Entity): ProgramEdgeKind {
  if (kind === 'class') return 'allocation';
  if (kind === 'selector') return 'send';
  return kind === 'field' ? 'field' : 'reference';
}
