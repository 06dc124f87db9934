import 'dart:typed_data';
class Inlined {
  final Uint8List b;
  // The VM compiles this constructor on trial, but ships it only inlined.
  // dartil: no allocation in loop
  Inlined(int n) : b = Uint8List(n) { for (var i = 0; i < n; i++) b[i] = i; }
}
class Kept {
  final Uint8List b;
  @pragma('vm:never-inline')
  Kept(int n) : b = Uint8List(n) { for (var i = 0; i < n; i++) b[i] = i; }
}
void main(List<String> a) => print([Inlined(a.length).b, Kept(a.length).b]);
