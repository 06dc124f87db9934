/* Finds the directives in comments, and the comments that were meant to be directives and are not. */
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { Source } from '../diagnostics/source.js';
import { nearNames } from '../common/suggest.js';
import { badDirective, beginsPattern, parseDirective, type Snippet } from './directive.js';
import { gatherPattern } from './pattern-lines.js';

/** What opens a comment or one of its lines. */
const LEADER = /^[ \t]*[/;*]*\s*/;
const MARKER = /^dartil\s*:\s*/i;
/** A word that may be the marker, misspelt or with other punctuation, and the space after it. */
const NEAR_MARKER = /(?<![\w`])(d[\w-]{3,6}|dart il)(\s*[:;,.=>\])-]*)\s*/gi;
/** The last parts of an expectation, which mean nothing on a line of their own. */
const CONTINUATION =
  /^(?:(?:in|in innermost|outside)\s+loops?|ignoring\s+calls|matching\s+["'].*)(?:\s+ignoring\s+calls)?\.?$/;

interface Comment {
  readonly text: string;
  readonly offset: number;
}

/** A comment's lines, without what opens each. */
function linesOf(source: Source, { text, offset }: Comment): Snippet[] {
  return [...text.matchAll(/[^\r\n]+/g)].map((line) => {
    const leader = LEADER.exec(line[0])![0].length;
    return { source, offset: offset + line.index + leader, text: line[0].slice(leader).trimEnd() };
  });
}

function after(snippet: Snippet, length: number): Snippet {
  return { ...snippet, offset: snippet.offset + length, text: snippet.text.slice(length) };
}

/** Whether the line holds something like the marker, and then what can only be meant as a directive. */
function isLookalike(line: Snippet): boolean {
  // Code that is commented out takes its directives along, and prose may quote one.
  if (/^[/;]/.test(line.text) || /[`'"][/;\s]*dartil/i.test(line.text)) return false;
  return [...line.text.matchAll(NEAR_MARKER)].some((match) => {
    const [whole, word, punctuation] = match;
    const isMarker = /^dartil$/i.test(word!);
    if (!isMarker && (/^dart$/i.test(word!) || nearNames(word!, ['dartil']).length === 0)) return false;
    const parsed = parseDirective(after(line, match.index + whole.length));
    const isMatch = /^match\s*$/.test(line.text.slice(match.index + whole.length));
    if (isMatch && (match.index === 0 || punctuation!.includes(':'))) return true;
    // `dartil run…` and `dartil function…` begin sentences too, so without a colon it must be a whole claim.
    if (!('meaning' in parsed))
      return (
        match.index === 0 &&
        /^(?:no|exactly|at (?:most|least)) .* loops?\b/.test(line.text.slice(whole.length))
      );
    return punctuation!.includes(':') || !['function', 'pass', 'input'].includes(parsed.meaning.kind);
  });
}

/** The directives of comments that follow one another. Case and spacing are free, so that none is passed over. */
export function directivesInComments(
  source: Source,
  comments: readonly Comment[],
  errors: Diagnostic[],
): Snippet[] {
  const snippets: Snippet[] = [];
  let followsDirective = false;
  const lines = comments.flatMap((comment) => linesOf(source, comment));
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!;
    const marker = MARKER.exec(line.text)?.[0];
    if (marker !== undefined && beginsPattern(line.text.slice(marker.length))) {
      const { snippet, last, stray } = gatherPattern(lines, at, marker.length, (text) => MARKER.test(text));
      snippets.push(snippet);
      if (stray !== undefined) errors.push(stray);
      at = last;
    } else if (marker !== undefined) snippets.push(after(line, marker.length));
    else if (followsDirective && CONTINUATION.test(line.text)) {
      errors.push(badDirective(line, 'a directive ends with its line', 'move this up to the line above'));
    } else if (isLookalike(line)) {
      const note = "a directive begins its line of the comment with 'dartil:'";
      errors.push(badDirective(line, 'this looks like a directive, and is not one', note));
    }
    followsDirective = marker !== undefined;
  }
  return snippets;
}
