import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { firstDifference } from '../../../lib/compare/equality.js';
import { roundTrip } from '../../../lib/compare/roundtrip.js';
import { writeSexp } from '../../../lib/formats/sexp/write.js';
import { generateGraph } from '../../../lib/fuzz/generate/graph.js';
import { Block } from '../../../lib/il/block.js';
import { EMPTY_IC_DATA } from '../../../lib/il/feedback.js';
import type { FlowGraph } from '../../../lib/il/graph.js';
import { Environment, Instruction, Use } from '../../../lib/il/instruction.js';
import { linkGraph } from '../../../lib/il/link.js';
import { opcodeNamed } from '../../../lib/il/opcodes/table.js';
import { Value } from '../../../lib/il/value.js';
import { formatSexps } from '../../../lib/sexp/format.js';
import { LAYOUTS } from '../../../lib/sexp/print.js';
import { verifyGraph } from '../../../lib/verify/verify.js';
import { corpusFiles, corpusGraphs, corpusText } from '../../support/corpus.js';
import { graphText, sexpGraph } from './support.js';

describe('writing S-expressions', () => {
  for (const name of ['loop', 'try-catch', 'constants']) {
    it(`gives back ${name}.sexp byte for byte, from the model`, () => {
      const file = `dumps/sexp-derived/${name}.sexp`;
      expect(
        corpusGraphs(file)
          .map((graph) => writeSexp(graph, 'pretty'))
          .join(''),
      ).to.equal(corpusText(file));
    });
  }

  it("keeps a graph from any of the VM's dialects in the late-2020 one", () => {
    const graphs = corpusFiles('dumps/sexp-derived').flatMap((file) => corpusGraphs(file));
    expect(graphs.filter((graph) => !writeSexp(graph).includes('dartil_format'))).to.have.length(11);
  });

  it('writes what fmt would, in every layout', () => {
    for (let seed = 0; seed < 20; seed++) {
      const graph = generateGraph(seed);
      for (const layout of LAYOUTS)
        expect(formatSexps(writeSexp(graph, 'compact'), layout).text).to.equal(writeSexp(graph, layout));
    }
  });

  it('writes the examples of the manual as they stand there', () => {
    const manual = readFileSync(new URL('../../../docs/sexp-format.md', import.meta.url), 'utf8');
    const examples = [...manual.matchAll(/^\(FlowGraph \S+ \{.*?\n(?=```)/gms)].map(([text]) => text);
    expect(examples).to.have.length.above(1);
    for (const text of examples)
      expect(roundTrip(sexpGraph(text))).to.include({ text: text.trimEnd(), verdict: 'valid' });
  });

  const v2 = (graph: FlowGraph) => graph.blocks[1]!.initialDefinitions[0]!.result!;
  const body = (graph: FlowGraph) => graph.blocks[1]!.body;
  const add = (graph: FlowGraph, opcode: string, inputs: number, fields: Partial<Instruction> = {}) => {
    const uses = Array.from({ length: inputs }, () => new Use(v2(graph)));
    body(graph).unshift(Object.assign(new Instruction(opcodeNamed(opcode), uses), fields));
  };
  const addBlock = (graph: FlowGraph, id: number, fields: Partial<Block>) =>
    graph.blocks.push(Object.assign(new Block(id), fields));
  const parameter = () => [
    Object.assign(new Instruction(opcodeNamed('Parameter')), { result: new Value('ssa', 9) }),
  ];

  // Each changes a plain graph, and gives what its text must then hold.
  const extensions: [string, (graph: FlowGraph) => unknown][] = [
    ['(FlowGraph "a b"', (graph) => (graph.name = 'a b')],
    ['(FlowGraph ""', (graph) => (graph.name = '')],
    ['missing ("its end")', (graph) => graph.missing.push('its end')],
    ['(SlowPaths\n  ("slow"))', (graph) => (graph.slowPaths = [{ kind: 'comment', text: 'slow' }])],
    ['(SlowPaths)', (graph) => (graph.slowPaths = [])],
    ['is_graph_entry false', (graph) => graph.blocks.shift() && (graph.entry = new Block(0))],
    ['(Block B0 { block_type Graph', (graph) => graph.entry.body.push(new Instruction(opcodeNamed('Gap')))],
    ['(Block B7 { block_type Graph', (graph) => (graph.entry.id = 7)],
    ['successors ()', (graph) => (graph.entry.entrySuccessors = [])],
    ['successors (B1 B5)', (graph) => graph.entry.entrySuccessors.push(new Block(5))],
    ['(def v9 (Parameter))', (graph) => graph.entry.initialDefinitions.push(...parameter())],
    ['(Initial', (graph) => addBlock(graph, 1, { kind: 'normal', initialDefinitions: parameter() })],
    ['(Initial', (graph) => addBlock(graph, 2, { kind: 'join', initialDefinitions: parameter() })],
    ['block_type Unknown, empty_braces true', (graph) => addBlock(graph, 2, { hasEmptyBraces: true })],
    ['(Native B1', (graph) => (graph.blocks[1]!.kind = 'native')],
    [
      'omitted ((v7 cut))',
      (graph) => (body(graph)[0]!.inputs[0]!.value = Object.assign(new Value('ssa', 7), { omission: 'cut' })),
    ],
    ['(Return _)', (graph) => (body(graph)[0]!.inputs[0]!.value = new Value('unnamed', 0))],
    ['(Return (at v0 "r 1"))', (graph) => (body(graph)[0]!.inputs[0]!.location = 'r 1')],
    ['(Return (value v0))', (graph) => (body(graph)[0]!.inputs[0]!.type = 'inherited')],
    ['deopt_id -1', (graph) => (body(graph)[0]!.deoptId = -1)],
    ['(Return)', (graph) => body(graph)[0]!.inputs.pop()],
    ['(Branch v2 v2)', (graph) => add(graph, 'Branch', 2)],
    ['(Goto v2)', (graph) => add(graph, 'Goto', 1)],
    ['(CheckSmi v2 B1)', (graph) => add(graph, 'CheckSmi', 1, { successors: [graph.blocks[1]!] })],
    ['(RelationalOp v2 v2)', (graph) => add(graph, 'RelationalOp', 2)],
    ['(SimdOp "v1" v2)', (graph) => add(graph, 'SimdOp', 1, { attributes: { kind: 'v1' } })],
    ['(AllocateObject ? v2)', (graph) => add(graph, 'AllocateObject', 1)],
    ['(LoadField ? (Slot))', (graph) => add(graph, 'LoadField', 0, { attributes: { slot: {} } })],
    [
      '(StoreField v2 (Slot 8) v2)',
      (graph) => add(graph, 'StoreField', 2, { attributes: { slot: { byteOffset: 8 } } }),
    ],
    ['stray_attributes ( { size 8, })', (graph) => add(graph, 'CheckSmi', 1, { attributes: { size: 8 } })],
    ['("def" v2)', (graph) => add(graph, 'def', 1)],
    ['(Novel v2 { text "$0 $$", })', (graph) => add(graph, 'Novel', 1, { attributes: { text: '$0 $$' } })],
    [
      '(Code (Stub "v1"))',
      (graph) => add(graph, 'Constant', 0, { attributes: { value: { kind: 'code', owner: 'v1' } } }),
    ],
    [
      '(Fields ("a b" null) { NaN null, })',
      (graph) => {
        const fields = new Map(['a b', 'NaN'].map((name) => [name, { kind: 'null' } as const]));
        add(graph, 'Constant', 0, { attributes: { value: { kind: 'instance', cid: 9, fields } } });
      },
    ],
    [
      '(ICData { is_closure_call true, deopt_reasons (CheckSmi Later), })',
      (graph) => {
        const ic_data = {
          ...EMPTY_IC_DATA,
          isClosureCall: true,
          deoptReasons: new Set(['Later', 'CheckSmi']),
        };
        add(graph, 'InstanceCall', 0, { attributes: { ic_data } });
      },
    ],
    [
      'implies_edges false',
      (graph) => {
        body(graph)[0] = new Instruction(opcodeNamed('IndirectGoto'), [new Use(v2(graph))]);
        addBlock(graph, 2, { kind: 'target' });
      },
    ],
    [
      '(IndirectGoto v2 B3 B2)',
      (graph) => {
        for (const id of [2, 3]) addBlock(graph, id, { kind: 'target' });
        body(graph)[0] = new Instruction(opcodeNamed('IndirectGoto'), [new Use(v2(graph))]);
        body(graph)[0]!.successors = graph.blocks.slice(2).reverse();
      },
    ],
    [
      'outer_frames ((v2) (v2)',
      (graph) => {
        const last = body(graph)[0]!;
        for (let depth = 0; depth < 100_000; depth++) {
          last.environment = Object.assign(new Environment([new Use(v2(graph))]), {
            outer: last.environment,
          });
        }
      },
    ],
  ];
  for (const [spelling, change] of extensions) {
    it(`gives a version to a graph with ${spelling.replace(/\s+/g, ' ')}, which comes back with its verdict`, () => {
      const graph = sexpGraph(graphText({}));
      change(graph);
      linkGraph(graph);
      const text = writeSexp(graph);
      expect(text).to.contain('dartil_format 1').and.contain(spelling);
      const copy = sexpGraph(text);
      expect(firstDifference(graph, copy)).to.equal(undefined);
      const rulesOf = (each: FlowGraph) => verifyGraph(each).diagnostics.map(({ rule }) => rule);
      expect(rulesOf(copy)).to.have.members(rulesOf(graph));
    });
  }
});
