import { expect } from 'chai';
import { printInstruction } from '../../../lib/formats/vm-text/print.js';
import { instructionsOf } from '../../../lib/il/block.js';
import type { FlowGraph } from '../../../lib/il/graph.js';
import type { OptimizeOptions, Pass } from '../../../lib/optimize/pass.js';
import { optimizeGraph } from '../../../lib/optimize/pipeline.js';
import { textGraph } from '../../support/text.js';
import { tryPasses } from './equivalence.js';
import { PARAMETERS } from './programs.js';

/** A function with these constants and parameters. Its own values start at v20, and its blocks at B2. */
export function sketch(body: string): FlowGraph {
  return textGraph(`==== file:///a.dart_::_f (RegularFunction)
B0[graph]:0 {
      v0 <- Constant(#null) T{Null?}
      v1 <- UnboxedConstant(#0) int64
      v2 <- UnboxedConstant(#1) int64
      v3 <- Constant(#_ImmutableList len:5) T{_ImmutableList}
      v4 <- Constant(#_ImmutableList len:5) T{_ImmutableList}
      v5 <- Constant(#a) T{_OneByteString}
      v6 <- Constant(#a) T{_OneByteString}
      v7 <- Constant(#sentinel) T{Sentinel~}
}
B1[function entry]:2 {
${PARAMETERS}
      v19 <- Parameter(9) T{<:int}
      v8 <- Parameter(10) T{<:*}
      v9 <- Parameter(11) T{bool}
}
${body}
`);
}

/** A loop at B2 that counts v90 up to v17. `body` starts in B3, and ends in B3 or else in B9. */
export function loop({ before = '', header = '', body = '', jump = '' }): string {
  return `${before}
    goto:4 B2 ${jump}
B2[join]:6 pred(B1, ${body.includes('B9[') ? 'B9' : 'B3'}) {
      v90 <- phi(v1, v91) alive int64
}
${header}
    Branch if RelationalOp(<, v90, v17) goto (3, 4)
B3[target]:8
${body}
    v91 <- BinaryInt64Op(+ [tr], v90, v2) int64
    goto:10 B2
B4[target]:12
    DartReturn(v90)`;
}

/** `then`, behind a branch, for the body of a `loop`. */
export function behind(condition: string, then: string): string {
  return `Branch if ${condition} goto (5, 6)
B5[target]:14
${then}
    goto:16 B9
B6[target]:18
    goto:20 B9
B9[join]:22 pred(B5, B6)`;
}

/** Runs one pass, and checks with the evaluator that it did no harm. */
export function run(pass: Pass, body: string, options?: OptimizeOptions) {
  const input = sketch(body);
  const { outcome, graph, remarks, diagnostics } = optimizeGraph(input, [pass], options);
  expect(outcome, diagnostics.map(({ message }) => message).join('\n')).to.equal('optimized');
  expect(tryPasses(input, [pass], 16, options).problem).to.equal(undefined);
  const instructions = graph.blocks.flatMap(instructionsOf);
  return {
    /** The values, or else opcodes, that the pass acted on. */
    changed: remarks.filter(({ action }) => action !== 'kept').map(({ value, op }) => value ?? op),
    why: (value: string) => remarks.find((remark) => remark.value === value)?.message,
    blockOf: (value: string) => instructions.find(({ result }) => result?.name === value)?.block?.name,
    line: (part: string) =>
      instructions.map((each) => printInstruction(each)).find((line) => line.includes(part)),
  };
}
