import { expect } from 'chai';
import { sourceOf } from '../../lib/diagnostics/source.js';
import { readSexp } from '../../lib/formats/sexp/read.js';
import { textGraph } from '../support/text.js';

/** The graph of a text dump or of an S-expression. */
export function graphOf(text: string) {
  if (!text.startsWith('(')) return textGraph(text);
  const { graph, diagnostics } = readSexp(sourceOf(text));
  expect(diagnostics).to.deep.equal([]);
  return graph!;
}

/** `text` after replacing each `before` of a flat list of pairs, which must occur, by its `after`. */
export function edit(text: string, ...pairs: string[]) {
  let edited = text;
  for (let at = 0; at < pairs.length; at += 2) {
    expect(edited).to.include(pairs[at]);
    edited = edited.replace(pairs[at], () => pairs[at + 1]);
  }
  return edited;
}

const framed = (pass: string, blocks: string) =>
  `*** BEGIN CFG\n${pass}\n==== file:///a.dart_::_f (RegularFunction)${blocks}*** END CFG\n`;

// These graphs are model-written, in the forms that the VM prints.

export const DIAMOND = framed(
  'After CSE',
  `
B0[graph]:0 {
      v0 <- Constant(#null) T{Null?}
      v1 <- Constant(#1) [1, 1] T{_Smi}
}
B1[function entry]:2 {
      v2 <- Parameter(0 @rdi)
} env={ v2 }
    Branch if StrictCompare:4(===, v2, v0) goto (2, 3)
B2[target]:6
    v3 <- LoadField(v2 . next)
    v4 <- StaticCall:8( g<0> v3, v2) env={ v0, v3, v2 }
    goto:10 B4
B3[target]:12
    v5 <- InstanceCall:14( h<0>, v2 IC[2: _Smi@0150898 cnt:3 trgt:'int.h' | Duck cnt:5 trgt:'Duck.h']) env={ v2 }
    goto:16 B4
B4[join]:18 pred(B2, B3) {
      v6 <- phi(v4, v5) alive
} env={ v6 }
    DartReturn:20(v6)
`,
);

export const TRY = framed(
  'After CSE',
  `
B0[graph]:0 {
      v0 <- Constant(#null)
}
B1[function entry]:2
    RecordCoverage()
    goto:4 B2
B2[try_entry try_idx 0]:6 try_body:[B3] catches:[B4] pred(B1)
B3[join try_idx 0]:8 pred(B2)
    v1 <- StaticCall:10( g<0> )
    DartReturn:12(v1)
B4[catch catch_try_index 0] {
      v2 <- Parameter(1 @rax)
}
    DartReturn:14(v2)
`,
);

export const FINAL = framed(
  'After AllocateRegisters',
  `
  0: B0[graph]:0 {
      v0 <- Constant(#null) T{Null?}
      v1 <- UnboxedConstant(#1) [1, 1] int64
}
  2: B1[function entry]:2 {
      v2 <- Parameter(0 @rdi) T{<:Uint8List}
}
  4:     v3 <- AllocateObject:4(cls=Box) T{Box} env={ v2 [rdi], v0 [C] }
  6:     v4 <- LoadField(v2 . PointerBase.data, MayLoadInnerPointer) untagged
  8:     v5 <- LoadIndexed([_Uint8List] v4, v1) int64
 10:     v6 <- BinaryInt64Op(+ [tr], v5, v1) int64
 12:     MoveArgument(sp[0] <- v3)
 14:     v7 <- StaticCall:6( g<0> v6, v3)
 16:     DartReturn:8(v7)
`,
);

export const UNOPTIMIZED = framed(
  'Unoptimized Compilation',
  `
B0[graph]:0
B1[function entry]:2
    t0 <- LoadLocal(a @2)
    t1 <- LoadLocal(b @1)
    t2 <- Constant(#true)
    Branch if StrictCompare:4(===, t1, t2) goto (2, 3)
B2[target]:6
    t1 <- Constant(#1)
    DropTemps(1)
    goto:8 B4
B3[target]:10
    goto:12 B4
B4[join]:14 pred(B2, B3)
    DartReturn:16(t0)
`,
);

export const SEXP = `(FlowGraph package:a/a.dart::f
 (Constants (def v0 null) (def v1 (ImmutableList v0))
  (def v7 (Type (Class 900) { hash 11, type_args (TypeArguments (TypeRef { hash 11, })), })))
 (Entries (Normal B1 (def v2 (Parameter 0 { param_offset 0, representation Tagged, })) { block_type Normal, }))
 (Block B1
  (def v3 (BooleanNegate v2 { token_pos 5, inlining_id 0, }))
  (def v4 (InstanceCall v2 v3 { args_len 2, interface_target v0, tearoff_interface_target v0, function_name "+",
   checked_arg_count 2, token_pos 9, inlining_id 0,
   ic_data (ICData (53 53 { count 4, target (Function dart:core:int:+), }) (53 54 { target (Function dart:core:int:+), })), }))
  (Return v4)
  { block_type Normal, })
 { deopt_id 0, })`;

export const PUSHES = framed(
  'After Optimizations',
  `
B0[graph]:0 {
      v0 <- Constant(#null)
}
B1[function entry]:2 {
      v2 <- Parameter(0)
}
    PushArgument(v2)
    Branch if StrictCompare:4(===, v2, v0) goto (2, 3)
B2[target]:6
    goto:8 B4
B3[target]:10
    goto:12 B4
B4[join]:14 pred(B2, B3)
    StaticCall:16( print<0> v2)
    Return:18(v0)
`,
);

/** Fills the line that holds `marker` up to the VM's buffer, as if it had been cut after `kept`. */
export function cutLine(text: string, marker: string, kept: string, filler: string) {
  const line = text.split('\n').find((each) => each.includes(marker))!;
  return edit(text, line, kept.padEnd(3999, filler));
}
