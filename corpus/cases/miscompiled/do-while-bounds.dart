// RangeAnalysis takes the test at the end of a do-while loop to hold on its first turn too, and removes the bounds
// check. With an empty list the program should print "RangeError". The AOT build of 3.12.1 writes past the list, and prints "done".
import 'dart:typed_data';

@pragma('vm:never-inline')
void numberAll(Uint32List list) {
  var i = 0;
  do {
    list[i] = i;
    i++;
  } while (i < list.length);
}

void main(List<String> args) {
  try {
    numberAll(Uint32List(args.length));
    print('done');
  } on RangeError {
    print('RangeError');
  }
}
