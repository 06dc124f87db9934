/* Tells which Dart function and line an offset in a build's snapshot belongs to. */
import { OriginFinder } from '../../annotate/origins.js';
import type { FunctionRecord } from '../../annotate/records.js';
import { groupBy } from '../../common/maps.js';
import { oncePer } from '../../common/memoize.js';
import { sourceOf } from '../../diagnostics/source.js';
import { originsByOffset } from '../../explain/code-origins.js';
import type { StackPlace } from '../../explain/profile.js';
import { readVmText } from '../../formats/vm-text/read.js';
import { eachInstruction } from '../../il/graph.js';
import { chainOf, framesIn, hasWholeChain, type Origin } from '../../il/origin.js';
import type { Build } from '../build/build.js';
import type { CodeSymbol } from '../build/elf.js';
import { isStub } from './unwind.js';

const MACHINE_LINE = /^(0x[\da-f]+) +((?:[\da-f]{2})+)(?= |$)/gm;
/** A direct call or jump, whose distance is filled in after the listing is printed. */
const RELOCATED = /^e[89].{8}$/;

function machineLinesOf(text: string): { offset: number; bytes: string }[] {
  return Array.from(text.matchAll(MACHINE_LINE), ([, offset, bytes]) => ({
    offset: Number(offset),
    bytes: bytes!,
  }));
}

function listingTextOf(record: FunctionRecord): string {
  const text = record.real();
  const start = Math.max(0, text.lastIndexOf('\nCode for '));
  return text.slice(start, text.indexOf('\n}\n', start));
}

function codeSizeOf(record: FunctionRecord): number {
  const text = listingTextOf(record);
  const [last] = machineLinesOf(text.slice(text.lastIndexOf('\n0x')));
  return last === undefined ? 0 : last.offset + last.bytes.length / 2;
}

/** A symbol spells a name in its own way, but with the same words. Dart 2 adds a number. */
function mayName(symbol: CodeSymbol, { name }: FunctionRecord): boolean {
  const words = symbol.name.replace(/^new |_\d+$/g, '').match(/[a-z\d]+/gi) ?? [];
  return words.every((word) => name.includes(word));
}

export class SnapshotPlaces {
  readonly #recordsBySize: Map<number, FunctionRecord[]>;
  readonly #symbolsBySize: Map<number, CodeSymbol[]>;
  readonly #machineLinesOf = oncePer((record: FunctionRecord) => machineLinesOf(listingTextOf(record)));

  constructor(
    private readonly build: Build,
    symbols: readonly CodeSymbol[],
  ) {
    this.#recordsBySize = groupBy(build.functions, codeSizeOf);
    this.#symbolsBySize = groupBy(symbols, ({ bytes }) => bytes.length);
  }

  /** Innermost first. `offset` counts from the start of the symbol. */
  placesAt(symbol: CodeSymbol, offset: number): StackPlace[] {
    return this.#placerOf(symbol)(offset);
  }

  #hasCodeOf(symbol: CodeSymbol, record: FunctionRecord): boolean {
    return this.#machineLinesOf(record).every(
      ({ offset, bytes }) =>
        RELOCATED.test(bytes) || symbol.bytes.toString('hex', offset, offset + bytes.length / 2) === bytes,
    );
  }

  /** Names repeat, so a function is known by its code. Names only part those that differ in nothing but their callees. */
  #recordsOf(symbol: CodeSymbol): FunctionRecord[] {
    const size = symbol.bytes.length;
    const alike = (this.#recordsBySize.get(size) ?? []).filter((record) => this.#hasCodeOf(symbol, record));
    const isElsewhere = (record: FunctionRecord): boolean =>
      this.#symbolsBySize
        .get(size)!
        .some((other) => mayName(other, record) && this.#hasCodeOf(other, record));
    return alike.filter((record) => mayName(symbol, record) || !isElsewhere(record));
  }

  readonly #placerOf = oncePer((symbol: CodeSymbol): ((offset: number) => StackPlace[]) => {
    const [record, ...twins] = isStub(symbol) ? [] : this.#recordsOf(symbol);
    if (record === undefined) return () => [{ function: symbol.name }];
    if (twins.length > 0) return () => [{ function: `${symbol.name} or a function with the same code` }];
    // The finder reads the listing's lines from one graph while it sets the origins of the other.
    const [final, graph] = [0, 1].map(() => readVmText(sourceOf(record.real())).graph);
    if (final === undefined || graph === undefined) return () => [{ function: record.name }];
    new OriginFinder(record, this.build, final).assign(graph, false);
    const origins: (Origin | undefined)[] = [];
    eachInstruction(graph, ({ origin }) => void origins.push(origin));
    const host = { function: record.name, file: framesIn(origins).find(({ id }) => id === 0)?.file };
    const originAt = originsByOffset(graph);
    return (offset) => {
      const origin = originAt(offset);
      if (origin === undefined) return [host];
      const places = chainOf(origin).map(({ frame, line }) => ({
        function: frame.function,
        file: frame.file,
        line,
      }));
      return hasWholeChain(origin) ? places : [...places, host];
    };
  });
}
