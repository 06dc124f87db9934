import { expect } from 'chai';
import { generateGraph } from '../../lib/fuzz/generate/graph.js';
import { FaultTarget } from '../../lib/fuzz/faults/fault.js';
import { Random } from '../../lib/common/random.js';
import type { Block } from '../../lib/il/block.js';
import { parsePrintedType } from '../../lib/il/compile-type.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { Instruction, Use } from '../../lib/il/instruction.js';
import { linkGraph } from '../../lib/il/link.js';
import { opcodeNamed } from '../../lib/il/opcodes/table.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { reachedWithout } from './oracle.js';

/** The definition: walk back from a place to where the object is made, and meet no call. */
function isFresh(object: Instruction, block: Block, end: number, seen = new Set<string>()): boolean {
  const key = `${object.result!.name} ${block.name} ${end}`;
  if (seen.has(key)) return true;
  seen.add(key);
  const atEnd = (each: Instruction, from: Block) => isFresh(each, from, from.body.length, seen);
  for (const instruction of block.body.slice(0, end).reverse()) {
    if (instruction === object) return true;
    if (instruction.opcode.name === 'StaticCall') return false;
  }
  if (block.initialDefinitions.includes(object)) return false;
  return block.predecessors.every((from, at) =>
    atEnd(
      object.block === block && object.inputs.length > 0 ? object.inputs[at]!.value.definition! : object,
      from,
    ),
  );
}

/** Keeps a generated graph's control flow, and fills it with allocations, calls, phis and stores with no barrier. */
function refill(graph: FlowGraph, random: Random): void {
  const target = new FaultTarget(random, graph);
  graph.facts.add('no_deopt_ids');
  const old = target.constant();
  const stored = Object.assign(target.define('LoadThread'), { type: parsePrintedType('Object') });
  const add = (list: Instruction[], opcode: string) => list.unshift(target.define(opcode));
  const entry = graph.entry.entrySuccessors.find(({ kind }) => kind !== 'catch')!;
  entry.body.unshift(stored);
  for (const block of graph.blocks) {
    const jump = block.body.at(-1);
    block.environment = undefined;
    if (jump === undefined) continue;
    jump.environment = undefined;
    for (const use of jump.inputs) use.value = old;
    [block.phis, block.body] = [[], block === entry ? [stored, jump] : [jump]];
    if (block.kind === 'join') random.some(2, () => add(block.phis, 'Phi'));
    random.some(2, () => add(block.body, random.oneIn(4) ? 'StaticCall' : 'AllocateRecord'));
  }
  linkGraph(graph);
  const objectsAtEndOf = (block: Block) =>
    graph.blocks
      .filter((home) => home === block || !reachedWithout(graph, home).has(block))
      .flatMap(({ phis, body }) => [...phis, ...body])
      .filter(({ opcode }) => opcode.name === 'Phi' || opcode.name === 'AllocateRecord');
  const anyObjectAt = (block: Block) => new Use(random.pickOrNone(objectsAtEndOf(block))?.result ?? old);
  for (const block of graph.blocks) {
    for (const phi of block.phis) phi.inputs.push(...block.predecessors.map(anyObjectAt));
    if (block.body.length === 0 || (block !== entry && reachedWithout(graph, entry).has(block))) continue;
    const store = new Instruction(opcodeNamed('StoreField'), [anyObjectAt(block), new Use(stored.result!)]);
    store.attributes.emit_barrier = false;
    block.body.splice(-1, 0, store);
  }
  linkGraph(graph);
}

describe('the search for missing write barriers', () => {
  it('agrees with a walk along every path', () => {
    const counts = { fresh: 0, old: 0 };
    for (let seed = 0; seed < 300; seed++) {
      const graph = generateGraph(seed, { style: 'vm', blocks: 16 });
      refill(graph, Random.seeded(seed, 1));
      const expected = graph.blocks.filter((block) => {
        const store = block.body.at(-2);
        if (store?.opcode.name !== 'StoreField') return false;
        const isOld = !isFresh(store.inputs[0]!.value.definition!, block, block.body.length - 2);
        counts[isOld ? 'old' : 'fresh']++;
        return isOld;
      });
      const found = verifyGraph(graph).diagnostics.map(({ rule, block }) => `${rule} ${block}`);
      expect(found, `seed ${seed}`).to.have.members(
        expected.map(({ name }) => `missing-write-barrier ${name}`),
      );
    }
    expect(Math.min(counts.fresh, counts.old)).to.be.above(200);
  });
});
