/* The graphs of a build as a dump: those of the wanted functions, with all that the records tell of them. */
import { setImmediate } from 'node:timers/promises';
import { annotate, filledGraphOf, withoutInliningIds } from '../../annotate/annotate.js';
import type { FunctionRecord } from '../../annotate/records.js';
import { encodeUtf8 } from '../../common/bytes.js';
import { sourceOf } from '../../diagnostics/source.js';
import { BEGIN_LINE, END_LINE } from '../../formats/vm-text/lines.js';
import { readVmText } from '../../formats/vm-text/read.js';
import { FinalGraphs } from '../../program/final-graphs.js';
import { type FunctionMatcher, functionMatcher } from '../../vm/function-matcher.js';
import { shortFunctionName } from '../../vm/function-name.js';
import type { Build } from './build.js';
import type { CompileOptions } from './options.js';
import { viewOf } from './view.js';
import { passFlags, sortVmFlags } from './vm-flags.js';

const BATCH_SIZE = 256 * 1024;

function isWorthAnnotating(text: string, options: CompileOptions): boolean {
  if (options.annotate === false || options.annotates === undefined) return options.annotate !== false;
  const { graph } = readVmText(sourceOf(withoutInliningIds(text)));
  return graph === undefined || options.annotates(graph);
}

/** A pragma can have the VM print earlier passes too, so the final graph is the last. */
function finalGraphOf(record: FunctionRecord, build: Build, options: CompileOptions): string {
  const text = record.real();
  const end = text.lastIndexOf(`\n${END_LINE}`);
  if (end < 0) return '';
  const start = text.lastIndexOf(`\n${BEGIN_LINE}`, end) + 1;
  const graph = `${text.slice(start, end)}\n${END_LINE}\n`;
  return isWorthAnnotating(graph, options) ? annotate(graph, record, build) : withoutInliningIds(graph);
}

function matcherOf({ function: patterns = [], narrows = () => true }: CompileOptions): FunctionMatcher {
  const matches = [patterns].flat().length === 0 ? () => true : functionMatcher(patterns);
  return (name, kind) => matches(name, kind) && narrows(name, kind);
}

/** The functions into which one that matches was inlined. */
export function hostsOf(build: Build, matches: FunctionMatcher): FunctionRecord[] {
  const inlined = new Set(build.functions.flatMap(({ inlinedNames }) => inlinedNames));
  const wanted = new Set([...inlined].filter((name) => matches(name)));
  return build.functions.filter(({ inlinedNames }) => inlinedNames.some((name) => wanted.has(name)));
}

function hostsIn(build: Build, options: CompileOptions): FunctionRecord[] {
  return options.withHosts === true && options.function !== undefined
    ? hostsOf(build, matcherOf(options))
    : [];
}

function* finalGraphs(build: Build, options: CompileOptions): Generator<string> {
  if (options.printGraphs === false) return;
  const matches = matcherOf(options);
  const hosts = new Set(hostsIn(build, options));
  for (const record of build.functions) {
    if (hosts.has(record) || matches(record.name, record.functionKind))
      yield finalGraphOf(record, build, options);
  }
}

function textsOf(
  build: Build,
  file: string,
  options: CompileOptions,
): Iterable<string> | AsyncIterable<string> {
  if (passFlags(options).length + sortVmFlags(options.vmFlags).printing.length === 0)
    return finalGraphs(build, options);
  const hosts = hostsIn(build, options).map(({ name }) => shortFunctionName(name));
  return viewOf(build, file, { ...options, function: [options.function ?? [], hosts].flat() });
}

/** Throws `FileError`. */
export async function* dumpBuild(
  build: Build,
  file: string,
  options: CompileOptions,
): AsyncGenerator<Uint8Array> {
  let batch = '';
  for await (const text of textsOf(build, file, options)) {
    batch += text;
    if (batch.length < BATCH_SIZE) continue;
    yield encodeUtf8(batch);
    batch = '';
    // Nothing here waits for the system, and without a pause no signal would be heard.
    await setImmediate();
  }
  if (batch !== '') yield encodeUtf8(batch);
}

/** Every function of the build, of which none is read until a call leads to it. */
export function calleesOf(build: Build): FinalGraphs {
  return FinalGraphs.ofWholeProgram(build.functions, (record) => filledGraphOf(record, build));
}
