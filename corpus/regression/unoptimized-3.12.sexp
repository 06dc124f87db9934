; The normal form of stack code.
; dartil: input ../dumps/dart-3.12.1/jit-unoptimized.txt
; dartil: function tourLoop
; dartil: golden
