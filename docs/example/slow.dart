// The worked example of docs/explain.md, as first written. fast.dart follows the advice.
import 'dart:typed_data';

/// Adds to each byte the one before it, as a PNG decoder does.
void unfilter(List<int> row) {
  for (var x = 1; x < row.length; x++) {
    row[x] = (row[x] + row[x - 1]) & 0xff;
  }
}

void main(List<String> arguments) {
  final pixels = Uint8List(1 << 16)..fillRange(0, 1 << 16, 3);
  final rows = <List<int>>[[7, 0, 250, 9], pixels, Uint8List.sublistView(pixels, 100)];
  final rounds = arguments.isEmpty ? 1 : int.parse(arguments.first);
  for (var turn = 0; turn < 3 * rounds; turn++) {
    unfilter(rows[turn % 3]);
  }
  print([rows.first, pixels.last]);
}
