; Model-written. The product of the parameters is computed twice in the loop, and should be once, before it.
; dartil: exactly 2 BinaryInt64Op matching "*" in loop
; dartil: run gvn, licm, dce
; dartil: no BinaryInt64Op matching "*" in loop
; dartil: exactly 1 BinaryInt64Op matching "*"
; dartil: golden
(FlowGraph package:demo/demo.dart::scaled
 (Constants
  (def v0 0))
 (Entries
  (Normal B1
   (def v1 (Parameter 0 { representation Tagged, param_offset 0, }))
   (def v2 (Parameter 1 { representation Tagged, param_offset 1, }))))
 (Block B1 { block_type Normal, }
  (Goto B2))
 (Block B2 { block_type Join, }
  (def v3 (Phi v0 v6))
  (def v4 (BinaryInt64Op * v1 v2))
  (Branch (RelationalOp < v3 v4) B3 B4))
 (Block B3
  (def v5 (BinaryInt64Op * v1 v2))
  (def v6 (BinaryInt64Op + v3 v5))
  (Goto B2))
 (Block B4
  (Return v3)))
