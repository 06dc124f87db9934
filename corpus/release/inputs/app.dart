// Has what the examples of the released manual name.
import 'dart:typed_data';

abstract class Shape {
  double get area;
}

class Circle implements Shape {
  final double radius;
  Circle(this.radius);
  @pragma('vm:never-inline')
  double get area => 3.14 * radius * radius;
}

class Square implements Shape {
  final double side;
  Square(this.side);
  double get area => side * side;
}

@pragma('vm:never-inline')
Shape parse(String text) => text.length.isEven ? Circle(text.length / 2) : Square(text.length / 3);

// dartil: no boxing in loop
@pragma('vm:never-inline')
int hotLoop(Uint8List bytes) {
  var sum = 0;
  for (var i = 0; i < bytes.length; i++) {
    sum += bytes[i];
  }
  return sum;
}

void main(List<String> args) {
  var total = 0.0;
  for (var i = 0; i < 60000; i++) {
    total += parse('$i').area + hotLoop(Uint8List(args.length + 4));
  }
  print(total);
}
