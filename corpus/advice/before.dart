// Each function is named after one piece of `dartil explain`'s advice. Here it gets that advice, and after.dart follows it.
import 'dart:typed_data';

const kept = pragma('vm:never-inline');

Object? sink;
double total = 0;
final Object marker = DateTime.now();

abstract class Shape {
  double area();
}

class Square extends Shape {
  @override
  @kept
  double area() => total * 2;
}

class Kite extends Shape {
  @override
  @kept
  double area() => total * 3;
}

class Disc extends Shape {
  @override
  @kept
  double area() => total * 4;
}

class Point {
  final double x, y;
  Point(this.x, this.y);
}

class Holder {
  Uint8List bytes;
  late Uint8List lateBytes;
  Uint8List? maybeBytes;
  double? level;
  Holder(this.bytes);
}

@kept
void touch() => sink = Object();

@kept
int typedList(List<int> list) {
  var s = 0;
  for (var i = 0; i < list.length; i++) s += list[i];
  return s;
}

@kept
int nonNullableList(Uint8List? list, int n) {
  var s = 0;
  for (var i = 0; i < n; i++) s += list != null ? list[i] : 0;
  return s;
}

@kept
num intOrDouble(num step, int n) {
  num s = 0;
  for (var i = 0; i < n; i++) s += step;
  return s;
}

@kept
void staticType(dynamic value, int n) {
  for (var i = 0; i < n; i++) sink = value.length;
}

@kept
double oneClass(Shape shape, int n) {
  var s = 0.0;
  for (var i = 0; i < n; i++) s += shape.area();
  return s;
}

@kept
int directCall(int Function(int) f, int n) {
  var s = 0;
  for (var i = 0; i < n; i++) s += f(i);
  return s;
}

@kept
int inlineLocal(int n) {
  int step(int s, int x) {
    if (x < 0) throw ArgumentError.value(x, 'x', 'is below 0, with $s so far');
    s = s * 3 + (s >> 1) ^ (s < 103 ? s * x : s - x);
    s = s * 5 + (s >> 2) ^ (s < 203 ? s * x : s - x);
    s = s * 7 + (s >> 3) ^ (s < 303 ? s * x : s - x);
    s = s * 9 + (s >> 4) ^ (s < 403 ? s * x : s - x);
    s = s * 11 + (s >> 5) ^ (s < 503 ? s * x : s - x);
    s = s * 13 + (s >> 6) ^ (s < 603 ? s * x : s - x);
    s = s * 15 + (s >> 7) ^ (s < 703 ? s * x : s - x);
    s = s * 17 + (s >> 8) ^ (s < 803 ? s * x : s - x);
    s = s * 19 + (s >> 9) ^ (s < 903 ? s * x : s - x);
    return s;
  }

  var s = 0;
  for (var i = 0; i < n; i++) s += step(s, i);
  return s;
}

@kept
int testOwnLength(Uint8List a, Uint8List b) {
  var s = 0;
  for (var i = 0; i < a.length; i++) s += a[i] * b[i];
  return s;
}

@kept
void listInLocal(Holder holder) {
  for (var i = 0; i < holder.bytes.length; i++) {
    touch();
    holder.bytes[i] = i;
  }
}

@kept
void fixedLength(List<int> list) {
  for (var i = 0; i < list.length; i++) {
    touch();
    list[i] = 7;
  }
}

@kept
int viewFromStart(Uint8List list, int start) {
  var s = 0;
  for (var i = start; i < list.length; i++) s += list[i];
  return s;
}

@kept
int readHighest(Uint8List table, int n) {
  var s = 0;
  for (var i = 0; i < n; i++) s += table[s & 7];
  return s;
}

@kept
Uint8List mask(Int32List indexes) {
  final counts = Uint8List(256);
  for (var i = 0; i < indexes.length; i++) counts[indexes[i]]++;
  return counts;
}

@kept
void unboxedList(List<double> out) {
  for (var i = 0; i < out.length; i++) out[i] = i * 0.5;
}

@kept
void unboxedField(Holder holder, int n) {
  for (var i = 0; i < n; i++) {
    holder.level = i * 0.5;
    touch();
  }
}

@kept
void numberInLocal(int n) {
  for (var i = 0; i < n; i++) total += i * 0.5;
}

@kept
void unboxedArgument(int n) {
  for (var i = 0; i < n; i++) record(i * 0.5);
}

@kept
void record([double value = 0]) => total += value;

@kept
void uncaptured(int n) {
  for (var i = 0; i < n; i++) {
    final x = i * 3;
    apply((y) => x + y, i);
  }
}

@kept
void apply(int Function(int) f, int y) => sink = f(y);

@kept
double inlineCallee(int n) {
  var s = 0.0;
  for (var i = 0; i < n; i++) s += norm(Point(i * 0.5, s));
  return s;
}

@kept
double norm(Point p) => p.x * p.x + p.y * p.y;

@kept
Point fieldsInLocals(int n) {
  var p = Point(0, 1);
  for (var i = 0; i < n; i++) p = Point(p.y, p.x + p.y);
  return p;
}

@kept
int reuseList(int n) {
  var s = 0;
  for (var i = 0; i < n; i++) {
    final row = Uint8List(n);
    row[i] = i;
    s += row[s & 1];
  }
  return s;
}

@kept
double tryApart(int n) {
  var s = 0.0;
  for (var i = 0; i < n; i++) {
    final p = Point(i * 0.5, s);
    try {
      touch();
    } catch (_) {}
    s += p.x + p.y;
  }
  return s;
}

@kept
int staticInLocal(Object item, int n) {
  var hits = 0;
  for (var i = 0; i < n; i++) {
    if (identical(item, marker)) hits++;
  }
  return hits;
}

@kept
void lateInLocal(Holder holder, int n) {
  for (var i = 0; i < n; i++) holder.lateBytes[i] = i;
}

@kept
void checkOnce(Holder holder, int n) {
  for (var i = 0; i < n; i++) holder.maybeBytes![i] = i;
}

@kept
double typedElements(List<Object> items) {
  var s = 0.0;
  for (var i = 0; i < items.length; i++) s += (items[i] as Point).x;
  return s;
}

@kept
int preferInline(int n) {
  var s = 0;
  for (var i = 0; i < n; i++) s += mix(s, i);
  return s;
}

int mix(int s, int x) {
  if (x < 0) throw ArgumentError.value(x, 'x', 'is below 0, with $s so far');
  s = s * 3 + (s >> 1) ^ (s < 7 ? s * x : s - x);
  s = s * 5 + (s >> 2) ^ (s < 107 ? s * x : s - x);
  s = s * 7 + (s >> 3) ^ (s < 207 ? s * x : s - x);
  s = s * 9 + (s >> 4) ^ (s < 307 ? s * x : s - x);
  s = s * 11 + (s >> 5) ^ (s < 407 ? s * x : s - x);
  s = s * 13 + (s >> 6) ^ (s < 507 ? s * x : s - x);
  s = s * 15 + (s >> 7) ^ (s < 607 ? s * x : s - x);
  s = s * 17 + (s >> 8) ^ (s < 707 ? s * x : s - x);
  s = s * 19 + (s >> 9) ^ (s < 807 ? s * x : s - x);
  return s;
}

@kept
int removePragma(int n) {
  var s = 0;
  for (var i = 0; i < n; i++) s += twice(i);
  return s;
}

@pragma('vm:never-inline')
int twice(int x) => x * 2;

@kept
int splitTry(int n) {
  var s = 0;
  for (var i = 0; i < n; i++) s += share(i);
  return s;
}

int share(int parts) {
  try {
    return 360 ~/ parts;
  } catch (_) {
    return 0;
  }
}

void main(List<String> arguments) {
  final n = arguments.length + 1;
  final bytes = Uint8List(n + 9), view = Uint8List.sublistView(bytes, 1);
  final holder = Holder(bytes);
  if (n < 9) {
    holder
      ..bytes = Uint8List(n)
      ..lateBytes = bytes
      ..maybeBytes = bytes;
  }
  final objects = <Object>[bytes, 'text', arguments, {n: n}, {n}];
  final shapes = [Kite(), Square(), Disc()];
  print([typedList(bytes), typedList([n, n]), typedList(const [1])]);
  print([nonNullableList(n > 5 ? null : bytes, n), nonNullableList(view, n)]);
  print([intOrDouble(n, n), intOrDouble(n / 3, n)]);
  staticType(objects[n], n);
  print([oneClass(shapes[n], n)]);
  print([directCall((i) => i + 1, n), directCall((i) => i * 2, n)]);
  print([testOwnLength(bytes, Uint8List(n + 9))]);
  print([inlineLocal(n)]);
  listInLocal(holder);
  fixedLength([n, n]);
  print([viewFromStart(bytes, n - 1)]);
  print([readHighest(bytes, n)]);
  print([mask(Int32List(n))]);
  unboxedList(List.filled(n, 0));
  unboxedField(holder, n);
  numberInLocal(n);
  unboxedArgument(n);
  record();
  uncaptured(n);
  print([inlineCallee(n)]);
  print([fieldsInLocals(n)]);
  print([reuseList(n)]);
  print([tryApart(n)]);
  print([staticInLocal(n > 3 ? marker : bytes, n)]);
  lateInLocal(holder, n);
  checkOnce(holder, n);
  print([typedElements([Point(n / 2, 1), if (n > 9) n])]);
  print([preferInline(n), mix(n, n)]);
  print([removePragma(n)]);
  print([splitTry(n)]);
  print([sink, total, holder.level, shapes[n + 1].area()]);
}
