/* The VM's words for representations and operators, as the text dump spells them. */

/**
 * Stands for any word that the lists below lack. Another SDK may print one, and it is kept as it was read, so that
 * it survives a round trip. This type is not `string`, so that the compiler still catches a misspelled word.
 */
type UnlistedWord = '(a word that dartil does not list)';

/** How a value is held in a register: as a Dart object (`tagged`), as a raw pointer (`untagged`), or unboxed. */
export type Representation =
  | 'tagged'
  | 'untagged'
  | `${'int' | 'uint'}${8 | 16 | 32 | 64}`
  | 'double'
  | 'float'
  | 'float32x4'
  | 'int32x4'
  | 'float64x2'
  | `tagged${'-' | '_'}pair`
  | 'none'
  | UnlistedWord;

/** What an arithmetic instruction, a comparison or an operator's call does. */
export type Operator =
  | ('+' | '-' | '*' | '/' | '~/' | '%' | 'unary-' | 'square')
  | ('<<' | '>>' | '>>>' | '&' | '|' | '^' | '~')
  | ('==' | '!=' | '===' | '!==' | '<' | '>' | '<=' | '>=')
  | ('[]' | '[]=' | 'is' | 'is!' | 'as' | 'get' | 'set')
  | UnlistedWord;

/** For readers: any word that a dump gives as a representation is one. */
export function asRepresentation(word: string | undefined): Representation | undefined {
  return word as Representation | undefined;
}
