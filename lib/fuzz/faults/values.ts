import { type Block, isJoinKind } from '../../il/block.js';
import { callArguments } from '../../il/calls.js';
import { Environment, Instruction, Use } from '../../il/instruction.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import { Value } from '../../il/value.js';
import { showsArgumentMoves } from '../../verify/locations.js';
import { freshValue } from '../generate/annotations.js';
import { atBlock, atInstruction, type Planter, type Planters, type FaultTarget } from './fault.js';

const isPhi = ({ opcode }: Instruction): boolean => opcode.classes.has('phi');
const hasInputs = ({ inputs }: Instruction): boolean => inputs.length > 0;
const hasPlainInputs = (instruction: Instruction): boolean =>
  hasInputs(instruction) && !isPhi(instruction) && !instruction.opcode.classes.has('materialization');

const neighbourOf = (instruction: Instruction, distance: number): Instruction | undefined =>
  instruction.block!.body[instruction.block!.body.indexOf(instruction) + distance];
const isMovedTo = (move: Instruction | undefined, location: string): boolean =>
  move?.attributes.location === location && move.opcode.classes.has('argument');

function replaceInput({ inputs }: Instruction, value: Value, { random }: FaultTarget): Value {
  inputs[random.below(inputs.length)] = new Use(value);
  return value;
}

/** Puts the value in some frame of the node's environment, which may be a new outer one. */
function addToEnvironment(node: Instruction | Block, value: Value, { random }: FaultTarget): Value {
  let frame = (node.environment ??= new Environment());
  while (random.oneIn(3)) frame = frame.outer ??= new Environment();
  frame.entries.unshift(new Use(value));
  return value;
}

/** Finds an instruction, and a value that it may not use. */
function tooEarly(
  fits: (user: Instruction) => boolean,
  plant: (user: Instruction, value: Value, target: FaultTarget) => Value,
): Planter {
  return (target) => {
    const user = target.instruction(fits);
    const value = user && target.unavailableValue(user.block!, user.index);
    return value && plant(user, value, target);
  };
}

const phiFor = (block: Block, target: FaultTarget): Instruction =>
  target.define(
    'Phi',
    block.predecessors.map(() => target.constant()),
  );

export const VALUE_FAULTS: Planters = {
  'misplaced-phi': [
    atBlock(
      ({ kind }) => kind === 'target',
      (block, target) => void block.phis.push(phiFor(block, target)),
    ),
    atBlock(
      ({ kind, body }) => isJoinKind(kind) && body.length > 1,
      (block, target) => void block.body.splice(1, 0, phiFor(block, target)),
    ),
  ],
  'phi-arity': [
    atInstruction(isPhi, ({ inputs, result }, target) => {
      if (target.random.oneIn(2)) inputs.pop();
      else inputs.push(new Use(target.constant()));
      return result;
    }),
  ],
  'redefined-value': [
    atInstruction(
      ({ result }) => result?.kind === 'ssa',
      ({ result }, target) => {
        const twin = target.define('LoadThread');
        twin.result = result!.isPair && target.random.oneIn(2) ? new Value('ssa', result!.id + 1) : result;
        target.insert(twin);
        return twin.result;
      },
    ),
  ],
  'undefined-value': [
    atInstruction(hasInputs, (user, target) => replaceInput(user, freshValue(target.graph), target)),
    atBlock(
      ({ body }) => body.length > 0,
      (block, target) =>
        addToEnvironment(target.random.pick([block, ...block.body]), freshValue(target.graph), target),
    ),
  ],
  'non-ssa-use': [
    atInstruction(hasInputs, (user, target) =>
      replaceInput(user, new Value(target.random.pick(['temporary', 'argument']), 0), target),
    ),
  ],
  'self-use': [
    atInstruction(
      (user) => hasPlainInputs(user) && user.result?.kind === 'ssa',
      (user, target) =>
        (target.random.oneIn(2) ? addToEnvironment : replaceInput)(user, user.result!, target),
    ),
  ],
  'use-not-dominated': [tooEarly(hasPlainInputs, replaceInput)],
  'environment-not-dominated': [
    tooEarly((user) => user.block!.body.includes(user), addToEnvironment),
    (target) => {
      const block = target.block(({ kind }) => kind !== 'graph')!;
      const value = target.unavailableValue(block, block.initialDefinitions.length + block.phis.length - 1);
      return value && addToEnvironment(block, value, target);
    },
  ],
  'phi-input-not-dominated': [
    (target) => {
      const phi = target.instruction(isPhi);
      if (phi === undefined) return undefined;
      const place = target.random.below(phi.inputs.length);
      const value = target.unavailableValue(phi.block!.predecessors[place]!, Infinity);
      if (value !== undefined) phi.inputs[place] = new Use(value);
      return value;
    },
  ],
  'dead-phi-used': [
    atInstruction(isPhi, ({ attributes, block, result }) => {
      attributes.is_dead = true;
      block!.body.unshift(new Instruction(opcodeNamed('ReachabilityFence'), [new Use(result!)]));
      return result;
    }),
  ],
  'missing-argument-move': [
    (target) => {
      if (!showsArgumentMoves(target.graph) || target.instruction(({ opcode }) => opcode.classes.has('push')))
        return undefined;
      const call = Object.assign(target.define('InstanceCall', [target.constant()]), { deoptId: 0 });
      call.attributes = { args_len: 1, function_name: 'toString', interface_target: { kind: 'null' } };
      target.insert(call);
      return call.result;
    },
    atInstruction(
      (move, { graph: { facts } }) =>
        isMovedTo(move, 'sp[0]') &&
        isMovedTo(neighbourOf(move, -1), 'sp[1]') &&
        facts.has('registers_allocated') &&
        facts.has('representations_stated'),
      (move) => void move.block!.body.splice(move.block!.body.indexOf(move), 1),
    ),
  ],
  'location-written-twice': [
    (target) => {
      const move = new Instruction(opcodeNamed('ParallelMove'));
      const to = target.random.pick(['rax', 'fp[-2]']);
      move.attributes.moves = ['rbx', 'rcx'].map((from) => ({ to, from }));
      target.insert(move);
      return true;
    },
    atInstruction(
      (move) => isMovedTo(move, 'sp[0]') && isMovedTo(neighbourOf(move, -1), 'sp[1]'),
      ({ attributes }) => void (attributes.location = 'sp[1]'),
    ),
  ],
  'unbalanced-arguments': [
    atInstruction(
      ({ opcode }, { graph }) =>
        opcode.classes.has('argument') && graph.entry.entrySuccessors[0]?.kind === 'normal',
      ({ opcode, block }, target) => {
        if (opcode.classes.has('push')) {
          // Nothing has been pushed when a function begins.
          const call = target.define('StaticCall');
          call.attributes = { args_len: 1, function: { kind: 'function', name: 'dart:core::print' } };
          target.graph.entry.entrySuccessors[0]!.body.unshift(call);
        } else block!.body.splice(-1, 0, new Instruction(opcode, [new Use(target.constant())]));
      },
    ),
  ],
  'arguments-not-in-environment': [
    atInstruction(
      (call) => call.opcode.classes.has('arguments-in-environment') && callArguments(call)!.length > 0,
      (call, target) => {
        const stranger = target.define('LoadThread');
        call.block!.body.unshift(stranger);
        const passed = callArguments(call)!;
        call.environment = new Environment(passed.map(({ value }) => new Use(value)));
        if (target.random.oneIn(3)) return void call.environment.entries.pop();
        target.random.pick(passed).value = stranger.result!;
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
