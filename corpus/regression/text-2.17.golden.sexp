; Golden graphs of "text-2.17.sexp", written by dartil.

(FlowGraph file:tour.dart_::_tourLoop { dartil_format 1, pass "After AllocateRegisters", function_kind RegularFunction, facts (representations_final registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (UnboxedConstant 0) { representation int64, type "_Smi", range (Range 0), })
  (def v1 (UnboxedConstant 1) { representation int64, type "_Smi", range (Range 1), }))
 (Entries
  (Normal B1
   (def v2 (Parameter 0) { type "Int32List", })))
 (Block B1 { block_type Normal, }
  (def v3 (LoadField (value v2 { type "Int32List", }) (Slot TypedDataBase.length) { is_final true, }) { type "_Smi", range (Range 0 4611686018427387903), })
  (def v4 (UnboxInt64 v3 { non_speculative true, }) { type "int", range (Range 0 4611686018427387903), })
  (Goto B2))
 (Block B2 { block_type Join, predecessors (B1 B3), }
  (def v5 (Phi v0 v10) { representation int64, type "int", range (Range -9223372036854775808 9223372036854775807), })
  (def v6 (Phi v0 v11) { representation int64, type "int", range (Range -9223372036854775808 9223372036854775807), })
  (CheckStackOverflow { loop_depth 1, })
  (Branch (def _ (RelationalOp < v6 (value v4 { type "_Smi", })) { type "bool", }) B3 B4))
 (Block B3
  (def v7 (LoadUntagged v2 { offset 8, }) { type "*?", })
  (def v8 (LoadIndexed v7 (value v6 { type "int", })) { type "_Smi", range (Range -2147483648 2147483647), })
  (def v9 (IntConverter v8 { from int32, to int64, }) { type "int", range (Range -2147483648 2147483647), })
  (def v10 (BinaryInt64Op + v5 (value v9 { type "_Smi", }) { is_truncating true, }) { type "int", range (Range -9223372036854775808 9223372036854775807), })
  (def v11 (BinaryInt64Op + (value v6 { type "int", }) v1 { is_truncating true, }) { type "int", range (Range -9223372036854775808 9223372036854775807), })
  (Goto B2))
 (Block B4
  (Return v5)))

(FlowGraph file:tour.dart_::_tourTryCatch { dartil_format 1, pass "After AllocateRegisters", function_kind RegularFunction, facts (representations_final registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (UnboxedConstant 100) { representation int64, type "_Smi", range (Range 100), })
  (def v1 486 { type "_Smi", range (Range 486), })
  (def v2 (UnboxedConstant 3) { representation int64, type "_Smi", range (Range 3), })
  (def v3 null { type "Null?", })
  (def v4 true { type "bool", })
  (def v5 (UnboxedConstant -2) { representation int64, type "_Smi", range (Range -2), })
  (def v6 (UnboxedConstant 1) { representation int64, type "_Smi", range (Range 1), })
  (def v7 0 { type "_Smi", range (Range 0), })
  (def v8 100 { type "_Smi", range (Range 100), })
  (def v9 3 { type "_Smi", range (Range 3), })
  (def v10 (Printed "Type: UnsupportedError") { type "_Type", }))
 (Entries
  (Normal B1
   (def v11 (Parameter 0) { type "String", }))
  (Catch B5
   (def v14 (SpecialParameter Exception) { type "*", })
   (def v15 (SpecialParameter StackTrace) { type "*?", })
   (def v16 (Parameter 7) { type "*?", }))
  (Catch B8
   (def v20 (SpecialParameter Exception) { type "*", })
   (def v21 (SpecialParameter StackTrace) { type "*?", })
   (def v22 (Parameter 7) { type "*?", }))
  (Catch B9
   (def v23 (SpecialParameter Exception) { type "*", })
   (def v24 (SpecialParameter StackTrace) { type "*?", })
   (def v25 (Parameter 7) { type "*?", })))
 (Block B1 { block_type Normal, }
  (CheckStackOverflow)
  (Goto B2))
 (Block B2 { block_type Join, try_index 0, predecessors (B1), }
  (Goto B3))
 (Block B3 { block_type Join, try_index 1, predecessors (B2), }
  (PushArgument v11)
  (def v12 (StaticCall v11 { function_name "parse", result_type "int", }) { type "int", range (Range -9223372036854775808 9223372036854775807), })
  (Goto B4))
 (Block B4 { block_type Join, try_index 2, predecessors (B3), }
  (def v13 (BinaryInt64Op ~/ v0 v12 { is_truncating true, }) { type "int", range (Range -9223372036854775808 9223372036854775807), })
  (Goto B11))
 (Block B5 { block_type Catch, try_index 0, catch_try_index 1, }
  (def v17 (LoadClassId v14) { type "_Smi", range (Range -4611686018427387904 4611686018427387903), })
  (Branch (def _ (StrictCompare === v17 v1) { type "bool", }) B6 B7))
 (Block B6 { try_index 0, }
  (def _ (CheckNull (value v16 { type "int??", }) { exception NoSuchMethodError, }) { type "int?", range (Range -9223372036854775808 9223372036854775807), })
  (def v18 (UnboxInt64 (value v16 { type "int?", }) { non_speculative true, }) { type "int", range (Range -9223372036854775808 9223372036854775807), })
  (def v19 (BinaryInt64Op - v18 v2 { is_truncating true, }) { type "int", range (Range -9223372036854775808 9223372036854775807), })
  (Goto B12))
 (Block B7 { try_index 0, }
  (ReThrow v14 v15))
 (Block B8 { block_type Catch, catch_try_index 0, }
  (def _ (CheckNull (value v22 { type "int??", }) { exception NoSuchMethodError, }) { type "int?", range (Range -9223372036854775808 9223372036854775807), })
  (ReThrow v20 v21))
 (Block B9 { block_type Catch, try_index 1, catch_try_index 2, }
  (def v26 (InstanceOf v23 v3 v3 { type (Printed "UnsupportedError"), }) { type "bool", })
  (Branch (StrictCompare === v26 v4) B10 B14))
 (Block B10 { try_index 1, }
  (Goto B11))
 (Block B11 { block_type Join, try_index 1, predecessors (B4 B10), }
  (def v27 (Phi v13 v5) { representation int64, type "int", range (Range -9223372036854775808 9223372036854775807), })
  (Goto B12))
 (Block B12 { block_type Join, try_index 0, predecessors (B6 B11), }
  (def v28 (Phi v19 v27) { representation int64, type "int", range (Range -9223372036854775808 9223372036854775807), })
  (Goto B13))
 (Block B13 { block_type Join, predecessors (B12), }
  (def v29 (BinaryInt64Op + v28 v6 { is_truncating true, }) { type "int", range (Range -9223372036854775808 9223372036854775807), })
  (Return v29))
 (Block B14 { try_index 1, }
  (ReThrow v23 v24)))
