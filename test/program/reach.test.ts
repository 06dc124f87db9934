import { expect } from 'chai';
import fc from 'fast-check';
import { callGraphDiagram } from '../../lib/program/call-graph.js';
import { Program } from '../../lib/program/program.js';
import { computeReachability } from '../../lib/program/reach.js';
import { computeRetention } from '../../lib/program/retained.js';
import { explainReachability } from '../../lib/program/why.js';

const SIZE = 12;
const index = fc.nat(SIZE - 1);
const edges = fc.array(fc.tuple(index, index, fc.option(index, { freq: 2 }), fc.boolean()), {
  maxLength: 40,
});

function programOf(list, size = SIZE) {
  const program = new Program('graphs');
  const functions = Array.from({ length: size }, (_, id) => program.add('function', `f${id}`));
  for (const [from, to, needs, isGuess] of list) {
    program.connect(functions[from], 'call', functions[to], { needs: functions[needs ?? -1], isGuess });
  }
  program.roots.push(functions[0]);
  return program;
}

/** The definition: repeat until nothing changes. Gives the round in which each function becomes live. */
function roundsOf(list, without = -1) {
  const rounds = new Map(without === 0 ? [] : [[0, 0]]);
  for (let round = 1; round <= SIZE; round++) {
    const found = list.filter(([from, , needs]) => rounds.has(from) && (needs === null || rounds.has(needs)));
    for (const [, to] of found) if (to !== without && !rounds.has(to)) rounds.set(to, round);
  }
  return rounds;
}

const holds = (property) => fc.assert(fc.property(edges, property), { seed: 9, numRuns: 300 });

describe('the fixed point', () => {
  it('agrees with its definition, guesses included and left out', () =>
    holds((list) => {
      const result = computeReachability(programOf(list));
      const ids = (entities) => entities.map(({ id }) => id);
      expect(ids(result.live)).to.have.members([...roundsOf(list).keys()]);
      const certain = result.live.filter((entity) => !result.restsOnGuess(entity));
      expect(ids(certain)).to.have.members([...roundsOf(list.filter((edge) => !edge[3])).keys()]);
    }));

  it('gives shortest chains', () =>
    holds((list) => {
      const plain = list.map(([from, to]) => [from, to, null, false]);
      const result = computeReachability(programOf(plain));
      for (const entity of result.program.functions) {
        expect(explainReachability(result, entity)).to.have.length(
          (roundsOf(plain).get(entity.id) ?? -1) + 1,
        );
      }
    }));

  it('retains exactly what removing a function frees, and no more where edges have conditions', () =>
    holds((list) => {
      const plain = list.map(([from, to]) => [from, to, null, false]);
      for (const each of [plain, list]) {
        for (const { function: name, functions } of computeRetention(computeReachability(programOf(each)))) {
          const freed = roundsOf(each).size - roundsOf(each, Number(name.slice(1))).size;
          if (each === plain) expect(functions).to.equal(freed);
          else expect(functions).to.be.at.most(freed);
        }
      }
    }));

  it('does not explain a function by an allocation that it makes itself', () => {
    // f0 sends to f4, which needs f3 and calls it. So f3 must be reached the long way.
    const program = programOf([
      [0, 4, 3],
      [4, 3],
      [0, 1],
      [1, 2],
      [2, 3],
    ]);
    const chain = explainReachability(computeReachability(program), program.entities[3]);
    expect(chain.map((step) => step.function)).to.deep.equal(['f0', 'f1', 'f2', 'f3']);
  });

  it('prefers a certain chain to a shorter guess', () => {
    const program = programOf([
      [0, 2, null, true],
      [0, 1],
      [1, 2],
    ]);
    expect(explainReachability(computeReachability(program), program.entities[2])).to.have.length(3);
  });

  it('takes a chain of 100,000 functions', () => {
    const size = 100_000;
    const program = programOf(
      Array.from({ length: size - 1 }, (_, id) => [id, id + 1]),
      size,
    );
    const result = computeReachability(program);
    expect(explainReachability(result, program.entities.at(-1))).to.have.length(size);
    expect(computeRetention(result)[1]).to.include({ function: 'f1', functions: size - 1, keptBy: 'f0' });
  });

  it('draws a busy selector as one node, not an arrow for each pair', () => {
    const program = programOf(
      Array.from({ length: 10 }, (_, id) => [0, id + 1]),
      21,
    );
    const selector = program.add('selector', 'run');
    for (let id = 1; id <= 10; id++) {
      program.connect(program.entities[id], 'send', selector);
      program.connect(selector, 'answer', program.entities[id + 10], { isGuess: id > 7 });
    }
    const diagram = callGraphDiagram(computeReachability(program));
    expect([diagram.nodes.length, diagram.edges.length]).to.deep.equal([22, 30]);
    expect(diagram.edges.filter(({ kind }) => kind === 'weak')).to.have.length(3);
  });
});
