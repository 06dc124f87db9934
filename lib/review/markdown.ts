/* The summary of a diff as GitHub's Markdown, for a pull request. */
import { counted } from '../common/counted.js';
import { shortened } from '../common/shortened.js';
import { escapeLine } from '../diagnostics/render.js';
import { describeNames, type SummaryRow } from './summary.js';

/** No row is begun past this, since GitHub refuses a comment of more than 65,536 characters. */
const MOST_CHARACTERS = 50_000;
const LONGEST_NAME = 200;
const MOST_LOOPS = 20;

/**
 * Text from a dump as a code span in a table, where it can be no link, mention, tag or cell border. A table's `\|`
 * is read before the span is, and parsers disagree about a backslash in front of that, so such a one is spelled out.
 */
function code(text: string): string {
  const cell = escapeLine(shortened(text, LONGEST_NAME))
    .replace(/\\(?=\|)/g, '\\x5c')
    .replaceAll('|', '\\|');
  const fence = '`'.repeat(Math.max(0, ...(cell.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${cell} ${fence}` : `\`${cell}\``;
}

const withArrows = (text = ''): string => text.replaceAll('->', '→');

function tableRow(row: SummaryRow): string {
  const loops = row.loops
    .slice(0, MOST_LOOPS)
    .map(({ subject, places, news }) => `${subject} at ${code(places)}: ${withArrows(news)}`);
  if (row.loops.length > MOST_LOOPS) loops.push(`and ${row.loops.length - MOST_LOOPS} more`);
  const cells = [
    row.package === '' ? '' : code(row.package),
    describeNames(row, code),
    row.edits === undefined ? row.status : `${row.status}: ${row.edits}`,
    loops.join('<br>'),
    withArrows(row.bytes),
  ];
  return `| ${cells.join(' | ')} |\n`;
}

/** `verdict` and `remarks` are dartil's own words. */
export function summaryMarkdown(
  rows: readonly SummaryRow[],
  verdict: string,
  remarks: readonly string[],
): string {
  let table =
    rows.length === 0
      ? ''
      : '| Package | Function | Change | Loops | Code |\n| --- | --- | --- | --- | --- |\n';
  let shown = 0;
  while (shown < rows.length && table.length < MOST_CHARACTERS) table += tableRow(rows[shown++]!);
  const left = rows.slice(shown).reduce((sum, { count }) => sum + count, 0);
  const more = left === 0 ? [] : [`The table leaves out ${counted(left, 'function')}.\n`];
  const paragraphs = [
    `**dartil diff:** ${verdict}\n`,
    table,
    ...more,
    ...remarks.map((remark) => `${remark}\n`),
  ];
  return paragraphs.filter((paragraph) => paragraph !== '').join('\n');
}
