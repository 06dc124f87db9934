/* The tests in an S-expression file's comments. */
import { locate, type Source } from '../diagnostics/source.js';
import { scanSexps } from '../sexp/scan.js';
import { claimOf, type Snippet } from './directive.js';
import { directivesInComments } from './directive-comments.js';
import type { Plan, Scope } from './plan.js';

const COMMENT = /(?<=^|\s);.*/g;

/** The line that a comment is about: its own if code precedes it, and else the next that holds any. */
function subjectLine({ source, offset }: Snippet): number {
  const { lineText, line } = locate(source, offset);
  if (!lineText.trimStart().startsWith(';')) return line;
  const code = /^[ \t]*[^\s;]/gm;
  code.lastIndex = offset;
  return locate(source, code.exec(source.text)?.index ?? offset).line;
}

/**
 * An expectation or a pattern is about the graph that it stands in or above, and an expected diagnostic about its line.
 * Every other directive holds from there to the end of the file.
 */
export function planSexpFile(source: Source, plan: Plan): void {
  const { nodes, comments, error } = scanSexps(source.text);
  // A test of a syntax error may expect it in a comment that the scanner never reached.
  const unscanned = error === undefined ? [] : [...source.text.matchAll(COMMENT)];
  const last = comments.at(-1)?.offset ?? -1;
  const all = comments.concat(
    unscanned.filter(({ index }) => index > last).map((match) => ({ text: match[0], offset: match.index })),
  );
  const directives = directivesInComments(source, all, plan.lookalikes).flatMap(
    (snippet) => plan.parse(snippet) ?? [],
  );

  const lineAt = (offset: number): number => locate(source, offset).line;
  const ends = nodes.map((node) => (node.kind === 'list' ? node.close : node.offset));
  let place = 0;
  let scope: Scope = {};
  for (const directive of directives) {
    while (place < nodes.length && ends[place]! < directive.offset) place++;
    const claim = claimOf(directive);
    scope = plan.applySetting(scope, directive);
    if (claim === undefined) continue;
    if (claim.kind === 'diagnostic') {
      plan.tests.push({ claim: { line: subjectLine(directive), ...claim }, scope: {}, directive });
      continue;
    }
    // A comment at the end of a graph's last line is about that graph.
    const isTrailing = place > 0 && lineAt(ends[place - 1]!) === lineAt(directive.offset);
    const own = isTrailing ? place - 1 : place;
    const from = own === 0 ? 0 : lineAt(ends[own - 1]!) + 1;
    const to =
      (claim.kind === 'expectation' || claim.kind === 'pattern') && own < nodes.length
        ? lineAt(ends[own]!)
        : Infinity;
    const { selects } = scope;
    const within: Scope['selects'] = (piece) =>
      piece.line !== undefined && piece.line >= from && piece.line <= to && (selects?.(piece) ?? true);
    plan.tests.push({ claim, scope: { ...scope, selects: within }, directive });
  }
  // With settings alone, such as passes to run, the file is still a golden test as a whole.
  const [first] = directives;
  if (plan.tests.length > 0) plan.refuseUnusedSetting(directives);
  else if (first !== undefined) plan.tests.push({ claim: { kind: 'golden' }, scope, directive: first });
}
