; Golden graphs of "jit-3.12.sexp", written by dartil.

(FlowGraph file:tour.dart_::_tourDynamic { dartil_format 1, pass "After AllocateRegisters", function_kind RegularFunction, facts (representations_final registers_allocated no_deopt_ids), }
 (Constants
  (def v0 1224 { type "_Smi", range (Range 1224), })
  (def v1 (Printed "<optimized out>") { type "Sentinel~", })
  (def v2 null { type "Null?", })
  (def v3 "quack" { type "_OneByteString", })
  (def v4 "beep" { type "_OneByteString", }))
 (Entries
  (Normal B1
   (def v5 (Parameter 0 { location "fp[2]", }) { type "<:*?", })))
 (Block B1 { block_type Normal, }
  (def v6 (LoadClassId v5) { type "_Smi", range (Range 1 1048575), })
  (Branch (EqualityCompare == v6 v0) B2 B3))
 (Block B2
  (Goto B4))
 (Block B3
  (CheckClassId (value v6 { type "_Smi", }) { class (Class Robot), env (v1 v2 v5), })
  (Goto B4))
 (Block B4 { block_type Join, predecessors (B2 B3), }
  (def v7 (Phi (value v3 { type "_OneByteString", }) (value v4 { type "_OneByteString", })) { type "_OneByteString", })
  (DartReturn (value v7 { type "_OneByteString", }))))

(FlowGraph file:tour.dart_::_tourPolymorphic { dartil_format 1, pass "After AllocateRegisters", function_kind RegularFunction, facts (representations_final representations_stated registers_allocated no_deopt_ids), omitted ((v26 materialization) (v27 materialization)), }
 (Constants
  (def v0 (Printed "<optimized out>") { type "Sentinel~", })
  (def v1 null { type "Null?", })
  (def v2 0.0 { type "_Double", })
  (def v3 (UnboxedConstant 0.0) { representation double, })
  (def v4 0 { type "_Smi", range (Range 0), })
  (def v5 1 { type "_Smi", range (Range 1), })
  (def v6 1220 { type "_Smi", range (Range 1220), })
  (def v7 (UnboxedConstant 3.141592653589793) { representation double, }))
 (Entries
  (Normal B1
   (def v8 (Parameter 0 { location "fp[2]", }) { type "<:List<Shape>", })))
 (Block B1 { block_type Normal, }
  (CheckClass v8 { cids ((0 _GrowableList)), env (v0 v1 v2 v1 v1 v8), })
  (def v9 (LoadField (value v8 { type "_GrowableList", }) (Slot :type_arguments) { is_final true, }) { type "TypeArguments", })
  (def v10 (LoadField (value v8 { type "_GrowableList", }) (Slot GrowableObjectArray.length)) { type "_Smi", range (Range 0 576460752303423487), })
  (def v11 (LoadField (value v8 { type "_GrowableList", }) (Slot GrowableObjectArray.data)) { type "_List", })
  (Goto B2))
 (Block B2 { block_type Join, predecessors (B1 B7), }
  (def v12 (Phi (value v3 { type "_Double", }) v25) { representation double, type "_Double", })
  (def v13 (Phi v4 v17) { type "_Smi", range (Range 0 (v10)), })
  (def v14 (Phi v1 v16) { type "<:Shape?", })
  (CheckStackOverflow { loop_depth 1, env (v0 v1 v12 (value v26 { type "ListIterator", }) v0), })
  (Branch (def _ (RelationalOp >= (value v13 { type "_Smi", }) (value v10 { type "_Smi", })) { type "bool", }) B3 B4))
 (Block B3
  (def v15 (Box v12) { type "_Double", })
  (DartReturn (value v15 { type "_Double", })))
 (Block B4
  (def v16 (LoadIndexed v11 (value v13 { type "_Smi", }) { array_class "_List", }) { type "<:Shape", })
  (def v17 (BinarySmiOp + (value v13 { type "_Smi", }) v5 { cannot_overflow true, }) { type "_Smi", range (Range 1 (v10)), })
  (def v18 (LoadClassId v16) { type "_Smi", range (Range 1 1048575), })
  (Branch (EqualityCompare == v18 v6) B5 B6))
 (Block B5
  (def v19 (LoadField v16 (Slot side) { is_final true, }) { representation double, })
  (def v20 (UnaryDoubleOp square v19) { representation double, })
  (Goto B7))
 (Block B6
  (CheckClassId (value v18 { type "_Smi", }) { class (Class Circle), env (v0 v1 v12 (value v27 { type "ListIterator", }) v0 v12 v16), })
  (def v21 (LoadField (value v16 { type "Circle", }) (Slot radius) { is_final true, }) { representation double, })
  (def v22 (BinaryDoubleOp * v21 (value v7 { type "_Double", })) { representation double, })
  (def v23 (BinaryDoubleOp * v22 (value v21 { type "_Double", })) { representation double, })
  (Goto B7))
 (Block B7 { block_type Join, predecessors (B5 B6), }
  (def v24 (Phi (value v20 { type "_Double", }) v23) { representation double, type "_Double", })
  (def v25 (BinaryDoubleOp + (value v12 { type "_Double", }) (value v24 { type "_Double", })) { representation double, })
  (Goto B2)))
