; The normal form of the VM's own S-expressions, with every kind of constant.
; dartil: input ../dumps/sexp-derived/constants.sexp
; dartil: golden
