// Each call of `index` feeds one bounds check. The program makes each fail in turn, and prints the stack trace.
import 'dart:typed_data';

import 'reads.dart';

part 'table.dart';

int failing = -1;
int calls = 0;

@pragma('vm:never-inline')
int index() => calls++ == failing ? 99 : 0;

class Buffer with Reads {
  @override
  final Uint8List bytes;
  final int first;

  @pragma('vm:prefer-inline')
  Buffer(this.bytes)
      : first = bytes[index()];

  @pragma('vm:prefer-inline')
  int at(int i) => bytes[i];

  @pragma('vm:prefer-inline')
  int get pair =>
      at(index()) +
      at(index());
}

extension on Uint8List {
  @pragma('vm:prefer-inline')
  void wipe(int i) {
    this[i] = 0;
  }
}

abstract class Shape {
  int side(Uint8List sides, int i);
}

class Square extends Shape {
  @override
  int side(Uint8List sides, int i) => sides[i];
}

class Kite extends Shape {
  @override
  int side(Uint8List sides, int i) => sides[i] * 2;
}

@pragma('vm:prefer-inline')
int apply(int Function() body) => body();

@pragma('vm:never-inline')
int subject(Uint8List bytes, List<int> list, Int32List view, Shape a, Shape b, int turns) {
  final buffer = Buffer(bytes);
  var sum = buffer.first;
  sum += buffer.pair;
  sum += buffer.pair;
  sum += buffer.read(index());
  sum += Table(bytes).cell(index());
  bytes.wipe(index());
  sum += list[index()];
  list[index()] = sum;
  sum += view[index()];
  view[index()] = sum;
  view[index()] = sum + 1;
  sum += apply(() => bytes[index()]);
  sum += apply(() => bytes[index()] + 1);
  final low = index(), high = index();
  var turn = 0;
  do {
    sum += bytes[low];
    sum += bytes[high];
  } while (++turn < turns);
  for (var i = 0; i < turns; i++) {
    sum += (i == 0 ? a : b).side(bytes, index());
  }
  return sum;
}

void main(List<String> arguments) {
  final size = arguments.length + 4;
  final views = [Int32List(size), Int32List.view(Uint8List(size * 4).buffer)];
  for (failing = 0;; failing++) {
    calls = 0;
    try {
      subject(Uint8List(size), [size, size], views[failing & 1], Square(), Kite(), size - 2);
      return;
    } on RangeError catch (_, trace) {
      print('$trace\n');
    }
  }
}
