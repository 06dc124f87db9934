// The golden beside this file is as the first release wrote it with Dart 3.12.1 on x64. Never regenerate it.
// dartil: function z*
// dartil: golden
// dartil: function Kept
// dartil: golden
import 'dart:math';

class A { static int count = 0; @pragma('vm:never-inline') static int f(int x) => x + 1; }
class Kept { final int n; @pragma('vm:never-inline') Kept(int a) : n = a * 3; }
enum Color { red, blue }

@pragma('vm:never-inline') int zCall(Kept kept) => min(A.f(kept.n), A.count);
@pragma('vm:never-inline') Object zConstants(int n) => n > 1 ? Color.red : n > 0 ? 'a\nb' : const [1, 2];
@pragma('vm:never-inline') Object zRecord(double d) => (x: d.floor(), y: d.isNaN);
@pragma('vm:never-inline') void zSwitch(int i) { switch (i) {
  case 0: print(0); case 1: print(1); case 2: print(2); case 3: print(3); case 4: print(4); case 5: print(5);
  case 6: print(6); case 7: print(7); case 8: print(8); case 9: print(9); case 10: print(10); case 11: print(11);
  case 12: print(12); case 13: print(13); case 14: print(14); case 15: print(15); case 16: print(16); case 17: print(17);
  case 18: print(18); case 19: print(19); case 20: print(20); case 21: print(21); case 22: print(22); case 23: print(23);
  case 24: print(24); case 25: print(25); case 26: print(26); case 27: print(27); case 28: print(28); case 29: print(29);
} }

void main(List<String> words) {
  final n = A.count = words.length;
  print([zCall(Kept(n)), Kept(2), zConstants(n), zRecord(n / 2)]);
  zSwitch(n);
}
