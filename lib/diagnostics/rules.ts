/* The stable name of every diagnostic. docs/rules.md explains the verifier's. */

/** An `error` is certainly wrong, a `warning` may be, and a `note` explains what a dump leaves out. */
export type Severity = 'error' | 'warning' | 'note';

interface Rule {
  readonly severity: Severity;
  /** What has happened when the rule fires. */
  readonly meaning: string;
}

const error = (meaning: string): Rule => ({ severity: 'error', meaning });
const warning = (meaning: string): Rule => ({ severity: 'warning', meaning });
const note = (meaning: string): Rule => ({ severity: 'note', meaning });

/** Every rule of the verifier, by its stable name. Diagnostics come in this order: structure before dominance. */
export const RULES = {
  incomplete: warning('Part of the graph is missing, so only what is certainly wrong is reported.'),

  'duplicate-block': error('Two blocks have one id.'),
  'undefined-block': error('An edge leads to a block that is not defined.'),
  'missing-terminator': error('A block does not end in a control instruction.'),
  'misplaced-terminator': error('A control instruction is not the last of its block.'),
  'successor-count': error('An instruction has the wrong number of successors.'),
  'bad-jump-target': error('A goto does not lead to a join, or a branch does not lead to a target block.'),
  'entry-wiring': error('B0 is absent, holds instructions, or does not lead to exactly the entries.'),
  'try-wiring': error('A try block does not lead to a body and to the catch block of its own region.'),
  'missing-catch': error('A block lies in a try region that no catch block handles.'),
  'predecessor-mismatch': error('The predecessors that a block lists are not those that lead to it.'),
  'multiple-predecessors': error('Several edges lead to a block that is not a join.'),
  'unreachable-block': error('No path leads from B0 to a block.'),
  'initial-definition': error(
    'An initial definition is not a constant or a parameter of an entry, or a parameter is not one.',
  ),
  'misplaced-phi': error('A phi is not at the head of a join.'),
  'phi-arity': error('A phi does not have one input for each predecessor.'),

  'operand-count': error('An instruction has too few or too many inputs.'),
  'bad-attribute': error('An instruction has an attribute that it does not take, or one of the wrong kind.'),
  'bad-condition': error('A branch tests something that is not a comparison.'),
  'unexpected-result': error('An instruction that yields nothing defines a value.'),

  'redefined-value': error('A value is defined twice.'),
  'undefined-value': error('A value is used and never defined.'),
  'non-ssa-use': error(
    'An SSA graph uses a stack temporary, or uses a placed argument outside an environment.',
  ),
  'self-use': error('An instruction other than a phi or a materialization uses its own result.'),
  'use-not-dominated': error('An input can be reached without passing its definition.'),
  'phi-input-not-dominated': error("A phi input's definition does not dominate the end of its predecessor."),
  'environment-not-dominated': error("An environment's entry can be reached without passing its definition."),
  'dead-phi-used': error('A phi that is marked dead, and so gets no register, is used.'),

  'unbalanced-arguments': error('Pushed or moved arguments do not match the calls that take them.'),
  'missing-argument-move': error('An argument that a call takes on the stack is not moved there.'),
  'location-written-twice': error('Two moves that take effect together write one register or stack slot.'),
  'stack-depth': error('An unoptimized graph disagrees with itself about the expression stack.'),
  'arguments-not-in-environment': error("A call's environment does not end with its arguments."),

  'representation-mismatch': error(
    'Representations are final, and an input does not have the one that is taken.',
  ),
  'return-representation': error(
    'A function returns a value in a representation that its callers cannot take.',
  ),
  'smi-out-of-range': error('A constant of class _Smi does not fit in one.'),
  'empty-range': error("A range's minimum is above its maximum."),
  'constant-out-of-range': error('A constant lies outside the range that is claimed for it.'),
  'missing-deopt-id': error('In JIT code, an instruction that can throw inside a try has no deopt id.'),
  'missing-inlining-id': error(
    'In a graph with inlining ids, an instruction with a source position has none.',
  ),
  'unsafe-inner-pointer': error('A pointer into a movable object is live where the object may move.'),
  'missing-write-barrier': error('An object is stored with no write barrier into one that may be old.'),

  'ic-argument-count': error('A check of an inline cache tests the wrong number of arguments.'),
  'ic-duplicate-check': error('An inline cache has the same check twice.'),
  'ic-negative-count': error('A check of an inline cache has a negative count.'),
  'ic-smi-not-first': error('An inline cache that tests one argument has Smi after another class.'),
  'ic-similar-checks': warning(
    'Two checks of an inline cache print alike, though their classes may only share a name.',
  ),

  'not-a-constant': error('A Dart value names a definition that is not a constant.'),
  'constant-cycle': error('A constant contains itself.'),
  'unbound-type-reference': error('A TypeRef does not lie inside exactly one type with its hash.'),

  'hidden-constant': note('The VM did not print a constant that is used only as a register argument.'),
  'detached-materialization': note(
    'An environment names a MaterializeObject that was detached from the graph.',
  ),
  'cut-line': note(
    "The VM's printer cut a line or a header, or a paste lost a line's end, and what was lost is not checked.",
  ),
  'repeated-constant': note('Dart 2 lists a constant both in B0 and in an entry block.'),
} as const satisfies Record<string, Rule>;

/** The `rule` of a diagnostic from the verifier. */
export type RuleName = keyof typeof RULES;

/** What `validate` finds. docs/validate.md explains them. */
export const VALIDATION_RULES = [
  'different-behaviour',
  'new-fault',
  'false-claim',
  'moved-above-guard',
  'moved-past-store',
  'moved-past-effect',
  'slot-overwritten',
  'invalid-graph',
] as const;

/** The `rule` of a finding from `validate`. */
export type ValidationRule = (typeof VALIDATION_RULES)[number];

/** Reading an input, and choosing graphs from it. */
type InputRule =
  | 'syntax'
  | 'malformed'
  | 'not-understood'
  | 'unread-line'
  | 'several-compilers'
  | 'limit'
  | 'no-graph'
  | 'precompiler-trace'
  | 'no-match';

/** Files, the SDK and other programs. */
type ToolRule = 'io' | 'overwrite' | 'sdk' | 'compile' | 'target' | 'internal';

/** Guards and the other directives. */
type TestRule =
  | 'directive'
  | 'expectation'
  | 'pattern'
  | 'slow-pattern'
  | 'cannot-tell'
  | 'cannot-match'
  | 'unknown-name'
  | 'golden'
  | 'stale-golden'
  | 'same-as'
  | 'no-test'
  | 'valid'
  | 'round-trip'
  | 'refused'
  | 'diagnostic';

/** What one command says of its own work. */
type CommandRule =
  'roundtrip' | 'one-pass' | 'nothing-to-reduce' | 'not-optimized' | 'pass-broke-graph' | 'unchecked-pass';

/** Each of these has its description in rule-help.ts. */
export type OtherRuleName = ValidationRule | InputRule | ToolRule | TestRule | CommandRule;

/** The `rule` of any diagnostic. */
export type RuleId = RuleName | OtherRuleName | `remark/${string}`;
