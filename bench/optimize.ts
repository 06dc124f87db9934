/*
 * Compares gvn and licm with the VM's own CSE and LICM, on a dump made with --compiler-passes='*CSE,*LICM'.
 *
 *   npm run bench -- optimize [DUMP] [--list] [--trust-names]
 *
 * --list prints each definition that only one side removed or moved. --trust-names is as for `dartil opt`.
 */
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { eachInstruction, type FlowGraph } from '../lib/il/graph.js';
import type { Instruction } from '../lib/il/instruction.js';
import { readGraphs } from '../lib/dump/read.js';
import { gvn } from '../lib/optimize/gvn.js';
import { licm } from '../lib/optimize/licm.js';
import type { Pass } from '../lib/optimize/pass.js';
import { BUILT_IN_PASSES } from '../lib/optimize/passes.js';
import { optimizeGraph } from '../lib/optimize/pipeline.js';
import { timed } from './timed.js';

type Changed = (before: Instruction, after: Instruction | undefined) => boolean;

const {
  values: flags,
  positionals: [file = fileURLToPath(new URL('../corpus/passes/whole-cse-licm.txt.gz', import.meta.url))],
} = parseArgs({
  options: { list: { type: 'boolean' }, 'trust-names': { type: 'boolean' } },
  allowPositionals: true,
});

function definitionsOf(graph: FlowGraph): Map<string, Instruction> {
  const definitions = new Map<string, Instruction>();
  eachInstruction(graph, (instruction) => {
    if (instruction.result?.kind === 'ssa') definitions.set(instruction.result.name, instruction);
  });
  return definitions;
}

function printTally(title: string, tally: Map<string, number>): void {
  const rows = [...tally].sort((a, b) => b[1] - a[1]).map(([op, count]) => `${op} ${count}`);
  console.log(`  ${title}: ${rows.join(', ') || 'none'}`);
}

function compare(
  graphs: readonly FlowGraph[],
  vmPass: string,
  pass: Pass,
  verb: string,
  changed: Changed,
): void {
  const tallies = { 'only the VM': new Map<string, number>(), 'only dartil': new Map<string, number>() };
  let byVm = 0;
  let byBoth = 0;
  let optimized = 0;
  let count = 0;
  graphs.forEach((before, index) => {
    const after = graphs[index + 1];
    if (before.pass !== `Before ${vmPass}` || after?.pass !== `After ${vmPass}`) return;
    const { graph, outcome, remarks } = optimizeGraph(before, [pass], { trustNames: flags['trust-names'] });
    count++;
    if (outcome === 'optimized') optimized++;
    const [theirs, ours] = [definitionsOf(after), definitionsOf(graph)];
    for (const [name, definition] of definitionsOf(before)) {
      if (definition.opcode.classes.has('constant')) continue;
      const [vmDid, weDid] = [changed(definition, theirs.get(name)), changed(definition, ours.get(name))];
      if (vmDid) byVm++;
      if (vmDid && weDid) byBoth++;
      if (vmDid === weDid) continue;
      const side = vmDid ? 'only the VM' : 'only dartil';
      const op = definition.opcode.name;
      tallies[side].set(op, (tallies[side].get(op) ?? 0) + 1);
      if (!flags.list) continue;
      const why = remarks.findLast(({ value }) => value === name)?.message ?? '';
      console.log(
        [side, pass.name, before.name, name, op, definition.attributes.slot?.name ?? '', why].join('\t'),
      );
    }
  });
  const share = ((100 * byBoth) / byVm).toFixed(1);
  console.log(
    `${pass.name}: ${verb} ${byBoth} of the ${byVm} definitions that ${vmPass} ${verb} (${share}%)`,
  );
  console.log(`  ${optimized} of ${count} graphs were rewritten and verify`);
  for (const [side, tally] of Object.entries(tallies)) printTally(side, tally);
}

const bytes = readFileSync(file);
const { graphs } = readGraphs(file.endsWith('.gz') ? gunzipSync(bytes) : bytes);

// First, so that the time includes warming up.
const inputs = graphs.filter(({ pass }) => pass === 'Before CSE');
const [, seconds] = timed(() => inputs.forEach((graph) => optimizeGraph(graph, BUILT_IN_PASSES)));
const [, baseline] = timed(() => inputs.forEach((graph) => optimizeGraph(graph, [])));

compare(graphs, 'CSE', gvn, 'removed', (_before, after) => after === undefined);
compare(
  graphs,
  'LICM',
  licm,
  'moved',
  (before, after) => after !== undefined && after.block!.id !== before.block!.id,
);
console.log(
  `gvn,licm,dce on ${inputs.length} graphs: ${seconds.toFixed(2)} s of CPU, ` +
    `${(seconds / baseline).toFixed(1)} times that of copying and verifying once`,
);
