/* One directive: what follows `dartil:` in a comment, or a line of a `dartil.tests` file. */
import { type Expectation, parseExpectation } from '../../grammar/expectation.js';
import { DETAILS, type Detail } from '../compare/details.js';
import { type Diagnostic, diagnose } from '../diagnostics/diagnostic.js';
import type { Severity } from '../diagnostics/rules.js';
import type { Source } from '../diagnostics/source.js';
import { nearNames } from '../common/suggest.js';
import type { Pass } from '../optimize/pass.js';
import { passesNamed } from '../optimize/passes.js';
import type { Pattern } from '../query/pattern/forms.js';
import { parsePattern } from '../query/pattern/parse.js';
import { type BuildSettings, parseDefines, TARGET_SYSTEMS } from '../vm/build-settings.js';

/** A directive that makes a test. */
export type Claim =
  | { readonly kind: 'expectation'; readonly expectation: Expectation }
  /** The pattern's text is the end of the directive's. */
  | { readonly kind: 'pattern'; readonly pattern: Pattern }
  | { readonly kind: 'golden' | 'valid' | 'validate' | 'round-trip' | 'incomplete' | 'refused' }
  | { readonly kind: 'same as'; readonly file: string }
  | {
      readonly kind: 'diagnostic';
      readonly severity: Severity;
      readonly rule: string;
      readonly line?: number;
    };

/** A directive that says what the tests near it are about. */
type Setting =
  | { readonly kind: 'function' | 'pass' | 'input' | 'packages'; readonly name: string }
  | { readonly kind: 'build'; readonly settings: BuildSettings }
  | { readonly kind: 'run'; readonly passes: readonly Pass[] }
  | { readonly kind: 'keep' | 'drop'; readonly details: readonly Detail[] }
  | { readonly kind: 'skip' };

/** Some text in a file of tests, with its place. */
export interface Snippet {
  readonly source: Source;
  readonly offset: number;
  readonly text: string;
}

export interface Directive extends Snippet {
  readonly meaning: Claim | Setting;
}

const BARE = ['golden', 'valid', 'validate', 'round-trip', 'incomplete', 'refused', 'skip'] as const;
const QUANTITIES = ['no', 'some', 'exactly', 'at'];
const WITH_ARGUMENT = [
  'match',
  'function',
  'pass',
  'input',
  'packages',
  'define',
  'enable-experiment',
  'target-os',
  'run',
  'keep',
  'drop',
  'same',
  'error',
  'warning',
  'note',
];

export function badDirective(snippet: Snippet, message: string, note?: string): Diagnostic {
  const notes = note === undefined ? undefined : [note];
  return diagnose(snippet.source, snippet.offset, snippet.text.length, {
    severity: 'error',
    rule: 'directive',
    message,
    notes,
  });
}

function isDetail(word: string): word is Detail {
  return (DETAILS as readonly string[]).includes(word);
}

/** What `word argument` means, or what is wrong with it. */
function meaningOf(word: string, argument: string): Claim | Setting | string {
  const bare = BARE.find((kind) => kind === word);
  if (bare !== undefined) return argument === '' ? { kind: bare } : `nothing may follow '${word}'`;
  if (word === 'enable-asserts')
    return argument === ''
      ? { kind: 'build', settings: { enableAsserts: true } }
      : `nothing may follow '${word}'`;
  const list = argument.split(/[\s,]+/).filter((item) => item !== '');
  if (list.length === 0) return `'${word}' needs something after it`;
  switch (word) {
    case 'function':
    case 'pass':
    case 'input':
    case 'packages':
      return { kind: word, name: argument.replace(/^"(.*)"$/, '$1') };
    case 'define': {
      const defines = parseDefines(argument.split(/,\s*/));
      return typeof defines === 'string' ? defines : { kind: 'build', settings: { defines } };
    }
    case 'enable-experiment':
      return { kind: 'build', settings: { experiments: list } };
    case 'target-os': {
      const targetOs = TARGET_SYSTEMS.find((system) => system === argument);
      return targetOs === undefined
        ? `'${word}' takes one of ${TARGET_SYSTEMS.join(', ')}`
        : { kind: 'build', settings: { targetOs } };
    }
    case 'run': {
      const passes = passesNamed(list);
      return typeof passes === 'string' ? passes : { kind: word, passes };
    }
    case 'keep':
    case 'drop':
      return list.every(isDetail) ? { kind: word, details: list } : `'${word}' takes ${DETAILS.join(', ')}`;
    case 'same':
      return /^as\s+\S/.test(argument)
        ? { kind: 'same as', file: argument.slice(2).trim() }
        : "write 'same as FILE'";
    default: {
      const [, rule, line] = /^([\w$-]+)(?: on line (\d+))?$/.exec(list.join(' ')) ?? [];
      if (rule === undefined) return `write '${word} RULE' or '${word} RULE on line N'`;
      return { kind: 'diagnostic', severity: word as Severity, rule, ...(line && { line: Number(line) }) };
    }
  }
}

/** Whether the text begins a `match`, the one directive that may go on over several lines. */
export function beginsPattern(text: string): boolean {
  return /^match(?![^\s(])/.test(text);
}

function parseMatch(snippet: Snippet): Directive | Diagnostic {
  const parsed = parsePattern(snippet.text.slice('match'.length));
  if (parsed.pattern !== undefined) return { ...snippet, meaning: { kind: 'pattern', ...parsed } };
  const at = 'match'.length + parsed.offset;
  const text = /^[^\s)]*/.exec(snippet.text.slice(at))![0];
  return badDirective({ ...snippet, offset: snippet.offset + at, text }, parsed.message);
}

export function parseDirective(snippet: Snippet): Directive | Diagnostic {
  if (beginsPattern(snippet.text)) return parseMatch(snippet);
  const [word = ''] = snippet.text.split(/\s/, 1);
  if (QUANTITIES.includes(word)) {
    const parsed = parseExpectation(snippet.text);
    if (parsed.expectation !== undefined) return { ...snippet, meaning: { kind: 'expectation', ...parsed } };
    return badDirective({ ...snippet, offset: snippet.offset + parsed.offset }, parsed.message);
  }
  const words = [...BARE, 'enable-asserts', ...WITH_ARGUMENT];
  if (!words.includes(word)) {
    const [near] = nearNames(word, [...words, ...QUANTITIES]);
    const note = near
      ? `did you mean ${near}?`
      : `a directive is an expectation, or one of ${words.join(', ')}`;
    return badDirective(snippet, `'${word}' is not a directive`, note);
  }
  const meaning = meaningOf(word, snippet.text.slice(word.length).trim());
  return typeof meaning === 'string' ? badDirective(snippet, meaning) : { ...snippet, meaning };
}

export function claimOf({ meaning }: Directive): Claim | undefined {
  switch (meaning.kind) {
    case 'function':
    case 'pass':
    case 'input':
    case 'packages':
    case 'build':
    case 'run':
    case 'keep':
    case 'drop':
    case 'skip':
      return undefined;
    default:
      return meaning;
  }
}
