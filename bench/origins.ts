/*
 * How many instructions of a program's packages have a Dart line, and whether the chains of inlined calls agree with
 * those that the VM records for stack traces.
 *
 *   npm run bench -- origins FILE.dart [--misses]
 */
import { increment } from '../lib/common/maps.js';
import { OPERANDS_ONLY } from '../lib/compare/details.js';
import { printInstruction } from '../lib/formats/vm-text/print.js';
import { eachInstruction, type FlowGraph } from '../lib/il/graph.js';
import type { Instruction } from '../lib/il/instruction.js';
import { chainOf, framesIn, hasWholeChain } from '../lib/il/origin.js';
import { buildProgram } from '../lib/node/build/find-build.js';
import { streamGraphs } from '../lib/node/read-inputs.js';

const [file = 'corpus/programs/tour.dart', flag] = process.argv.slice(2);

const KINDS: Record<string, (instruction: Instruction) => boolean> = {
  'bounds checks': ({ opcode }) => opcode.classes.has('bounds-check'),
  'null checks': ({ opcode }) => opcode.classes.has('null-check'),
  calls: ({ opcode }) => opcode.classes.has('call'),
  allocations: ({ opcode }) => opcode.classes.has('allocation'),
  boxes: ({ opcode }) => opcode.name.startsWith('Box'),
  arithmetic: ({ opcode }) => /^(?:Binary|Shift|Unary)/.test(opcode.name),
  loads: ({ opcode }) => opcode.classes.has('load'),
  stores: ({ opcode }) => opcode.classes.has('store'),
};

/** The VM's table gives `Function 'f':. @21Function 'g':. @7` for each stretch of code. The last line may be stale. */
function recordedChains(real: string): Set<string> {
  const table = /^Inline intervals for .*\n((?:.*\n)*?)\}/m.exec(real)?.[1] ?? '';
  const stacks = table.split('\n').map((row) => row.split("Function '").slice(1, -1));
  return new Set(
    stacks
      .filter((stack) => stack.length > 0)
      .map((stack) => stack.map((each) => /@(\d+)$/.exec(each)?.[1]).join()),
  );
}

function knownChains(graph: FlowGraph): Set<string> {
  const frames = framesIn(graph.blocks.flatMap(({ body }) => body.map(({ origin }) => origin)));
  return new Set(
    frames.map((frame) =>
      chainOf({ frame })
        .slice(1)
        .reverse()
        .map(({ line }) => line)
        .join(),
    ),
  );
}

const counts = new Map<string, number>();
const { functions } = await buildProgram(file);
const started = performance.now();
let index = 0;
for await (const { graph } of streamGraphs([file], {
  onDiagnostic: ({ message }) => console.error(message),
})) {
  const known = knownChains(graph);
  for (const chain of recordedChains(functions[index++]!.real())) {
    increment(counts, known.has(chain) ? 'agreeing' : 'other');
    if (flag !== undefined && !known.has(chain)) console.log(`chain ${chain}: ${graph.name}`);
  }
  if (graph.name.startsWith('dart:')) continue;
  eachInstruction(graph, (instruction) => {
    const { origin } = instruction;
    const isPlaced =
      origin !== undefined &&
      hasWholeChain(origin) &&
      chainOf(origin).every(({ frame, line }) => frame.file && line);
    const state = isPlaced ? (origin.isInferred ? 'inferred' : 'exact') : 'none';
    for (const kind of Object.keys(KINDS).filter((name) => KINDS[name]!(instruction))) {
      increment(counts, kind);
      increment(counts, `${kind} ${state}`);
      if (flag === undefined || state === 'exact') continue;
      const chain =
        origin &&
        chainOf(origin).map(({ frame, line }) => `${frame.function}:${frame.file ? '' : '?'}${line}`);
      console.log(
        `${kind} ${state}: ${graph.name}: ${printInstruction(instruction, { ...OPERANDS_ONLY, deoptIds: true })} ${chain?.join(' < ')}`,
      );
    }
  });
}

console.log(`${index} functions in ${((performance.now() - started) / 1000).toFixed(1)} s\n`);
console.log('| Instructions | All | Exact | Inferred |\n| --- | --- | --- | --- |');
for (const kind of Object.keys(KINDS)) {
  const all = counts.get(kind) ?? 0;
  const share = (state: string): string =>
    `${((100 * (counts.get(`${kind} ${state}`) ?? 0)) / all).toFixed(1)}%`;
  console.log(`| ${kind} | ${all} | ${share('exact')} | ${share('inferred')} |`);
}
const [agreeing = 0, other = 0] = [counts.get('agreeing'), counts.get('other')];
console.log(`\n${agreeing} of the VM's ${agreeing + other} chains of inlined calls are among dartil's`);
