/* Results as JUnit XML, which CI services show. */
import { escapeUTF8 } from 'entities/escape';
import { groupBy } from '../common/maps.js';
import { describeHidden } from '../compare/blind-spots.js';
import { escapeControls, renderDiagnostic } from '../diagnostics/render.js';
import { hasNoVisibleDifference, type TestResult } from './test-run.js';

/** XML cannot hold control characters, lone surrogates or U+FFFE in any spelling. */
function escaped(text: string): string {
  return escapeUTF8(escapeControls(text)).replace(/[\p{Surrogate}\ufffe\uffff]/gu, '\ufffd');
}

function counts(results: readonly TestResult[]): string {
  const count = (status: TestResult['status']): number =>
    results.filter((result) => result.status === status).length;
  return `tests="${results.length}" failures="${count('failed')}" errors="${count('error')}"`;
}

function testCase(result: TestResult): string {
  const { file, name, status, diagnostics, diff = [], hidden = {} } = result;
  const start = `    <testcase classname="${escaped(file)}" name="${escaped(name)}" file="${escaped(file)}"`;
  if (hasNoVisibleDifference(result)) {
    const remark = escaped(`no visible difference; ${describeHidden(hidden)}`);
    return `${start}>\n      <system-out>${remark}</system-out>\n    </testcase>\n`;
  }
  if (status === 'passed' || status === 'updated') return `${start}/>\n`;
  const tag = status === 'failed' ? 'failure' : 'error';
  const details = [
    ...diagnostics.map((each) => renderDiagnostic(each)),
    ...diff.map(({ sign, text }) => `${sign}${text}\n`),
  ];
  const message = escaped(diagnostics[0]?.message ?? '');
  return `${start}>\n      <${tag} message="${message}">${escaped(details.join(''))}</${tag}>\n    </testcase>\n`;
}

export function writeJUnit(results: readonly TestResult[]): string {
  const suites = [...groupBy(results, ({ file }) => file)].map(
    ([file, own]) =>
      `  <testsuite name="${escaped(file)}" ${counts(own)}>\n${own.map(testCase).join('')}  </testsuite>\n`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="dartil" ${counts(results)}>\n${suites.join('')}</testsuites>\n`;
}
