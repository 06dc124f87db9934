import { expect } from 'chai';
import { graphText } from '../formats/sexp/support.js';
import { dartil } from '../support/cli.js';

describe('dartil roundtrip', () => {
  it('sums up a folder', () => {
    const result = dartil(['roundtrip', 'corpus/dumps/sexp-derived']);
    expect(result).to.include({ status: 0, stdout: '11 graphs: 11 identical, 0 different; 11 valid\n' });
  });

  it('exits with 1 for an invalid graph, and counts unknown opcodes', () => {
    const { status, stdout } = dartil(['roundtrip', '-', '--json'], {
      input: graphText({ body: '(__proto__ v9)' }),
    });
    const document = JSON.parse(stdout);
    expect(status).to.equal(1);
    expect(document).to.include({ graphs: 1, identical: 1, different: 0, invalid: 1 });
    expect(Object.entries(document.unknownOps)).to.deep.equal([['__proto__', 1]]);
    expect(document.diagnostics[0]).to.include({ rule: 'undefined-value', line: 4 });
  });

  it("lists what the VM's deserializer would refuse, when asked", () => {
    const input = `${graphText({})}\n${graphText({ body: '(CheckSmi v2) (CheckSmi v2)' })}`;
    const { status, stdout } = dartil(['roundtrip', '-', '--unhandled'], { input });
    expect(status).to.equal(0);
    expect(stdout).to.match(/^<stdin>:\d+ .*: 2 CheckSmi\n2 graphs: .*\n.* would refuse 1 of them\n$/);
    const { unhandled } = JSON.parse(dartil(['roundtrip', '-', '--unhandled', '--json'], { input }).stdout);
    expect(unhandled.map(({ counts }) => counts)).to.deep.equal([{ CheckSmi: 2 }]);
  });

  it('exits with 2 for a malformed graph, and still does the others', () => {
    const input = `${graphText({ end: '(Goto)' })}\n${graphText({})}`;
    const { status, stdout, stderr } = dartil(['roundtrip', '-'], { input });
    expect([status, stdout]).to.deep.equal([2, '1 graph: 1 identical, 0 different; 1 valid, 1 unreadable\n']);
    expect(stderr).to.contain('error[malformed]').and.contain('^^^^^^');
  });
});
