/* The tests in a Dart file's comments. */
import { locate, type Source } from '../diagnostics/source.js';
import { commentGroupsOf, type DartFunction } from '../dart/declarations.js';
import { badDirective, claimOf, type Directive } from './directive.js';
import { directivesInComments } from './directive-comments.js';
import type { Plan, Scope } from './plan.js';
import { isDeclaredAs } from '../vm/function-matcher.js';
import { qualified } from '../vm/function-name.js';

/** Tells whether a library's URI stands for the file under test. */
export type LibraryMatcher = (uri: string) => boolean;

/** Selects this file's own function. A test of `run` must not pass because another library has a `run`. */
function scopeOf(declared: DartFunction, isOwnLibrary: LibraryMatcher): Scope {
  return {
    function: qualified(declared.owner, declared.member),
    selects: ({ name }) => isDeclaredAs(name, declared, isOwnLibrary),
  };
}

function isAfterCode({ source, offset }: Directive): boolean {
  return !/^\s*(?:[/*]|dartil\b)/i.test(locate(source, offset).lineText);
}

/** A run of directives is about the function below it, unless one of them names another. */
export function planDartFile(source: Source, isOwnLibrary: LibraryMatcher, plan: Plan): void {
  let strays: Directive[] = [];
  const addStrays = (): void => {
    const claim = strays.find((directive) => claimOf(directive) !== undefined);
    if (claim === undefined || strays.some(({ meaning }) => meaning.kind === 'function'))
      plan.addGroup(strays, {});
    else {
      const note =
        "put it on a line of its own above a function or method, or name one with 'dartil: function NAME'";
      plan.errors.push(badDirective(claim, 'this directive is not above a function', note));
    }
    strays = [];
  };
  const addStray = (directive: Directive): void => {
    const last = strays.at(-1);
    if (last && locate(source, directive.offset).line > locate(source, last.offset).line + 1) addStrays();
    strays.push(directive);
  };
  for (const { comments, above } of commentGroupsOf(source.text)) {
    const directives = directivesInComments(source, comments, plan.lookalikes).flatMap(
      (snippet) => plan.parse(snippet) ?? [],
    );
    const own = above === undefined ? [] : directives.filter((directive) => !isAfterCode(directive));
    for (const directive of directives) if (!own.includes(directive)) addStray(directive);
    if (above !== undefined) plan.addGroup(own, scopeOf(above, isOwnLibrary));
  }
  addStrays();
}
