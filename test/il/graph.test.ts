import { expect } from 'chai';
import { writeVmText } from '../../lib/formats/vm-text/write.js';
import { cloneGraph } from '../../lib/il/clone.js';
import { eachInstruction, eachUse, isUnoptimized } from '../../lib/il/graph.js';
import { Instruction } from '../../lib/il/instruction.js';
import { linkGraph } from '../../lib/il/link.js';
import { opcodeNamed } from '../../lib/il/opcodes/table.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusText } from '../support/corpus.js';
import { textGraph } from '../support/text.js';

const clean = corpusText('pastes/clean.txt');

describe('the model', () => {
  it('clones a graph so that no change reaches the original', () => {
    const graph = textGraph(clean);
    const copy = cloneGraph(graph);
    expect(writeVmText(copy)).to.equal(clean);
    eachInstruction(copy, (instruction) => {
      if (instruction.result) instruction.result.id += 100;
      delete instruction.attributes.is_truncating;
    });
    eachUse(copy, (use) => {
      use.type = undefined;
    });
    expect(writeVmText(graph)).to.equal(clean);
    expect(writeVmText(copy)).to.contain('v112 <- BinaryInt64Op(+, v106, v124) [1, v119]');
  });

  it('takes an opcode that a program made itself', () => {
    const own = { ...opcodeNamed('Redefinition'), name: 'Merge', classes: new Set(['phi'] as const) };
    const graph = textGraph(clean);
    const { body } = graph.blocks[1]!;
    body.splice(1, 0, new Instruction(Object.freeze({ ...own })), new Instruction(own));
    linkGraph(graph);
    expect(body[2]!.opcode).to.equal(own);
    expect(body.slice(1, 3).map(({ opcode }) => opcode.classes.has('phi'))).to.deep.equal([true, true]);
    expect(verifyGraph(graph).verdict).to.equal('invalid');
  });

  it('relinks after a change', () => {
    const graph = textGraph(clean);
    const [loop] = graph.blocks.splice(3, 1);
    linkGraph(graph);
    const header = graph.blocks[2]!;
    expect(header.predecessors.map(({ name }) => name)).to.deep.equal(['B1']);
    expect(header.phis[1]!.inputs[1]!.value.definition).to.equal(undefined);
    expect(loop!.isDefined).to.equal(false);
  });

  it('lets a pair define its second half', () => {
    const [pair, box] = textGraph('B1[target]:0\n(v4, v5) <- TruncDivMod(v1, v2)\nv6 <- Box(v5)\n').blocks[0]!
      .body;
    expect(box!.inputs[0]!.value.definition).to.equal(pair);
  });

  it('tells stack code from SSA with a stray temporary', () => {
    expect(isUnoptimized(textGraph('B1[target]:0\nt0 <- LoadLocal(x @1)\nDartReturn:2(t0)\n'))).to.equal(
      true,
    );
    expect(isUnoptimized(textGraph('B1[target]:0\nt0 <- CheckNull(v1)\nDartReturn:2(v1)\n'))).to.equal(false);
  });
});
