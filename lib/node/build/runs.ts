/* Compiles a kernel file to machine code: the three runs that `lib/annotate/records.ts` describes, side by side. */
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileError } from '../errors.js';
import { digestOfCode } from './elf.js';
import { OpenFile } from './open-file.js';
import type { Request } from './request.js';
import { joinRuns, type Part, partOf } from './run-index.js';
import { clusterLinesOf, endsRun, type Section, sectionsOf } from './sections.js';
import { type CommandLine, runTool } from './tool.js';
import { FINAL_GRAPH_FLAGS, joinPassFlags, withDashes } from './vm-flags.js';

/** The files of a build. */
export const FILES = {
  kernel: 'app.dill',
  index: 'index.json',
  real: 'real.txt',
  history: 'history.txt',
  probe: 'probe.txt',
  layout: 'layout.json',
  trace: 'trace.json',
  sizes: 'sizes.json',
  heapProfile: 'heap.json',
  clusters: 'clusters.txt',
  binary: 'app.elf',
} as const;

export const INLINING_IDS = '--trace-inlining-intervals';
export const DISASSEMBLY = [
  '--disassemble-optimized',
  '--disassemble-relative',
  '--code-comments',
  '--source-lines',
];
const REAL = [...FINAL_GRAPH_FLAGS, ...DISASSEMBLY, INLINING_IDS];
const HISTORY = [
  '--trace-inlining',
  INLINING_IDS,
  '--print-flow-graph-optimized',
  '--print-flow-graph-as-json',
  // Without this, JSON leaves out the constants that are only moved to registers.
  '--print-redundant-il',
];
const PROBE = [
  ...DISASSEMBLY,
  '--compiler-passes=-ApplyICData,-ApplyClassIds,-Inlining,-OptimizeTypedDataAccesses,-TryOptimizePatterns,-UseTableDispatch',
];

export function genSnapshotTo({ sdk }: Request, elf: string): CommandLine {
  return [sdk.genSnapshot, '--deterministic', '--snapshot-kind=app-aot-elf', `--elf=${elf}`];
}

interface Run {
  readonly kernel: string;
  readonly flags: readonly string[];
  /** The files to write what it prints to, and the snapshot. */
  readonly log: string;
  readonly elf: string;
  readonly signal?: AbortSignal;
}

interface Outcome {
  /** The digest of the machine code. */
  readonly code: string | undefined;
  readonly parts: readonly Part[];
}

/** Returns the digest of the machine code. Throws `FileError`. */
export async function runSnapshot(request: Request, run: Run): Promise<string | undefined> {
  const { file, codeFlags } = request;
  // Each SDK has some of the printing flags only.
  const flags = joinPassFlags([
    '--ignore-unrecognized-flags',
    ...run.flags,
    ...codeFlags,
    '--trace-precompiler',
  ]);
  const command = [...genSnapshotTo(request, run.elf), ...flags, run.kernel] as const;
  await runTool(file, `gen_snapshot failed on ${file}`, command, run.log, run.signal);
  return digestOfCode(run.elf);
}

/** Passes each section of a run's output to `take`. Throws `FileError` if the output breaks off. */
export function readLog(file: string, log: string, take?: (section: Section) => void): void {
  let isWhole = false;
  OpenFile.with(log, (output) => {
    for (const section of sectionsOf(output.chunks())) {
      take?.(section);
      isWhole = endsRun(section);
    }
  });
  if (isWhole) return;
  throw new FileError(file, 'io', `what gen_snapshot printed for ${file} breaks off`, [
    `the disk that holds ${log} may be full`,
  ]);
}

/**
 * Compiles the kernel file in `folder`, and writes the other files of a build beside it. Returns those that are of use,
 * and the digest of the machine code. Only the real run has to succeed. Throws `FileError`.
 */
export async function runAll(
  request: Request,
  folder: string,
  scratch: string,
): Promise<{ files: string[]; code: string | undefined }> {
  const pathOf = (name: keyof typeof FILES): string => join(folder, FILES[name]);
  const stopper = new AbortController();
  const run = async (name: 'real' | 'history' | 'probe', flags: readonly string[]): Promise<Outcome> => {
    const [log, elf] = [pathOf(name), name === 'history' ? pathOf('binary') : join(scratch, `${name}.elf`)];
    const code = await runSnapshot(request, {
      kernel: pathOf('kernel'),
      flags,
      log,
      elf,
      signal: stopper.signal,
    });
    const parts: Part[] = [];
    readLog(request.file, log, (section) => {
      const part = partOf(section, name === 'history');
      if (part !== undefined) parts.push(part);
      if (name === 'history' && endsRun(section)) writeFileSync(pathOf('clusters'), clusterLinesOf(section));
    });
    return { code, parts };
  };
  const optional = (error: unknown): undefined => {
    if (!(error instanceof FileError || stopper.signal.aborted)) throw error;
    return undefined;
  };
  const tables = [
    `--print-object-layout-to=${pathOf('layout')}`,
    `--trace-precompiler-to=${pathOf('trace')}`,
    `--print-instructions-sizes-to=${pathOf('sizes')}`,
    `--write-v8-snapshot-profile-to=${pathOf('heapProfile')}`,
    '--print-cluster-information',
  ];
  // Obfuscated names depend on what is compiled, so the probe's would be other names.
  const isObfuscated = request.codeFlags.some((flag) => withDashes(flag) === '--obfuscate');
  const runs = [
    run('real', REAL),
    run('history', [...HISTORY, ...tables]).catch(optional),
    isObfuscated ? Promise.resolve(undefined) : run('probe', PROBE).catch(optional),
  ] as const;
  const [real, anyHistory, probe] = await Promise.all(runs).finally(() => stopper.abort());
  const isSameCode = anyHistory?.code === real.code && anyHistory?.parts.length === real.parts.length;
  const history = isSameCode ? anyHistory : undefined;
  writeFileSync(
    pathOf('index'),
    JSON.stringify(joinRuns(real.parts, history?.parts ?? [], probe?.parts ?? [])),
  );
  const files = [
    FILES.kernel,
    FILES.index,
    FILES.real,
    ...(history === undefined ? [] : [FILES.history, FILES.layout, FILES.trace, FILES.sizes]),
    ...(history === undefined ? [] : [FILES.heapProfile, FILES.clusters, FILES.binary]),
    ...(probe === undefined ? [] : [FILES.probe]),
  ];
  return { files: files.filter((name) => existsSync(join(folder, name))), code: real.code };
}
