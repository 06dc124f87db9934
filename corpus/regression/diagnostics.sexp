; Model-written. Each fault must be reported on the line that holds it, and nothing else may be.
(FlowGraph package:demo/demo.dart::faults
 (Constants
  (def v0 true))
 (Entries
  (Normal B1))
 (Block B1 { block_type Normal, }
  (Branch (StrictCompare === v0 v0) B2 B3))
 (Block B2
  (def v1 (BooleanNegate v0))
  (Return v9)) ; dartil: error undefined-value
 (Block B3
  ; dartil: error use-not-dominated
  (Return v1)))
