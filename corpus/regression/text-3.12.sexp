; The normal form of Dart 3 text: a loop, and nested try blocks.
; dartil: input ../dumps/dart-3.12.1/aot.txt
; dartil: function tourLoop
; dartil: golden
; dartil: function tourTryCatch
; dartil: golden
