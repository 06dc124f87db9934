; The normal form of Dart 2 text, whose catch blocks follow the graph entry.
; dartil: input ../dumps/dart-2.17.6/aot.txt
; dartil: function tourLoop
; dartil: golden
; dartil: function tourTryCatch
; dartil: golden
