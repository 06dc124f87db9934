/*
 * Gives origins to the graphs of a running program. The JIT cannot be run twice alike, so one run prints it all: the
 * disassembly of unoptimized code serves as the probe, and each optimizing compilation prints its inlining trace, its
 * graphs and its disassembly. Only the graphs, and what the program itself prints, are passed on.
 */
import { append } from '../common/maps.js';
import { BEGIN_LINE, CODE_HEADER, END_LINE } from '../formats/vm-text/lines.js';
import { annotateOrigins, GRAPH, withoutInliningIds } from './annotate.js';
import type { FunctionRecord, SourceRecords } from './records.js';

/** The tables that follow a disassembly. */
const TABLE =
  /^(?:[A-Z][A-Za-z ]* for function '.*'|ObjectPool len:\d+|DeoptInfo:|Static call target functions|Pointer offsets for function:) \{$/s;
const TRACE_START = /^(?:Inlining calls in |vm:[a-z-]+ pragma for )/;
/** Of `--trace-deoptimization`. These may follow a compilation that was given up, or come from another isolate. */
const DEOPT_TRACE = /^(?:Deoptimizing |Switching '| {2}(?:Function|Line \d+|Deopt args): )/;
/** A compilation that was given up never gets its disassembly, and must not hold the rest of the output back. */
const LONGEST_COMPILATION = 256 * 1024 * 1024;

export class JitOutput {
  readonly #probes = new Map<string, string[]>();
  #rest = '';
  /** What the current compilation has printed so far. */
  #compilation = '';
  #listing:
    | { readonly name: string; readonly functionKind: string | undefined; readonly start: number }
    | undefined;
  #tables: 'may follow' | 'inside' | undefined;

  constructor(private readonly sourceFiles: SourceRecords['sourceFiles']) {}

  /** Takes the next part of the VM's standard error, and returns what can be passed on by now. */
  push(text: string): string {
    const lines = (this.#rest + text).split('\n');
    this.#rest = lines.pop()!;
    return lines.map((line) => this.#take(line.replace(/\r$/, ''))).join('');
  }

  end(): string {
    const isInside = this.#compilation !== '';
    return (isInside ? this.#giveUp() : '') + this.#rest;
  }

  #take(line: string): string {
    if (this.#tables === 'inside' || (this.#tables === 'may follow' && TABLE.test(line))) {
      this.#tables = line === '}' ? 'may follow' : 'inside';
      return '';
    }
    this.#tables = undefined;
    if (this.#listing === undefined && DEOPT_TRACE.test(line)) return `${line}\n`;
    const [, name, functionKind] = (this.#listing === undefined && CODE_HEADER.exec(line)) || [];
    if (name !== undefined) this.#listing = { name, functionKind, start: this.#compilation.length };
    if (this.#compilation === '' && name === undefined && line !== BEGIN_LINE && !TRACE_START.test(line))
      return `${line}\n`;
    this.#compilation += `${line}\n`;
    if (this.#listing !== undefined && line === '}') return this.#finish();
    return this.#compilation.length > LONGEST_COMPILATION ? this.#giveUp() : '';
  }

  #graphs(): string {
    return (
      this.#compilation
        .match(GRAPH)
        ?.map((graph) => `${graph}\n`)
        .join('') ?? ''
    );
  }

  /** What follows the last graph may be the message of a crash. */
  #giveUp(): string {
    const end = this.#compilation.lastIndexOf(`\n${END_LINE}\n`);
    const text = this.#graphs() + this.#compilation.slice(end < 0 ? 0 : end + END_LINE.length + 2);
    this.#compilation = '';
    this.#listing = undefined;
    return withoutInliningIds(text);
  }

  #finish(): string {
    const { name, functionKind, start } = this.#listing!;
    const [graphs, history] = [this.#graphs(), this.#compilation.slice(0, start)];
    const listing = this.#compilation.slice(start);
    this.#compilation = '';
    this.#listing = undefined;
    this.#tables = 'may follow';
    if (!listing.startsWith('Code for optimized'))
      append(this.#probes, name, listing.replace(/^0x.*\n/gm, ''));
    if (graphs === '' || !listing.startsWith('Code for optimized')) return withoutInliningIds(graphs);
    const probesOf = (each: string): string[] => this.#probes.get(each) ?? [];
    const record: FunctionRecord = {
      name,
      functionKind,
      inlinedNames: [],
      real: () => graphs.slice(graphs.lastIndexOf(`${BEGIN_LINE}\n`)) + listing,
      history: () => history.slice(Math.max(0, history.lastIndexOf('\nInlining calls in '))),
      // Nothing tells which of several sibling closures this one is.
      probe: () => (probesOf(name).length === 1 ? probesOf(name)[0] : undefined),
    };
    // The probes are asked for anew, since a sibling may have been compiled meanwhile.
    return annotateOrigins(graphs, record, { probesOf, sourceFiles: this.sourceFiles });
  }
}
