import { type Block, isJoinKind } from '../../il/block.js';
import { callArguments } from '../../il/calls.js';
import { Environment, Instruction, Use } from '../../il/instruction.js';
import { Value } from '../../il/value.js';
import { freshValue } from '../generate/annotations.js';
import { atBlock, atInstruction, type Planter, type Planters, type Victim } from './fault.js';

const isPhi = ({ opcode }: Instruction): boolean => opcode.classes.has('phi');
const hasInputs = ({ inputs }: Instruction): boolean => inputs.length > 0;
const hasPlainInputs = (instruction: Instruction): boolean =>
  hasInputs(instruction) && !isPhi(instruction) && !instruction.opcode.classes.has('materialization');

function replaceInput({ inputs }: Instruction, value: Value, { random }: Victim): Value {
  inputs[random.below(inputs.length)] = new Use(value);
  return value;
}

/** Puts the value in some frame of the node's environment, which may be a new outer one. */
function addToEnvironment(node: Instruction | Block, value: Value, { random }: Victim): Value {
  let frame = (node.environment ??= new Environment());
  while (random.oneIn(3)) frame = frame.outer ??= new Environment();
  frame.entries.unshift(new Use(value));
  return value;
}

/** Finds an instruction, and a value that it may not use. */
function tooEarly(
  fits: (user: Instruction) => boolean,
  plant: (user: Instruction, value: Value, victim: Victim) => Value,
): Planter {
  return (victim) => {
    const user = victim.instruction(fits);
    const value = user && victim.unavailableValue(user.block!, user.index);
    return value && plant(user, value, victim);
  };
}

const phiFor = (block: Block, victim: Victim): Instruction =>
  victim.define(
    'Phi',
    block.predecessors.map(() => victim.constant()),
  );

/** Faults in definitions and uses. */
export const VALUE_FAULTS: Planters = {
  'misplaced-phi': [
    atBlock(
      ({ kind }) => kind === 'target',
      (block, victim) => void block.phis.push(phiFor(block, victim)),
    ),
    atBlock(
      ({ kind, body }) => isJoinKind(kind) && body.length > 1,
      (block, victim) => void block.body.splice(1, 0, phiFor(block, victim)),
    ),
  ],
  'phi-arity': [
    atInstruction(isPhi, ({ inputs, result }, victim) => {
      if (victim.random.oneIn(2)) inputs.pop();
      else inputs.push(new Use(victim.constant()));
      return result;
    }),
  ],
  'redefined-value': [
    atInstruction(
      ({ result }) => result?.kind === 'ssa',
      ({ result }, victim) => {
        const twin = victim.define('LoadThread');
        twin.result = result!.isPair && victim.random.oneIn(2) ? new Value('ssa', result!.id + 1) : result;
        victim.insert(twin);
        return twin.result;
      },
    ),
  ],
  'undefined-value': [
    atInstruction(hasInputs, (user, victim) => replaceInput(user, freshValue(victim.graph), victim)),
    atBlock(
      ({ body }) => body.length > 0,
      (block, victim) =>
        addToEnvironment(victim.random.pick([block, ...block.body]), freshValue(victim.graph), victim),
    ),
  ],
  'non-ssa-use': [
    atInstruction(hasInputs, (user, victim) =>
      replaceInput(user, new Value(victim.random.pick(['temporary', 'argument']), 0), victim),
    ),
  ],
  'self-use': [
    atInstruction(
      (user) => hasPlainInputs(user) && user.result?.kind === 'ssa',
      (user, victim) =>
        (victim.random.oneIn(2) ? addToEnvironment : replaceInput)(user, user.result!, victim),
    ),
  ],
  'use-not-dominated': [tooEarly(hasPlainInputs, replaceInput)],
  'environment-not-dominated': [
    tooEarly((user) => user.block!.body.includes(user), addToEnvironment),
    (victim) => {
      const block = victim.block(({ kind }) => kind !== 'graph')!;
      const value = victim.unavailableValue(block, block.initialDefinitions.length + block.phis.length - 1);
      return value && addToEnvironment(block, value, victim);
    },
  ],
  'phi-input-not-dominated': [
    (victim) => {
      const phi = victim.instruction(isPhi);
      if (phi === undefined) return undefined;
      const place = victim.random.below(phi.inputs.length);
      const value = victim.unavailableValue(phi.block!.predecessors[place]!, Infinity);
      if (value !== undefined) phi.inputs[place] = new Use(value);
      return value;
    },
  ],
  'unbalanced-arguments': [
    atInstruction(
      ({ opcode }, { graph }) =>
        opcode.classes.has('argument') && graph.entry.entrySuccessors[0]?.kind === 'normal',
      ({ opcode, block }, victim) => {
        if (opcode.classes.has('push')) {
          // Nothing has been pushed when a function begins.
          const call = victim.define('StaticCall');
          call.attributes = { args_len: 1, function: { kind: 'function', name: 'dart:core::print' } };
          victim.graph.entry.entrySuccessors[0]!.body.unshift(call);
        } else block!.body.splice(-1, 0, new Instruction(opcode, [new Use(victim.constant())]));
      },
    ),
  ],
  'arguments-not-in-environment': [
    atInstruction(
      (call) => call.opcode.classes.has('arguments-in-environment') && callArguments(call)!.length > 0,
      (call, victim) => {
        const stranger = victim.define('LoadThread');
        call.block!.body.unshift(stranger);
        const passed = callArguments(call)!;
        call.environment = new Environment(passed.map(({ value }) => new Use(value)));
        if (victim.random.oneIn(3)) return void call.environment.entries.pop();
        victim.random.pick(passed).value = stranger.result!;
        return stranger.result;
      },
    ),
  ],
};

/** The one fault that only code from before SSA can have. */
export const STACK_FAULTS: Planters = {
  'stack-depth': [
    atInstruction(
      ({ inputs, block }) => inputs[0]?.value.kind === 'temporary' && block!.kind === 'normal',
      ({ inputs }) => void (inputs[0]!.value = new Value('temporary', inputs[0]!.value.id + 1)),
    ),
  ],
};
