/* What each rule means and what to do about it, for those who meet it in a code-scanning alert, away from the manual. */
import { type OtherRuleName, RULES, type RuleId, type Severity } from './rules.js';

interface RuleHelp {
  readonly severity: Severity;
  /** One short sentence. */
  readonly summary: string;
  /** What that means, in a sentence or two more. */
  readonly detail: string;
  readonly help: string;
}

type Texts = readonly [summary: string, detail: string, help: string, severity?: Severity];

/** The verifier's rules have their summaries in `RULES`, and share the rest by severity. */
const OF_VERIFIER: Readonly<Record<Severity, readonly [detail: string, help: string]>> = {
  error: [
    "The graph breaks an invariant of the Dart VM's IL, so the compiler or whatever wrote the graph has a fault.",
    'Run `dartil verify` on a dump of every pass to find the first that has the fault, and `dartil reduce` to make the graph small. If the text was pasted or edited, check that first.',
  ],
  warning: [
    'The graph may be right, but the dump does not show enough to be sure.',
    'Make a whole dump with `dartil dump`, and verify that.',
  ],
  note: [
    "The VM's printer leaves this out of a correct graph, so it is no fault.",
    'There is nothing to mend. What was left out has not been checked.',
  ],
};

const GIVE_THE_PROGRAM =
  'Give dartil the .dart file and not a dump, so that it can fill in what the VM does not print.';

const CONFIRM_THE_PASS =
  'Build the program with that pass switched off (--compiler-passes=-NAME), to confirm it and to work around it. `dartil reduce` makes the step small.';

const OTHERS: Readonly<Record<OtherRuleName, Texts>> = {
  'different-behaviour': [
    'A compiler pass changed what a function does.',
    'On some input the graphs before and after it give another result, exception, call or heap.',
    CONFIRM_THE_PASS,
  ],
  'new-fault': [
    'A compiler pass made a function fault.',
    'On some input it now reads or writes out of bounds, or in an object of the wrong class.',
    CONFIRM_THE_PASS,
  ],
  'false-claim': [
    'A value is outside its stated range or type.',
    'Later passes rely on what this one claimed.',
    CONFIRM_THE_PASS,
  ],
  'moved-above-guard': [
    'A load was moved above its guard.',
    'It now runs even where the check, cast or test would have failed.',
    CONFIRM_THE_PASS,
  ],
  'moved-past-store': [
    'A load was moved past a store.',
    'The store may write the place that the load reads.',
    CONFIRM_THE_PASS,
  ],
  'moved-past-effect': [
    'A check was moved past an effect.',
    'When it throws, a store, a call or an assignment that came first is lost.',
    CONFIRM_THE_PASS,
  ],
  'slot-overwritten': [
    'Two variables of nested catches share a stack slot.',
    'When the inner try throws, the value that the outer catch was given is lost.',
    'Move the inner try into a function of its own, and report the fault to the Dart SDK.',
  ],
  'invalid-graph': [
    'A compiler pass left an invalid graph.',
    'The graph before it was valid.',
    CONFIRM_THE_PASS,
  ],
  'unchecked-pass': [
    "An optimizer's pass could not be validated.",
    'No input reached what it changed, or the dump hides what the change rests on.',
    GIVE_THE_PROGRAM,
    'note',
  ],
  syntax: [
    'The text cannot be parsed.',
    'It is not well-formed S-expressions or JSON.',
    'Mend the text at this place, or make the dump again.',
  ],
  malformed: [
    'A part of a graph makes no sense.',
    'The text parses, but a form is not what must stand there.',
    'The message says what was expected. Mend the form, or make the dump again.',
  ],
  'not-understood': [
    'Some text was kept without being understood.',
    'It may come from an SDK that dartil does not know.',
    'Report the line, with the version of the SDK.',
    'note',
  ],
  'unread-line': [
    'A line looks like IL, but was not read.',
    'It is in no graph, so nothing on it was checked.',
    'Make the dump again with `dartil dump`. If the VM printed the line so, report it.',
    'warning',
  ],
  'several-compilers': [
    'Several compilers wrote to one log.',
    'A Flutter build runs one for each CPU, so functions repeat and their lines may be mixed.',
    'Build for one CPU, with `--target-platform`.',
    'warning',
  ],
  limit: [
    'The input is past a limit.',
    'A graph, a line or a word is too large, or lists nest too deep.',
    'Check that the file is a dump, or dump fewer functions.',
  ],
  'no-graph': [
    'The input holds no graph.',
    'It has no S-expressions, VM text or VM JSON.',
    'The VM prints its dump on standard error, so redirect that, or use `dartil dump`.',
  ],
  'precompiler-trace': [
    'A precompiler trace is not where it belongs, or cannot be read.',
    'A trace lists what the compiler kept, and holds no graphs.',
    'Give the trace to `dartil reach`, and give other commands a dump.',
  ],
  'no-match': [
    'No graph was selected.',
    'The function or the pass is not in the input, so nothing was checked.',
    'Check the spelling. A function that was always inlined, or that nothing calls, has no graph of its own.',
  ],
  io: [
    'A file cannot be read or written.',
    'The system refused the operation.',
    'Check the path and its permissions.',
  ],
  overwrite: [
    'An output would replace a file that must be kept.',
    'It is an input, another output, or Dart source.',
    'Name another output.',
  ],
  sdk: [
    'No usable Dart SDK was found.',
    'A .dart input is compiled with the SDK.',
    'Put `dart` on the PATH, or set DART_SDK.',
  ],
  compile: [
    'The Dart program did not compile or run.',
    'Without its graphs nothing can be checked.',
    "Mend the error that the compiler's output shows. Packages need `dart pub get` first.",
  ],
  target: [
    'The program under test cannot be used.',
    'It fails before any generated input is tried.',
    'Run the command of `--target` by hand on a valid dump.',
  ],
  internal: [
    'dartil has a bug.',
    'It stopped on an error that it did not foresee.',
    'Run again with DARTIL_DEBUG=1, and report the output.',
  ],
  directive: [
    'A `dartil:` directive makes no sense.',
    'It is misspelt, is in the wrong place, or is a comment that only looks like one. Its test was not run.',
    'Mend the directive as the message says.',
  ],
  expectation: [
    'The compiled code does not meet an expectation.',
    'It has more or fewer instructions of some kind than the guard allows, such as an allocation in a loop.',
    'Run `dartil explain` on the function to learn why the cost is there and what to change. If the new code is right, change the expectation.',
  ],
  pattern: [
    'The compiled code does not match a pattern.',
    'An instruction is missing, is out of order, has other operands, or stands where the pattern forbids it.',
    'Compare the nearest miss with the form. `dartil convert` prints the whole graph. If the new code is right, change the pattern.',
  ],
  'slow-pattern': [
    'A pattern was given up.',
    'It can match in too many ways to try them all, so there is no answer.',
    'Write more of the forms that bind names, or put the forms in a `(Block …)`.',
  ],
  'cannot-tell': [
    'An expectation may not be met.',
    'Some instructions may or may not count, for all that the dump shows.',
    `${GIVE_THE_PROGRAM} Report an opcode that dartil does not know.`,
  ],
  'cannot-match': [
    'The dump hides what decides a match.',
    'A pattern or a `matching` asks for something that is not printed, so there is no answer.',
    `${GIVE_THE_PROGRAM} Or ask only for what is printed.`,
  ],
  'unknown-name': [
    'A test names something that does not exist.',
    'The opcode, class or key is neither known nor in the graphs, so the test could never fail for it.',
    'Mend the spelling. The note suggests what may have been meant.',
  ],
  golden: [
    'The compiled code differs from its golden file.',
    'The graphs have changed since the golden was recorded, or it is missing.',
    'Read the diff. If the new code is right, run `dartil test --update` and commit the golden.',
  ],
  'stale-golden': [
    'A golden file has no test.',
    'The file or the directive that it was written for is gone.',
    'Run `dartil test --update` to remove it.',
    'warning',
  ],
  'same-as': [
    'Two inputs do not have the same code.',
    'A `same as` test found a difference that is not one of numbering.',
    'Run `dartil diff` on the two files.',
  ],
  'no-test': [
    'No test was found.',
    'A run that checks nothing does not pass.',
    'Name a dump, or a Dart file with a comment such as `// dartil: no boxing in loop`.',
  ],
  valid: [
    'A graph is not whole.',
    'A `valid` test cannot pass on a graph of which a part is missing.',
    'Make the dump again with `dartil dump`.',
  ],
  'round-trip': [
    'A graph is not whole.',
    'A `round-trip` test cannot pass on a graph of which a part is missing.',
    'Make the dump again with `dartil dump`.',
  ],
  refused: [
    'An input that should be refused holds a graph.',
    'A `refused` test expects an error and no graph.',
    'If the input is now read rightly, change the directive.',
  ],
  diagnostic: [
    'An expected diagnostic was not reported.',
    'A test names a rule that did not fire, or not on that line.',
    'Run `dartil verify --notes` on the file to see what is reported.',
  ],
  roundtrip: [
    'A graph does not survive a round trip.',
    'It was written as S-expressions and read back, and something differs.',
    'This is a fault in dartil. Make the graph small with `dartil reduce`, and report it.',
  ],
  'one-pass': [
    'The input has only one pass.',
    'A history needs the graph after each pass.',
    'Give the .dart file, or make a dump with `dartil dump --all-passes`.',
  ],
  'nothing-to-reduce': [
    'The input does not show the failure.',
    'Reducing keeps a failure, so there must be one at the start.',
    'Check the rule or the command on the whole input.',
  ],
  'not-optimized': [
    'A graph was left as it was.',
    'It is invalid or incomplete, or of a kind that the optimizer does not take.',
    'Run `dartil verify` on it, or select an earlier pass.',
  ],
  'pass-broke-graph': [
    'An optimization made a graph invalid.',
    'The graph was valid before the pass and is not after it.',
    'Mend the pass, or report it if it is one of those that dartil has.',
  ],
};

const FOLLOW_THE_ADVICE =
  'The message gives the cause, and advice where there is any. `dartil explain --profile` tells whether the line matters.';

/** By the kind of a remark of `explain`. The third text comes before `FOLLOW_THE_ADVICE`. */
const REMARKS: Readonly<Record<string, Texts>> = {
  allocation: [
    'An object is allocated.',
    'The compiler could not dissolve it, so the heap grows and the collector must run.',
    'Keep the object from escaping, or make it once outside the loop.',
  ],
  boxing: [
    'A number is boxed or unboxed.',
    'It moves between a register and an object on the heap.',
    'Keep numbers in typed lists, and in variables and fields of a non-nullable number type.',
  ],
  call: [
    'A stub or C code is called.',
    'The work is not done inline.',
    'Move the operation out of the loop if its result does not change.',
  ],
  'dynamic-call': [
    'A call is dispatched at run time.',
    'The compiler does not know the callee, so it cannot inline it.',
    'Give the receiver a type that only one class has, such as Uint8List for List<int>.',
  ],
  'bounds-check': [
    'An index is checked.',
    'The compiler could not prove that it is within the length.',
    "Count from 0 up to the same list's length.",
  ],
  'null-check': [
    'A value is tested for null.',
    'Its type allows null where the code does not.',
    'Test it once outside the loop, and keep it in a non-nullable local.',
  ],
  'type-check': [
    'A type is tested.',
    'The static type does not decide a cast, a covariant parameter or a test of a class.',
    'Cast once outside the loop, or declare the narrower type.',
  ],
  initializer: [
    'A variable is tested for being initialized.',
    'A static or late variable is set on its first use, so each read tests it.',
    'Make it const, or read it into a local before the loop.',
  ],
  'write-barrier': [
    'A store must tell the garbage collector.',
    'A reference is stored in an object that may be old.',
    'Keep the value in a local, and store it once after the loop.',
  ],
  'writable-check': [
    'A typed list is tested for being writable.',
    'It may be an unmodifiable view.',
    'Write to a list that the compiler can see being made.',
  ],
  'not-inlined': [
    'A call was not inlined.',
    'The callee is of a kind that cannot be, or the inliner judged it not worth it.',
    "Split off the callee's cold part, or mark it @pragma('vm:prefer-inline').",
  ],
  deoptimization: [
    'Optimized code was thrown away.',
    'A guess of the JIT about a class or a number turned out wrong while the program ran.',
    'Let one kind of value reach this line.',
  ],
  megamorphic: [
    'A call has seen many classes.',
    'The JIT looks the callee up on each call, and inlines none.',
    'Let fewer classes reach this call, or test for the common one first.',
  ],
};

function helpOf([summary, detail, help, severity = 'error']: Texts): RuleHelp {
  return { severity, summary, detail, help };
}

/** Every rule that a diagnostic may have. */
export const RULE_HELP: ReadonlyMap<RuleId, RuleHelp> = new Map([
  ...Object.entries(RULES).map(([id, { severity, meaning }]) => [
    id,
    helpOf([meaning, ...OF_VERIFIER[severity], severity]),
  ]),
  ...Object.entries(OTHERS).map(([id, texts]) => [id, helpOf(texts)]),
  ...Object.entries(REMARKS).map(([kind, [summary, detail, help]]) => [
    `remark/${kind}`,
    helpOf([summary, detail, `${help} ${FOLLOW_THE_ADVICE}`, 'note']),
  ]),
] as [RuleId, RuleHelp][]);
