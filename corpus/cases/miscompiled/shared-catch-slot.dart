// JIT prints 100. The AOT build of 3.12.1 prints 0: the inner catch puts `y` in the stack slot of the outer one's `x`.
@pragma('vm:never-inline')
int nested(List<int> list, int a, Object error) {
  var x = a, y = 100;
  try {
    x ^= 8;
    y += list[a];
    x += list[y];
  } catch (_) {
    try {
      y += x;
      if (a < 9) throw error;
    } catch (_) {}
  }
  return y - x;
}

void main(List<String> args) => print(nested([args.length], args.length + 3, args));
