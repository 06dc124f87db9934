// Dart 3 forms that the other programs lack: patterns, records, structs by value, native callbacks.
import 'dart:ffi';
import 'dart:isolate';

sealed class E {}

class N extends E {
  final int n;
  N(this.n);
}

class A extends E {
  final E l, r;
  A(this.l, this.r);
}

extension type Id(int v) {
  Id get next => Id(v + 1);
}

final class V extends Struct {
  @Double()
  external double x;
  @Int32()
  external int y;
}

final class Big extends Struct {
  @Array(40)
  external Array<Uint8> a;
}

final class Div extends Struct {
  @Long()
  external int q;
  @Long()
  external int r;
}

@Native<Div Function(Long, Long)>(symbol: 'ldiv')
external Div ldiv(int a, int b);
@Native<Int Function(V, Big)>(symbol: 'abs', isLeaf: true)
external int byValue(V a, Big b);
@Native<Int Function(Pointer<Uint8>, VarArgs<(Int, Double)>)>(symbol: 'printf')
external int pf(Pointer<Uint8> f, int a, double d);
V back(V v, Big b) => v;
@pragma('vm:never-inline')
int ev(E e) => switch (e) {
  N(:var n) when n > 3 => n,
  N() => 0,
  A(l: var a, :var r) => ev(a) + ev(r),
};
@pragma('vm:never-inline')
(int, {double d, String s, int t}) rec(int i) => (i, d: i / 2, s: '$i', t: 1);
@pragma('vm:never-inline')
int pat(Object o) => switch (o) {
  [int a, ...var r] => a + r.length,
  {'k': int v} => v,
  (int a, d: double _, s: _, t: _) => a,
  _ => -1,
};
void main(List<String> a) async {
  var s = 0;
  for (var i = 0; i < 400; i++) {
    s +=
        ev(A(N(i), N(2))) +
        rec(i).$1 +
        pat(i.isOdd ? [i] : rec(i)) +
        Id(i).next.v +
        ldiv(i, 7).r;
  }
  final cb = NativeCallable<V Function(V, Big)>.isolateLocal(back);
  final l = NativeCallable<Void Function(Int)>.listener((int x) {});
  if (a.length > 3)
    s += byValue(Struct.create<V>(), Struct.create<Big>()) + pf(nullptr, 1, 2);
  cb.close();
  l.close();
  print(await Isolate.run(() => s));
}
