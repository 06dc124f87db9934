/* Remarks as text: for people, for an editor's list, in the margin of the source, and as diagnostics. */
import { counted } from '../common/counted.js';
import { groupBy } from '../common/maps.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { type DiagnosticPalette, escapeLine } from '../diagnostics/render.js';
import type { Remark, RemarkPlace } from './remark.js';
import type { HotPlace, ProfileSummary } from './report.js';

export function percent(share: number): string {
  return `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
}

function placeText({ function: name, file, line }: RemarkPlace): string {
  return file === undefined || line === undefined ? name : `${file}:${line}`;
}

/** `dynamic-call in a loop (31% of samples)`. */
export function headline({ kind, loopDepth, share, isShareOfFunction }: Remark): string {
  const loops = loopDepth === 0 ? '' : loopDepth === 1 ? ' in a loop' : ` in ${loopDepth} nested loops`;
  return (
    kind +
    loops +
    (share === undefined
      ? ''
      : ` (${isShareOfFunction ? 'its function has ' : ''}${percent(share)} of samples)`)
  );
}

function inlinedAt({ inlinedInto }: Remark): string[] {
  const calls = inlinedInto.map((call) =>
    call.line === undefined ? call.function : `${call.function} at line ${call.line}`,
  );
  return calls.length === 0 ? [] : [`inlined into ${calls.join(', ')}`];
}

/** `after` is the remark before it, whose line need not be shown again. */
export function renderRemark(
  remark: Remark,
  { bold, cyan, blue }: DiagnosticPalette,
  after?: Remark,
): string {
  const { excerpt, message, advice } = remark;
  const isSameLine = after !== undefined && placeText(after) === placeText(remark);
  return [
    bold(`${escapeLine(placeText(remark))}: `) + cyan(bold(headline(remark))),
    ...(excerpt === undefined || isSameLine ? [] : [`    ${blue(escapeLine(excerpt))}`]),
    ...[message, ...inlinedAt(remark)].map((text) => `  ${escapeLine(text)}`),
    ...(advice === undefined ? [] : [`  ${bold('help')}: ${advice}`]),
    '\n',
  ].join('\n');
}

/** As a C compiler writes a warning, which every editor can read. `input` stands in for a file that is not known. */
export function renderRemarkLine(remark: Remark, input: string): string {
  const { file = input, line = 1, message, advice, reason } = remark;
  const help = advice === undefined ? '' : `; help: ${advice}`;
  const subject = remark.line === undefined ? ` in ${remark.function}` : '';
  return `${escapeLine(`${file}:${line}:1: warning: ${headline(remark)}${subject}: ${message}${help} [${reason}]`)}\n`;
}

export function remarkAsDiagnostic(remark: Remark, input: string): Diagnostic {
  const { kind, file = input, line = 1, message, advice } = remark;
  return {
    severity: 'note',
    rule: `remark/${kind}`,
    message: `${headline(remark)}: ${message}`,
    file,
    line,
    column: 1,
    function: remark.function,
    notes: [...inlinedAt(remark), ...(advice === undefined ? [] : [advice])],
  };
}

export function renderProfile(
  { method, samples, functions, lines }: ProfileSummary,
  { bold }: DiagnosticPalette,
): string {
  const row = ({ share }: HotPlace, text: string): string =>
    `${percent(share).padStart(6)}  ${escapeLine(text)}`;
  const table = (title: string, rows: string[]): string[] =>
    rows.length === 0 ? [] : [bold(title), ...rows, ''];
  return [
    `${counted(samples, 'sample')} of ${method}\n`,
    ...table(
      'Hottest functions',
      functions.map((each) => row(each, `${each.function}  ${each.file ?? ''}`.trimEnd())),
    ),
    ...table(
      'Hottest lines',
      lines.map((each) => row(each, `${placeText(each)}  ${each.excerpt ?? ''}`.trimEnd())),
    ),
    '',
  ].join('\n');
}

/** A whole file, with each line's share before it and its remarks below it. */
export function renderAnnotated(
  file: string,
  text: string,
  remarks: readonly Remark[],
  hotLines: readonly HotPlace[],
  { bold, cyan, blue }: DiagnosticPalette,
): string {
  const remarksByLine = groupBy(remarks, ({ line }) => line);
  const shares = new Map(
    [...remarks.filter((each) => !each.isShareOfFunction), ...hotLines].map(({ line, share }) => [
      line,
      share,
    ]),
  );
  const lines = text.replace(/\n$/, '').split('\n');
  const width = String(lines.length).length;
  const hasShares = [...shares.values()].some((share) => share !== undefined);
  const margin = (number: string, share?: number): string =>
    blue(`${hasShares ? (share ? percent(share) : '').padStart(5) : ''} ${number.padStart(width)} |`);
  const rows = lines.flatMap((line, index) => [
    `${margin(String(index + 1), shares.get(index + 1))} ${escapeLine(line)}`.trimEnd(),
    ...(remarksByLine.get(index + 1) ?? []).flatMap(({ kind, message, advice }) => {
      const indent = `${margin('')} ${' '.repeat(line.search(/\S|$/))}`;
      return [
        `${indent}${cyan(`^ ${kind}`)}: ${escapeLine(message)}`,
        ...(advice === undefined ? [] : [`${indent}  ${bold('help')}: ${advice}`]),
      ];
    }),
  ]);
  return `${bold(escapeLine(file))}\n${rows.join('\n')}\n\n`;
}
