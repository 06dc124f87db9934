import 'dart:typed_data';

mixin Reads {
  Uint8List get bytes;

  @pragma('vm:prefer-inline')
  int read(int i) {
    return bytes[i];
  }
}
