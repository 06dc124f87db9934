@pragma('vm:never-inline')
double square(double x) => x * x;

@pragma('vm:never-inline')
double twice(double x) => x + x;

void main() {
  for (var i = 0; i < 1000; i++) {
    square(i < 900 ? 1.5 : 2);
    twice(i < 950 ? 0x4000000000000000 : 1.5);
  }
}
