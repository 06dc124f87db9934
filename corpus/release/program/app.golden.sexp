; Golden graphs of "app.dart", written by dartil.

(FlowGraph dart:async__BufferingStreamSubscription__BufferingStreamSubscription.zoned { dartil_format 1, pass "After AllocateRegisters", function_kind Constructor, facts (representations_final representations_stated registers_allocated no_deopt_ids), }
 (Constants
  (def v0 true { type "bool", })
  (def v1 (UnboxedConstant 32) { representation int64, range (Range 32), })
  (def v2 null { type "Null?", })
  (def v3 0 { type "_Smi", range (Range 0), })
  (def v4 1 { type "_Smi", range (Range 1), })
  (def v5 32 { type "_Smi", range (Range 32), })
  (def v6 (Printed "<optimized out>") { type "Sentinel~", }))
 (Entries
  (Normal B1
   (def v7 (Parameter 0 { location "rdi", }) { type "<:_BufferingStreamSubscription<X0>", })
   (def v8 (Parameter 1 { location "rsi", }) { type "_RootZone", })
   (def v9 (Parameter 2 { location "rdx", }) { type "_Closure", })
   (def v10 (Parameter 3 { location "rbx", }) { type "_Closure", })
   (def v11 (Parameter 4 { location "r8", }) { type "_Closure", })
   (def v12 (Parameter 5 { location "r9", }) { type "bool", })))
 (Block B1 { block_type Normal, }
  (CheckStackOverflow)
  (StoreField v7 (Slot _zone) v8 { emit_barrier true, })
  (def v13 (IfThenElse v12 v0 { operator ===, if_true 1, if_false 0, }) { type "_Smi", range (Range 0 1), })
  (def v14 (UnboxInt64 (value v13 { type "_Smi", })) { representation int64, range (Range 0 1), })
  (def v15 (BinaryInt64Op | (value v14 { type "_Smi", }) (value v1 { type "_Smi", }) { is_truncating true, }) { representation int64, range (Range 0 63), })
  (StoreField v7 (Slot _state) v15 { slot_representation int64, emit_barrier true, })
  (def v16 (LoadField v7 (Slot :type_arguments) { is_final true, }) { type "TypeArguments", })
  (MoveArgument v16 { location "sp[2]", })
  (MoveArgument v8 { location "sp[1]", })
  (MoveArgument v9 { location "sp[0]", })
  (def v17 (StaticCall v16 v8 v9 { type_args_len 1, function_name "_registerDataHandler", result_type "!null", }) { type "_Closure", })
  (StoreField v7 (Slot _onData) v17 { emit_barrier true, })
  (def v18 (StaticCall v8 v10 { function_name "_registerErrorHandler", result_type "!null", }) { type "_Closure", })
  (StoreField v7 (Slot _onError) v18 { emit_barrier true, })
  (def v19 (StaticCall v8 v11 { function_name "_registerDoneHandler", result_type "!null", }) { type "_Closure", })
  (StoreField v7 (Slot _onDone) v19 { emit_barrier true, })
  (DartReturn v2)))

(FlowGraph dart:async__BufferingStreamSubscription__BufferingStreamSubscription.zoned { dartil_format 1, pass "After AllocateRegisters", function_kind Constructor, facts (representations_final representations_stated registers_allocated no_deopt_ids), }
 (Constants
  (def v0 true { type "bool", })
  (def v1 (UnboxedConstant 32) { representation int64, range (Range 32), })
  (def v2 null { type "Null?", })
  (def v3 0 { type "_Smi", range (Range 0), })
  (def v4 1 { type "_Smi", range (Range 1), })
  (def v5 32 { type "_Smi", range (Range 32), })
  (def v6 (Printed "<optimized out>") { type "Sentinel~", }))
 (Entries
  (Normal B1
   (def v7 (Parameter 0 { location "rdi", }) { type "<:_BufferingStreamSubscription<X0>", })
   (def v8 (Parameter 1 { location "rsi", }) { type "_RootZone", })
   (def v9 (Parameter 2 { location "rdx", }) { type "_Closure", })
   (def v10 (Parameter 3 { location "rbx", }) { type "_Closure", })
   (def v11 (Parameter 4 { location "r8", }) { type "_Closure", })
   (def v12 (Parameter 5 { location "r9", }) { type "bool", })))
 (Block B1 { block_type Normal, }
  (CheckStackOverflow)
  (StoreField v7 (Slot _zone) v8 { emit_barrier true, })
  (def v13 (IfThenElse v12 v0 { operator ===, if_true 1, if_false 0, }) { type "_Smi", range (Range 0 1), })
  (def v14 (UnboxInt64 (value v13 { type "_Smi", })) { representation int64, range (Range 0 1), })
  (def v15 (BinaryInt64Op | (value v14 { type "_Smi", }) (value v1 { type "_Smi", }) { is_truncating true, }) { representation int64, range (Range 0 63), })
  (StoreField v7 (Slot _state) v15 { slot_representation int64, emit_barrier true, })
  (def v16 (LoadField v7 (Slot :type_arguments) { is_final true, }) { type "TypeArguments", })
  (MoveArgument v16 { location "sp[2]", })
  (MoveArgument v8 { location "sp[1]", })
  (MoveArgument v9 { location "sp[0]", })
  (def v17 (StaticCall v16 v8 v9 { type_args_len 1, function_name "_registerDataHandler", result_type "!null", }) { type "_Closure", })
  (StoreField v7 (Slot _onData) v17 { emit_barrier true, })
  (def v18 (StaticCall v8 v10 { function_name "_registerErrorHandler", result_type "!null", }) { type "_Closure", })
  (StoreField v7 (Slot _onError) v18 { emit_barrier true, })
  (def v19 (StaticCall v8 v11 { function_name "_registerDoneHandler", result_type "!null", }) { type "_Closure", })
  (StoreField v7 (Slot _onDone) v19 { emit_barrier true, })
  (DartReturn v2)))

(FlowGraph dart:async__Future__Future.zone { dartil_format 1, pass "After AllocateRegisters", function_kind Constructor, facts (representations_final registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (UnboxedConstant 0) { representation int64, range (Range 0), })
  (def v1 null { type "Null?", })
  (def v2 0 { type "_Smi", range (Range 0), })
  (def v3 (Printed "<optimized out>") { type "Sentinel~", }))
 (Entries
  (Normal B1
   (def v4 (Parameter 0 { location "rdi", }) { type "_Future", })
   (def v5 (Parameter 1 { location "rsi", }) { type "_RootZone", })))
 (Block B1 { block_type Normal, }
  (StoreField v4 (Slot _state) (value v0 { type "_Smi", }) { slot_representation int64, emit_barrier true, })
  (StoreField v4 (Slot _zone) v5 { emit_barrier true, })
  (DartReturn v1)))

(FlowGraph file:app.dart_::_zCall { dartil_format 1, pass "After AllocateRegisters", function_kind RegularFunction, facts (representations_final representations_stated registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (Printed "<optimized out>") { type "Sentinel~", })
  (def v1 (Printed "TypeArguments: [Type: int]") { type "TypeArguments", })
  (def v2 null { type "Null?", }))
 (Entries
  (Normal B1
   (def v3 (Parameter 0 { location "rdi", }) { type "Kept", })))
 (Block B1 { block_type Normal, }
  (CheckStackOverflow)
  (def v4 (LoadField v3 (Slot n) { is_final true, }) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (def v5 (StaticCall v4 { function_name "f", result_type "<:int", }) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (def v6 (LoadStaticField { field (Field count), }) { type "_Smi", range (Range -4611686018427387904 4611686018427387903), })
  (def v7 (UnboxInt64 v6) { representation int64, range (Range -4611686018427387904 4611686018427387903), })
  (def v8 (MathMinMax v5 (value v7 { type "_Smi", })) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (DartReturn v8)))

(FlowGraph file:app.dart_::_zConstants { dartil_format 1, pass "After AllocateRegisters", function_kind RegularFunction, facts (representations_final representations_stated registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (UnboxedConstant 1) { representation int64, range (Range 1), })
  (def v1 (UnboxedConstant 0) { representation int64, range (Range 0), })
  (def v2 (Printed "a\\n...") { type "_OneByteString", })
  (def v3 (Printed "_ImmutableList len:2") { type "_ImmutableList", })
  (def v4 (Printed "Instance of 'Color'") { type "Color", })
  (def v5 0 { type "_Smi", range (Range 0), })
  (def v6 1 { type "_Smi", range (Range 1), })
  (def v7 (Printed "<optimized out>") { type "Sentinel~", })
  (def v8 null { type "Null?", })
  (def v9 true { type "bool", }))
 (Entries
  (Normal B1
   (def v10 (Parameter 0 { location "rdi", }) { representation int64, range (Range -4611686018427387904 4611686018427387903), })))
 (Block B1 { block_type Normal, }
  (Branch (def _ (RelationalOp > v10 (value v0 { type "_Smi", })) { type "bool", }) B2 B3))
 (Block B2
  (Goto B7))
 (Block B3
  (Branch (def _ (RelationalOp > v10 (value v1 { type "_Smi", })) { type "bool", }) B4 B5))
 (Block B4
  (Goto B6))
 (Block B5
  (Goto B6))
 (Block B6 { block_type Join, predecessors (B4 B5), }
  (def v11 (Phi v2 v3) { type "<:Object", })
  (Goto B7))
 (Block B7 { block_type Join, predecessors (B2 B6), }
  (def v12 (Phi v4 v11) { type "<:Object", })
  (DartReturn v12)))

(FlowGraph file:app.dart_::_zRecord { dartil_format 1, pass "After AllocateRegisters", function_kind RegularFunction, facts (representations_final representations_stated registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (Printed "<optimized out>") { type "Sentinel~", })
  (def v1 null { type "Null?", }))
 (Entries
  (Normal B1
   (def v2 (Parameter 0 { location "xmm1", }) { representation double, })))
 (Block B1 { block_type Normal, }
  (def v3 (DoubleToInteger (value v2 { type "_Double", })) { type "<:int", range (Range -9223372036854775808 9223372036854775807), })
  (def v4 (DoubleTestOp v2 { test IsNaN, }) { type "bool", })
  (def v5 (MakePair v3 v4) { representation tagged_pair, })
  (DartReturn (value v5 { type "_Record", }))))

(FlowGraph file:app.dart_::_zSwitch { dartil_format 1, pass "After AllocateRegisters", function_kind RegularFunction, facts (representations_final representations_stated registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (UnboxedConstant 0) { representation int64, range (Range 0), })
  (def v1 (UnboxedConstant 29) { representation int64, range (Range 29), })
  (def v2 9 { type "_Smi", range (Range 9), })
  (def v3 15 { type "_Smi", range (Range 15), })
  (def v4 23 { type "_Smi", range (Range 23), })
  (def v5 4 { type "_Smi", range (Range 4), })
  (def v6 10 { type "_Smi", range (Range 10), })
  (def v7 14 { type "_Smi", range (Range 14), })
  (def v8 26 { type "_Smi", range (Range 26), })
  (def v9 7 { type "_Smi", range (Range 7), })
  (def v10 20 { type "_Smi", range (Range 20), })
  (def v11 5 { type "_Smi", range (Range 5), })
  (def v12 29 { type "_Smi", range (Range 29), })
  (def v13 11 { type "_Smi", range (Range 11), })
  (def v14 19 { type "_Smi", range (Range 19), })
  (def v15 22 { type "_Smi", range (Range 22), })
  (def v16 6 { type "_Smi", range (Range 6), })
  (def v17 2 { type "_Smi", range (Range 2), })
  (def v18 17 { type "_Smi", range (Range 17), })
  (def v19 28 { type "_Smi", range (Range 28), })
  (def v20 18 { type "_Smi", range (Range 18), })
  (def v21 13 { type "_Smi", range (Range 13), })
  (def v22 24 { type "_Smi", range (Range 24), })
  (def v23 0 { type "_Smi", range (Range 0), })
  (def v24 21 { type "_Smi", range (Range 21), })
  (def v25 25 { type "_Smi", range (Range 25), })
  (def v26 1 { type "_Smi", range (Range 1), })
  (def v27 27 { type "_Smi", range (Range 27), })
  (def v28 12 { type "_Smi", range (Range 12), })
  (def v29 3 { type "_Smi", range (Range 3), })
  (def v30 8 { type "_Smi", range (Range 8), })
  (def v31 16 { type "_Smi", range (Range 16), })
  (def v32 null { type "Null?", })
  (def v33 (Printed "<optimized out>") { type "Sentinel~", })
  (def v34 true { type "bool", }))
 (Entries
  (Normal B1
   (def v35 (Parameter 0 { location "rdi", }) { representation int64, range (Range -4611686018427387904 4611686018427387903), })))
 (Block B1 { block_type Normal, }
  (CheckStackOverflow)
  (Branch (def _ (RelationalOp >= v35 (value v0 { type "_Smi", })) { type "bool", }) B2 B35))
 (Block B2
  (Branch (def _ (RelationalOp <= v35 (value v1 { type "_Smi", })) { type "bool", }) B3 B34))
 (Block B3
  (def v36 (BoxInt64 v35) { type "_Smi", range (Range -4611686018427387904 4611686018427387903), })
  (IndirectGoto (value v36 { type "_Smi", })))
 (Block B4
  (StaticCall v2 { function_name "print", })
  (Goto B37))
 (Block B5
  (StaticCall v3 { function_name "print", })
  (Goto B37))
 (Block B6
  (StaticCall v4 { function_name "print", })
  (Goto B37))
 (Block B7
  (StaticCall v5 { function_name "print", })
  (Goto B37))
 (Block B8
  (StaticCall v6 { function_name "print", })
  (Goto B37))
 (Block B9
  (StaticCall v7 { function_name "print", })
  (Goto B37))
 (Block B10
  (StaticCall v8 { function_name "print", })
  (Goto B37))
 (Block B11
  (StaticCall v9 { function_name "print", })
  (Goto B37))
 (Block B12
  (StaticCall v10 { function_name "print", })
  (Goto B37))
 (Block B13
  (StaticCall v11 { function_name "print", })
  (Goto B37))
 (Block B14
  (StaticCall v12 { function_name "print", })
  (Goto B36))
 (Block B15
  (StaticCall v13 { function_name "print", })
  (Goto B37))
 (Block B16
  (StaticCall v14 { function_name "print", })
  (Goto B37))
 (Block B17
  (StaticCall v15 { function_name "print", })
  (Goto B37))
 (Block B18
  (StaticCall v16 { function_name "print", })
  (Goto B37))
 (Block B19
  (StaticCall v17 { function_name "print", })
  (Goto B37))
 (Block B20
  (StaticCall v18 { function_name "print", })
  (Goto B37))
 (Block B21
  (StaticCall v19 { function_name "print", })
  (Goto B37))
 (Block B22
  (StaticCall v20 { function_name "print", })
  (Goto B37))
 (Block B23
  (StaticCall v21 { function_name "print", })
  (Goto B37))
 (Block B24
  (StaticCall v22 { function_name "print", })
  (Goto B37))
 (Block B25
  (StaticCall v23 { function_name "print", })
  (Goto B37))
 (Block B26
  (StaticCall v24 { function_name "print", })
  (Goto B37))
 (Block B27
  (StaticCall v25 { function_name "print", })
  (Goto B37))
 (Block B28
  (StaticCall v26 { function_name "print", })
  (Goto B37))
 (Block B29
  (StaticCall v27 { function_name "print", })
  (Goto B37))
 (Block B30
  (StaticCall v28 { function_name "print", })
  (Goto B37))
 (Block B31
  (StaticCall v29 { function_name "print", })
  (Goto B37))
 (Block B32
  (StaticCall v30 { function_name "print", })
  (Goto B37))
 (Block B33
  (StaticCall v31 { function_name "print", })
  (Goto B37))
 (Block B34
  (Goto B36))
 (Block B35
  (Goto B36))
 (Block B36 { block_type Join, predecessors (B14 B34 B35), }
  (Goto B37))
 (Block B37 { block_type Join, predecessors (B4 B5 B6 B7 B8 B9 B10 B11 B12 B13 B15 B16 B17 B18 B19 B20 B21 B22 B23 B24 B25 B26 B27 B28 B29 B30 B31 B32 B33 B36), }
  (DartReturn v32)))

(FlowGraph file:app.dart_Kept_Kept. { dartil_format 1, pass "After AllocateRegisters", function_kind Constructor, facts (representations_final representations_stated registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (UnboxedConstant 3) { representation int64, range (Range 3), })
  (def v1 null { type "Null?", })
  (def v2 3 { type "_Smi", range (Range 3), })
  (def v3 (Printed "<optimized out>") { type "Sentinel~", }))
 (Entries
  (Normal B1
   (def v4 (Parameter 0 { location "rdi", }) { type "Kept", })
   (def v5 (Parameter 1 { location "rsi", }) { representation int64, range (Range -4611686018427387904 4611686018427387903), })))
 (Block B1 { block_type Normal, }
  (def v6 (BinaryInt64Op * v5 (value v0 { type "_Smi", }) { is_truncating true, }) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (StoreField v4 (Slot n) v6 { slot_representation int64, emit_barrier true, })
  (DartReturn v1)))

(FlowGraph file:app.dart_Kept_Kept. { dartil_format 1, pass "After AllocateRegisters", function_kind Constructor, facts (representations_final representations_stated registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (UnboxedConstant 3) { representation int64, range (Range 3), })
  (def v1 null { type "Null?", })
  (def v2 3 { type "_Smi", range (Range 3), })
  (def v3 (Printed "<optimized out>") { type "Sentinel~", }))
 (Entries
  (Normal B1
   (def v4 (Parameter 0 { location "rdi", }) { type "Kept", })
   (def v5 (Parameter 1 { location "rsi", }) { representation int64, range (Range -4611686018427387904 4611686018427387903), })))
 (Block B1 { block_type Normal, }
  (def v6 (BinaryInt64Op * v5 (value v0 { type "_Smi", }) { is_truncating true, }) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (StoreField v4 (Slot n) v6 { slot_representation int64, emit_barrier true, })
  (DartReturn v1)))
