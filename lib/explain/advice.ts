/*
 * All the advice that a static remark gives. Each has a function of its name in `corpus/advice/before.dart` that gets it,
 * and one in `after.dart` that follows it; a test holds the compiler to both.
 */
export const ADVICE = {
  typedList:
    'declare it as a typed list, such as Uint8List or Float64List. Callers must then pass one, and a store keeps only the bits that fit.',
  nonNullableList: 'test for null before the loop, and pass the list on as a non-nullable parameter',
  intOrDouble:
    'declare it `int` or `double`, converting once with `toInt()` or `toDouble()`. That changes how the other kind of number is computed.',
  staticType:
    'give it a static type. A value of another class then fails where it is cast, and not at the call.',
  oneClass:
    'if it always has one class here, cast it to that class once, before the loop. Any other class then fails at the cast.',
  inlineLocal:
    "declare it as a local function marked @pragma('vm:prefer-inline'), which makes the program larger",
  directCall:
    "call a named function here, or mark this function @pragma('vm:prefer-inline') so that each caller's closure is known",

  testOwnLength:
    "add a test of the index against this list's length to the loop's condition. A list that is too short then ends the loop, and no longer throws.",
  listInLocal:
    'read the list into a final local before the loop. An assignment to the field during the loop is then not seen.',
  fixedLength: 'use a typed list, whose length cannot change',
  viewFromStart:
    'loop from 0 over a view that begins at the start, such as `Uint8List.sublistView(list, start)`. A bad start then throws before the loop.',
  readHighest:
    'read the highest index once before the loop, as in `list[7];`. A list that is too short then throws even when the loop would not have got there.',
  mask: 'the length is a power of two, so mask the index with the length less one. An index that is out of range then wraps, and no longer throws.',

  unboxedList: 'use a Float64List or an Int64List, which holds the numbers themselves and cannot grow',
  unboxedField: 'make the field a non-nullable `int` or `double` that is not `late`, with an initial value',
  numberInLocal:
    'keep the number in a local during the loop, and store it once afterwards. Other code then sees it only at the end.',
  unboxedArgument: 'make the parameter a required positional, non-nullable `int` or `double`',
  uncaptured: 'pass the variable to the closure as an argument, or make the closure a top-level function',

  inlineCallee:
    "mark the callee @pragma('vm:prefer-inline'). If it keeps no reference, the object then need not be made.",
  fieldsInLocals: "keep the object's fields in local variables during the loop, and make it once afterwards",
  reuseList:
    'make it once before the loop, and use it again. It then still has the contents of the turn before.',
  tryApart: 'move the `try` into a function of its own, which is not given the object',

  staticInLocal:
    'read it into a local before the loop. It is then initialized even when the loop does not run.',
  lateInLocal:
    'read it into a local before the loop. It must then be set even when the loop does not run, and a later assignment is not seen.',
  checkOnce:
    'check it once, into a non-nullable local before the loop. That is also checked when the loop does not run, and a later assignment is not seen.',
  typedElements: 'declare the list with that element type, so that its elements need no cast',

  preferInline: "mark it @pragma('vm:prefer-inline'), which makes the program larger",
  removePragma: 'remove that pragma',
  splitTry:
    'test for the failure in place of catching it, or move the `try` out to the caller, around its loop',
} as const;

/** Whether the advice is to change a loop. A hot line need not be in one. */
export function needsLoop(advice: string | undefined): boolean {
  return /\bloop\b/.test(advice ?? '');
}
