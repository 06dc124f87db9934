/* Registers and stack slots: no two moves that happen together write the same one, and each argument gets its own. */
import { counted } from '../common/counted.js';
import type { Move } from '../il/attributes.js';
import type { Block } from '../il/block.js';
import { callArguments } from '../il/calls.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { isUnderstood } from './operands.js';
import { labelOf, type Reporter } from './reporter.js';

const STACK_SLOT = /^sp\[(\d+)\]$/;
const REGISTER = /^\w+$/;
/** Up to this many moves, to compare each with each is quicker than a map. */
const FEW_MOVES = 8;

/** Whether the graph has a line for every move of an argument to the stack, as Dart 3's text does after allocation. */
export function showsArgumentMoves({ facts, missing, blocks }: FlowGraph): boolean {
  if (!facts.has('registers_allocated') || missing.length > 0) return false;
  const isPlaced = ({ opcode, attributes }: Instruction): boolean =>
    (opcode.classes.has('parameter') || opcode.classes.has('argument')) && attributes.location !== undefined;
  return (
    facts.has('representations_stated') ||
    blocks.some(({ initialDefinitions, body }) => initialDefinitions.some(isPlaced) || body.some(isPlaced))
  );
}

/** The moves of a ParallelMove happen at once, so two into one place leave it with either value. */
export function checkParallelMove(moves: readonly Move[], at: Instruction | Block, reporter: Reporter): void {
  // The last move of a cut line may have lost the end of a name.
  const count = at.isCut ? moves.length - 1 : moves.length;
  const firsts = count > FEW_MOVES ? new Map<string, Move>() : undefined;
  for (let place = 0; place < count; place++) {
    const move = moves[place]!;
    let first = firsts?.get(move.to);
    if (firsts === undefined) {
      for (let other = 0; other < place; other++) if (moves[other]!.to === move.to) first = moves[other];
    } else firsts.set(move.to, move);
    if (first === undefined || first.from === move.from) continue;
    const message = `one ParallelMove writes ${move.to} twice, from ${first.from} and from ${move.from}`;
    return reporter.report('location-written-twice', at, message);
  }
}

/**
 * Judges the moves that put the arguments of `call` in place. `areAllShown` says that the compiler has inserted them,
 * and that none can have been lost from the dump.
 */
export function checkArgumentMoves(
  call: Instruction,
  moves: readonly Instruction[],
  areAllShown: boolean,
  reporter: Reporter,
): void {
  const byLocation = new Map<string, Instruction>();
  for (const move of moves) {
    const { location } = move.attributes;
    if (location === undefined || move.isCut) continue;
    const first = byLocation.get(location);
    if (first !== undefined) {
      const message = `two arguments of ${labelOf(call)} are moved to ${location}`;
      const notes = [reporter.noteAt('the first is moved', first)];
      return reporter.report('location-written-twice', move, message, { notes });
    }
    byLocation.set(location, move);
  }
  if (!areAllShown || !isUnderstood(call) || !moves.every(isUnderstood)) return;
  const fault = shortageOf(call, moves, reporter) ?? emptySlotOf(moves);
  if (fault !== undefined) reporter.report('missing-argument-move', call, `${labelOf(call)} ${fault}`);
}

/** The text hides moves into registers. Only some calls of AOT code have those, and never for type arguments. */
function shortageOf(
  call: Instruction,
  moves: readonly Instruction[],
  { graph }: Reporter,
): string | undefined {
  const passed = callArguments(call)!.length;
  if (call.opcode.classes.has('register-arguments') && !graph.facts.has('jit')) {
    const lacksVector = moves.length === 0 && passed > 0 && (call.attributes.type_args_len ?? 0) > 0;
    return lacksVector ? 'takes its type arguments on the stack, but nothing is moved there' : undefined;
  }
  return moves.length < passed
    ? `takes ${counted(passed, 'argument')} on the stack, with ${moves.length} moved into place`
    : undefined;
}

/** Arguments on the stack lie side by side, from its top. */
function emptySlotOf(moves: readonly Instruction[]): string | undefined {
  const filled = new Map<number, Instruction>();
  for (const move of moves) {
    const { location = '' } = move.attributes;
    const slot = STACK_SLOT.exec(location)?.[1];
    if (slot !== undefined) filled.set(Number(slot), move);
    else if (!REGISTER.test(location)) return undefined;
  }
  for (const slot of filled.keys()) {
    if (slot === 0 || filled.has(slot - 1) || mayTakeTwoSlots(filled.get(slot - 2))) continue;
    return `has an argument in sp[${slot}], but none is moved to sp[${slot - 1}]`;
  }
  return undefined;
}

/** As an unboxed number does on a 32-bit target. */
function mayTakeTwoSlots(move: Instruction | undefined): boolean {
  if (move === undefined) return false;
  const { definition, isPair } = move.inputs[0]?.value ?? {};
  return definition === undefined || isPair === true || definition.representation === 'double';
}
