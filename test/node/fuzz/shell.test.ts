import { spawnSync } from 'node:child_process';
import { expect } from 'chai';
import { withFileVariable } from '../../../lib/node/fuzz/shell.js';

describe("a user's command", () => {
  const name = `a b  'c' "d" $(echo e) \`echo f\` ;* \\\n-g`;

  for (const [command, expected] of [
    ['printf [%s] {}', `[${name}]`],
    ['printf [%s] "{}"', `[${name}]`],
    ["printf [%s] '{}'", `[${name}]`],
    [`printf [%s] "it's {}" --in={}`, `[it's ${name}][--in=${name}]`],
    ['printf [%s] "$(printf %s. {})"', `[${name}.]`],
    ['printf [%s] \\" {}', `["][${name}]`],
    ['printf [%s]', `[${name}]`],
    ['printf [%s] a | cat', '[a]'],
  ]) {
    it(`gets any file name as one word: ${command}`, function () {
      if (process.platform === 'win32') this.skip();
      const env = { ...process.env, DARTIL_FILE: name };
      expect(spawnSync(withFileVariable(command), { shell: true, env, encoding: 'utf8' }).stdout).to.equal(
        expected,
      );
    });
  }

  it('is quoted for cmd.exe on Windows', () => {
    expect(withFileVariable('check {} "{}"', true)).to.equal('check "%DARTIL_FILE%" "%DARTIL_FILE%"');
  });
});
