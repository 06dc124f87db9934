import { expect } from 'chai';
import { githubAnnotation, writeSarif } from '../../lib/diagnostics/ci-formats.js';

const diagnostic = {
  severity: 'note',
  rule: 'cut-line',
  message: '100% {a}',
  file: 'a, b.txt',
  line: 3,
  column: 4,
};
const runOf = (...diagnostics) => JSON.parse(writeSarif(diagnostics, '1.0.0')).runs[0];

describe('formats for CI', () => {
  it('keep text from a dump inside its workflow command', () => {
    expect(githubAnnotation({ ...diagnostic, function: 'f\r\n::error::x', notes: ['why'] })).to.equal(
      '::notice file=a%2C b.txt,line=3,col=4,title=cut-line::100%25 {a}%0Ain f\\x0d\\n::error::x%0Anote: why\n',
    );
  });

  it('turn paths into URIs', () => {
    const files = ['a b/c#1.txt', '/var/d.txt', 'C:\\dumps\\é.txt', '<stdin>', 'a:b'];
    const { results } = runOf(...files.map((file) => ({ ...diagnostic, file })));
    expect(results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri)).to.deep.equal([
      'a%20b/c%231.txt',
      'file:///var/d.txt',
      'file:///C:/dumps/%C3%A9.txt',
      '%3Cstdin%3E',
      'a%3Ab',
    ]);
  });

  it("give each SARIF result its rule, a reader's too", () => {
    const { results, tool } = runOf(
      diagnostic,
      { ...diagnostic, rule: 'syntax' },
      { ...diagnostic, rule: 'syntax' },
    );
    expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).to.deep.equal([
      'cut-line',
      'syntax',
      'syntax',
    ]);
    expect(tool.driver.rules.filter(({ id }) => id === 'syntax')).to.have.length(1);
    expect(results[0].message.text).to.equal('100% {{a}}');
  });
});
