// Model-written. Each function reads a field that only a Disc has, and some caller passes a Tile. In byFlag the
// compiler drops the cast, so that nothing in the graph tests the object. The other conditions leave it in place.
abstract class Figure {
  bool get isRound;
  int get size;

  @pragma('vm:never-inline')
  int byOwnGetter(int turns) {
    var sum = 0;
    for (var i = 0; i < turns; i++) {
      if (isRound) sum += size;
    }
    return sum;
  }
}

class Disc extends Figure {
  Disc(this.size);
  final int size;
  bool get isRound => true;
}

class Tile extends Figure {
  bool get isRound => false;
  int get size => throw StateError('no size');
}

@pragma('vm:never-inline')
int byFlag(Figure figure, bool isDisc, int turns) {
  var sum = 0;
  for (var i = 0; i < turns; i++) {
    if (isDisc) sum += (figure as Disc).size;
  }
  return sum;
}

@pragma('vm:never-inline')
void demand(bool condition) {
  if (!condition) throw ArgumentError();
}

@pragma('vm:never-inline')
int byCall(Figure figure, bool isDisc, int turns) {
  var sum = 0;
  for (var i = 0; i < turns; i++) {
    demand(isDisc);
    sum += (figure as Disc).size;
  }
  return sum;
}

@pragma('vm:never-inline')
int byOtherValue(Figure figure, String? label, int turns) {
  var sum = 0;
  for (var i = 0; i < turns; i++) {
    sum += label!.length;
    sum += (figure as Disc).size;
  }
  return sum;
}

enum Kind { a, b, c, d }

@pragma('vm:never-inline')
int bySwitch(Figure figure, Kind kind, int turns) {
  var sum = 0;
  for (var i = 0; i < turns; i++) {
    switch (kind) {
      case Kind.a:
        sum += (figure as Disc).size;
        break;
      case Kind.b:
        sum += 2;
        break;
      case Kind.c:
        sum *= 3;
        break;
      case Kind.d:
        sum ^= 5;
    }
  }
  return sum;
}

@pragma('vm:never-inline')
int byOrder(Figure figure, int mode, int turns) {
  var sum = 0;
  for (var i = 0; i < turns; i++) {
    if (mode > 0) sum += (figure as Disc).size;
  }
  return sum;
}

@pragma('vm:never-inline')
int byEquality(Figure figure, int mode, int turns) {
  var sum = 0;
  for (var i = 0; i < turns; i++) {
    if (mode == 1) sum += (figure as Disc).size;
  }
  return sum;
}

void main(List<String> args) {
  final turns = args.length + 2;
  final disc = Disc(turns), tile = Tile();
  print([disc.byOwnGetter(turns), tile.byOwnGetter(turns)]);
  print([byFlag(disc, true, turns), byFlag(tile, false, turns)]);
  print([bySwitch(disc, Kind.a, turns), bySwitch(tile, Kind.d, turns)]);
  print([byOrder(disc, 1, turns), byOrder(tile, 0, turns)]);
  print([byEquality(disc, 1, turns), byEquality(tile, 0, turns)]);
  print([byCall(disc, true, turns), byOtherValue(disc, '$turns', turns)]);
  if (args.isEmpty) return;
  print(args.length > 1 ? byCall(tile, false, turns) : byOtherValue(tile, null, turns));
}
