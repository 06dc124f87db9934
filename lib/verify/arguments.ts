/* A call's environment ends with its arguments, since deoptimization makes the call again from there. */
import { counted } from '../common/counted.js';
import { callArguments } from '../il/calls.js';
import type { Instruction, Use } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import { isUnderstood } from './operands.js';
import { labelOf, listed, type Reporter } from './reporter.js';

export class ArgumentChecker {
  readonly #originals = new Map<Value, Value>();

  constructor(private readonly reporter: Reporter) {}

  check(call: Instruction): void {
    const entries = call.environment?.entries;
    if (entries === undefined || !call.opcode.classes.has('arguments-in-environment') || !isUnderstood(call))
      return;
    const passed = callArguments(call)!;
    const at = this.#firstMismatch(passed, entries);
    if (at < 0) return;
    // Since 2021 the environment holds every input, so the callee of a ClosureCall follows the arguments.
    if (passed.length < call.inputs.length && this.#firstMismatch(call.inputs, entries) < 0) return;
    // The regular-expression compiler builds its calls without the expression stack.
    if (this.reporter.graph.functionKind?.startsWith('IrregexpFunction')) return;

    const use = passed[at]!;
    const entry = entries[entries.length - passed.length + at];
    const found =
      entries.length < passed.length
        ? `has only ${counted(entries.length, 'value')}`
        : `has ${entry!.value.name} in its place`;
    const values = (uses: readonly Use[]): string => listed(uses.map(({ value }) => value));
    this.reporter.reportConsequence(
      'arguments-not-in-environment',
      call,
      `${labelOf(call)} passes ${use.value.name}, but its environment ${found}`,
      {
        use,
        notes: [
          `the arguments are (${values(passed)}); the environment ends with (${values(entries.slice(-passed.length))})`,
        ],
      },
    );
  }

  /** The index of the first input that does not match its entry at the end of the environment, or -1. */
  #firstMismatch(inputs: readonly Use[], entries: readonly Use[]): number {
    const start = entries.length - inputs.length;
    if (start < 0) return 0;
    return inputs.findIndex(({ value }, at) => !this.#standsFor(entries[start + at]!.value, value));
  }

  #standsFor(entry: Value, argument: Value): boolean {
    if (entry === argument || entry.kind === 'argument') return true;
    const [kept, passed] = [this.#originalOf(entry), this.#originalOf(argument)];
    if (kept === passed || isUnknown(kept.definition) || isUnknown(passed.definition)) return true;
    return passed.definition!.opcode.classes.has('constant');
  }

  /** Looks through redefinitions, checks and conversions. Answers are kept, since chains can be long or circular. */
  #originalOf(value: Value): Value {
    const chain: Value[] = [];
    let original = value;
    while (!this.#originals.has(original)) {
      this.#originals.set(original, original);
      chain.push(original);
      original = renamedValueOf(original) ?? original;
    }
    original = this.#originals.get(original)!;
    for (const link of chain) this.#originals.set(link, original);
    return original;
  }
}

/** An undefined value is reported by another rule. An instruction that was not understood may rename any value. */
function isUnknown(definition: Instruction | undefined): boolean {
  return definition === undefined || !isUnderstood(definition);
}

function renamedValueOf({ definition }: Value): Value | undefined {
  if (definition === undefined) return undefined;
  const { spec, classes } = definition.opcode;
  const place = spec.redefines ?? (classes.has('conversion') ? 0 : undefined);
  return place === undefined ? undefined : definition.inputs[place]?.value;
}
