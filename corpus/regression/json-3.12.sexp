; The normal form of a JSON dump.
; dartil: input ../dumps/dart-3.12.1/aot.jsonl
; dartil: function tourLoop
; dartil: golden
; dartil: function tourSwitch
; dartil: golden
