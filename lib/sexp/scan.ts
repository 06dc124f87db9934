import { CodeBuffer } from '../common/codes.js';
import { LIMITS } from '../diagnostics/limits.js';
import { type Entry, entryOf, listNode, NO_ENTRIES, type SExp, stringNode, symbolNode } from './tree.js';
import { atomOfWord, DOUBLE_WORDS, unescapeCharacter } from './words.js';

/** From its `;` to the end of its line. */
export interface Comment {
  readonly text: string;
  readonly offset: number;
}

export interface ScanError {
  readonly rule: 'syntax' | 'limit';
  readonly message: string;
  readonly offset: number;
  /** For a string, list or map that is left open: where it began. */
  readonly openedAt?: number | undefined;
}

/** The nodes and comments of a text, up to its first error. */
export interface ScanResult {
  /** The top-level nodes; with an error, those that were complete before it. */
  readonly nodes: SExp[];
  readonly comments: Comment[];
  readonly error?: ScanError;
  /** Where the text stops being sound: at the top-level node that has the error, or else at the error. */
  readonly soundLength: number;
}

/** Reads every node of a text, without recursion. grammar/sexp.ts defines what it accepts. */
export function scanSexps(text: string): ScanResult {
  const scanner = new Scanner(text);
  const { nodes, comments } = scanner;
  try {
    scanner.run();
    return { nodes, comments, soundLength: text.length };
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    const { error } = thrown;
    return { nodes, comments, error, soundLength: scanner.openRoot() ?? error.offset };
  }
}

class Refusal {
  constructor(readonly error: ScanError) {}
}

function refuse(message: string, offset: number, openedAt?: number): never {
  throw new Refusal({ rule: 'syntax', message, offset, openedAt });
}

function refuseToken(offset: number): never {
  const message = `this word or string is longer than the limit of ${LIMITS.tokenSize} characters`;
  throw new Refusal({ rule: 'limit', message, offset });
}

const SPACE = 0x20;
const QUOTE = 0x22;
const OPEN_LIST = 0x28;
const CLOSE_LIST = 0x29;
const COMMA = 0x2c;
const SEMICOLON = 0x3b;
const BACKSLASH = 0x5c;
const OPEN_MAP = 0x7b;
const CLOSE_MAP = 0x7d;

function characterSet(characters: string): Uint8Array {
  const set = new Uint8Array(0x100);
  for (const character of characters) set[character.charCodeAt(0)] = 1;
  return set;
}

const WHITESPACE = characterSet(' \t\n\v\f\r');
// The text is cut at its first NUL, and its codes end with one.
const ENDS_WORD = characterSet('\0 \t\n\v\f\r(){},"');
/** Any other word is a symbol. */
const MAY_START_OTHER_ATOM = characterSet('0123456789-.tfNI');
const ANONYMOUS = '<anonymous';
const LAST_OF_ANONYMOUS = 0x73;
const REST_OF_ANONYMOUS = / [a-z]+>/y;
const REST_OF_LINE = /[^\n\r]*/y;
const KEYS_WORTH_A_SET = 16;

const textCodes = new CodeBuffer();

/** A list being read. One object serves all the lists at its depth. */
class OpenList {
  offset = 0;
  /** Where its elements and entries start on the scanner's stacks. */
  firstElement = 0;
  firstEntry = 0;
  /** Where its open map began, or -1 outside a map. */
  mapOffset = -1;
  awaits: 'key' | 'value' | 'comma' = 'key';
  key = '';
  keyOffset = 0;
  manyKeys: Set<string> | undefined = undefined;
}

class Scanner {
  readonly nodes: SExp[] = [];
  readonly comments: Comment[] = [];
  readonly #text: string;
  readonly #codes: Uint8Array;
  readonly #afterNul: string;
  // Children wait on shared stacks, so that each list gets arrays of exactly its size.
  readonly #elements: SExp[] = [];
  readonly #entries: Entry[] = [];
  #elementCount = 0;
  #entryCount = 0;
  readonly #lists: OpenList[] = [];
  #depth = 0;
  #list: OpenList | undefined = undefined;
  #openString: number | undefined = undefined;

  constructor(text: string) {
    const nul = text.indexOf('\0');
    this.#text = nul < 0 ? text : text.slice(0, nul);
    this.#codes = textCodes.of(this.#text);
    this.#afterNul = nul < 0 ? '' : text.slice(nul);
  }

  run(): void {
    const text = this.#text;
    const codes = this.#codes;
    for (let at = 0, code = codes[0]!; code !== 0; code = codes[at]!) {
      if (code === SPACE) at++;
      else if (ENDS_WORD[code] === 0) at = code === SEMICOLON ? this.#comment(at) : this.#word(at, code);
      else if (WHITESPACE[code] === 1) at++;
      else if (code === OPEN_LIST) this.#openList(at++);
      else if (code === CLOSE_LIST) this.#closeList(at++);
      else if (code === COMMA || code === CLOSE_MAP) this.#endPair(at++, code);
      else if (code === OPEN_MAP) this.#openMap(at++);
      else at = this.#string(at);
    }
    this.#refuseTextAfterNul();
    const list = this.#list;
    if (list === undefined) return;
    if (list.mapOffset >= 0) refuse('a map is left open: expected }', text.length, list.mapOffset);
    refuse('a list is left open: expected )', text.length, list.offset);
  }

  /** Where the top-level list or string that is being read began. */
  openRoot(): number | undefined {
    return this.#depth > 0 ? this.#lists[0]!.offset : this.#openString;
  }

  #refuseTextAfterNul(): void {
    if (/[^\0 \t-\r]/.test(this.#afterNul)) {
      refuse('a NUL ends the input, but more follows; in a string, write it as \\u0000', this.#text.length);
    }
  }

  #add(node: SExp): void {
    const list = this.#list;
    if (list === undefined) this.nodes.push(node);
    else if (list.mapOffset < 0) this.#elements[this.#elementCount++] = node;
    else if (list.awaits === 'value') {
      this.#entries[this.#entryCount++] = entryOf(list.key, node, list.keyOffset);
      list.awaits = 'comma';
    } else this.#refuseInMap(list, node.offset);
  }

  #refuseInMap(list: OpenList, offset: number): never {
    if (list.awaits === 'key') refuse('a key must be a symbol', offset);
    refuse(`the key ${list.key} has a second value: expected , or }`, offset);
  }

  #addKey(list: OpenList, key: string, offset: number): void {
    let isRepeated = false;
    if (this.#entryCount - list.firstEntry < KEYS_WORTH_A_SET) {
      for (let index = list.firstEntry; index < this.#entryCount; index++) {
        isRepeated ||= this.#entries[index]!.key === key;
      }
    } else {
      list.manyKeys ??= new Set(this.#entries.slice(list.firstEntry, this.#entryCount).map(({ key }) => key));
      isRepeated = list.manyKeys.has(key);
      list.manyKeys.add(key);
    }
    if (isRepeated) refuse(`the key ${key} is repeated`, offset);
    list.key = key;
    list.keyOffset = offset;
    list.awaits = 'value';
  }

  #openList(offset: number): void {
    const outer = this.#list;
    if (outer !== undefined && outer.mapOffset >= 0 && outer.awaits !== 'value')
      this.#refuseInMap(outer, offset);
    if (this.#depth === LIMITS.nestingDepth) {
      const message = `lists are nested deeper than the limit of ${LIMITS.nestingDepth}`;
      throw new Refusal({ rule: 'limit', message, offset });
    }
    if (this.#depth === this.#lists.length) this.#lists.push(new OpenList());
    const list = this.#lists[this.#depth++]!;
    list.offset = offset;
    list.firstElement = this.#elementCount;
    list.firstEntry = this.#entryCount;
    list.manyKeys = undefined;
    this.#list = list;
  }

  #closeList(offset: number): void {
    const list = this.#list;
    if (list === undefined) refuse('this ) closes no list', offset);
    if (list.mapOffset >= 0) refuse('a map is left open: expected } before this )', offset, list.mapOffset);
    const elements = this.#elements.slice(list.firstElement, this.#elementCount);
    const entries =
      list.firstEntry === this.#entryCount
        ? NO_ENTRIES
        : this.#entries.slice(list.firstEntry, this.#entryCount);
    this.#elementCount = list.firstElement;
    this.#entryCount = list.firstEntry;
    this.#list = --this.#depth === 0 ? undefined : this.#lists[this.#depth - 1];
    this.#add(listNode(elements, entries, list.offset, offset));
  }

  #openMap(offset: number): void {
    const list = this.#list;
    if (list === undefined) refuse('a map must stand inside a list', offset);
    if (list.mapOffset >= 0) refuse('a map cannot stand directly inside another', offset);
    list.mapOffset = offset;
    list.awaits = 'key';
  }

  #endPair(offset: number, code: number): void {
    const list = this.#list;
    if (list === undefined || list.mapOffset < 0)
      refuse(`this ${this.#text[offset]} is outside any map`, offset);
    if (list.awaits === 'value') refuse(`the key ${list.key} has no value`, offset);
    if (code === CLOSE_MAP) list.mapOffset = -1;
    else if (list.awaits === 'key') refuse('expected a key before this ,', offset);
    list.awaits = 'key';
  }

  // The rest take a token's offset and return the offset after it.

  #comment(offset: number): number {
    REST_OF_LINE.lastIndex = offset;
    const [line] = REST_OF_LINE.exec(this.#text)!;
    this.comments.push({ text: line.trimEnd(), offset });
    return offset + line.length;
  }

  #word(offset: number, first: number): number {
    const text = this.#text;
    const codes = this.#codes;
    let end = offset + 1;
    while (ENDS_WORD[codes[end]!] === 0) end++;
    if (codes[end - 1] === LAST_OF_ANONYMOUS && end - offset >= ANONYMOUS.length)
      end = endOfSpacedWord(text, codes, end);
    if (end - offset > LIMITS.tokenSize) refuseToken(offset);
    const word = text.slice(offset, end);
    const atom = MAY_START_OTHER_ATOM[first] === 1 ? atomOfWord(word, offset) : symbolNode(word, offset);
    if (typeof atom === 'string') refuse(atom, offset);
    const list = this.#list;
    const awaitsKey = list !== undefined && list.mapOffset >= 0 && list.awaits === 'key';
    if (awaitsKey && (atom.kind === 'symbol' || DOUBLE_WORDS.has(word))) {
      this.#addKey(list, word, offset);
    } else {
      this.#add(atom);
    }
    return end;
  }

  #string(offset: number): number {
    const text = this.#text;
    this.#openString = offset;
    let value = '';
    let copied = offset + 1;
    const codes = this.#codes;
    for (let at = copied; codes[at] !== 0; at++) {
      const code = codes[at];
      if (code !== QUOTE && code !== BACKSLASH) continue;
      value += text.slice(copied, at);
      if (value.length > LIMITS.tokenSize) refuseToken(offset);
      if (code === QUOTE) {
        this.#openString = undefined;
        this.#add(stringNode(value, offset));
        return at + 1;
      }
      if (text[at + 1] === 'u') {
        const digits = text.slice(at + 2, at + 6);
        if (!/^[\da-f]{4}$/i.test(digits)) refuse('expected four hexadecimal digits after \\u', at);
        value += String.fromCharCode(Number.parseInt(digits, 16));
        at += 5;
      } else {
        value += unescapeCharacter(text.charAt(++at));
      }
      copied = at + 1;
    }
    this.#refuseTextAfterNul();
    refuse('a string is left open: expected "', text.length, offset);
  }
}

/** The VM writes `<anonymous closure>` bare, space and all. `stop` is where the word would else end. */
function endOfSpacedWord(text: string, codes: Uint8Array, stop: number): number {
  let at = stop;
  while (text.endsWith(ANONYMOUS, at)) {
    REST_OF_ANONYMOUS.lastIndex = at;
    if (!REST_OF_ANONYMOUS.test(text)) break;
    at++;
    while (ENDS_WORD[codes[at]!] === 0) at++;
  }
  return at;
}
