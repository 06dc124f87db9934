/*
 * Measures `reach`.
 *
 *   npm run bench -- reach                  time on generated programs, as a ratio to reading their graphs
 *   npm run bench -- reach DUMP TRACE       recall and precision of a dump against the trace of one compilation
 */
import { readGraphs } from '../lib/dump/read.js';
import { readText } from '../lib/node/files.js';
import { loadTrace } from '../lib/node/program/load.js';
import { programFromGraphs } from '../lib/program/from-graphs.js';
import type { Entity, Program } from '../lib/program/program.js';
import { computeReachability } from '../lib/program/reach.js';
import { computeRetention } from '../lib/program/retained.js';
import { spellingKey } from '../lib/vm/spelling.js';
import { summarizeReachability } from '../lib/program/summary.js';
import { explainReachability } from '../lib/program/why.js';
import { timed } from './timed.js';

/** Reachability may cost this many times what reading the graphs does. */
const MAX_RATIO = 2;

function textGraph(name: string, body: readonly string[]): string {
  const head = `*** BEGIN CFG\nAfter AllocateRegisters\n==== package:a/a.dart_${name} (RegularFunction)\n`;
  const entries = 'B0[graph]:0 {\n  v0 <- Constant(#null)\n}\nB1[function entry]:2\n';
  return `${head}${entries}${body.map((line) => `    ${line}\n`).join('')}    DartReturn:8(v0)\n*** END CFG\n`;
}

/** One chain as deep as the program, in which every function calls a method that half of all functions may be. */
function generate(functions: number): string {
  const graphs = [textGraph('::_main', ['StaticCall:4( f0<0> )'])];
  for (let index = 0; index < functions / 2; index++) {
    const body = [
      `v2 <- AllocateObject:4(cls=C${index})`,
      'InstanceCall:6( run<0>, v2)',
      'StaticCall:8( run<0> v2)',
    ];
    graphs.push(textGraph(`::_f${index}`, [...body, `StaticCall:10( f${index + 1}<0> )`]));
    graphs.push(textGraph(`C${index}_run`, [`StaticCall:4( f${index >> 1}<0> )`]));
  }
  return graphs.join('');
}

function measureSpeed(functions: number): void {
  const text = generate(functions);
  const [{ graphs }, reading] = timed(() => readGraphs(text));
  const [live, reaching] = timed(() => {
    const program = programFromGraphs(graphs);
    const reachability = computeReachability(program);
    computeRetention(reachability);
    explainReachability(reachability, reachability.live.at(-1)!);
    return summarizeReachability(reachability).counts.functions;
  });
  const ratio = reaching / reading;
  console.log(
    `${live} functions: read ${reading.toFixed(2)} s, reach ${reaching.toFixed(2)} s, ratio ${ratio.toFixed(2)}`,
  );
  if (live !== graphs.length || ratio > MAX_RATIO) process.exitCode = 1;
}

function liveKeys(program: Program, roots?: readonly Entity[]): Set<string> {
  return new Set(summarizeReachability(computeReachability(program, roots)).reachable.map(spellingKey));
}

async function measureAccuracy(dump: string, traceFile: string): Promise<void> {
  const program = programFromGraphs(readGraphs(await readText(dump), { pass: 'last' }).graphs);
  const trace = await loadTrace(traceFile);
  const rootKeys = new Set(program.roots.map(({ name }) => spellingKey(name)));
  const truth = liveKeys(
    trace,
    trace.functions.filter(({ name }) => rootKeys.has(spellingKey(name))),
  );
  const kept = liveKeys(program);
  const lost = [...truth].filter((key) => !kept.has(key));
  const found = truth.size - lost.length;
  const percent = (whole: number): string => `${((100 * found) / whole).toFixed(1)}%`;
  console.log(
    `${dump}: ${program.functions.length} functions, trace ${truth.size}, kept ${kept.size}, ` +
      `recall ${percent(truth.size)}, precision ${percent(kept.size)}`,
  );
  for (const key of lost) console.log(`  lost: ${key}`);
  if (lost.length > 0) process.exitCode = 1;
}

const [dump, trace] = process.argv.slice(2);
if (dump !== undefined && trace !== undefined) await measureAccuracy(dump, trace);
else for (const functions of [25_000, 100_000]) measureSpeed(functions);
