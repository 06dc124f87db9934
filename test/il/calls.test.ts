import { expect } from 'chai';
import { calleeOf, selectorOf } from '../../lib/il/calls.js';
import { Instruction } from '../../lib/il/instruction.js';
import { opcodeNamed } from '../../lib/il/opcodes/table.js';

const named = (name) => ({ kind: 'function', name });

describe('the names of a call', () => {
  for (const [opcode, attributes, callee, selector] of [
    ['StaticCall', { function: named('dart:core:int:parse') }, 'dart:core:int:parse', 'parse'],
    ['StaticCall', { function_name: 'get:length' }, 'get:length', 'get:length'],
    ['StaticCall', { qualified_name: 'int.parse' }, 'int.parse', 'parse'],
    ['StaticCall', { qualified_name: 'new Point' }, 'new Point', 'Point.'],
    ['StaticCall', { qualified_name: 'new List.filled' }, 'new List.filled', 'List.filled'],
    ['StaticCall', {}, undefined, undefined],
    ['InstanceCall', { interface_target: named('dart:core:List:get:length') }, undefined, 'get:length'],
    [
      'InstanceCall',
      { interface_target: named('dart:core:List:add'), function_name: 'dyn:add' },
      undefined,
      'dyn:add',
    ],
    ['DispatchTableCall', { qualified_name: 'List.length=' }, undefined, 'length='],
    ['CheckNull', { function_name: '+' }, undefined, undefined],
  ] as const) {
    it(`${opcode} ${JSON.stringify(attributes)}`, () => {
      const call = Object.assign(new Instruction(opcodeNamed(opcode)), { attributes });
      expect([calleeOf(call), selectorOf(call)]).to.deep.equal([callee, selector]);
    });
  }
});
