import 'dart:typed_data';

// Allocates a heap double each turn.
// dartil: no allocation in loop
@pragma('vm:never-inline')
void boxesDoubles(List<double> out) {
  for (var i = 0; i < out.length; i++) out[i] = i * 0.5;
}

// Allocates a string and a growable list each turn.
// dartil: no allocation in loop
@pragma('vm:never-inline')
int allocatesByCall(Uint8List b) {
  var n = 0;
  for (var i = 0; i < b.length; i++) n += b.sublist(i).length + i.toString().length;
  return n;
}

const table = [3, 1, 4, 1, 5, 9, 2, 6];
// The element may be a boxed integer, so this rightly fails.
// dartil: no boxing in loop
@pragma('vm:never-inline')
int readsTable(Uint8List b) {
  var n = 0;
  for (var i = 0; i < b.length; i++) n += table[b[i] & 7];
  return n;
}

// Small, so inlined everywhere.
// dartil: no bounds-check
int low(Uint8List b, int i) => b[i] & 15;

void main(List<String> a) {
  final b = Uint8List(a.length + 9);
  final d = List<double>.filled(b.length, 0);
  boxesDoubles(d);
  print([d, allocatesByCall(b), readsTable(b), low(b, a.length * 3)]);
}
