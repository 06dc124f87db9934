// JIT prints 7. The AOT build of 3.12.1 prints 0: CSE forwards to the outer catch what the field held before the inner try.
class Cell {
  int n = 0;
}

@pragma('vm:never-inline')
int seenByCatch(Cell cell, List<int> list, int value) {
  var seen = cell.n;
  try {
    try {
      cell.n = value;
    } catch (_) {}
    seen += list[value];
  } catch (_) {
    seen += cell.n;
  }
  return seen;
}

void main(List<String> args) => print(seenByCatch(Cell(), [args.length], args.length + 7));
