// Features that tour.dart and corners.dart lack. Compiles on Dart 2.17 and later.
import 'dart:async';
import 'dart:collection';
import 'dart:convert';
import 'dart:ffi';
import 'dart:io';
import 'dart:isolate';
import 'dart:math';
import 'dart:typed_data';

extension Twice<T> on List<T> {
  List<T> operator *(int n) => [for (var i = 0; i < n; i++) ...this];
  T get second => this[1];
}

mixin Named {
  late final String name = '$runtimeType, (x)';
}

class Matrix with Named {
  final Float64x2List cells = Float64x2List(4);
  static late int made;
  Matrix operator -() => this;
  double operator [](int i) => cells[i >> 1].x.abs() + sqrt(cells[i >> 1].y);
  noSuchMethod(Invocation i) => i.namedArguments.length;
}

@pragma('vm:never-inline')
int bits(int a, int b) =>
    (a >>> b) ^
    (~a << 3) ^
    a.bitLength ^
    a.remainder(b | 1) ^
    a.abs() ^
    min(a, b) ^
    a.toSigned(13) ^
    (a.isEven ? 8 : 0) ^
    (a % (b | 1)) ^
    (a ~/ (b | 1));
@pragma('vm:never-inline')
double maths(double x) =>
    pow(x, 3) +
    atan2(x, 2) +
    x.floorToDouble() +
    x.roundToDouble() +
    x.ceil() +
    x % 3 +
    (x.isNaN || !x.isInfinite || x.isNegative ? 1 : 0) +
    max(x, 1.0) +
    x.clamp(0, 1) +
    x.hashCode;
@pragma('vm:never-inline')
int lanes(Int32x4 a, Float32x4 f) =>
    (a.shuffle(27) & f.greaterThan(f.sqrt())).withFlagX(a.flagY).signMask +
    f.clamp(f, f * f).withZ(2).reciprocal().w.toInt() +
    Int32x4.bool(a.x > 0, true, false, a.y < 1).z +
    Float64x2.fromFloat32x4(f).min(Float64x2(1, 2)).signMask;
@pragma('vm:never-inline')
int bytes(ByteData d, Uint8ClampedList c, List<int> any) {
  d.setFloat32(0, 1.5);
  d.setInt16(4, -3, Endian.big);
  c[0] = d.getUint32(0);
  any[0] = 1;
  c.setRange(1, 4, c);
  return d.getInt64(0) + c[0];
}

Stream<int> count(int n) async* {
  try {
    for (var i = 0; i < n; i++) {
      yield i;
      if (i == 2) yield* count(1);
    }
  } finally {
    await null;
  }
}

@pragma('vm:never-inline')
T named<T extends num>(T a, {T? b, required String Function({int? x}) f}) =>
    f(x: 1).isEmpty ? a : b ?? a;
final strlen = DynamicLibrary.process()
    .lookupFunction<
      IntPtr Function(Pointer<Uint8>),
      int Function(Pointer<Uint8>)
    >('strlen', isLeaf: true);
final alloc = DynamicLibrary.process()
    .lookupFunction<
      Pointer<Uint8> Function(IntPtr, IntPtr),
      Pointer<Uint8> Function(int, int)
    >('calloc');
final cosine = DynamicLibrary.process()
    .lookupFunction<Float Function(Float), double Function(double)>('cosf');
final handle = DynamicLibrary.process()
    .lookupFunction<Bool Function(Handle), bool Function(Object)>(
      'Dart_IsError',
    );
void child(SendPort p) => p.send(
  BigInt.two.pow(200).modPow(BigInt.from(77), BigInt.from(1000003)).toString(),
);

void main(List<String> args) async {
  var sum = 0;
  Matrix.made = 0;
  final p = alloc(8, 1);
  for (var i = 0; i < 400; i++) {
    sum +=
        bits(i * 7919, i & 31) +
        maths(i + .5).toInt() +
        lanes(Int32x4(i, 1, 2, 3), Float32x4.splat(i + 1.0));
    sum += bytes(
      ByteData(16),
      Uint8ClampedList(8),
      i.isOdd ? [1] : Uint16List(1),
    );
    sum +=
        ([i, 2] * 2).second +
        (-Matrix())[i & 3].toInt() +
        Matrix().name.length +
        Matrix.made++;
    sum += (Matrix() as dynamic).missing(1, two: 2) as int;
    sum += named<int>(i, f: ({int? x}) => '$x');
    sum +=
        (jsonDecode(
                  utf8.decode(
                    gzip.decode(
                      gzip.encode(
                        utf8.encode(
                          jsonEncode({
                            'é': [i, 1.5],
                          }),
                        ),
                      ),
                    ),
                  ),
                )
                as Map)
            .length;
    sum +=
        (SplayTreeSet<int>.of([i, 3, 1]).toList()..sort()).first +
        RegExp(
          r'(a|b)+\1"\s',
          caseSensitive: false,
        ).allMatches('AbB" $i').length;
    p[0] = i & 127;
    sum +=
        strlen(p) + cosine(0).toInt() + (args.length > 5 && handle(p) ? 1 : 0);
    await for (final x in count(i & 3)) sum += x;
    sum +=
        Uri.parse('http://a/$i?q=1').pathSegments.length +
        DateTime.utc(2020, 1, i).toIso8601String().length +
        (Expando<int>()[p.hashCode > 0 ? args : args] ?? 0);
  }
  final port = ReceivePort();
  await Isolate.spawn(child, port.sendPort);
  print('$sum ${await port.first}');
}
