import { expect } from 'chai';
import { sourceOf } from '../../lib/diagnostics/source.js';
import { readGraphs } from '../../lib/dump/read.js';
import { findFunctions } from '../../lib/program/find.js';
import { computeReachability } from '../../lib/program/reach.js';
import { readTrace } from '../../lib/program/trace.js';
import { corpusText } from '../support/corpus.js';
import { expectNoErrors } from '../support/diagnostics.js';

export function graphsOf(text: string, pass = 'all') {
  const { graphs, diagnostics } = readGraphs(text, { pass });
  expectNoErrors(diagnostics);
  return graphs;
}

export const tourTrace = () => readTrace(sourceOf(corpusText('traces/precompiler-trace.json'))).value!;

export function reachFrom(program, root: string) {
  const roots = findFunctions(program, root);
  expect(roots).to.have.length.above(0);
  return computeReachability(program, roots);
}

export const LIBRARY = 'package:a/a.dart';

/** An S-expression graph of one block. `$` stands for the library. The pool has `v0`, and `v2` is a parameter. */
export function sexp(name: string, body = '', constants = '') {
  return `(FlowGraph $:${name} (Constants (def v0 null) ${constants})
    (Entries (Normal B1 (def v2 (Parameter 0 { param_offset 0, representation Tagged }))))
    (Block B1 ${body} (Return v0) { block_type Normal }) { deopt_id 0 })\n`.replaceAll('$', LIBRARY);
}

export const call = (name: string) => `(StaticCall { args_len 0, function (Function $:${name}) })`;

export const allocate = (name: string, cid = 900) => `(AllocateObject (Class ${cid} { name $:${name} }))`;

export const send = (selector: string, keys = 'interface_target v0') =>
  `(InstanceCall v2 { args_len 1, function_name "${selector}", ${keys} })`;

/** A text graph of one block, whose name follows the library's. */
export function text(name: string, body: string[] = [], constants: string[] = [], kind = 'RegularFunction') {
  return [
    '*** BEGIN CFG',
    'After AllocateRegisters',
    `==== ${LIBRARY}_${name} (${kind})`,
    'B0[graph]:0 {',
    '  v0 <- Constant(#null) T{Null?}',
    ...constants.map((constant, index) => `  v${index + 10} <- Constant(#${constant})`),
    '}',
    'B1[function entry]:2',
    ...body.map((line) => `    ${line}`),
    '    DartReturn:8(v0)',
    '*** END CFG\n',
  ].join('\n');
}
