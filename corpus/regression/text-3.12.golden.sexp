; Golden graphs of "text-3.12.sexp", written by dartil.

(FlowGraph file:tour.dart_::_tourLoop { dartil_format 1, pass "After AllocateRegisters", function_kind RegularFunction, facts (representations_final representations_stated registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (UnboxedConstant 0) { representation int64, range (Range 0), })
  (def v1 (UnboxedConstant 1) { representation int64, range (Range 1), }))
 (Entries
  (Normal B1
   (def v2 (Parameter 0 { location "rdi", }) { type "<:Int32List", })))
 (Block B1 { block_type Normal, }
  (def v3 (LoadField (value v2 { type "<:Int32List", }) (Slot TypedDataBase.length) { is_final true, }) { type "_Smi", range (Range 0 4611686018427387903), })
  (def v4 (UnboxInt64 (value v3 { type "_Smi", })) { representation int64, range (Range (v3)), })
  (Goto B2))
 (Block B2 { block_type Join, predecessors (B1 B3), }
  (def v5 (Phi (value v0 { type "_Smi", }) v10) { representation int64, type "<:int", range (Range -9223372036854775808 9223372036854775807), })
  (def v6 (Phi (value v0 { type "_Smi", }) v11) { representation int64, type "<:int", range (Range 0 (v4)), })
  (CheckStackOverflow { loop_depth 1, })
  (Branch (def _ (RelationalOp < v6 (value v4 { type "_Smi", })) { type "bool", }) B3 B4))
 (Block B3
  (def v7 (LoadField v2 (Slot PointerBase.data) { inner_pointer true, }) { representation untagged, })
  (def v8 (LoadIndexed (value v7 { type "<:Int32List", }) (value v6 { type "<:int", }) { array_class "_Int32List", }) { representation int32, range (Range -2147483648 2147483647), })
  (def v9 (IntConverter (value v8 { type "_Smi", }) { from int32, to int64, }) { representation int64, range (Range -2147483648 2147483647), })
  (def v10 (BinaryInt64Op + v5 (value v9 { type "_Smi", }) { is_truncating true, }) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (def v11 (BinaryInt64Op + (value v6 { type "<:int", }) (value v1 { type "_Smi", }) { is_truncating true, }) { representation int64, range (Range 1 (v4)), })
  (Goto B2))
 (Block B4
  (DartReturn v5)))

(FlowGraph file:tour.dart_::_tourTryCatch { dartil_format 1, pass "After AllocateRegisters", function_kind RegularFunction, facts (representations_final representations_stated registers_allocated no_deopt_ids), }
 (Constants
  (def v0 (UnboxedConstant 100) { representation int64, range (Range 100), })
  (def v1 null { type "Null?", })
  (def v2 true { type "bool", })
  (def v3 (UnboxedConstant -2) { representation int64, range (Range -2), })
  (def v4 (UnboxedConstant 566) { representation int64, range (Range 566), })
  (def v5 (UnboxedConstant 3) { representation int64, range (Range 3), })
  (def v6 (UnboxedConstant 1) { representation int64, range (Range 1), })
  (def v7 0 { type "_Smi", range (Range 0), })
  (def v8 100 { type "_Smi", range (Range 100), })
  (def v9 3 { type "_Smi", range (Range 3), })
  (def v10 (Printed "<optimized out>") { type "Sentinel~", })
  (def v11 (Printed "Type: UnsupportedError") { type "_Type", }))
 (Entries
  (Normal B1
   (def v12 (Parameter 0 { location "rdi", }) { type "<:String", }))
  (Catch B8
   (def v15 (Parameter 5 { location "rax", }) { type "<:*?~", })
   (def v16 (Parameter 6 { location "rdx", }) { type "<:*?~", }))
  (Catch B12
   (def v19 (Parameter 5 { location "rax", }) { type "<:*?~", })
   (def v20 (Parameter 6 { location "rdx", }) { type "<:*?~", })
   (def v21 (Parameter 7 { location "fp[-10]", }) { type "<:*?~", }))
  (Catch B17
   (def v27 (Parameter 5 { location "rax", }) { type "<:*?~", })
   (def v28 (Parameter 6 { location "rdx", }) { type "<:*?~", })
   (def v29 (Parameter 7 { location "fp[-10]", }) { type "<:*?~", })))
 (Block B1 { block_type Normal, }
  (CheckStackOverflow)
  (Goto B2))
 (Block B2 { block_type Try, try_index 0, predecessors (B1), successors (B3 B17), })
 (Block B3 { block_type Join, try_index 0, predecessors (B2), }
  (Goto B4))
 (Block B4 { block_type Try, try_index 1, predecessors (B3), successors (B5 B12), })
 (Block B5 { block_type Join, try_index 1, predecessors (B4), }
  (def v13 (StaticCall v12 { function_name "parse", result_type "<:int", }) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (Goto B6))
 (Block B6 { block_type Try, try_index 2, predecessors (B5), successors (B7 B8), })
 (Block B7 { block_type Join, try_index 2, predecessors (B6), }
  (def v14 (BinaryInt64Op ~/ (value v0 { type "_Smi", }) v13 { is_truncating true, }) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (Goto B10))
 (Block B8 { block_type Catch, try_index 1, catch_try_index 2, }
  (def v17 (InstanceOf v15 v1 v1 { type (Printed "UnsupportedError"), }) { type "bool", })
  (Branch (StrictCompare === v17 v2) B9 B11))
 (Block B9 { try_index 1, }
  (Goto B10))
 (Block B10 { block_type Join, try_index 1, predecessors (B7 B9), }
  (def v18 (Phi v14 v3) { representation int64, type "<:int", range (Range -9223372036854775808 9223372036854775807), })
  (Goto B14))
 (Block B11 { try_index 1, }
  (ReThrow v15 v16))
 (Block B12 { block_type Catch, try_index 0, catch_try_index 1, }
  (def v22 (LoadClassId v19) { representation int64, range (Range 1 624), })
  (Branch (def _ (EqualityCompare == v22 v4) { type "bool", }) B13 B16))
 (Block B13 { try_index 0, }
  (def _ (CheckNull (value v21 { type "<:int??", }) { exception NoSuchMethodError, }) { type "<:int?", range (Range -9223372036854775808 9223372036854775807), })
  (def v23 (UnboxInt64 (value v21 { type "<:int?", })) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (def v24 (BinaryInt64Op - (value v23 { type "<:int?", }) (value v5 { type "_Smi", }) { is_truncating true, }) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (Goto B14))
 (Block B14 { block_type Join, try_index 0, predecessors (B10 B13), }
  (def v25 (Phi v18 v24) { representation int64, type "<:int", range (Range -9223372036854775808 9223372036854775807), })
  (Goto B15))
 (Block B15 { block_type Join, predecessors (B14), }
  (def v26 (BinaryInt64Op + v25 (value v6 { type "_Smi", }) { is_truncating true, }) { representation int64, range (Range -9223372036854775808 9223372036854775807), })
  (DartReturn v26))
 (Block B16 { try_index 0, }
  (ReThrow v19 v20))
 (Block B17 { block_type Catch, catch_try_index 0, }
  (def _ (CheckNull (value v29 { type "<:int??", }) { exception NoSuchMethodError, }) { type "<:int?", range (Range -9223372036854775808 9223372036854775807), })
  (ReThrow v27 v28)))
