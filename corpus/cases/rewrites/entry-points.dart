// Model-written. Functions that only the runtime or native code calls, and calls whose targets are easy to miss.
import 'dart:ffi';

@pragma('vm:entry-point')
int fromEmbedder(int x) => behindEntryPoint(x) + 1;

@pragma('vm:never-inline')
int behindEntryPoint(int x) => x * 3;

int fromNativeCode(int x) => x + 1;

class Ghost {
  @override
  dynamic noSuchMethod(Invocation invocation) => 7;
}

abstract class Sized {
  int get extent;
}

class Stored implements Sized {
  Stored(this.extent);
  @override
  final int extent;
}

class Computed implements Sized {
  @override
  @pragma('vm:never-inline')
  int get extent => DateTime.now().year;
}

class Text implements Sized {
  @override
  int get extent => 2;
}

@pragma('vm:never-inline')
int measure(Sized sized) => sized.extent;

@pragma('vm:never-inline')
int insideConstant(int x) => x - 1;

const table = [
  [insideConstant, fromNativeCode],
];

@pragma('vm:never-inline')
int firstUser(int i) => table[i][i](i);

@pragma('vm:never-inline')
int secondUser(int i) => table[i][i](i + 1);

@pragma('vm:never-inline')
int parse(String text) => text.length;

class Own {
  @pragma('vm:never-inline')
  static int parse(String text) => text.hashCode;
}

@pragma('vm:never-inline')
int usesOwnParse(String text) => Own.parse(text);

@pragma('vm:never-inline')
void onlyFromMain(Object? value) => print(value);

void main(List<String> arguments) {
  final n = arguments.length;
  final all = <Object>[Ghost(), Stored(n), Computed(), Text()];
  onlyFromMain((all[n] as dynamic).haunt());
  onlyFromMain(measure(all[n + 1] as Sized) + firstUser(n) + secondUser(n));
  onlyFromMain(parse('$n') + usesOwnParse('$n'));
  onlyFromMain(Pointer.fromFunction<Int32 Function(Int32)>(fromNativeCode, 0));
}
