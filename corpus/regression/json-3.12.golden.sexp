; Golden graphs of "json-3.12.sexp", written by dartil.

(FlowGraph file:tour.dart_::_tourLoop { dartil_format 1, pass "After AllocateRegisters", facts (representations_final registers_allocated no_deopt_ids no_flags), }
 (Constants
  (def v0 (UnboxedConstant 0) { representation int64, type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v1 (UnboxedConstant 1) { representation int64, type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), }))
 (Entries
  (Normal B1
   (def v2 (Parameter 0 { location_kind "reg(cpu)", }) { type (CompileType { nullable false, type_name "Int32List", }), })))
 (Block B1 { block_type Normal, }
  (def v3 (LoadField v2 (Slot TypedDataBase.length)) { type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v4 (UnboxInt64 v3) { type (CompileType { nullable false, type_name "int", }), })
  (Goto B2))
 (Block B2 { block_type Join, }
  (def v5 (Phi v0 v10) { type (CompileType { nullable false, type_name "int", }), })
  (def v6 (Phi v0 v11) { type (CompileType { nullable false, type_name "int", }), })
  (CheckStackOverflow)
  (Branch (def _ (RelationalOp < v6 v4) { type (CompileType { nullable false, class_name "bool", type_name "bool", }), }) B3 B4))
 (Block B3
  (def v7 (LoadField v2 (Slot PointerBase.data)))
  (def v8 (LoadIndexed v7 v6) { type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v9 (IntConverter v8 { from int32, to int64, }) { type (CompileType { nullable false, type_name "int", }), })
  (def v10 (BinaryInt64Op + v5 v9) { type (CompileType { nullable false, type_name "int", }), })
  (def v11 (BinaryInt64Op + v6 v1) { type (CompileType { nullable false, type_name "int", }), })
  (Goto B2))
 (Block B4
  (DartReturn v5)))

(FlowGraph file:tour.dart_::_tourSwitch { dartil_format 1, pass "After AllocateRegisters", facts (representations_final registers_allocated no_deopt_ids no_flags), }
 (Constants
  (def v0 (UnboxedConstant 2) { representation int64, type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v1 (UnboxedConstant 1) { representation int64, type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v2 (UnboxedConstant 0) { representation int64, type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v3 0 { type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v4 "zero" { type (CompileType { nullable false, class_name "_OneByteString", type_name "_OneByteString", }), })
  (def v5 "one" { type (CompileType { nullable false, class_name "_OneByteString", type_name "_OneByteString", }), })
  (def v6 "two" { type (CompileType { nullable false, class_name "_OneByteString", type_name "_OneByteString", }), })
  (def v7 (UnboxedConstant 4) { representation int64, type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v8 (UnboxedConstant 3) { representation int64, type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v9 "three" { type (CompileType { nullable false, class_name "_OneByteString", type_name "_OneByteString", }), })
  (def v10 5 { type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v11 "few" { type (CompileType { nullable false, class_name "_OneByteString", type_name "_OneByteString", }), })
  (def v12 "red" { type (CompileType { nullable false, class_name "_OneByteString", type_name "_OneByteString", }), })
  (def v13 1 { type (CompileType { nullable false, class_name "_Smi", type_name "_Smi", }), })
  (def v14 "green" { type (CompileType { nullable false, class_name "_OneByteString", type_name "_OneByteString", }), })
  (def v15 "other" { type (CompileType { nullable false, class_name "_OneByteString", type_name "_OneByteString", }), }))
 (Entries
  (Normal B1
   (def v16 (Parameter 0 { location_kind "reg(cpu)", }) { type (CompileType { nullable false, class_name "Colour", type_name "Colour", }), })
   (def v17 (Parameter 1 { location_kind "reg(cpu)", }) { type (CompileType { nullable false, type_name "int", }), })))
 (Block B1 { block_type Normal, }
  (Branch (def _ (RelationalOp <= v17 v0) { type (CompileType { nullable false, class_name "bool", type_name "bool", }), }) B2 B9))
 (Block B2
  (Branch (def _ (RelationalOp <= v17 v1) { type (CompileType { nullable false, class_name "bool", type_name "bool", }), }) B3 B8))
 (Block B3
  (Branch (def _ (RelationalOp <= v17 v2) { type (CompileType { nullable false, class_name "bool", type_name "bool", }), }) B4 B7))
 (Block B4
  (def v18 (BoxInt64 v17) { type (CompileType { nullable false, type_name "int", }), })
  (Branch (def _ (StrictCompare === v18 v3) { type (CompileType { nullable false, class_name "bool", type_name "bool", }), }) B5 B6))
 (Block B5
  (DartReturn v4))
 (Block B6
  (Goto B17))
 (Block B7
  (DartReturn v5))
 (Block B8
  (DartReturn v6))
 (Block B9
  (Branch (def _ (RelationalOp <= v17 v7) { type (CompileType { nullable false, class_name "bool", type_name "bool", }), }) B10 B13))
 (Block B10
  (Branch (def _ (RelationalOp <= v17 v8) { type (CompileType { nullable false, class_name "bool", type_name "bool", }), }) B11 B12))
 (Block B11
  (DartReturn v9))
 (Block B12
  (Goto B15))
 (Block B13
  (def v19 (BoxInt64 v17) { type (CompileType { nullable false, type_name "int", }), })
  (Branch (def _ (StrictCompare === v19 v10) { type (CompileType { nullable false, class_name "bool", type_name "bool", }), }) B14 B16))
 (Block B14
  (Goto B15))
 (Block B15 { block_type Join, }
  (DartReturn v11))
 (Block B16
  (Goto B17))
 (Block B17 { block_type Join, }
  (def v20 (LoadField v16 (Slot index)) { type (CompileType { nullable false, type_name "int", }), })
  (Branch (def _ (RelationalOp <= v20 v2) { type (CompileType { nullable false, class_name "bool", type_name "bool", }), }) B18 B19))
 (Block B18
  (DartReturn v12))
 (Block B19
  (def v21 (BoxInt64 v20) { type (CompileType { nullable false, type_name "int", }), })
  (Branch (def _ (StrictCompare === v21 v13) { type (CompileType { nullable false, class_name "bool", type_name "bool", }), }) B20 B21))
 (Block B20
  (DartReturn v14))
 (Block B21
  (DartReturn v15)))
