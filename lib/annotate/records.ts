/*
 * What the compiler printed while it built a program ahead of time. One kernel file is compiled three times:
 *
 * - the real run prints each function's final graph and machine code;
 * - the history run makes the same code, and prints what the inliner did and the final graph as JSON;
 * - the probe run neither inlines nor specializes, so each operator is still a call that has a line.
 *
 * Every text is read when it is asked for, since a question about one function needs little of them.
 */

import type { SourceFiles } from '../dart/source-files.js';

/** One function's code in the binary. Sibling closures share a name, and have a record each. */
export interface FunctionRecord {
  /** As a text dump spells it. */
  readonly name: string;
  readonly functionKind: string | undefined;
  /** The functions that were inlined into it at any depth, each once. */
  readonly inlinedNames: readonly string[];
  /** All that the real run printed for it: the final graph, the disassembly, and the tables after that. */
  real(): string;
  /** All that the history run printed for it. */
  history(): string | undefined;
  /** What the probe run printed for this very function, and not for a sibling. */
  probe(): string | undefined;
}

export interface ProgramRecords {
  /** In the order of compilation. Code that was compiled and thrown away is not among them. */
  readonly functions: readonly FunctionRecord[];
  /** What the probe run printed for each function of this name, whether or not the binary has it. */
  probesOf(name: string): string[];
  /** What `--print-object-layout-to` wrote, if the SDK has that flag. */
  layout(): string | undefined;
  /** What `--trace-precompiler-to` wrote. */
  trace(): string | undefined;
  /** The kernel file that was compiled. */
  kernel(): Uint8Array;
  /** What `--write-v8-snapshot-profile-to` wrote. */
  heapProfile(): string | undefined;
  /** What `--print-cluster-information` printed, in the run that wrote the heap profile. */
  clusters(): string | undefined;
  /** The snapshot that the same run wrote. */
  binary(): Uint8Array | undefined;
  readonly sourceFiles: Pick<SourceFiles, 'fileOf' | 'checksumOf' | 'extendedType'>;
}

/** As much of a program as origins need. */
export type SourceRecords = Pick<ProgramRecords, 'probesOf' | 'sourceFiles'>;
