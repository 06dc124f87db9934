import { expect } from 'chai';
import { OPCODES } from '../../lib/il/opcodes/table.js';
import { NO_OPERATIONS, SEMANTICS } from '../../lib/interpret/semantics/table.js';

const RUN_BY_THE_MACHINE =
  'Goto Branch IndirectGoto Phi Constant UnboxedConstant Parameter SpecialParameter'.split(' ');

describe("the interpreter's table", () => {
  it("lacks, of today's opcodes, only those of stack code, of FFI callbacks and of missing lines", () => {
    const current = OPCODES.filter(({ classes }) => !classes.has('retired'));
    const lacking = current
      .map(({ name }) => name)
      .filter(
        (name) => !(name in SEMANTICS) && !NO_OPERATIONS.has(name) && !RUN_BY_THE_MACHINE.includes(name),
      );
    expect(lacking).to.have.members([
      'LoadLocal',
      'StoreLocal',
      'DropTemps',
      'MakeTemp',
      'NativeParameter',
      'Gap',
    ]);
  });

  it('names no opcode that does not exist', () => {
    expect(OPCODES.map(({ name }) => name)).to.include.members([...Object.keys(SEMANTICS), ...NO_OPERATIONS]);
  });
});
