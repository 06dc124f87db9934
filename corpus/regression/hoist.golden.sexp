; Golden graphs of "hoist.sexp", written by dartil.

(FlowGraph package:demo/demo.dart::scaled { dartil_format 1, facts (no_deopt_ids), }
 (Constants
  (def v0 0))
 (Entries
  (Normal B1
   (def v1 (Parameter 0 { param_offset 0, }))
   (def v2 (Parameter 1 { param_offset 1, }))))
 (Block B1 { block_type Normal, }
  (def v3 (BinaryInt64Op * v1 v2))
  (Goto B2))
 (Block B2 { block_type Join, }
  (def v4 (Phi v0 v5))
  (Branch (RelationalOp < v4 v3) B3 B4))
 (Block B3
  (def v5 (BinaryInt64Op + v4 v3))
  (Goto B2))
 (Block B4
  (Return v4)))
