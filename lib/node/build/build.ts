/* A program as it was compiled ahead of time: the records of its functions, read from a cache entry on demand. */
import type { FunctionRecord, ProgramRecords } from '../../annotate/records.js';
import { groupBy } from '../../common/maps.js';
import { SourceFiles } from '../../dart/source-files.js';
import type { PackageConfig } from '../packages.js';
import { programFiles } from '../program-files.js';
import type { Entry } from './entry.js';
import type { Request } from './request.js';
import type { Range, RunIndex } from './run-index.js';
import { FILES } from './runs.js';
import { withoutTrace } from './sections.js';
import type { SourceDigests } from './sources.js';

export interface BuildFacts {
  readonly sources: SourceDigests;
  /** The digest of the machine code. */
  readonly code: string | undefined;
}

export class Build implements ProgramRecords {
  readonly functions: readonly FunctionRecord[];
  /** The absolute paths of all that the front end read, the package config included. */
  readonly sources: readonly string[];
  readonly packages: PackageConfig;
  readonly sdkRoot: string;
  /** The digest of the `.text` section. */
  readonly code: string | undefined;
  readonly #entry: Entry<BuildFacts>;
  readonly #byNumber = new Map<number, FunctionRecord>();
  readonly #probes: Map<string, RunIndex['probes']>;
  /** By file. Annotating a function asks for its sections several times. */
  readonly #lastSections = new Map<string, { range: Range; text: string }>();
  #sourceFiles: SourceFiles | undefined;

  /** `name` is that of its cache entry, if it has one. */
  constructor(
    readonly name: string | undefined,
    entry: Entry<BuildFacts>,
    { packages, sdk }: Request,
  ) {
    this.#entry = entry;
    this.sources = entry.facts.sources.map(([path]) => path);
    this.packages = packages;
    this.sdkRoot = sdk.root;
    this.code = entry.facts.code;
    const index = JSON.parse(this.#text(FILES.index)!) as RunIndex;
    for (const { number, name, functionKind, inlinedNames, real, history, probe } of index.functions) {
      this.#byNumber.set(number, {
        name,
        functionKind,
        inlinedNames,
        real: () => this.#section(FILES.real, real),
        history: () => history && this.#section(FILES.history, history),
        probe: () => probe && this.#section(FILES.probe, probe),
      });
    }
    this.functions = [...this.#byNumber.values()];
    this.#probes = groupBy(index.probes, (probe) => probe.name);
  }

  /** The function that any run which makes this code compiles as its `number`th. */
  functionAt(number: number): FunctionRecord | undefined {
    return this.#byNumber.get(number);
  }

  probesOf(name: string): string[] {
    return (this.#probes.get(name) ?? []).map(({ range }) => this.#section(FILES.probe, range));
  }

  layout(): string | undefined {
    return this.#text(FILES.layout);
  }

  trace(): string | undefined {
    return this.#text(FILES.trace);
  }

  /** What `--print-instructions-sizes-to` wrote. */
  sizes(): string | undefined {
    return this.#text(FILES.sizes);
  }

  heapProfile(): string | undefined {
    return this.#text(FILES.heapProfile);
  }

  clusters(): string | undefined {
    return this.#text(FILES.clusters);
  }

  binary(): Uint8Array | undefined {
    return this.#entry.files.get(FILES.binary)?.read();
  }

  kernel(): Uint8Array {
    return this.#entry.files.get(FILES.kernel)!.read();
  }

  get sourceFiles(): SourceFiles {
    return (this.#sourceFiles ??= new SourceFiles(programFiles(this.sdkRoot, this.packages, this.sources)));
  }

  #text(file: string): string | undefined {
    return this.#entry.files.get(file)?.read().toString();
  }

  #section(file: string, range: Range): string {
    const last = this.#lastSections.get(file);
    if (last?.range === range) return last.text;
    const text = withoutTrace(
      this.#entry.files
        .get(file)!
        .read(...range)
        .toString(),
    );
    this.#lastSections.set(file, { range, text });
    return text;
  }
}
