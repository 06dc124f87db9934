part of 'calls.dart';

// dartil: no boxing, allocation, call, bounds-check in loop
@pragma('vm:never-inline')
int cleanInPart(Uint8List bytes) {
  var sum = 0;
  for (var i = 0; i < bytes.length; i++) {
    sum += bytes[i];
  }
  return sum;
}
