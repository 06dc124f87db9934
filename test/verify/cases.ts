import type { RuleName } from '../../lib/diagnostics/rules.js';
import { cutLine, DIAMOND, edit, FINAL, graphOf, PUSHES, SEXP, TRY, UNOPTIMIZED } from './examples.js';

const diamond = (...pairs: string[]) => edit(DIAMOND, ...pairs);
const tried = (...pairs: string[]) => edit(TRY, ...pairs);
const final = (...pairs: string[]) => edit(FINAL, ...pairs);
const unoptimized = (...pairs: string[]) => edit(UNOPTIMIZED, ...pairs);
/** As Dart 3.11 prints it. */
const HIDDEN_CONSTANTS = UNOPTIMIZED.replace(/.*<- Constant.*\n/g, '');
const sexp = (...pairs: string[]) => edit(SEXP, ...pairs);
const before = (text: string, line: string, added: string) => edit(text, line, `${added}\n    ${line}`);

/** For what no reader would build: a graph whose first `opcode` instruction was changed in code. */
function changed(text: string, opcode: string, change) {
  return () => {
    const graph = graphOf(text);
    change(
      graph.blocks.flatMap((block) => block.body).find((instruction) => instruction.opcode.name === opcode),
    );
    return graph;
  };
}

const RETURN = 'DartReturn:20(v6)';
const LOAD = 'v3 <- LoadField(v2 . next)';
const CALL = 'v4 <- StaticCall:8';
const INDEXED = 'v5 <- LoadIndexed';
const MOVE = 'MoveArgument(sp[0] <- v3)';
const TWICE = 'ParallelMove rax <- rbx, rcx <- rbx, rax <- rdx';
const MANY_MOVES = Array.from({ length: 12 }, (_, at) => `fp[-${at + 1}] <- rax`).join(', ');
const SECOND_EXIT = (value: string) =>
  `Branch if StrictCompare(===, v7, v0) goto (2, 3)\nB2[target]:10\n    DartReturn:12(${value})\nB3[target]:14\n    DartReturn:8(v6)`;
/** With `lines` before the call, or with `after`, behind it. */
const inFinal = (lines: string, after = '') =>
  final(' 12:', `${lines}\n 12:`, ' 16:', `${after && `${after}\n`} 16:`);
const SPARE_TARGET = 'B9[target]:30\n    DartReturn:32(v2)\nB4[join]';
const DUCK = "Duck cnt:5 trgt:'Duck.h'";
const SMI = "_Smi@0150898 cnt:3 trgt:'int.h'";
const DART_2 = diamond('Parameter(0 @rdi)', 'Parameter(0)', RETURN, 'Return:20(v6)');
const CUT_MOVE = cutLine(DIAMOND, 'goto:16', '    ParallelMove rax <- rbx', ', rax <- rbx');
const ELIDED = diamond(LOAD, '...');
const materialized = (between: string) =>
  before(
    DIAMOND,
    LOAD,
    `v7 <- MaterializeObject(A, a: v8, b: v7)${between}\n    v8 <- MaterializeObject(B, a: v7)`,
  );

type Example = string | (() => ReturnType<typeof graphOf>);

/** For each rule: graphs that trip it and nothing else, and near misses that do not trip it and have no error. */
export const CASES: Record<RuleName, { fails: Example[]; passes: Example[] }> = {
  incomplete: {
    fails: [
      ELIDED,
      DIAMOND.slice(DIAMOND.indexOf('B2[target]')),
      DIAMOND.slice(0, DIAMOND.indexOf('B3[target]')),
    ],
    passes: [diamond('*** BEGIN CFG\n', '', '*** END CFG\n', '')],
  },
  'duplicate-block': {
    fails: [diamond('B4[join]', 'B3[target]:30\n    DartReturn:32(v2)\nB4[join]')],
    passes: [DIAMOND.replaceAll('B4', 'B40')],
  },
  'undefined-block': {
    fails: [
      diamond('goto (2, 3)', 'goto (2, 9)'),
      diamond('goto:16 B4', 'goto:16 B9'),
      tried('catches:[B4]', 'catches:[B9]'),
    ],
    passes: [edit(ELIDED, 'goto (2, 3)', 'goto (2, 9)')],
  },
  'missing-terminator': {
    fails: [
      diamond('    goto:10 B4\n', ''),
      diamond(`    ${RETURN}\n`, ''),
      diamond('goto:16 B4', 'ParallelMove rax <- rbx'),
      diamond(RETURN, 'Stop()\n    CheckSmi(v6)'),
    ],
    passes: [CUT_MOVE, diamond(RETURN, 'NewKindOfExit:20(v6)')],
  },
  'misplaced-terminator': {
    fails: [
      before(FINAL, ' 14:', 'Throw:5(v0)'),
      before(DIAMOND, LOAD, 'Throw:7(v2)'),
      diamond(RETURN, `${RETURN}\n    CheckSmi(v6)`),
    ],
    passes: [
      before(DIAMOND, LOAD, 'Deoptimize:7()'),
      before(DIAMOND, LOAD, 'Stop()'),
      diamond(RETURN, `${RETURN}\n    ...\n    CheckSmi(v6)`),
    ],
  },
  'successor-count': {
    fails: [
      changed(DIAMOND, 'Goto', (jump) => (jump.successors = [])),
      diamond('goto (2, 3)', 'goto (2)'),
      diamond(RETURN, 'igoto:(v6)'),
      diamond(RETURN, 'igoto:(v6)', 'B4[join]', 'B9[target]:30\n    igoto:(v2)\nB4[join]'),
    ],
    passes: [diamond('Branch if StrictCompare:4(===, v2, v0) goto (2, 3)', 'igoto:(v2)')],
  },
  'bad-jump-target': {
    fails: [
      diamond('goto (2, 3)', 'goto (2, 4)'),
      diamond('goto:10 B4', 'goto:10 B3'),
      diamond('goto:10 B4', 'goto:10 B1'),
    ],
    passes: [TRY, diamond('B4[join]', 'B4[join indirect]')],
  },
  'entry-wiring': {
    fails: [
      diamond(
        'B4[join]',
        'B9[osr entry]:30 stack_depth=0\n    Stop()\nB8[osr entry]:32 stack_depth=0\n    Stop()\nB4[join]',
      ),
      diamond('}\nB1[', '}\n    CheckSmi(v1)\nB1['),
      diamond('B1[function entry]:2', 'B1[target catch try_idx -1 catch_try_idx 0]'),
    ],
    passes: [diamond('B4[join]', 'B9[function entry]:30\n    DartReturn:32(v0)\nB4[join]')],
  },
  'try-wiring': {
    fails: [
      tried('catch_try_index 0', 'catch_try_index 1'),
      tried('B3[join try_idx 0]:8 pred(B2)', 'B3[target try_idx 0]:8'),
      tried('pred(B1)\n', 'pred(B1)\n    CheckSmi(v0)\n'),
    ],
    passes: [TRY.replaceAll('idx 0', 'idx 1').replace('index 0', 'index 1')],
  },
  'missing-catch': {
    fails: [diamond('B2[target]', 'B2[target try_idx 0]'), tried('B3[join try_idx 0]', 'B3[join try_idx 1]')],
    passes: [
      TRY,
      edit(ELIDED, 'B2[target]', 'B2[target try_idx 0]'),
      DART_2.replace(/\[(target|join)\]/g, '[$1 try_idx 0]'),
    ],
  },
  'predecessor-mismatch': {
    fails: ['B2', 'B1, B3', 'B3, B2', 'B2, B3, B9', 'B2, B2, B3'].map((list) =>
      diamond('pred(B2, B3)', `pred(${list})`),
    ),
    passes: [CUT_MOVE, edit(ELIDED, 'pred(B2, B3)', 'pred(B3, B9)')],
  },
  'multiple-predecessors': { fails: [diamond('goto (2, 3)', 'goto (2, 2)')], passes: [DIAMOND] },
  'unreachable-block': {
    fails: [
      diamond('B4[join]', SPARE_TARGET),
      diamond('B4[join]', 'B9[join]:30 pred(B9)\n    goto:32 B9\nB4[join]'),
    ],
    passes: [diamond('B4[join]', SPARE_TARGET, RETURN, 'igoto:(v6)')],
  },
  'initial-definition': {
    fails: [
      diamond('} env={ v2 }', '      v9 <- BooleanNegate(v2)\n} env={ v2 }'),
      diamond('}\nB1[', '      v9 <- Parameter(1)\n}\nB1['),
      before(DIAMOND, LOAD, 'v9 <- Parameter(1)'),
    ],
    passes: [before(DIAMOND, LOAD, 'v9 <- UnboxedConstant(#2) int64')],
  },
  'misplaced-phi': {
    fails: [
      before(DIAMOND, RETURN, 'CheckSmi(v6)\n    v9 <- phi(v4, v5) alive'),
      diamond('B2[target]:6', 'B2[target]:6 {\n      v9 <- phi(v2) alive\n}'),
    ],
    passes: [diamond('} env={ v6 }', '      v9 <- phi(v3, v5) dead\n}')],
  },
  'phi-arity': {
    fails: [diamond('phi(v4, v5)', 'phi(v4)'), diamond('phi(v4, v5)', 'phi(v4, v5, v5)')],
    passes: [diamond('phi(v4, v5)', 'phi(v2, v2)')],
  },

  'operand-count': {
    fails: [
      diamond(RETURN, 'DartReturn:20(v6, v6)'),
      before(DIAMOND, LOAD, 'CheckSmi()'),
      diamond('(===, v2, v0)', '(===, v2)'),
      final('v5, v1)', 'v5)'),
      final('v4, v1)', 'v4, v1, v1)'),
      changed(SEXP, 'InstanceCall', (call) => (call.attributes.args_len = 3)),
    ],
    passes: [
      before(DIAMOND, LOAD, 'CheckTomorrow(v2, v2)'),
      before(DIAMOND, LOAD, 'CheckSmi(v2 or else v99)'),
    ],
  },
  'bad-attribute': {
    fails: [
      changed(DIAMOND, 'LoadField', (load) => (load.attributes.operator = '+')),
      changed(DIAMOND, 'LoadField', (load) => (load.attributes.slot = 8)),
      changed(DIAMOND, 'StaticCall', (call) => (call.attributes.type_args_len = -1)),
      changed(DIAMOND, 'StaticCall', (call) => (call.attributes.ic_data = null)),
    ],
    passes: [changed(DIAMOND, 'LoadField', (load) => delete load.attributes.slot)],
  },
  'bad-condition': {
    fails: [diamond('StrictCompare:4(===, v2, v0)', 'BooleanNegate(v2)')],
    passes: [diamond('StrictCompare:4(===, v2, v0)', 'TestTomorrow(v2)')],
  },
  'unexpected-result': {
    fails: [before(DIAMOND, LOAD, 'v9 <- CheckSmi(v2)')],
    passes: [before(DIAMOND, LOAD, 't0 <- CheckNull:7(v2, NoSuchMethodError)')],
  },

  'redefined-value': {
    fails: [
      before(DIAMOND, RETURN, 'v3 <- BooleanNegate(v6)'),
      before(DIAMOND, RETURN, '(v8, v9) <- TruncDivMod(v6, v6)\n    v9 <- BooleanNegate(v6)'),
      diamond('} env={ v2 }', '      v0 <- Constant(#null) T{Null?}\n}'),
      edit(DART_2, '} env={ v2 }', '      v1 <- Constant(#2) T{_Smi}\n}'),
    ],
    passes: [before(DIAMOND, RETURN, '(v8, v9) <- TruncDivMod(v6, v6)\n    v10 <- BooleanNegate(v9)')],
  },
  'undefined-value': {
    fails: [
      diamond(RETURN, 'DartReturn:20(v99)'),
      diamond('env={ v6 }', 'env={ v99 }'),
      diamond('g<0> v3', 'g<0> v99'),
      diamond('After CSE', 'After Canonicalize', 'env={ v0, v3', 'env={ v99, v3'),
      final('v0 [C]', 'v99 [rax]'),
      final('DartReturn:8(v7)', 'DartReturn:8(v99)', 'g<0> v6', 'g<0> v99'),
      final('<- v3)', '<- v99)', 'v6, v3)', 'v6, v99)'),
      final('g<0> v6', 'g<0> v99', 'DartReturn', 'Return'),
      sexp('(ImmutableList v0)', '(ImmutableList v99)'),
      sexp('interface_target v0', 'interface_target v99'),
    ],
    passes: [diamond('[1, 1]', '[1, v99]'), diamond('. next', '. v99'), ELIDED],
  },
  'non-ssa-use': {
    fails: [diamond(RETURN, 'DartReturn:20(t0)')],
    passes: [diamond('v0, v3, v2 }', 'v0, a0, a1 }')],
  },
  'self-use': {
    fails: [diamond('LoadField(v2', 'LoadField(v3'), diamond('env={ v0, v3', 'env={ v4, v3')],
    passes: [materialized('')],
  },
  'use-not-dominated': {
    fails: [
      diamond(RETURN, 'DartReturn:20(v3)'),
      before(DIAMOND, LOAD, 'CheckSmi(v3)'),
      tried('DartReturn:14(v2)', 'DartReturn:14(v1)'),
      materialized('\n    CheckSmi(v2)'),
      diamond('goto:16', 'CheckSmi(v3)\n    ...\n    goto:16'),
    ],
    passes: [
      diamond(RETURN, 'DartReturn:20(v2)'),
      materialized(''),
      edit(ELIDED, RETURN, 'DartReturn:20(v4)'),
    ],
  },
  'phi-input-not-dominated': {
    fails: [diamond('phi(v4, v5)', 'phi(v4, v3)'), diamond('phi(v4, v5)', 'phi(v6, v5)')],
    passes: [diamond('phi(v4, v5)', 'phi(v3, v5)')],
  },
  'environment-not-dominated': {
    fails: [
      diamond('env={ v6 }', 'env={ v3 }'),
      diamond('v0, v3, v2 }', 'v0, v3, v2 } env={ v2 } env={ v5 }'),
    ],
    passes: [diamond('v0, v3, v2 }', 'v0, v3, v2 } env={ v2 } env={ v3 }')],
  },
  'dead-phi-used': {
    fails: [
      diamond('alive', 'dead'),
      diamond('alive', 'dead', RETURN, 'DartReturn:20(v2)'),
      diamond('alive', 'dead', ' env={ v6 }', ''),
    ],
    passes: [diamond('alive', 'dead', ' env={ v6 }', '', RETURN, 'DartReturn:20(v2)')],
  },

  'unbalanced-arguments': {
    fails: [
      before(PUSHES, 'goto:12', 'PushArgument(v0)'),
      before(PUSHES, 'Return', 'PushArgument(v0)'),
      edit(PUSHES, '<0> v2', '<0> v2, v0'),
      before(FINAL, ' 16:', 'MoveArgument(sp[0] <- v3)'),
      before(FINAL, ' 12:', 'MoveArgument(sp[1] <- v3)\n    MoveArgument(sp[2] <- v3)'),
    ],
    passes: [PUSHES, edit(PUSHES, 'Return', 'PushArgument(v0)\n    Throw')],
  },
  'missing-argument-move': {
    fails: [
      final('sp[0]', 'sp[1]'),
      final('g<0> v6, v3', 'g<0> v0, v6, v3', MOVE, `MoveArgument(sp[2] <- v0)\n    ${MOVE}`),
      final('StaticCall:6( g<0>', 'InstanceCall:6( g<0>,'),
      final('StaticCall:6( g<0>', 'InstanceCall:6( g<0>,', MOVE, 'CheckSmi(v3)'),
      final('g<0>', 'g<1>', MOVE, 'CheckSmi(v3)'),
      before(FINAL, '  4:', 'RecordCoverage()'),
    ],
    passes: [
      final(MOVE, 'CheckSmi(v3)'),
      final('StaticCall:6( g<0>', 'InstanceCall:6( g<0>,', MOVE, `MoveArgument(sp[1] <- v0)\n    ${MOVE}`),
      final('sp[0]', 'sp[1]', ' 14:', '...\n 14:'),
      // On a 32-bit target, a double fills two slots.
      final(
        MOVE,
        'v9 <- Int64ToDouble(v6) double\n    MoveArgument(sp[2] <- v3)\n    MoveArgument(sp[0] <- v9)',
      ),
    ],
  },
  'location-written-twice': {
    fails: [
      before(FINAL, '  4:', TWICE),
      before(FINAL, '  4:', `ParallelMove ${MANY_MOVES}, fp[-1] <- rdi`),
      diamond('goto:10', `${TWICE} goto:10`),
      diamond('B3[target]:12', `B3[target]:12 ${TWICE}`),
      before(FINAL, ' 12:', 'MoveArgument(sp[0] <- v0)'),
    ],
    passes: [
      before(FINAL, '  4:', 'ParallelMove rax <- rbx, rbx <- rax, rcx <- rax'),
      before(FINAL, '  4:', 'ParallelMove rax <- rbx\n    ParallelMove rax <- rcx'),
      before(FINAL, '  4:', `ParallelMove ${MANY_MOVES}`),
    ],
  },
  'stack-depth': {
    fails: [
      unoptimized('    DropTemps(1)\n', ''),
      unoptimized('(t0)', '(t1)'),
      unoptimized('t1 <- Constant(#1)', 't2 <- Constant(#1)'),
      unoptimized('DropTemps(1)', 'DropTemps(3)'),
      edit(HIDDEN_CONSTANTS, 't1 <- LoadLocal', 't0 <- LoadLocal'),
    ],
    passes: [
      UNOPTIMIZED,
      HIDDEN_CONSTANTS,
      unoptimized('    DropTemps(1)\n', '', 'DartReturn:16(t0)', 't0 <- Constant(#null)\n    Throw:16(t0)'),
    ],
  },
  'arguments-not-in-environment': {
    fails: [
      diamond('v0, v3, v2 }', 'v0, v2, v3 }'),
      diamond('v0, v3, v2 }', 'v2 }'),
      diamond('v0, v3, v2 }', 'v0, v0, v2 } env={ v3, v2 }'),
    ],
    passes: [
      edit(before(DIAMOND, CALL, 'v8 <- Redefinition(v3)\n    v9 <- Unbox(v8) double'), 'g<0> v3', 'g<0> v9'),
      diamond('g<0> v3', 'g<0> v1'),
    ],
  },

  'representation-mismatch': {
    fails: [
      final('v5, v1)', 'v5, v0)'),
      final('v4, v1) int64', 'v4, v1) uint32'),
      before(FINAL, INDEXED, 'StrictCompare(===, v0, v1)\n'),
      before(FINAL, INDEXED, 'RelationalOp(<, v0, v1)'),
      before(FINAL, INDEXED, 'v20 <- UnaryDoubleOp(unary-, v1) double'),
      before(FINAL, INDEXED, 'v20 <- BinaryDoubleOp(+, v1, v1) double'),
      ...[
        'StoreField(v3 . x = v6)',
        'StoreField(v3 . x = v0 <int64>)',
        'StoreField(v3 . x = v6 <double>)',
        'StoreIndexed([_List] v3, v1, v6)',
        'StoreIndexed([_Int32List] v3, v1, v0)',
        'StoreIndexed([_Float64List] v3, v1, v6)',
        'StoreIndexed([_Int32x4List] v3, v1, v6)',
        'v20 <- Box(v3) T{_Double}',
        'v20 <- BoxSmallInt(v3) T{_Smi}',
      ].map((line) => inFinal(line)),
    ],
    passes: [
      inFinal('StoreField(v3 . x = v6 <int64>)\n    StoreIndexed([_Uint8List] v3, v1, v6)'),
      edit(FINAL.replace(/^ *\d+: /gm, ''), 'v5, v1)', 'v5, v0)', 'AllocateRegisters', 'CSE'),
    ],
  },
  'return-representation': {
    fails: [
      final('DartReturn:8(v7)', SECOND_EXIT('v7')),
      final('DartReturn:8(v7)', 'DartReturn:8(v6)', 'RegularFunction', 'ClosureFunction'),
      final('DartReturn:8(v7)', 'v9 <- IntConverter(int64->int32[tr], v6) int32\n    DartReturn:8(v9)'),
    ],
    passes: [final('DartReturn:8(v7)', SECOND_EXIT('v5')), final('RegularFunction', 'ClosureFunction')],
  },
  'smi-out-of-range': {
    fails: [diamond('#1) [1, 1]', '#4611686018427387904)'), diamond('#1) [1, 1]', '#-4611686018427387905)')],
    passes: [
      diamond('#1) [1, 1]', '#-4611686018427387904)'),
      diamond('#1) [1, 1] T{_Smi}', '#4611686018427387904) T{_Mint}'),
    ],
  },
  'empty-range': {
    fails: [diamond('[1, 1]', '[2, 1]'), diamond('[1, 1]', '[v2, v2-1]')],
    passes: [diamond('[1, 1]', '[v2+1, v3]')],
  },
  'constant-out-of-range': {
    fails: [diamond('[1, 1]', '[2, 3]'), diamond('[1, 1]', '[v2, 0]'), final('[1, 1]', '[7, 7]')],
    passes: [
      diamond('[1, 1]', '[0, 3]'),
      inFinal('v20 <- UnboxedConstant(#-1) [4294967295, 4294967295] uint32'),
    ],
  },
  'missing-deopt-id': {
    fails: [tried('StaticCall:10', 'StaticCall')],
    passes: [
      tried('StaticCall:10', 'StaticCall', '    RecordCoverage()\n', ''),
      diamond('StaticCall:8', 'StaticCall'),
    ],
  },
  'missing-inlining-id': {
    fails: [sexp('token_pos 5, inlining_id 0,', 'token_pos 5,')],
    passes: [sexp('token_pos 5, inlining_id 0,', 'token_pos -2,'), SEXP.replaceAll('inlining_id 0,', '')],
  },
  'unsafe-inner-pointer': {
    fails: [
      before(FINAL, '  8:', 'AllocateObject(cls=Box)'),
      before(FINAL, '  8:', 'v20 <- LoadStaticField:5(table, CallsInitializer)'),
      before(FINAL, '  8:', 'v20 <- UnboxInt64(v0) int64\n    v21 <- BoxInt64(v20) T{<:int}'),
      before(FINAL, '  8:', 'goto:5 B2\nB2[join]:5 pred(B1)'),
      final(
        ' 12:     MoveArgument(sp[0] <- v3)\n 14:     v7 <- StaticCall:6( g<0> v6, v3)\n',
        '',
        '(v7)',
        '(v4)',
      ),
      edit(
        before(
          FINAL,
          '  8:',
          'v9 <- CalculateElementAddress(v4, v1, v1, index_scale=1) untagged\n    AllocateObject(cls=Box)',
        ),
        '] v4',
        '] v9',
      ),
    ],
    passes: [
      FINAL,
      edit(before(FINAL, '  8:', 'AllocateObject(cls=Box)'), '<:Uint8List', 'Pointer'),
      before(FINAL, '  8:', 'v20 <- LoadStaticField(table)'),
      before(FINAL, '  8:', 'v20 <- BoxInt64(v1)'),
      before(FINAL, '  8:', 'v20 <- UnboxInt64(v0) int64\n    v21 <- BoxInt64(v20) T{_Smi}'),
    ],
  },
  'missing-write-barrier': {
    fails: [
      inFinal('StoreField(v2 . x = v3, NoStoreBarrier)'),
      inFinal('StoreIndexed([_List] v2, v1, v3, NoStoreBarrier)'),
      inFinal('CheckSmi(v0)', 'StoreField(v3 . x = v2, NoStoreBarrier)'),
    ],
    passes: [
      inFinal('StoreField(v3 . x = v2, NoStoreBarrier)'),
      inFinal('v20 <- Redefinition(v3)\n    StoreField(v20 . x = v2, NoStoreBarrier)'),
      inFinal(
        'v20 <- LoadStaticField:5(table, CallsInitializer)\n    StoreField(v3 . x = v2, NoStoreBarrier)',
      ),
      ...['v0', 'v2', 'v6 <int64>', 'v3 T{_Smi}'].map((value) =>
        inFinal(`StoreField(v2 . x = ${value}, NoStoreBarrier)`),
      ),
    ],
  },

  'ic-argument-count': { fails: [sexp('(53 54 {', '(54 {')], passes: [SEXP] },
  'ic-duplicate-check': {
    fails: [sexp('(53 54 {', '(53 53 {'), diamond(DUCK, SMI)],
    passes: [sexp('(53 54 {', '(54 53 {')],
  },
  'ic-negative-count': { fails: [diamond('cnt:5', 'cnt:-5')], passes: [diamond('cnt:5', 'cnt:0')] },
  'ic-smi-not-first': {
    fails: [diamond(`${SMI} | ${DUCK}`, `${DUCK} | ${SMI}`)],
    passes: [diamond('_Smi@', '_Mint@')],
  },
  'ic-similar-checks': { fails: [diamond(SMI, DUCK)], passes: [diamond(SMI, "Duck cnt:5 trgt:'Bird.h'")] },

  'not-a-constant': {
    fails: [
      changed(
        SEXP,
        'InstanceCall',
        (call) => (call.attributes.interface_target = { kind: 'reference', value: call.inputs[0].value }),
      ),
    ],
    passes: [sexp('(ImmutableList v0)', '(ImmutableList v7)')],
  },
  'constant-cycle': {
    fails: [
      sexp('(ImmutableList v0)', '(ImmutableList v1 v1)'),
      sexp('(ImmutableList v0))', '(ImmutableList v8)) (def v8 (ImmutableList (ImmutableList v1)))'),
    ],
    passes: [sexp('(ImmutableList v0))', '(ImmutableList v8 v8)) (def v8 (ImmutableList v0))')],
  },
  'unbound-type-reference': {
    fails: [
      sexp('(TypeRef { hash 11', '(TypeRef { hash 12'),
      sexp('(ImmutableList v0)', '(TypeArguments (TypeRef { hash 11, }))'),
    ],
    passes: [SEXP],
  },

  'hidden-constant': { fails: [final('g<0> v6', 'g<0> v99')], passes: [FINAL] },
  'detached-materialization': { fails: [final('v0 [C]', 'v99')], passes: [FINAL] },
  'cut-line': {
    fails: [CUT_MOVE],
    passes: [diamond('goto:16', `ParallelMove ${'rax <- rbx, '.repeat(300)}rax <- rbx goto:16`)],
  },
  'repeated-constant': {
    fails: [edit(DART_2, '} env={ v2 }', '      v1 <- Constant(#1) [1, 1] T{_Smi}\n}')],
    passes: [DART_2],
  },
};
