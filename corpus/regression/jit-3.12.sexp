; The normal form of JIT code: environments, and type feedback without its counts.
; dartil: input ../dumps/dart-3.12.1/jit.txt
; dartil: function tourPolymorphic
; dartil: golden
; dartil: function tourDynamic
; dartil: golden
