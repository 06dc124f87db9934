part of 'main.dart';

class Table {
  final Uint8List cells;
  Table(this.cells);

  @pragma('vm:prefer-inline')
  int cell(int i) => cells[i];
}
