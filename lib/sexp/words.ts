import { booleanNode, doubleNode, integerNode, type SAtom, symbolNode } from './tree.js';

const SAFE_INTEGER = /^-?\d{1,15}$/;
const INTEGER = /^-?\d+$/;
const DOUBLE = /^-?(?:\d+(?:\.\d*)?|\.\d+)(?:e(?:\+\d+|-?\d*))?$/;
const AT_MOST_19_DIGITS = /^-?0*\d{1,19}$/;

/** The words that name a double. The VM also writes them as names and keys. */
export const DOUBLE_WORDS: ReadonlySet<string> = new Set(['NaN', 'Infinity', '-Infinity']);

/** The atom that a word spells, or why it is a number that cannot be converted. */
export function atomOfWord(word: string, offset: number): SAtom | string {
  if (word === 'true' || word === 'false') return booleanNode(word === 'true', offset);
  if (SAFE_INTEGER.test(word)) return integerNode(Number(word) + 0, offset);
  if (INTEGER.test(word)) {
    const value = AT_MOST_19_DIGITS.test(word) ? BigInt(word) : undefined;
    const fits = value !== undefined && BigInt.asIntN(64, value) === value;
    return fits ? integerNode(value, offset) : 'this integer does not fit in 64 bits';
  }
  if (!DOUBLE.test(word) && !DOUBLE_WORDS.has(word)) return symbolNode(word, offset);
  return /e-?$/.test(word) ? 'this number has no digits in its exponent' : doubleNode(Number(word), offset);
}

const ANONYMOUS_NAMES = /<anonymous [a-z]+>/g;
// A word may hold more than this allows, but nothing invisible is written bare.
const UNFIT_FOR_A_WORD = /^;|[\s(){},"\p{C}]|<anonymous$/u;
const IDENTIFIER = /^[a-z_][\w.:@]*$/i;

/** Whether `text`, written bare, reads back as that symbol. */
export function isSymbolText(text: string): boolean {
  if (IDENTIFIER.test(text)) return text !== 'true' && text !== 'false' && !DOUBLE_WORDS.has(text);
  if (text === '' || UNFIT_FOR_A_WORD.test(text.replace(ANONYMOUS_NAMES, '_'))) return false;
  const atom = atomOfWord(text, 0);
  return typeof atom !== 'string' && atom.kind === 'symbol';
}

const ESCAPED_CHARACTERS = new Map([
  ['b', '\b'],
  ['f', '\f'],
  ['n', '\n'],
  ['r', '\r'],
  ['t', '\t'],
]);

/** What `\` and one character other than `u` stand for. */
export function unescapeCharacter(character: string): string {
  return ESCAPED_CHARACTERS.get(character) ?? character;
}

const ESCAPES = new Map([...ESCAPED_CHARACTERS].map(([letter, character]) => [character, `\\${letter}`]));

export function escapeCharacter(character: string): string {
  if ('"\\/'.includes(character)) return `\\${character}`;
  const hex = character.charCodeAt(0).toString(16).toUpperCase();
  return ESCAPES.get(character) ?? `\\u${hex.padStart(4, '0')}`;
}
