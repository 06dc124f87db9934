import type { Attributes } from '../../il/attributes.js';
import { mayHaveInlineCache } from '../../il/calls.js';
import { parsePrintedType } from '../../il/compile-type.js';
import type { DartValue } from '../../il/dart-value.js';
import { type ClassReference, EMPTY_IC_DATA, type ICCheck } from '../../il/feedback.js';
import { Instruction, Use } from '../../il/instruction.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import type { RangeBound } from '../../il/range.js';
import type { Value } from '../../il/value.js';
import { freshValue } from '../generate/annotations.js';
import { atBlock, atInstruction, type Planter, type Planters, type FaultTarget } from './fault.js';

const NULL: DartValue = { kind: 'null' };
const listOf = (value: Value): DartValue => ({ kind: 'list', elements: [{ kind: 'reference', value }] });
const check = (count: number, ...classes: ClassReference[]): ICCheck => ({ classes, count, target: NULL });

function addConstant(target: FaultTarget, value: DartValue): Instruction {
  const constant = target.define('Constant');
  constant.attributes.value = value;
  target.graph.entry.initialDefinitions.push(constant);
  return constant;
}

function storeOf(object: Value, value: Value): Instruction {
  const store = new Instruction(opcodeNamed('StoreField'), [new Use(object), new Use(value)]);
  store.attributes.slot = { name: 'next' };
  return store;
}

const whereAllAreStated =
  (plant: Planter): Planter =>
  (target) => {
    const { facts } = target.graph;
    return facts.has('representations_final') && facts.has('representations_stated')
      ? plant(target)
      : undefined;
  };

const withChecks = (...checks: ICCheck[]): Planter =>
  atInstruction(
    ({ opcode }) => mayHaveInlineCache(opcode) && opcode.attributes.includes('ic_data'),
    ({ attributes }) => void (attributes.ic_data = { ...EMPTY_IC_DATA, checks, testedArgumentCount: 1 }),
  );

const withAttributes =
  (opcode: string, attributes: Attributes): Planter =>
  (target) => {
    target.insert(Object.assign(target.define(opcode), { attributes: { ...attributes } }));
    return true;
  };

/** Faults in one instruction's operands, attributes and annotations. */
export const INSTRUCTION_FAULTS: Planters = {
  'operand-count': [
    atInstruction(
      ({ opcode, comparison }) =>
        (comparison?.opcode ?? opcode).maxInputs < Infinity && !opcode.classes.has('constant'),
      ({ opcode, comparison, inputs }, target) => {
        const { minInputs, maxInputs } = comparison?.opcode ?? opcode;
        if (minInputs > 0 && target.random.oneIn(2)) inputs.length = minInputs - 1;
        else while (inputs.length <= maxInputs) inputs.push(new Use(target.constant()));
      },
    ),
    atInstruction(
      ({ opcode, attributes, inputs }) =>
        attributes.args_len !== undefined && inputs.length > (opcode.inputsAfterArguments ?? Infinity),
      ({ attributes }) => void (attributes.args_len! += 1),
    ),
  ],
  'bad-attribute': [withAttributes('AllocateContext', { num_variables: -1 })],
  'bad-condition': [
    atInstruction(
      ({ comparison }) => comparison,
      (branch) => {
        const condition = new Instruction(opcodeNamed('BooleanNegate'), branch.inputs.slice(0, 1));
        const mutant = Object.assign(new Instruction(branch.opcode, [], condition), {
          successors: branch.successors,
        });
        branch.block!.body.splice(-1, 1, mutant);
      },
    ),
  ],
  'unexpected-result': [
    atInstruction(
      ({ opcode }) => !opcode.defines,
      (instruction, { graph }) => (instruction.result = freshValue(graph)),
    ),
  ],
  'representation-mismatch': [
    (target) => {
      const source = Object.assign(target.define('LoadThread'), { representation: 'double' });
      const block = target.insert(source);
      block.body.splice(-1, 0, target.define('BoxInt64', [source.result!]));
      target.graph.facts.add('representations_final');
      return source.result;
    },
    whereAllAreStated((target) => {
      const boxed = addConstant(target, NULL).result!;
      target.insert(target.define('Box', [boxed]));
      return boxed;
    }),
    whereAllAreStated((target) => {
      // A name is fresh only until the next is made, unless its instruction is in the graph by then.
      const owner = addConstant(target, NULL).result!;
      const unboxed = Object.assign(target.define('LoadThread'), { representation: 'int64' });
      target.insert(unboxed, storeOf(owner, unboxed.result!));
      return unboxed.result;
    }),
  ],
  'return-representation': [
    atInstruction(
      ({ opcode }) => opcode.classes.has('return') && opcode.maxInputs === 1,
      ({ block, inputs }, target) => {
        const narrow = Object.assign(target.define('LoadThread'), { representation: 'uint32' });
        block!.body.splice(-1, 0, narrow);
        inputs[0] = new Use(narrow.result!);
        target.graph.facts.add('representations_final');
        return narrow.result;
      },
    ),
  ],
  'constant-out-of-range': [
    (target) => {
      const constant = addConstant(target, { kind: 'int', value: target.random.pick([-1n, 2n]) });
      constant.range = { min: { kind: 'constant', value: 0n }, max: { kind: 'constant', value: 1n } };
      return constant.result;
    },
  ],
  'missing-write-barrier': [
    (target) => {
      const old = addConstant(target, NULL).result!;
      const young = Object.assign(target.define('AllocateRecord'), { type: parsePrintedType('_Record') });
      const store = storeOf(old, young.result!);
      store.attributes.emit_barrier = false;
      target.insert(young, store);
      return old;
    },
  ],
  'smi-out-of-range': [
    (target) => {
      const constant = addConstant(target, {
        kind: 'int',
        value: target.random.pick([2n ** 62n, -(2n ** 62n) - 1n]),
      });
      constant.type = parsePrintedType('_Smi');
      return constant.result;
    },
  ],
  'empty-range': [
    atInstruction(
      ({ result }) => result?.kind === 'ssa',
      (instruction, target) => {
        const [value, least] = [target.constant(), target.random.pick([0n, 2n ** 62n])];
        const isSymbolic = target.random.oneIn(3);
        const bound = (addend: bigint): RangeBound =>
          isSymbolic ? { kind: 'symbol', value, addend } : { kind: 'constant', value: least + addend };
        instruction.range = { min: bound(1n), max: bound(0n) };
        return instruction.result;
      },
    ),
  ],
  'missing-deopt-id': [
    atBlock(
      ({ tryIndex, body }) => tryIndex !== undefined && body.length > 0,
      (block, target) => {
        const { graph } = target;
        graph.facts = new Set(
          [...graph.facts, 'jit' as const].filter((fact) => fact !== 'aot' && fact !== 'no_deopt_ids'),
        );
        graph.entry.deoptId ??= 0;
        block.body.unshift(target.define('CheckWritable', [target.constant()]));
        return block.body[0]!.result;
      },
    ),
  ],
  'missing-inlining-id': [
    (target) => {
      const inlined = Object.assign(target.define('LoadThread'), { tokenPosition: 5, inliningId: 1 });
      target.insert(inlined);
      target.insert(Object.assign(target.define('LoadThread'), { tokenPosition: target.random.below(2) }));
      return true;
    },
  ],
  'unsafe-inner-pointer': [
    (target) => {
      const pointer = target.define('LoadField', [addConstant(target, NULL).result!]);
      pointer.attributes = { slot: { name: 'PointerBase.data' }, inner_pointer: true };
      const block = target.insert(pointer);
      const user = new Instruction(opcodeNamed('ReachabilityFence'), [new Use(pointer.result!)]);
      const next = block.body.at(-1)!.successors.find(({ kind }) => kind === 'target');
      if (next === undefined) block.body.splice(-1, 0, target.define('AllocateRecord'), user);
      else next.body.unshift(user);
      return pointer.result;
    },
  ],
  'ic-argument-count': [withChecks(check(1, 53), check(1, 54, 55)), withChecks(check(0))],
  'ic-duplicate-check': [withChecks(check(1, 53), check(1, 54), check(2, 53))],
  'ic-negative-count': [withChecks(check(-1, 53))],
  'ic-smi-not-first': [withChecks(check(1, 'Duck'), check(1, '_Smi'))],
  'not-a-constant': [
    atInstruction(
      ({ result, opcode }) => result?.kind === 'ssa' && !opcode.classes.has('constant'),
      ({ result }, target) => {
        addConstant(target, listOf(result!));
        return result;
      },
    ),
  ],
  'constant-cycle': [
    (target) => {
      const first = addConstant(target, NULL);
      let last = first;
      while (target.random.oneIn(2)) last = addConstant(target, listOf(last.result!));
      first.attributes.value = listOf(last.result!);
      return true;
    },
  ],
  'unbound-type-reference': [
    (target) => {
      const typeOf = (hash: bigint, ...types: DartValue[]): DartValue => ({
        kind: 'type',
        class: { kind: 'class', cid: 900 },
        hash,
        typeArguments: { kind: 'typeArguments', types },
      });
      const reference: DartValue = { kind: 'typeRef', hash: 2n };
      const closedSibling = typeOf(2n, reference);
      addConstant(
        target,
        target.random.oneIn(2) ? typeOf(1n, closedSibling, reference) : typeOf(1n, reference),
      );
      return true;
    },
  ],
};
