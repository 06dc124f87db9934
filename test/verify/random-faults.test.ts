import { expect } from 'chai';
import fc from 'fast-check';
import { Block } from '../../lib/il/block.js';
import { cloneGraph } from '../../lib/il/clone.js';
import { Instruction, Use } from '../../lib/il/instruction.js';
import { linkGraph } from '../../lib/il/link.js';
import { opcodeNamed } from '../../lib/il/opcodes/table.js';
import { Value } from '../../lib/il/value.js';
import { RULES } from '../../lib/diagnostics/rules.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusGraphs } from '../support/corpus.js';
import { environmentOf, instructionsIn, reachedWithout, valuesAtFault } from './oracle.js';

const RUNS = Number(process.env.DARTIL_FAULT_RUNS ?? 40);
const SSA_RULES = [
  'redefined-value',
  'undefined-value',
  'self-use',
  'use-not-dominated',
  'phi-input-not-dominated',
  'environment-not-dominated',
];

const all = (graph) => graph.blocks.flatMap(instructionsIn);
const bodies = (graph) => graph.blocks.flatMap((block) => block.body);
const named = (graph, ...names) => all(graph).filter(({ opcode }) => names.includes(opcode.name));
const values = (graph) => all(graph).flatMap(({ result }) => (result?.kind === 'ssa' ? [result] : []));
const ofKind = (graph, kind) => graph.blocks.filter((block) => block.kind === kind);
const make = (name, ...inputs) =>
  new Instruction(
    opcodeNamed(name),
    inputs.map((value) => new Use(value)),
  );
const placeOf = (instruction) => instruction.block.body.indexOf(instruction);
const remove = (instruction) => instruction.block.body.splice(placeOf(instruction), 1);
const insert = (instruction, next) => next.block.body.splice(placeOf(next), 0, instruction);
const movesBelowAnother = (graph) =>
  named(graph, 'MoveArgument').filter((move) => move.block.body[placeOf(move) - 1]?.opcode === move.opcode);
const checksOf = (call) => call.attributes.ic_data?.checks ?? [];
const setChecks = (call, checks) => (call.attributes.ic_data = { ...call.attributes.ic_data, checks });
const poolOf = (graph) => graph.entry.initialDefinitions;
const listOf = (...parts) => ({
  kind: 'list',
  elements: parts.map((value) => ({ kind: 'reference', value })),
});

/** These may or may not break SSA form. The oracle says. */
const SSA_CHANGES = {
  'an input is replaced': (graph, pick) =>
    (pick(bodies(graph).flatMap(({ inputs }) => inputs)).value = pick(values(graph))),
  'a phi input is replaced': (graph, pick) =>
    (pick(pick(named(graph, 'Phi')).inputs).value = pick(values(graph))),
  "an environment's entry is replaced": (graph, pick) =>
    (pick([...graph.blocks, ...all(graph)].flatMap(environmentOf)).value = pick(values(graph))),
  'a use is given a new name': (graph, pick) =>
    (pick(all(graph).flatMap((each) => [...each.inputs, ...environmentOf(each)])).value = new Value(
      'ssa',
      99_999,
    )),
  'an instruction is made its own input': (graph, pick) => {
    const instruction = pick(
      all(graph).filter(({ result, inputs }) => result?.kind === 'ssa' && inputs.length > 0),
    );
    pick(instruction.inputs).value = instruction.result;
  },
  'a definition is deleted': (graph, pick) => remove(pick(bodies(graph).filter(({ result }) => result))),
  'a definition takes the name of another': (graph, pick) =>
    (pick(bodies(graph).filter(({ result }) => result)).result = pick(values(graph))),
  'an instruction is moved': (graph, pick) => {
    const moved = pick(bodies(graph).filter(({ opcode }) => !opcode.isControl));
    remove(moved);
    insert(moved, pick(bodies(graph)));
  },
};

/** Each puts in a certain fault of its rule, and returns the block or the value that must be named. */
const FAULTS = {
  'duplicate-block': (graph, pick) => {
    const twin = Object.assign(new Block(pick(graph.blocks.slice(1)).id), {
      kind: 'target',
      body: [make('Stop')],
    });
    graph.blocks.push(twin);
    return twin;
  },
  'undefined-block': (graph, pick) => {
    const jump = pick(named(graph, 'Goto', 'Branch'));
    jump.successors = jump.successors.with(pick([...jump.successors.keys()]), new Block(99_999));
    return jump.block;
  },
  'missing-terminator': (graph, pick) =>
    remove(pick(bodies(graph).filter(({ opcode }) => opcode.isControl)))[0].block,
  'misplaced-terminator': (graph, pick) => {
    const next = pick(bodies(graph));
    insert(Object.assign(make('Throw'), { deoptId: 0 }), next);
    return next.block;
  },
  'successor-count': (graph, pick) => {
    const jump = pick(named(graph, 'Goto', 'Branch'));
    jump.successors = jump.successors.slice(1);
    return jump.block;
  },
  'bad-jump-target': (graph, pick) => {
    const jump = pick(named(graph, 'Goto', 'Branch'));
    jump.successors = jump.successors.with(0, pick(ofKind(graph, jump.comparison ? 'join' : 'target')));
    return jump.block;
  },
  'entry-wiring': (graph, pick) => {
    graph.entry.entrySuccessors.push(pick([...ofKind(graph, 'join'), ...ofKind(graph, 'target')]));
    return graph.entry.entrySuccessors.at(-1);
  },
  'try-wiring': (graph, pick) => {
    const block = pick(ofKind(graph, 'try'));
    block.entrySuccessors[1].catchTryIndex += 100;
    return block;
  },
  'missing-catch': (graph, pick) => {
    const block = pick(ofKind(graph, 'join').filter(({ tryIndex }) => tryIndex >= 0));
    block.tryIndex += 100;
    return block;
  },
  'predecessor-mismatch': (graph, pick) => {
    const join = pick(ofKind(graph, 'join').filter(({ declaredPredecessors }) => declaredPredecessors));
    join.declaredPredecessors[0] = pick(graph.blocks.filter((block) => !join.predecessors.includes(block)));
    return join;
  },
  'multiple-predecessors': (graph, pick) => {
    const branch = pick(named(graph, 'Branch'));
    branch.successors = branch.successors.with(
      0,
      pick(ofKind(graph, 'target').filter((block) => block !== branch.successors[0])),
    );
    return branch.successors[0];
  },
  'unreachable-block': (graph) => {
    graph.blocks.push(Object.assign(new Block(99_999), { kind: 'join', body: [make('Stop')] }));
    return graph.blocks.at(-1);
  },
  'initial-definition': (graph, pick) => {
    const stray = Object.assign(make('BooleanNegate', pick(poolOf(graph)).result), {
      result: new Value('ssa', 99_999),
    });
    graph.entry.entrySuccessors[0].initialDefinitions.push(stray);
    return stray.result;
  },
  'misplaced-phi': (graph, pick) => {
    const phi = pick(named(graph, 'Phi'));
    phi.block.phis = phi.block.phis.filter((other) => other !== phi);
    phi.block.environment = undefined;
    phi.block.body.unshift(make('RecordCoverage'), phi);
    return phi.result;
  },
  'phi-arity': (graph, pick) => {
    const phi = pick(named(graph, 'Phi'));
    phi.inputs.splice(0, pick([0, 2]), phi.inputs[0]);
    return phi.result;
  },
  'operand-count': (graph, pick) => {
    const instruction = pick(
      named(graph, 'LoadField', 'BinarySmiOp', 'BinaryInt64Op').filter(({ result }) => result),
    );
    instruction.inputs.pop();
    return instruction.result;
  },
  'bad-attribute': (graph, pick) => {
    const instruction = pick(all(graph));
    instruction.attributes.deopt_reason = 1;
    return instruction.block;
  },
  'bad-condition': (graph, pick) => {
    const branch = pick(named(graph, 'Branch'));
    branch.comparison = make('BooleanNegate');
    return branch.block;
  },
  'unexpected-result': (graph, pick) =>
    (pick(named(graph, 'Goto', 'CheckSmi', 'StoreField')).result = new Value('ssa', 99_999)),
  'non-ssa-use': (graph, pick) =>
    (pick(named(graph, 'DartReturn', 'Return')).inputs[0].value = new Value('temporary', 0)),
  'dead-phi-used': (graph, pick) => {
    const used = bodies(graph).flatMap(({ inputs }) => inputs.map(({ value }) => value.definition));
    const phi = pick(used.filter((definition) => definition?.opcode.name === 'Phi'));
    phi.attributes.is_dead = true;
    return phi.result;
  },
  'missing-argument-move': (graph, pick) => remove(pick(movesBelowAnother(graph)))[0].block,
  'location-written-twice': (graph, pick) => {
    const holder = pick(all(graph).filter(({ attributes }) => attributes.moves?.length > 0));
    const { moves } = holder.attributes;
    holder.attributes.moves = [...moves, { to: pick(moves).to, from: 'fp[-999]' }];
    return holder.block;
  },
  'unbalanced-arguments': (graph, pick) => {
    const push = pick(named(graph, 'PushArgument'));
    const last = pick(named(graph, 'Return'));
    insert(make(push.opcode.name, last.inputs[0].value), last);
    return last.block;
  },
  'stack-depth': (graph, pick) => {
    const use = pick(
      named(graph, 'StoreLocal', 'Branch')
        .flatMap(({ inputs }) => inputs)
        .filter(({ value }) => value.kind === 'temporary'),
    );
    return (use.value = new Value('temporary', use.value.id + 1));
  },
  'arguments-not-in-environment': (graph, pick) => {
    const isPlain = (use) => use?.value.definition?.opcode.name === 'Parameter';
    const call = pick(
      named(graph, 'StaticCall', 'InstanceCall').filter(
        ({ inputs, environment }) => environment && isPlain(inputs.at(-1)),
      ),
    );
    call.environment.entries.at(-1).value = pick(poolOf(graph)).result;
    return call.inputs.at(-1).value;
  },
  'representation-mismatch': (graph, pick) => {
    const isFinal = graph.pass === 'After AllocateRegisters';
    const use = pick(
      named(graph, 'BinaryInt64Op', 'BoxInt64').flatMap(({ inputs }) => (isFinal ? inputs : [])),
    );
    return (use.value = pick(
      poolOf(graph).filter(
        ({ representation }) => representation === undefined && named(graph, 'DartReturn').length > 0,
      ),
    ).result);
  },
  'return-representation': (graph, pick) => {
    const isTagged = ({ inputs }) => inputs[0].value.definition.representation === undefined;
    const returns = named(graph, 'DartReturn').filter(isTagged);
    const isFit = returns.length > 1 && graph.facts.has('representations_final');
    const unboxed = pick(poolOf(graph).filter(({ representation }) => isFit && representation));
    return (pick(returns).inputs[0].value = unboxed.result);
  },
  'constant-out-of-range': (graph, pick) => {
    const constant = pick(poolOf(graph).filter(({ range, type }) => range && type?.name === '_Smi'));
    const { min, max } = constant.range;
    const value = pick([min.value - 1n, max.value + 1n].filter((each) => each === BigInt.asIntN(63, each)));
    constant.attributes.value = { kind: 'int', value };
    return constant.result;
  },
  'missing-write-barrier': (graph, pick) => {
    const store = pick(
      named(graph, 'StoreField', 'StoreInstanceField', 'StoreIndexed').filter(({ inputs }) => {
        const [object, stored] = [inputs[0].value.definition, inputs.at(-1).value.definition];
        const isObject = stored.type?.kind === 'printed' && /^_?[A-Z]/.test(stored.type.name);
        const mayNeedNone = /Smi|Mint|Double|Null/.test(stored.type?.name) || stored.inputs.length === 0;
        return (
          ['Parameter', 'LoadField'].includes(object.opcode.name) &&
          isObject &&
          !mayNeedNone &&
          object !== stored
        );
      }),
    );
    store.attributes.emit_barrier = false;
    return store.inputs[0].value;
  },
  'smi-out-of-range': (graph, pick) => {
    const constant = pick(poolOf(graph).filter(({ type }) => type?.name === '_Smi'));
    constant.attributes.value = { kind: 'int', value: pick([2n ** 62n, -(2n ** 62n) - 1n]) };
    constant.range = undefined;
    return constant.result;
  },
  'empty-range': (graph, pick) => {
    const definition = pick(
      all(graph).filter(({ range, result }) => result && range?.min.value < range?.max.value),
    );
    definition.range = { min: definition.range.max, max: definition.range.min };
    return definition.result;
  },
  'missing-deopt-id': (graph, pick) => {
    const isJit = named(graph, 'RecordCoverage').length > 0;
    const call = pick(
      named(graph, 'StaticCall', 'InstanceCall').filter(({ block }) => isJit && block.tryIndex >= 0),
    );
    call.deoptId = undefined;
    return call.block;
  },
  'missing-inlining-id': (graph, pick) => {
    const instruction = pick(
      all(graph).filter(({ inliningId, tokenPosition }) => inliningId >= 0 && tokenPosition >= 0),
    );
    instruction.inliningId = undefined;
    return instruction.block;
  },
  'unsafe-inner-pointer': (graph, pick) => {
    const load = pick(all(graph).filter(({ attributes, result }) => attributes.inner_pointer && result));
    insert(make('AllocateObject'), load.block.body[placeOf(load) + 1]);
    return load.result;
  },
  ...cacheFaults({
    'ic-argument-count': (check) => [check, { ...check, classes: [...check.classes, 'Other'] }],
    'ic-negative-count': (check) => [{ ...check, count: -1 }],
    'ic-duplicate-check': (check) => Array(2).fill({ ...check, classes: check.classes.map(() => 7) }),
    'ic-smi-not-first': (check) => check.classes.length === 1 && [check, { ...check, classes: ['_Smi'] }],
  }),
  'not-a-constant': (graph, pick) => {
    const { result } = pick(named(graph, 'Parameter'));
    pick(poolOf(graph)).attributes.value = listOf(result);
    return result;
  },
  'constant-cycle': (graph, pick) => {
    const second = pick(poolOf(graph));
    const [first] = poolOf(graph);
    first.attributes.value = listOf(second.result);
    second.attributes.value = listOf(first.result);
    return first.result;
  },
  'unbound-type-reference': (graph, pick) => {
    const constant = pick(poolOf(graph));
    constant.attributes.value = { kind: 'type', hash: 1n, typeArguments: { kind: 'typeRef', hash: 2n } };
    return constant.result;
  },
};

function cacheFaults(changes) {
  const fault = (change) => (graph, pick) => {
    const call = pick(all(graph).filter((each) => checksOf(each).length > 0 && change(checksOf(each)[0])));
    setChecks(call, change(checksOf(call)[0]));
    return call.block;
  };
  return Object.fromEntries(Object.entries(changes).map(([rule, change]) => [rule, fault(change)]));
}

class NoSuchPlace extends Error {}

/** Changes copies of random graphs until `runs` of them have had a place for the change, and judges each. */
function eachChanged(graphs, change, judge) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: 4, numRuns: 5000 });
  let next = 0;
  const pick = (items) => {
    if (items.length === 0) throw new NoSuchPlace();
    return items[(numbers[next % numbers.length] + next++) % items.length];
  };
  const candidates = [...graphs];
  for (let run = 0; run < RUNS; ) {
    const original = pick(candidates);
    const graph = cloneGraph(original);
    let culprit;
    try {
      culprit = change(graph, pick);
    } catch (error) {
      if (!(error instanceof NoSuchPlace)) throw error;
      candidates.splice(candidates.indexOf(original), 1);
      continue;
    }
    linkGraph(graph);
    judge(
      graph,
      verifyGraph(graph).diagnostics.filter(({ severity }) => severity === 'error'),
      culprit,
    );
    run++;
  }
}

describe('faults put into real graphs at random', () => {
  let graphs;
  before(() => {
    const passes = (name, ...each) =>
      each.flatMap((pass) => corpusGraphs(`dumps/dart-3.12.1/${name}`, { pass }));
    const files = [
      'dart-3.12.1/aot-env.txt',
      'dart-3.12.1/jit.txt',
      'dart-2.17.6/aot-env.txt.gz',
      'corners/aot-3.12.1.txt.gz',
      'sexp-derived/loop.sexp',
    ];
    // The oracle knows nothing of the printer's omissions, pairs or jump tables.
    graphs = [
      ...files.flatMap((name) => corpusGraphs(`dumps/${name}`)),
      ...passes('aot-passes.txt.gz', 'CSE'),
      ...passes('jit-passes.txt.gz', 'ComputeSSA'),
    ].filter(
      (graph) =>
        graph.blocks.length < 60 &&
        verifyGraph(graph).diagnostics.length === 0 &&
        reachedWithout(graph, undefined).size === graph.blocks.length &&
        !values(graph).some(({ isPair }) => isPair),
    );
  });

  it('cover every rule that gives an error', () => {
    const errors = Object.keys(RULES).filter((rule) => RULES[rule].severity === 'error');
    expect([...SSA_RULES, ...Object.keys(FAULTS)]).to.have.members(errors);
  });

  for (const [name, change] of Object.entries(SSA_CHANGES)) {
    it(`agree with the oracle when ${name}`, () => {
      let faults = 0;
      eachChanged(graphs, change, (graph, errors) => {
        const found = new Set(
          errors.filter(({ rule }) => SSA_RULES.includes(rule)).map(({ value }) => value),
        );
        expect([...found], graph.name).to.have.members(valuesAtFault(graph));
        faults += found.size;
      });
      expect(faults).to.be.above(RUNS / 10);
    });
  }

  for (const [rule, change] of Object.entries(FAULTS)) {
    it(`trip ${rule} and nothing else, naming the culprit`, () => {
      const subjects =
        rule === 'stack-depth'
          ? // With no constant, a graph may be from Dart 3.11, and a deeper stack shows only at a later line.
            corpusGraphs('dumps/dart-3.12.1/jit-unoptimized.txt').filter(
              ({ facts }) => !facts.has('hides_stack_constants'),
            )
          : graphs;
      eachChanged(subjects, change, (graph, errors, culprit) => {
        const found = errors.map(
          (error) => `${error.rule} ${culprit instanceof Block ? error.block : error.value}`,
        );
        expect(found, `${graph.name}: ${errors.map(({ message }) => message).join('; ')}`).to.deep.equal([
          `${rule} ${culprit.name}`,
        ]);
      });
    });
  }
});
