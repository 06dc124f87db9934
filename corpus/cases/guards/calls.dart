// The guards of functions named `clean…` hold, and those of functions named `dirty…` do not.
import 'dart:typed_data';

part 'calls_part.dart';

Object? sink;

class Node {
  Node? next;
  int count = 0;
}

class Quiet {
  @pragma('vm:never-inline')
  bool step(int i) => i.isOdd;
}

class Noisy {
  @pragma('vm:never-inline')
  bool stride(int i) => (sink = Node()) == i;
}

@pragma('vm:never-inline')
bool even(int n) => n <= 0 || !even(n - 1);

@pragma('vm:never-inline')
bool checked(int n) {
  if (n < 0) throw StateError('negative');
  return n.isOdd;
}

@pragma('vm:never-inline')
bool outer(int n) => !middle(n);

@pragma('vm:never-inline')
bool middle(int n) => Noisy().stride(n);

// dartil: no allocation in loop
@pragma('vm:never-inline')
void cleanRecursion(int n) {
  for (var i = 0; i < n; i++) {
    if (even(i)) return;
  }
}

// dartil: no allocation in loop
@pragma('vm:never-inline')
void cleanThrowingCallee(int n) {
  for (var i = 0; i < n; i++) {
    if (checked(n - 3 * i)) return;
  }
}

// dartil: no allocation in loop
@pragma('vm:never-inline')
void dirtyCaughtCallee(int n) {
  for (var i = 0; i < 100; i++) {
    try {
      if (checked(n)) return;
    } catch (_) {}
  }
}

// dartil: no allocation in loop
@pragma('vm:never-inline')
void dirtyChain(int n) {
  for (var i = 0; i < n; i++) {
    if (outer(i)) return;
  }
}

// dartil: no allocation in loop ignoring calls
@pragma('vm:never-inline')
void cleanOwnCode(int n) {
  for (var i = 0; i < n; i++) {
    if (outer(i)) return;
  }
}

// dartil: no StaticCall matching "Noisy.step" in loop
// dartil: exactly 1 StaticCall matching "Quiet.step" in loop
@pragma('vm:never-inline')
void cleanMatching(Quiet quiet, int n) {
  for (var i = 0; i < n; i++) {
    if (quiet.step(i)) return;
  }
}

// dartil: no write-barrier in loop
@pragma('vm:never-inline')
void dirtyBarrier(Node first, Node other) {
  for (Node? node = first; node != null;) {
    final next = node.next;
    node.next = other;
    node = next;
  }
}

// dartil: no write-barrier in loop
@pragma('vm:never-inline')
void cleanStores(Node first) {
  for (Node? node = first; node != null;) {
    final next = node.next;
    node
      ..next = null
      ..count += 1;
    node = next;
  }
}

// dartil: no dynamic-call in loop
@pragma('vm:never-inline')
Iterable<int> cleanGenerator(int n) sync* {
  yield 1;
  for (var i = 0; i < n; i++) {
    yield 2;
    yield 3;
  }
  yield n.toString().length + sink.hashCode;
}

// dartil: no dynamic-call in loop
@pragma('vm:never-inline')
Iterable<int> dirtyGenerator(int n) sync* {
  yield 1;
  for (var i = 0; i < n; i++) {
    yield 2;
    yield sink.hashCode;
  }
}

void main(List<String> args) {
  final n = args.length;
  cleanRecursion(n);
  cleanThrowingCallee(n);
  dirtyCaughtCallee(n - 1);
  dirtyChain(n);
  cleanOwnCode(n);
  cleanMatching(Quiet(), n);
  final node = Node()..next = Node();
  dirtyBarrier(node, Node());
  cleanStores(node);
  sink = n > 1 ? node : args;
  print([node.count, cleanGenerator(n), dirtyGenerator(n), cleanInPart(Uint8List(n))]);
}
