import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { writeSarif } from '../../lib/diagnostics/ci-formats.js';
import { RULE_HELP } from '../../lib/diagnostics/rule-help.js';
import { REMARK_KINDS } from '../../lib/explain/remark.js';
import { dartil } from '../support/cli.js';
import { corpusText } from '../support/corpus.js';
import { makeFiles } from '../support/files.js';
import { describeWith, describeWithSdk } from '../support/sdk.js';

const APP = `import 'dart:typed_data';
Object? kept;

// dartil: no allocation in loop
// dartil: match
//   (def ?i (Phi 0 ?next))
//   (def ?next (BinaryInt64Op + ?i 2))
// dartil: some null-check
@pragma('vm:never-inline')
void keep(Int32List list) {
  for (var i = 0; i < list.length; i++) {
    kept = [list[i]];
  }
}

void main(List<String> args) {
  keep(Int32List(args.length));
  print(kept);
}
`;

/** The validator has a build for x64 only, which a Mac can run too. */
const MULTITOOL: string | undefined =
  process.arch === 'x64' || process.platform === 'darwin'
    ? createRequire(import.meta.url)('@microsoft/sarif-multitool')
    : undefined;

const RULE_STATES = {
  // This one would ask the network whether each URI answers.
  'SARIF2006.UrisShouldBeReachable': 'Disabled',
  // These are for GitHub, and off by default.
  'GH1001.ProvideRequiredLocationProperties': 'Error',
  'GH1003.ProvideRequiredRegionProperties': 'Error',
  'GH1004.ReviewArraysThatExceedConfigurableDefaults': 'Error',
  'GH1005.LocationsMustBeRelativeUrisOrFilePaths': 'Error',
  'GH1007.ProvideFullyFormattedMessageStrings': 'Error',
};
const CONFIG = `<Properties>${Object.entries(RULE_STATES)
  .map(
    ([rule, state]) =>
      `<Properties Key="${rule}.Options"><Property Key="RuleEnabled" Value="${state}" Type="Driver.RuleEnabledState" /></Properties>`,
  )
  .join('')}</Properties>`;

/** A warning that the tool names no home page, and dartil has none. */
const NO_HOME_PAGE = 'Warning_ProvideToolnformationUri';

function multitool(cwd: string, ...args: string[]): string {
  const env = { ...process.env, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
  const { status, stdout, stderr } = spawnSync(MULTITOOL!, args, { cwd, env, encoding: 'utf8' });
  expect(status, stdout + stderr).to.equal(0);
  return stdout;
}

/** The validator's errors and warnings, as `file rule`, under SARIF's own rules and those for GitHub. */
function complaintsAbout(logs: Record<string, string>): string[] {
  const cwd = makeFiles({ ...logs, 'rules.xml': CONFIG });
  const flags = [
    '--config',
    'rules.xml',
    '--rule-kind',
    'Sarif;Ghas',
    '--level',
    'Error;Warning',
    '-o',
    'out.json',
  ];
  multitool(cwd, 'validate', ...Object.keys(logs), ...flags);
  const { results } = JSON.parse(readFileSync(join(cwd, 'out.json'), 'utf8').replace(/^\ufeff/, '')).runs[0];
  const fileOf = ({ locations }) => locations[0].physicalLocation.artifactLocation.uri.split('/').at(-1);
  const complaints = results.filter(({ message }) => message.id !== NO_HOME_PAGE);
  return [...new Set<string>(complaints.map((result) => `${fileOf(result)} ${result.ruleId}`))].sort();
}

const resultsOf = (log: string) => JSON.parse(log).runs[0].results;
const regionOf = ({ locations }) => Object.values(locations[0].physicalLocation.region).join(' ');
const placesIn = (annotations: string) =>
  annotations
    .trimEnd()
    .split('\n')
    .map((line) => line.split('::')[1]);

describe('SARIF', () => {
  const finding = { severity: 'note', message: 'm', file: 'a.dart', column: 1 } as const;

  it('describes every kind of remark, and each rule within the length that GitHub takes', () => {
    expect([...RULE_HELP.keys()].filter((id) => id.startsWith('remark/'))).to.have.members(
      REMARK_KINDS.map((kind) => `remark/${kind}`),
    );
    for (const { id, shortDescription, fullDescription, help } of JSON.parse(writeSarif([], '1.0.0')).runs[0]
      .tool.driver.rules)
      for (const { text } of [shortDescription, fullDescription, help])
        expect(text, id).to.have.length.within(10, 1024);
  });

  it('keeps a fingerprint when lines come above it, and gives a whole line its region', () => {
    const [before, after] = [0, 3].map((added) => {
      const diagnostic = { ...finding, rule: 'remark/allocation', line: 12 + added } as const;
      return resultsOf(writeSarif([diagnostic], '1.0.0', () => '// More.\n'.repeat(added) + APP))[0];
    });
    expect(after.partialFingerprints).to.deep.equal(before.partialFingerprints);
    expect([before, after].map(regionOf)).to.deep.equal(['12 5 12 22', '15 5 15 22']);
  });

  describeWith(MULTITOOL, 'an x64 CPU for the SARIF Multitool', 'under the validator', () => {
    it('is valid for every rule and command, and would not be without its regions and help', () => {
      const cwd = makeFiles({
        'dump.txt': corpusText('edits/allocation-escapes.txt'),
        'bad {1}.txt': corpusText('faults/use-not-dominated.txt'),
        'dartil.tests': '[dump.txt]\nfunction hotSim\nno allocation in loop\nmatch (not (Phi))\ngolden\n',
      });
      const logOf = (...args: string[]) => dartil([...args, '--format', 'sarif'], { cwd }).stdout;
      const logs = {
        'rules.sarif': writeSarif(
          Array.from(RULE_HELP.keys(), (rule) => ({ ...finding, rule, line: 1 })),
          '1.0.0',
        ),
        'test.sarif': logOf('test', 'dump.txt'),
        'check.sarif': logOf(
          'check',
          'dump.txt',
          '-f',
          'hotSim',
          '-e',
          'no Phy',
          '-m',
          '(Phi { is_dead true })',
        ),
        'verify.sarif': logOf('verify', 'bad {1}.txt'),
        'explain.sarif': logOf('explain', 'dump.txt', '-f', 'hotSim'),
      };
      for (const [name, log] of Object.entries(logs)) expect(resultsOf(log), name).to.have.length.above(0);
      const broken = logs['test.sarif'].replace(
        /"(?:region|help)": \{[^}]*\}/g,
        (part) => `"properties": { ${part} }`,
      );
      expect(complaintsAbout({ ...logs, 'broken.sarif': broken })).to.deep.equal([
        'broken.sarif GH1003',
        'broken.sarif GH2012',
        'broken.sarif SARIF2017',
      ]);
    });

    it('has the fingerprints that the validator computes', () => {
      const text = `${APP}${'\trepeat();\n'.repeat(30)}last`;
      const lines = text.split('\n').map((_, at) => ({ ...finding, rule: 'golden' as const, line: at + 1 }));
      const log = writeSarif(lines, '1.0.0', () => text);
      const cwd = makeFiles({ 'a.dart': text }, join(makeFiles({}), '../plain'));
      const bare = log
        .replace(/"partialFingerprints": \{[^}]*\},/g, '')
        .replaceAll('"a.dart"', JSON.stringify(pathToFileURL(join(cwd, 'a.dart'))));
      makeFiles({ 'in.sarif': bare }, cwd);
      multitool(cwd, 'rewrite', 'in.sarif', '-o', 'out.sarif', '--insert', 'RollingHashPartialFingerprints');
      const hashesIn = (each: string) =>
        resultsOf(each).map((result) => result.partialFingerprints.primaryLocationLineHash);
      expect(hashesIn(log)).to.deep.equal(
        hashesIn(readFileSync(join(cwd, 'out.sarif'), 'utf8').replace(/^\ufeff/, '')),
      );
    });
  });
});

describe('test --format github', () => {
  it("puts a golden's diff in its annotation, and nothing else on standard output", () => {
    const cwd = makeFiles({ 'a.txt': corpusText('edits/base.txt') });
    dartil(['test', 'a.txt', '--update'], { cwd });
    expect(dartil(['test', 'a.txt', '--format', 'github'], { cwd })).to.include({ status: 0, stdout: '' });
    makeFiles({ 'a.txt': corpusText('edits/constant-changed.txt') }, cwd);
    const { status, stdout, stderr } = dartil(['test', 'a.txt', '--format', 'github'], { cwd });
    expect(stdout).to.match(
      /^::error file=a.txt,line=1,col=1,title=golden::[^\n]*%0A\+[^\n]*#0\.02[^\n]*\n$/,
    );
    expect([status, stderr.endsWith('0 passed, 1 failed\n')]).to.deep.equal([1, true]);
  });
});

describeWithSdk('the formats for CI, on a program', () => {
  let cwd: string;
  before(
    () =>
      (cwd = makeFiles({
        'bin/app.dart': APP,
        'bad.dart': '// dartil: no call\nvoid main() {\n  missing();\n}\n',
      })),
  );

  it('point test at the Dart line that is the cause, or else at the directive', () => {
    const { status, stdout } = dartil(['test', join(cwd, 'bin'), 'bad.dart', '--format', 'github'], { cwd });
    expect(placesIn(stdout)).to.deep.equal([
      'error file=bin/app.dart,line=12,col=5,title=expectation',
      'error file=bin/app.dart,line=11,col=3,title=pattern',
      'error file=bin/app.dart,line=8,col=12,title=expectation',
      'error file=bad.dart,line=3,col=3,title=compile',
    ]);
    expect(status).to.equal(2);
  });

  it("point check at that line, or else at the function's first", () => {
    const flags = ['-f', 'keep', '-e', 'no allocation in loop', '-e', 'some null-check', '--format', 'sarif'];
    const { status, stdout } = dartil(['check', 'bin/app.dart', ...flags], { cwd });
    expect(resultsOf(stdout).map(regionOf)).to.deep.equal(['12 5 12 22', '11 3 11 42']);
    expect(status).to.equal(1);
  });
});
