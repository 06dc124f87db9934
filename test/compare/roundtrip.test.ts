import { expect } from 'chai';
import { firstDifference } from '../../lib/compare/equality.js';
import { countUnknownOpcodes, roundTrip, type Serializer } from '../../lib/compare/roundtrip.js';
import { serializeGraph } from '../../lib/formats/sexp/write.js';
import { generateGraph } from '../../lib/fuzz/generate/graph.js';
import { cloneGraph } from '../../lib/il/clone.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { readGraphs } from '../../lib/dump/read.js';
import { entryOf, listNode, type SExp, type SList, tagOf } from '../../lib/sexp/tree.js';
import { graphText, sexpGraph } from '../formats/sexp/support.js';
import { corpusBytes, corpusFiles, corpusGraphs } from '../support/corpus.js';

const derived = () => corpusFiles('dumps/sexp-derived').flatMap((file) => corpusGraphs(file));

/** A serializer with a fault: `change` is applied to every list. */
function faulty(change: (list: SList) => SExp): Serializer {
  const rewrite = (node: SExp): SExp =>
    node.kind === 'list'
      ? change(
          listNode(
            node.elements.map(rewrite),
            node.entries.map(({ key, value }) => entryOf(key, rewrite(value))),
          ),
        )
      : node;
  return (graph) => rewrite(serializeGraph(graph)) as SList;
}

function losing(name: string): Serializer {
  return faulty((list) =>
    listNode(
      list.elements,
      list.entries.filter(({ key }) => key !== name),
    ),
  );
}

function eachList(node: SExp, visit: (list: SList) => void): void {
  if (node.kind !== 'list') return;
  visit(node);
  for (const child of [...node.elements, ...node.entries.map(({ value }) => value)]) eachList(child, visit);
}

describe('roundTrip', () => {
  it('finds the S-expression corpus identical and valid, with no unknown opcode', () => {
    const unknown = new Map<string, number>();
    const results = derived().map((graph) => {
      countUnknownOpcodes(graph, unknown);
      return roundTrip(graph);
    });
    expect(results.map(({ mismatch, verdict }) => mismatch ?? verdict)).to.deep.equal(
      Array(11).fill('valid'),
    );
    expect(unknown.size).to.equal(0);
  });

  it('finds broken, partial and generated graphs identical', () => {
    const files = ['faults', 'pastes', 'damaged'].flatMap(corpusFiles);
    const graphs = files.flatMap((file) => readGraphs(corpusBytes(file)).graphs);
    for (let seed = 0; seed < 200; seed++) graphs.push(generateGraph(seed));
    const results = graphs.map((graph) => roundTrip(graph));
    expect(results.flatMap(({ mismatch }) => mismatch?.message ?? [])).to.deep.equal([]);
    expect(new Set(results.map(({ verdict }) => verdict)).size).to.equal(3);
  });

  it("places the verifier's findings in the input", () => {
    const { diagnostics } = roundTrip(sexpGraph(graphText({ end: '\n\n(Return v9)' })));
    expect(diagnostics[0]).to.include({ rule: 'undefined-value', line: 6, column: 9 });
  });

  it('notices the loss of any one key', () => {
    const holders = new Map<string, Set<FlowGraph>>();
    const generated = Array.from({ length: 200 }, (_, seed) => generateGraph(seed, { blocks: 6 }));
    for (const graph of [...derived(), ...generated]) {
      eachList(serializeGraph(graph), ({ entries }) => {
        for (const { key } of entries) holders.set(key, (holders.get(key) ?? new Set()).add(graph));
      });
    }
    expect(holders.size).to.be.above(120);
    // In some graphs a key says nothing new: a block's type may follow from Entries and the Gotos.
    const unnoticed = [...holders].filter(([key, graphs]) =>
      [...graphs].every((graph) => roundTrip(graph, losing(key)).mismatch === undefined),
    );
    expect(unnoticed.map(([key]) => key)).to.deep.equal([]);
  });

  const without = (tag: string, index: number) =>
    faulty((list) =>
      tagOf(list) === tag ? listNode(list.elements.toSpliced(index, 1), list.entries) : list,
    );
  const losses: [string, Serializer, RegExp][] = [
    ['a type', losing('nullable'), /^B0\.initialDefinitions\[1\]\.type\.nullable$/],
    [
      'a type at a use',
      faulty((list) => (tagOf(list) === 'value' ? list.elements[1]! : list)),
      /inputs\[0\]\.type$/,
    ],
    ['a range bound', without('Range', 2), /range\.max/],
    ['an outer frame', losing('outer'), /environment\.outer$/],
    [
      'an environment entry',
      faulty((list) => (tagOf(list) === 'v2' ? listNode(list.elements.slice(0, -1), list.entries) : list)),
      /entries\[3\]$/,
    ],
    ['a phi input', without('Phi', 2), /phis\[0\]\.inputs\[1\]$/],
    ['a pool constant', without('Constants', 2), /^B0\.initialDefinitions\[1\]/],
    ['a list element', without('TypeArguments', 1), /types\[0\]$/],
    ['an instruction', without('Block', 2), /^B1\.body\[0\]\.opcode$/],
    ['a block', without('FlowGraph', 5), /^blocks\[2\]$/],
  ];
  for (const [what, serialize, path] of losses) {
    it(`gives the path to ${what} that is lost, and a diff`, () => {
      const { mismatch, diagnostics } = roundTrip(
        corpusGraphs('dumps/sexp-derived/loop.sexp')[0]!,
        serialize,
      );
      expect(mismatch?.path).to.match(path);
      expect(mismatch?.diff).to.match(/^--- original\n\+\+\+ read back\n@@.*^-/ms);
      expect(diagnostics[0]).to.include({ severity: 'error', rule: 'roundtrip' });
    });
  }

  it('notices text that cannot be read', () => {
    const { mismatch } = roundTrip(sexpGraph(graphText({})), without('Return', 1));
    expect(mismatch).to.include({ stage: 'read' });
    expect(mismatch?.message).to.contain('Return takes 1 input');
  });

  it('notices a second text that is not the first', () => {
    let trips = 0;
    const reorder = faulty((list) => listNode(list.elements, list.entries.toReversed()));
    const { mismatch } = roundTrip(sexpGraph(graphText({})), (graph) =>
      (trips++ === 0 ? serializeGraph : reorder)(graph),
    );
    expect(mismatch).to.include({ stage: 'text', path: 'line 6' });
  });

  it('notices a field that is dropped on both trips, by the input tree', () => {
    const graph = sexpGraph(graphText({ end: '(Return v0 { token_pos 7 })' }));
    // As a deserializer that skips the key would leave it.
    graph.blocks[1]!.body[0]!.tokenPosition = undefined;
    expect(roundTrip(graph).mismatch).to.equal(undefined);
    const { mismatch } = roundTrip(graph, losing('token_pos'));
    expect(mismatch).to.include({ stage: 'tree', path: '4:Block/2:Return/token_pos' });
    expect(mismatch?.diff).to.contain('-  (Return v0 { token_pos 7, })');
  });

  it('takes spellings that mean the same as the same', () => {
    const body = `(def _ (PolymorphicInstanceCall (value v2 { inherit_type false })
      { args_len 1, function_name "", targets (((5 5) (Function a:b::g))), deopt_id -1 }))
      (def v3 (Constant (Instance 9 (Fields))) { range (Range 1 1) })`;
    expect(roundTrip(sexpGraph(graphText({ body }))).mismatch).to.equal(undefined);
  });
});

describe('firstDifference', () => {
  const withConstant = (value: string) => sexpGraph(graphText({ pool: `(def v3 ${value})` }));

  it('ignores offsets and the order of fields', () => {
    const [a, b] = ['(Instance 9 (Fields { x NaN, y v0 }))', ' (Instance 9 (Fields { y v0, x NaN }))'].map(
      withConstant,
    );
    expect(firstDifference(a!, b!)).to.equal(undefined);
  });

  it('sees a member of a set that only one side has', () => {
    const graph = withConstant('1');
    const copy = cloneGraph(graph);
    copy.facts.add('aot');
    expect([firstDifference(graph, copy)?.path, firstDifference(copy, graph)?.path]).to.deep.equal([
      'facts',
      'facts',
    ]);
  });

  it('sees a change to any field of a block, an instruction, a use or a value', () => {
    const text = 'B1[join]:2 pred(B1)\n    Branch if v3 <- StrictCompare:4(===, v1, v2) goto (2, 3)\n';
    const read = () => readGraphs(text).graphs[0]!;
    const branchOf = (graph: FlowGraph) => graph.blocks[0]!.body[0]!;
    const parts = [
      (graph: FlowGraph) => graph.blocks[0]!,
      branchOf,
      (graph: FlowGraph) => branchOf(graph).comparison!,
      (graph: FlowGraph) => branchOf(graph).comparison!.result!,
      (graph: FlowGraph) => branchOf(graph).inputs[1]!,
      (graph: FlowGraph) => branchOf(graph).inputs[1]!.value,
    ];
    const unseen = parts.flatMap((partOf) =>
      Object.entries(partOf(read())).flatMap(([field, value]) => {
        const changed = read();
        Object.assign(partOf(changed), {
          [field]: Array.isArray(value) ? [...value, { id: -1 }] : { name: '?' },
        });
        return firstDifference(read(), changed) === undefined ? field : [];
      }),
    );
    expect(new Set(unseen)).to.deep.equal(
      new Set(['offset', 'index', 'predecessors', 'block', 'definition']),
    );
  });

  it('names an input before an attribute', () => {
    const [a, b] = ['v1 . x', 'v5 . y'].map(
      (load) => readGraphs(`B1[target]\n    v2 <- LoadField(${load})\n`).graphs[0]!,
    );
    expect(firstDifference(a!, b!)?.path).to.equal('B1.body[0].inputs[0].value.id');
  });

  it('tells 0.0 from -0.0', () => {
    const path = 'B0.initialDefinitions[1].attributes.value.value';
    expect(firstDifference(withConstant('0.0'), withConstant('-0.0'))).to.deep.equal({
      path,
      a: '0',
      b: '-0',
    });
  });

  it('sees an attribute that only the second has, even one called offset', () => {
    const graph = withConstant('1');
    const copy = cloneGraph(graph);
    copy.blocks[1]!.body[0]!.attributes.offset = 8;
    expect(firstDifference(graph, copy)).to.deep.equal({
      path: 'B1.body[0].attributes.offset',
      a: 'nothing',
      b: '8',
    });
  });
});
