/*
 * The compiler knows more than it prints: what a constant holds, which class extends which, what a callee does. The
 * interpreter guesses at these. When a pass acts on such knowledge and the guess was another, the two graphs part through
 * no fault of the pass. This finds out whether that may be why they did.
 */
import { computeUses, type UseSite } from '../analysis/uses.js';
import { Block } from '../il/block.js';
import { selectorOf } from '../il/calls.js';
import type { Instruction } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import type { Run } from '../interpret/machine.js';
import type { Setting } from '../interpret/setting.js';
import { type Changes, IGNORED, operationOf } from './changes.js';
import { mayHaveNamesake } from './namesakes.js';

/** The compiler folds calls of these, though it does not print them as recognized. */
const FOLDED_CALLEE = /(?:^|[:.])(?:_interpolate|_haveSameRuntimeType|identical|get:runtimeType|==)/;

export class Doubts {
  #uses: Map<Value, UseSite[]> | undefined;

  constructor(
    private readonly setting: Setting,
    private readonly changes: Changes,
    /** The pass is one that puts instructions in the place of a call. */
    private readonly replacesCalls: boolean,
  ) {}

  /** What hidden thing may explain a divergence of these runs. */
  about(runs: readonly Run[]): string | undefined {
    for (const { assumptions, events, blocks, rereads } of runs) {
      for (const [instruction, hidden] of assumptions) if (this.#wasActedOn(instruction)) return hidden;
      if (
        events.some(
          ({ action, instruction }) => action.startsWith('calls') && this.#isReplacedCall(instruction),
        )
      )
        return 'what a callee does';
      // A `late` variable with no initializer prints like one that has one, and the compiler knows that it only throws.
      if (events.some(({ action }) => action.startsWith('calls the initializer')))
        return 'whether a variable has an initializer';
      const ran = [...this.changes.changed].filter((each) => blocks.has(each.block!));
      if (ran.some((each) => this.#isShownOnlyOnce(each)))
        return 'an operand that only one of the graphs shows';
      // A load that met no store of its name has the same result whether the name is one place or two.
      const metStore = (each: Instruction): boolean => !each.opcode.classes.has('load') || rereads.has(each);
      const hasNamesake = ran.some(
        (each) => this.#isMovedOrGone(each) && metStore(each) && mayHaveNamesake(each, this.setting),
      );
      if (hasNamesake) return 'whether two fields or statics of one name are the same';
    }
    const [inline, native] = [/^MemoryCopy$/, /^(?:LeafRuntime|C)Call$/].map((opcodes) =>
      runs.map(
        ({ events }) => events.filter(({ instruction }) => opcodes.test(instruction.opcode.name)).length,
      ),
    );
    // The VM copies memory inline or with the C library, and the text does not name the C function.
    return new Set(inline).size > 1 && new Set(native).size > 1 ? 'what a native function does' : undefined;
  }

  /** dartil fills in hidden parts from the last graph, and cannot always trace them back. */
  #isShownOnlyOnce(instruction: Instruction): boolean {
    const partner = this.changes.partners.get(instruction);
    const [own, other] = [instruction, partner].map((each) => each?.comparison ?? each);
    const parts = own!.opcode.spec.found?.filter((name) => !IGNORED.has(name)) ?? [];
    return (
      own!.opcode === other?.opcode &&
      parts.some((name) => (own!.attributes[name] === undefined) !== (other.attributes[name] === undefined))
    );
  }

  #isMovedOrGone(instruction: Instruction): boolean {
    const partner = this.changes.partners.get(instruction);
    return partner === undefined || partner.block!.id !== instruction.block!.id;
  }

  #usersOf({ result }: Instruction): Instruction[] {
    this.#uses ??= new Map(this.setting.graphs.flatMap((graph) => [...computeUses(graph)]));
    return ((result && this.#uses.get(result)) ?? []).flatMap(({ user, inEnvironment }) =>
      inEnvironment || user instanceof Block ? [] : user,
    );
  }

  /** Whether the pass changed the instruction or took uses from it, in another way than by removing dead code. */
  #wasActedOn(instruction: Instruction): boolean {
    const { partners, changed } = this.changes;
    const partner = partners.get(instruction);
    if (partner === undefined) {
      return instruction.opcode.inputsAfterArguments !== undefined && !this.replacesCalls
        ? this.#isReplacedCall(instruction)
        : this.#feeds([instruction], ({ opcode }) => opcode.effects.kept || opcode.classes.has('store'));
    }
    // A test that both graphs make in the same way gets the same guess in both, wherever it leads.
    const isSameTest =
      instruction.comparison?.attributes.operator !== undefined &&
      operationOf(instruction) === operationOf(partner);
    if (changed.has(instruction) && !instruction.opcode.classes.has('call') && !isSameTest) return true;
    const [own, other] = [this.#usersOf(instruction), this.#usersOf(partner)];
    const users = [...own, ...other];
    // A negation may be folded into a test whose sense is not printed.
    if (users.some((user) => user.opcode.name === 'BooleanNegate' && !partners.has(user))) return true;
    return (
      own.length > 0 !== other.length > 0 &&
      this.#feeds(
        users,
        (user) =>
          user.opcode.effects.kept &&
          (user.opcode.inputsAfterArguments === undefined
            ? !user.opcode.classes.has('store')
            : this.#isReplacedCall(user)),
      )
    );
  }

  /** Whether one of these, or of their users that are in only one graph, is in both graphs, is a branch, or `matters`. */
  #feeds(start: readonly Instruction[], matters: (instruction: Instruction) => boolean): boolean {
    const reached = new Set(start);
    for (const each of reached) {
      if (this.changes.partners.has(each) || each.comparison !== undefined || matters(each)) return true;
      for (const user of this.#usersOf(each)) reached.add(user);
    }
    return false;
  }

  #isReplacedCall(instruction: Instruction): boolean {
    const { opcode, attributes } = instruction;
    if (!this.changes.changed.has(instruction)) return false;
    const isKnownToCompiler =
      !opcode.classes.has('call') ||
      opcode.name === 'StringInterpolate' ||
      attributes.recognized_kind !== undefined ||
      FOLDED_CALLEE.test(selectorOf(instruction) ?? '');
    const partner = this.changes.partners.get(instruction);
    // An `await` loses its test for a future when the compiler knows that the operand's class is none.
    if (opcode.name === 'Suspend' && partner !== undefined && partner.attributes.kind !== attributes.kind)
      return true;
    return this.replacesCalls || (isKnownToCompiler && partner === undefined);
  }
}
