import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { decodeFile } from '../../lib/common/bytes.js';
import { readGraphs } from '../../lib/dump/read.js';
import type { SelectionOptions } from '../../lib/dump/selection.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { filesUnder } from '../../lib/node/files.js';

const CORPUS = fileURLToPath(new URL('../../corpus', import.meta.url));

/** The absolute path of a file or folder of corpus/: `corpusPath('pastes/clean.txt')`. */
export function corpusPath(name: string): string {
  return join(CORPUS, name);
}

/** The names of the files under a folder of corpus/, as the other functions here take them. */
export function corpusFiles(folder: string): string[] {
  return filesUnder(corpusPath(folder)).map((path) => relative(CORPUS, path).replaceAll('\\', '/'));
}

export function corpusBytes(name: string): Buffer {
  const bytes = readFileSync(corpusPath(name));
  return name.endsWith('.gz') ? gunzipSync(bytes) : bytes;
}

export function corpusText(name: string): string {
  return decodeFile(corpusBytes(name));
}

/** The selected graphs of a corpus file. Throws if reading them gives an error. */
export function corpusGraphs(name: string, selection: SelectionOptions = {}): FlowGraph[] {
  const { graphs, diagnostics } = readGraphs(corpusBytes(name), { ...selection, file: name });
  const error = diagnostics.find((diagnostic) => diagnostic.severity === 'error');
  if (error !== undefined) throw new Error(`${name}:${error.line}: ${error.message}`);
  return graphs;
}

/** The one graph that a selection picks. The pass is `last` unless it is given. */
export function corpusGraph(name: string, selection: SelectionOptions = {}): FlowGraph {
  const graphs = corpusGraphs(name, { pass: 'last', ...selection });
  if (graphs.length !== 1) throw new Error(`${name}: expected one graph, found ${graphs.length}`);
  return graphs[0]!;
}
