// Each function is named after one piece of `dartil explain`'s advice. Here it follows what before.dart gets.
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
  double level = 0;
  Holder(this.bytes);
}

@kept
void touch() => sink = Object();

@kept
int typedList(Uint8List list) {
  var s = 0;
  for (var i = 0; i < list.length; i++) s += list[i];
  return s;
}

@kept
int nonNullableList(Uint8List list, int n) {
  var s = 0;
  for (var i = 0; i < n; i++) s += list[i];
  return s;
}

@kept
double intOrDouble(double step, int n) {
  var s = 0.0;
  for (var i = 0; i < n; i++) s += step;
  return s;
}

@kept
void staticType(String value, int n) {
  for (var i = 0; i < n; i++) sink = value.length;
}

@kept
double oneClass(Shape shape, int n) {
  final square = shape as Square;
  var s = 0.0;
  for (var i = 0; i < n; i++) s += square.area();
  return s;
}

@pragma('vm:prefer-inline')
int directCall(int Function(int) f, int n) {
  var s = 0;
  for (var i = 0; i < n; i++) s += f(i);
  return s;
}

@kept
int inlineLocal(int n) {
  @pragma('vm:prefer-inline')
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
  for (var i = 0; i < a.length && i < b.length; i++) s += a[i] * b[i];
  return s;
}

@kept
void listInLocal(Holder holder) {
  final bytes = holder.bytes;
  for (var i = 0; i < bytes.length; i++) {
    touch();
    bytes[i] = i;
  }
}

@kept
void fixedLength(Int64List list) {
  for (var i = 0; i < list.length; i++) {
    touch();
    list[i] = 7;
  }
}

@kept
int viewFromStart(Uint8List list, int start) {
  final rest = Uint8List.sublistView(list, start);
  var s = 0;
  for (var i = 0; i < rest.length; i++) s += rest[i];
  return s;
}

@kept
int readHighest(Uint8List table, int n) {
  table[7];
  var s = 0;
  for (var i = 0; i < n; i++) s += table[s & 7];
  return s;
}

@kept
Uint8List mask(Int32List indexes) {
  final counts = Uint8List(256);
  for (var i = 0; i < indexes.length; i++) counts[indexes[i] & 255]++;
  return counts;
}

@kept
void unboxedList(Float64List out) {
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
  var sum = total;
  for (var i = 0; i < n; i++) sum += i * 0.5;
  total = sum;
}

@kept
void unboxedArgument(int n) {
  for (var i = 0; i < n; i++) record(i * 0.5);
}

@kept
void record(double value) => total += value;

@kept
void uncaptured(int n) {
  for (var i = 0; i < n; i++) {
    final x = i * 3;
    apply((x, y) => x + y, x, i);
  }
}

@kept
void apply(int Function(int, int) f, int x, int y) => sink = f(x, y);

@kept
double inlineCallee(int n) {
  var s = 0.0;
  for (var i = 0; i < n; i++) s += norm(Point(i * 0.5, s));
  return s;
}

@pragma('vm:prefer-inline')
double norm(Point p) => p.x * p.x + p.y * p.y;

@kept
Point fieldsInLocals(int n) {
  var x = 0.0, y = 1.0;
  for (var i = 0; i < n; i++) {
    final next = x + y;
    x = y;
    y = next;
  }
  return Point(x, y);
}

@kept
int reuseList(int n) {
  var s = 0;
  final row = Uint8List(n);
  for (var i = 0; i < n; i++) {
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
    attempt();
    s += p.x + p.y;
  }
  return s;
}

void attempt() {
  try {
    touch();
  } catch (_) {}
}

@kept
int staticInLocal(Object item, int n) {
  final wanted = marker;
  var hits = 0;
  for (var i = 0; i < n; i++) {
    if (identical(item, wanted)) hits++;
  }
  return hits;
}

@kept
void lateInLocal(Holder holder, int n) {
  final bytes = holder.lateBytes;
  for (var i = 0; i < n; i++) bytes[i] = i;
}

@kept
void checkOnce(Holder holder, int n) {
  final bytes = holder.maybeBytes!;
  for (var i = 0; i < n; i++) bytes[i] = i;
}

@kept
double typedElements(List<Point> items) {
  var s = 0.0;
  for (var i = 0; i < items.length; i++) s += items[i].x;
  return s;
}

@kept
int preferInline(int n) {
  var s = 0;
  for (var i = 0; i < n; i++) s += mix(s, i);
  return s;
}

@pragma('vm:prefer-inline')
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

int twice(int x) => x * 2;

@kept
int splitTry(int n) {
  var s = 0;
  for (var i = 0; i < n; i++) s += share(i);
  return s;
}

int share(int parts) => parts == 0 ? 0 : 360 ~/ parts;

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
  print([typedList(bytes), typedList(view)]);
  print([n > 5 ? 0 : nonNullableList(bytes, n), nonNullableList(view, n)]);
  print([intOrDouble(n.toDouble(), n), intOrDouble(n / 3, n)]);
  staticType(objects[n] as String, n);
  print([oneClass(shapes[n], n)]);
  print([directCall((i) => i + 1, n), directCall((i) => i * 2, n)]);
  print([testOwnLength(bytes, Uint8List(n + 9))]);
  print([inlineLocal(n)]);
  listInLocal(holder);
  fixedLength(Int64List(n));
  print([viewFromStart(bytes, n - 1)]);
  print([readHighest(bytes, n)]);
  print([mask(Int32List(n))]);
  unboxedList(Float64List(n));
  unboxedField(holder, n);
  numberInLocal(n);
  unboxedArgument(n);
  record(0);
  uncaptured(n);
  print([inlineCallee(n)]);
  print([fieldsInLocals(n)]);
  print([reuseList(n)]);
  print([tryApart(n)]);
  print([staticInLocal(n > 3 ? marker : bytes, n)]);
  lateInLocal(holder, n);
  checkOnce(holder, n);
  print([typedElements([Point(n / 2, 1)])]);
  print([preferInline(n), mix(n, n)]);
  print([removePragma(n)]);
  print([splitTry(n)]);
  print([sink, total, holder.level, shapes[n + 1].area()]);
}
