import { expect } from 'chai';
import { computeLoops } from '../../lib/analysis/loops.js';
import { instructionsOf } from '../../lib/il/block.js';
import { COST_CLASSES, Costs } from '../../lib/query/costs.js';
import { graphWith } from '../compare/graphs.js';
import { corpusGraph, corpusGraphs } from '../support/corpus.js';

describe('costs', () => {
  const classes = {
    'v3 <- BoxInt64(v2) T{<:int}': 'allocation boxing',
    'v3 <- BoxInt64(v2) T{_Smi}': '',
    'v3 <- BoxInt64(v2) [0, 255]': '',
    'v3 <- BoxInt64(v2) [0, 4294967295]': 'allocation boxing',
    'v3 <- Box(v2) T{_Double}': 'allocation boxing',
    'v3 <- UnboxInt64(v2) int64': 'boxing',
    'v3 <- UnboxInt64(v2 T{_Smi}) int64': '',
    'v3 <- LoadStaticField(table, CallsInitializer)': 'call initializer',
    'v3 <- LoadStaticField(table)': '',
    'v3 <- AllocateObject(cls=P)': 'allocation call',
    'v4 <- LoadField(v2 . y)\nStoreField(v2 . x = v4)': 'write-barrier',
    'StoreField(v2 . x = v2)': '',
    'StoreField(v2 . x = v1)': '',
    'v4 <- LoadField(v2 . y)\nStoreField(v2 . x = v4 <int64>)': '',
    'v4 <- LoadField(v2 . y)\nStoreField(v2 . x = v4, NoStoreBarrier)': '',
    'CheckWritable(v2)': 'writable-check',
    'v4 <- LoadClassId(v2)\nv5 <- BinarySmiOp(-, v4, v1)\nv3 <- RelationalOp(<, v5, v1)': 'type-check',
    'v3 <- LoadClassId(v2)': '',
  };
  for (const [text, expected] of Object.entries(classes)) {
    it(`of ${text.split('\n').at(-1)} are: ${expected || 'none'}`, () => {
      const graph = graphWith(`${text}\nDartReturn(v2)`);
      const instruction = graph.blocks[1].body.at(-2)!;
      const costs = new Costs(graph);
      expect(COST_CLASSES.filter((name) => costs.has(instruction, name) !== 'no').join(' ')).to.equal(
        expected,
      );
    });
  }

  for (const sdk of ['3.12.1', '2.17.6']) {
    it(`account for every call in the machine code of ${sdk}`, () => {
      const unexplained: string[] = [];
      let barriers = 0;
      for (const graph of corpusGraphs(`dumps/dart-${sdk}/aot-disassembly.txt.gz`)) {
        const costs = new Costs(graph);
        for (const instruction of graph.blocks.flatMap(instructionsOf)) {
          const calls = instruction.code?.some(
            ({ kind, text }) => kind === 'instruction' && text.startsWith('call'),
          );
          const answers = (['call', 'allocation', 'write-barrier', 'type-check'] as const).map((name) =>
            costs.has(instruction, name),
          );
          if (answers[2] === 'yes') barriers++;
          if (calls ? answers.every((answer) => answer === 'no') : answers[2] === 'yes') {
            unexplained.push(`${graph.name} ${instruction.opcode.name}`);
          }
        }
      }
      expect(unexplained).to.deep.equal([]);
      expect(barriers).to.be.above(0);
    });
  }
});

describe('a loop', () => {
  it('has the same blocks in text as in JSON, which lists the targets of its jump tables', () => {
    const sizes = ['txt', 'jsonl'].map((format) => {
      const graph = corpusGraph(`dumps/corners/aot-3.12.1.${format}.gz`, { function: 'cornerTwoJumpTables' });
      const forest = computeLoops(graph);
      return forest.blocksOf(forest.outermost[0]).length;
    });
    expect(sizes).to.deep.equal([47, 47]);
  });
});

describe('in JSON, which does not say what throws to a catch,', () => {
  it('a loop beside a try is not in doubt', () => {
    const graph = corpusGraph('dumps/corners/aot-3.12.1.jsonl.gz', { function: 'cornerTryAfterBranch' });
    const costs = new Costs(graph);
    expect(graph.blocks.flatMap(instructionsOf).filter((each) => costs.inLoop(each).isInDoubt)).to.deep.equal(
      [],
    );
  });
});
