// RangeAnalysis bounds a loop's counter by the check at the end of its turn, though nothing has checked its first value.
// The program should print only "RangeError". The AOT build of 3.12.1 first prints what lies beyond the list.
import 'dart:typed_data';

@pragma('vm:never-inline')
int shown(int value) {
  print('read $value');
  return value;
}

@pragma('vm:never-inline')
void expandWords(Uint32List words) {
  for (var t = 16; t < 64; t++) {
    words[t] = shown(words[t - 2]);
  }
}

void main(List<String> args) {
  try {
    expandWords(Uint32List(args.length));
  } on RangeError {
    print('RangeError');
  }
}
