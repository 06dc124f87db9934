/* Diagnostics for machines that annotate files: GitHub's workflow commands, and SARIF 2.1.0. */
import { encodeUtf8, fingerprint } from '../common/bytes.js';
import { getOrAdd, increment } from '../common/maps.js';
import { type Diagnostic, isLocated, noteText } from './diagnostic.js';
import { lineHasher } from './line-hashes.js';
import { escapeLine } from './render.js';
import { RULE_HELP } from './rule-help.js';
import type { Span } from './source.js';

/** The message, then the graph that it is about, then the notes. */
function linesOf({ message, function: name, pass, notes = [] }: Diagnostic): string[] {
  const subject = [name, pass].filter(Boolean).join(', ');
  return [
    message,
    ...(subject === '' ? [] : [`in ${subject}`]),
    ...notes.flatMap((note) =>
      typeof note === 'object' && 'output' in note
        ? note.output.trimEnd().split('\n')
        : `note: ${noteText(note)}`,
    ),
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

/** In a SARIF message a single brace starts a placeholder. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&') };
}

/** Gives the text of a file with LF for every line break, if it is at hand. */
type FileReader = (file: string) => string | undefined;

interface FileText {
  readonly lines: readonly string[];
  readonly hashOf: (line: number) => string | undefined;
}

class SarifResults {
  readonly #files = new Map<string, FileText | undefined>();
  readonly #repeats = new Map<string, number>();

  constructor(private readonly read: FileReader) {}

  #textOf(file: string): FileText | undefined {
    return getOrAdd(this.#files, file, () => {
      const text = this.read(file);
      return text === undefined ? undefined : { lines: text.split('\n'), hashOf: lineHasher(text) };
    });
  }

  /** Code scanning wants all four bounds. A span that has no length, or whose excerpt was cut, runs to the line's end. */
  #locationOf({ file, line, column, excerpt }: Span): object {
    const text = this.#textOf(file)?.lines[line - 1];
    const isCut = excerpt?.text.slice(excerpt.start + excerpt.length) === '…';
    const isToEnd = text !== undefined && (excerpt === undefined || isCut);
    const startColumn = isToEnd ? Math.max(column, text.search(/\S/) + 1) : column;
    const endColumn = Math.max(
      startColumn + 1,
      isToEnd ? text.trimEnd().length + 1 : column + (excerpt?.length ?? 0),
    );
    const region = { startLine: line, startColumn, endLine: line, endColumn };
    return { artifactLocation: { uri: uriOf(file) }, region };
  }

  /** Where the file is not at hand, the function and the excerpt stand in for the line. Numbers shift, and are left out. */
  #fingerprintOf({ rule, file, line, excerpt, function: name }: Diagnostic): string {
    const known = this.#textOf(file)?.hashOf(line);
    if (known !== undefined) return known;
    const hash = fingerprint(encodeUtf8(`${name} ${excerpt?.text}`.replace(/\d+|\s/g, '')));
    return `${hash}:${increment(this.#repeats, `${rule} ${file} ${hash}`)}`;
  }

  resultOf(diagnostic: Diagnostic, ruleIndex: number): object {
    const { severity, rule, function: name, pass, block, value, notes = [] } = diagnostic;
    const related = notes.filter(isLocated).map(({ subject, span }, id) => ({
      id,
      physicalLocation: this.#locationOf(span),
      message: messageOf(subject),
    }));
    return {
      ruleId: rule,
      ruleIndex,
      level: severity,
      message: messageOf(linesOf(diagnostic).join('\n')),
      locations: [
        {
          physicalLocation: this.#locationOf(diagnostic),
          logicalLocations: name === undefined ? undefined : [{ fullyQualifiedName: name, kind: 'function' }],
        },
      ],
      relatedLocations: related.length === 0 ? undefined : related,
      partialFingerprints: { primaryLocationLineHash: this.#fingerprintOf(diagnostic) },
      properties: { pass, block, value },
    };
  }
}

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

/** A whole SARIF log, as JSON text. `version` is dartil's own. */
export function writeSarif(
  diagnostics: readonly Diagnostic[],
  version: string,
  read: FileReader = () => undefined,
): string {
  const ids = [...RULE_HELP.keys()];
  const rules = Array.from(RULE_HELP, ([id, { severity, summary, detail, help }]) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary} ${detail}` },
    help: { text: help },
    defaultConfiguration: { level: severity },
  }));
  const sarif = new SarifResults(read);
  const results = diagnostics.map((diagnostic) => sarif.resultOf(diagnostic, ids.indexOf(diagnostic.rule)));
  const driver = { name: 'dartil', version, semanticVersion: version, rules };
  const run = { tool: { driver }, columnKind: 'utf16CodeUnits', results };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, undefined, 2)}\n`;
}
