import { writeSexp } from '../formats/sexp/write.js';
import { writeVmText } from '../formats/vm-text/write.js';
import type { FlowGraph } from '../il/graph.js';
import type { InputFormat } from '../input/piece.js';
import { writeVmJson } from './vm-json.js';

/** Each format that dartil reads: how to write a graph in it, and how its files' names end. */
export const FORMATS: Readonly<
  Record<InputFormat, { write: (graph: FlowGraph) => string; extension: string }>
> = {
  sexp: { write: writeSexp, extension: '.sexp' },
  text: { write: writeVmText, extension: '.txt' },
  json: { write: writeVmJson, extension: '.jsonl' },
};
