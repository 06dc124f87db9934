/* Diagnostics for people and for `--json`, and the escaping that keeps a dump's text from driving a terminal. */
import { type Diagnostic, noteText } from './diagnostic.js';
import type { Severity } from './rules.js';
import type { Excerpt } from './source.js';

type Paint = (text: string) => string;

/** The styles that a diagnostic needs. picocolors' object is one. */
export type DiagnosticPalette = Readonly<Record<'red' | 'yellow' | 'cyan' | 'blue' | 'bold', Paint>>;

const PLAIN: DiagnosticPalette = { red: String, yellow: String, cyan: String, blue: String, bold: String };
const SEVERITY_COLOURS: Readonly<Record<Severity, keyof DiagnosticPalette>> = {
  error: 'red',
  warning: 'yellow',
  note: 'cyan',
};

// Control characters but tab and LF, line separators, and the marks that reorder text.
// oxlint-disable-next-line no-control-regex
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Spells out the characters that a terminal would obey instead of showing. Tabs and line breaks stay. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`;
  });
}

/** `escapeControls`, for text that must also stay on its line. */
export function escapeLine(text: string): string {
  return escapeControls(text).replaceAll('\n', '\\n').replaceAll('\t', ' ');
}

function renderExcerpt({ text, start, length }: Excerpt, line: number, gutter: Paint, mark: Paint): string[] {
  const margin = ' '.repeat(String(line).length);
  const indent = escapeLine(text.slice(0, start)).length;
  const width = Math.max(1, escapeLine(text.slice(start, start + length)).length);
  return [
    gutter(`${margin} |`),
    `${gutter(`${line} |`)} ${escapeLine(text)}`,
    `${gutter(`${margin} |`)} ${' '.repeat(indent)}${mark('^'.repeat(width))}`,
  ];
}

/** A diagnostic for people, with its excerpt and notes, ending in a line break. */
export function renderDiagnostic(diagnostic: Diagnostic, palette: DiagnosticPalette = PLAIN): string {
  const { severity, rule, message, file, line, column, excerpt, notes = [] } = diagnostic;
  const mark: Paint = (text) => palette.bold(palette[SEVERITY_COLOURS[severity]](text));
  const lines = [mark(`${severity}[${rule}]`) + palette.bold(`: ${escapeLine(message)}`)];
  const subject = [diagnostic.function, diagnostic.pass].filter(Boolean).join(', ');
  // What is said of a whole input has no place worth showing.
  const isPlaced = excerpt !== undefined || subject !== '' || line > 1 || column > 1;
  const place = escapeLine(`${isPlaced ? `${file}:${line}:${column}` : file}  ${subject}`).trimEnd();
  lines.push(`${' '.repeat(String(line).length)}${palette.blue('-->')} ${place}`);
  if (excerpt !== undefined) lines.push(...renderExcerpt(excerpt, line, palette.blue, mark));
  const shown = new Set([`${line} ${file}`]);
  for (const note of notes) {
    const isQuoted = typeof note !== 'string' && 'output' in note;
    lines.push(
      isQuoted
        ? escapeControls(note.output).trimEnd()
        : `${palette.bold('note')}: ${escapeLine(noteText(note))}`,
    );
    const span = typeof note !== 'string' && !isQuoted && note.showsExcerpt ? note.span : undefined;
    if (span?.excerpt === undefined || shown.has(`${span.line} ${span.file}`)) continue;
    shown.add(`${span.line} ${span.file}`);
    lines.push(...renderExcerpt(span.excerpt, span.line, palette.blue, mark));
  }
  return `${lines.join('\n')}\n`;
}

export type DiagnosticJson = Omit<Diagnostic, 'excerpt' | 'notes'> & { readonly notes: string[] | undefined };

/** A diagnostic with the fields, in the order, that `--json` promises. */
export function diagnosticToJson(diagnostic: Diagnostic): DiagnosticJson {
  const { severity, rule, message, file, line, column, pass, block, value, notes } = diagnostic;
  return {
    severity,
    rule,
    message,
    file,
    line,
    column,
    function: diagnostic.function,
    pass,
    block,
    value,
    notes: notes?.map(noteText),
  };
}
