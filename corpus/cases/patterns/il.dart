// Patterns over real compiler output. Each numbered part checks what one of the Dart SDK's own IL tests checks, with
// programs and patterns that are model-written.
import 'dart:typed_data';

// dartil: match
//   (def ?length (LoadField ?list (Slot TypedDataBase.length)))
//   (def ?i (Phi 0 ?next))
//   (def ?next (BinaryInt64Op + ?i 1))
@pragma('vm:never-inline')
int total(Int32List list) {
  var sum = 0;
  for (var i = 0; i < list.length; i++) {
    sum += list[i];
  }
  return sum;
}

// 1. An operation whose answer is one of its operands is gone (binary_op_reductions_il_test).

// dartil: match
//   (def ?bits (Parameter 0))
//   (not (Binary*Op))
//   (DartReturn ?bits)
@pragma('vm:never-inline')
int maskedByAll(int bits) => (bits | 0) & -1;

// dartil: match (not (Binary*Op)) (DartReturn 0)
@pragma('vm:never-inline')
int cancelled(int bits) => bits ^ bits;

// 2. An unboxed number is compared by value, and two small integers by identity
// (aot_prefer_equality_comparison_il_test).

// dartil: match
//   (def ?code (Parameter 0) { representation int64 })
//   (Branch (EqualityCompare == ?code 404))
@pragma('vm:never-inline')
String describeCode(int code) => code == 404 ? 'missing' : 'other';

// dartil: match
//   (def ?first (Parameter 0))
//   (def ?second (Parameter 1))
//   (def ?a (LoadField ?first (Slot String.length)))
//   (def ?b (LoadField ?second (Slot String.length)))
//   (not (Unbox*))
//   (Branch (StrictCompare === ?a ?b))
@pragma('vm:never-inline')
String compareLengths(String first, String second) => first.length == second.length ? 'even' : 'uneven';

// 3. Below a test against a constant, the value is that constant (comparison_canonicalization_il_test).

// dartil: match
//   (def ?width (Parameter 0))
//   (Branch (EqualityCompare == ?width 8) ?equal ?other)
//   (Block ?equal (not (BinaryInt64Op)) (DartReturn 24))
//   (Block ?other (DartReturn ?width))
@pragma('vm:never-inline')
int tripledIfEight(int width) {
  if (width == 8) return width * 3;
  return width;
}

// 4. A field is read once, but a weak one each time, since the collector may clear it (the regression test for
// load forwarding through a WeakReference).

class Holder {
  Object? content;
  Holder(this.content);
}

// dartil: match (not (LoadField)) (DartReturn true)
@pragma('vm:never-inline')
bool holdsStill(Holder holder) => identical(holder.content, holder.content);

// dartil: match
//   (Block _
//     (def ?weak (Parameter 0))
//     (def ?before (LoadField ?weak (Slot WeakReference.target)))
//     (def ?after (LoadField ?weak (Slot WeakReference.target)))
//     (def ?same (StrictCompare === ?before ?after))
//     (DartReturn ?same))
@pragma('vm:never-inline')
bool survives(WeakReference<Object> weak) => identical(weak.target, weak.target);

// 5. A record that does not escape is never made, and its fields go straight to their uses
// (records_allocation_sinking_il_test).

@pragma('vm:prefer-inline')
({String name, int score}) entry(String name, int score) => (name: name, score: score);

@pragma('vm:never-inline')
void show(Object value) => print(value);

// dartil: match
//   (def ?name (Parameter 0))
//   (def ?score (Parameter 1))
//   (not (Allocate*))
//   (def ?boxed (BoxInt64 ?score))
//   (not (Allocate*))
//   (StaticCall ?name { function_name "show" })
//   (not (Allocate*))
//   (StaticCall ?boxed { function_name "show" })
@pragma('vm:never-inline')
void announce(String name, int score) {
  final made = entry(name, score);
  show(made.name);
  show(made.score);
}

void main(List<String> args) {
  final n = int.parse(args.isEmpty ? '8' : args.first);
  print(total(Int32List(n)));
  print(maskedByAll(n) + cancelled(n) + tripledIfEight(n));
  print(describeCode(n) + compareLengths('$n', args.join()));
  print(holdsStill(Holder(args)) && holdsStill(Holder(n)) && survives(WeakReference(args)));
  announce('$n', n);
}
