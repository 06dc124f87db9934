/* Diagnostics for machines that annotate files: GitHub's workflow commands, and SARIF 2.1.0. */
import { type Diagnostic, noteText } from './diagnostic.js';
import { escapeLine } from './render.js';
import { RULES } from './rules.js';

/** The message, then the graph that it is about, then the notes. */
function linesOf({ message, function: name, pass, notes = [] }: Diagnostic): string[] {
  const subject = [name, pass].filter(Boolean).join(', ');
  return [
    message,
    ...(subject === '' ? [] : [`in ${subject}`]),
    ...notes.map((note) => `note: ${noteText(note)}`),
  ];
}

const GITHUB_LEVELS = { error: 'error', warning: 'warning', note: 'notice' } as const;

/** One line. No text from a dump can end it, and so start a command of its own. */
export function githubAnnotation(diagnostic: Diagnostic): string {
  const { severity, rule, file, line, column } = diagnostic;
  const property = (text: string): string => escapeLine(text).replace(/[%:,]/g, encodeURIComponent);
  const message = linesOf(diagnostic).map((text) => escapeLine(text).replaceAll('%', '%25'));
  const properties = `file=${property(file)},line=${line},col=${column},title=${property(rule)}`;
  return `::${GITHUB_LEVELS[severity]} ${properties}::${message.join('%0A')}\n`;
}

/** A relative path stays relative, which is how code scanning finds the file in a repository. */
function uriOf(file: string): string {
  const drive = /^[A-Za-z]:(?=[\\/])/.exec(file)?.[0] ?? '';
  // `encodeURIComponent` refuses lone surrogates.
  const path = file.slice(drive.length).replace(/\p{Surrogate}/gu, '\ufffd');
  const encoded = path.split(/[\\/]/).map(encodeURIComponent).join('/');
  if (drive !== '') return `file:///${drive}${encoded}`;
  return encoded.startsWith('/') ? `file://${encoded}` : encoded;
}

function sarifResult(diagnostic: Diagnostic, ruleIndex: number): object {
  const { severity, rule, file, line, column, excerpt, function: name, pass, block, value } = diagnostic;
  return {
    ruleId: rule,
    ruleIndex,
    level: severity,
    // In a SARIF message a single brace starts a placeholder.
    message: { text: linesOf(diagnostic).join('\n').replace(/[{}]/g, '$&$&') },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(file) },
          region: { startLine: line, startColumn: column, endColumn: excerpt && column + excerpt.length },
        },
        logicalLocations: name === undefined ? undefined : [{ fullyQualifiedName: name, kind: 'function' }],
      },
    ],
    properties: { pass, block, value },
  };
}

/** A whole SARIF log, as JSON text. `version` is dartil's own. */
export function writeSarif(diagnostics: readonly Diagnostic[], version: string): string {
  const rules: { id: string }[] = Object.entries(RULES).map(([id, { severity, meaning }]) => ({
    id,
    shortDescription: { text: meaning },
    defaultConfiguration: { level: severity },
  }));
  const results = diagnostics.map((diagnostic) => {
    // A reader's rules, such as `syntax`, are not in the table.
    const known = rules.findIndex(({ id }) => id === diagnostic.rule);
    return sarifResult(diagnostic, known >= 0 ? known : rules.push({ id: diagnostic.rule }) - 1);
  });
  const run = { tool: { driver: { name: 'dartil', version, rules } }, columnKind: 'utf16CodeUnits', results };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}
