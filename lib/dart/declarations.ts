/* Finds the declarations of a Dart file, and the function that each comment stands above. */
import { type DartToken, dartTokens } from './tokens.js';

export interface DartFunction {
  /** The class, mixin, enum or extension. Empty at the top level. */
  readonly owner: string;
  /** As the VM spells it: `run`, `get_area`, `[]=`, `Vec.`, `Vec.named`. */
  readonly member: string;
}

/** The comments before one declaration, or one comment within it, which is above no function. */
interface CommentGroup {
  readonly comments: readonly DartToken[];
  readonly above: DartFunction | undefined;
}

/** A member, a container, or anything else at the top level. */
export interface Declaration {
  /** The container that it is in. Empty at the top level. */
  readonly owner: string;
  /** Its own name, if it is a class, a mixin, an enum or an extension. */
  readonly container: string | undefined;
  /** Its outermost tokens, up to its body. Its name is among them. */
  readonly words: readonly string[];
  /** The offsets of its first annotation or token, and of its last token. */
  readonly from: number;
  to: number;
}

/** What the front end calls an extension that has no name. */
export const UNNAMED_EXTENSION = '_extension';

const OPENERS = new Set(['(', '[', '{']);
const CLOSERS = new Set([')', ']', '}']);
const CONTAINERS = new Set(['class', 'mixin', 'enum', 'extension']);
const NOT_NAMES = new Set(
  'Function static final const late var external covariant abstract typedef'.split(' '),
);

/** The outermost tokens of a declaration. Of anything in brackets only the opening one is kept, and `<…>` is dropped. */
function withoutTypeArguments(head: readonly DartToken[]): string[] {
  const words: string[] = [];
  let depth = 0;
  let inOperator = false;
  for (const { text } of head) {
    inOperator = text === 'operator' || (inOperator && text !== '(');
    if (text === '<' && !inOperator) depth++;
    else if (text === '>' && depth > 0) depth--;
    else if (depth === 0) words.push(text);
  }
  return words;
}

function functionIn(
  words: readonly string[],
  owner: string,
  hasNoParameters: boolean,
): DartFunction | undefined {
  const isName = (word = ''): boolean => /^[A-Za-z_$]/.test(word) && !NOT_NAMES.has(word);
  for (const [place, word] of words.entries()) {
    const next = words[place + 1];
    if (word === '=' || word === '=>' || word === 'typedef') return undefined;
    if (word === 'operator' && next !== '(') {
      const symbol = words
        .slice(place + 1, words.indexOf('(', place))
        .join('')
        .replace('[', '[]');
      return { owner, member: symbol === '-' && hasNoParameters ? 'unary-' : symbol };
    }
    if ((word === 'get' || word === 'set') && isName(next)) return { owner, member: `${word}_${next}` };
    if (next !== '(' || !isName(word)) continue;
    if (words[place - 1] === '.') return { owner, member: `${owner}.${word === 'new' ? '' : word}` };
    return { owner, member: word === owner ? `${owner}.` : word };
  }
  return undefined;
}

/** The name of the class, mixin, enum or extension that these words begin, if they begin one. */
function containerIn(words: readonly string[]): string | undefined {
  const place = words.findIndex((word) => CONTAINERS.has(word));
  if (place < 0 || words.slice(0, place).some((word) => !/^[a-z]+$/.test(word))) return undefined;
  const name = words.slice(place + 1).find((word) => !['class', 'type', 'const'].includes(word));
  return name === undefined || !/^[\w$]/.test(name) ? undefined : name === 'on' ? UNNAMED_EXTENSION : name;
}

class DeclarationWalk {
  readonly groups: CommentGroup[] = [];
  readonly declarations: Declaration[] = [];
  #place = 0;
  #owner = '';
  #container: Declaration | undefined;

  constructor(private readonly tokens: readonly DartToken[]) {}

  get #next(): DartToken | undefined {
    return this.tokens[this.#place];
  }

  /** Passes the bracket at hand and all up to its closer. */
  #skipBrackets(): void {
    let depth = 0;
    do {
      const token = this.tokens[this.#place++]!;
      if (token.kind === 'comment') this.groups.push({ comments: [token], above: undefined });
      else if (OPENERS.has(token.text)) depth++;
      else if (CLOSERS.has(token.text)) depth--;
    } while (depth > 0 && this.#next !== undefined);
  }

  /** Reads the comments and annotations before a declaration, which may come in any order. */
  #readPreamble(): DartToken[] {
    const comments: DartToken[] = [];
    for (let token = this.#next; token?.kind === 'comment' || token?.text === '@'; token = this.#next) {
      if (token.kind === 'comment') comments.push(this.tokens[this.#place++]!);
      else {
        do this.#place += 2;
        while (this.#next?.text === '.');
        const name = this.tokens[this.#place - 1];
        // After a space, a parenthesis starts a record type.
        if (this.#next?.text === '(' && this.#next.offset === name!.offset + name!.text.length)
          this.#skipBrackets();
      }
    }
    return comments;
  }

  #readDeclaration(): void {
    const from = this.#next!.offset;
    const comments = this.#readPreamble();
    const head: DartToken[] = [];
    let hasNoParameters: boolean | undefined;
    let isExpression = false;
    let container: string | undefined;
    for (let token = this.#next; token !== undefined; token = this.#next) {
      if (token.text === '{' && this.#owner === '' && !isExpression)
        container = containerIn(withoutTypeArguments(head));
      if (token.kind === 'comment') this.groups.push({ comments: [token], above: undefined });
      else head.push(token);
      if (token.text === '(') hasNoParameters = this.tokens[this.#place + 1]?.text === ')' || hasNoParameters;
      if (OPENERS.has(token.text) && container === undefined) this.#skipBrackets();
      else this.#place++;
      // After `=` or `=>` a brace is a literal or a closure, and only `;` ends the declaration.
      const words = token.text === '=' ? head.map(({ text }) => text) : [];
      isExpression ||=
        token.text === '=>' || (token.text === '=' && !words.includes('(') && !words.includes('operator'));
      if (token.text === ';' || token.text === '}' || (token.text === '{' && !isExpression)) break;
    }
    const words = withoutTypeArguments(head);
    const above =
      container === undefined ? functionIn(words, this.#owner, hasNoParameters === true) : undefined;
    if (comments.length > 0) this.groups.push({ comments, above });
    const to = this.tokens[this.#place - 1]?.offset ?? from;
    const declaration = { owner: this.#owner, container, words, from, to };
    this.declarations.push(declaration);
    if (container !== undefined) this.#container = declaration;
    else if (this.#owner !== '') this.#container!.to = to;
    if (container !== undefined) this.#owner = container;
    else if (head.at(-1)?.text === '}') this.#owner = '';
  }

  run(): this {
    while (this.#next !== undefined) this.#readDeclaration();
    return this;
  }
}

export function commentGroupsOf(text: string): CommentGroup[] {
  const { groups } = new DeclarationWalk(dartTokens(text)).run();
  return groups.sort((a, b) => a.comments[0]!.offset - b.comments[0]!.offset);
}

export function declarationsOf(text: string): Declaration[] {
  return new DeclarationWalk(dartTokens(text)).run().declarations;
}
