/* The tests in a Dart file's comments. */
import { stableName } from '../compare/stable.js';
import { locate, type Source } from '../diagnostics/source.js';
import type { Piece } from '../input/piece.js';
import { commentGroupsOf, type DartFunction } from './dart-declarations.js';
import { badDirective, claimOf, type Directive, spotInComment } from './directive.js';
import type { Plan, Scope } from './plan.js';

/** Only this file's own function will do: `run` must not pass on the strength of another library's. */
function scopeOf({ owner, member }: DartFunction, fileName: string): Scope {
  const inExtension = member.replace(/^([gs]et)_/, '$1#');
  const endings = [`${owner || '::'}_${member}`, `::_${owner}|${inExtension}`, `::_${owner}.${inExtension}`];
  const selects = ({ name }: Piece): boolean => {
    const stable = stableName(name).replace(/_extension#\d+/, '_extension');
    const library = [fileName, encodeURI(fileName)]
      .map((file) => `${file}_`)
      .find((file) => stable.includes(file));
    const at = library === undefined ? -1 : stable.indexOf(library);
    if (at > 0 && /[:/]/.test(stable[at - 1]!) && endings.includes(stable.slice(at + library!.length)))
      return true;
    // A mixin's members are compiled in each class that applies it.
    return owner !== '' && stable.endsWith(`&${owner}_${member}`);
  };
  return {
    function: owner === '' || member.startsWith(`${owner}.`) ? member : `${owner}.${member}`,
    selects,
  };
}

function isAfterCode({ source, offset }: Directive): boolean {
  return !locate(source, offset).lineText.trimStart().startsWith('/');
}

/** A run of directives is about the function below it, unless one of them names another. */
export function planDartFile(source: Source, fileName: string, plan: Plan): void {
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
    const directives = comments
      .flatMap(({ text, offset }) => spotInComment(source, offset, text) ?? [])
      .flatMap((spot) => plan.parse(spot) ?? []);
    const own = above === undefined ? [] : directives.filter((directive) => !isAfterCode(directive));
    for (const directive of directives) if (!own.includes(directive)) addStray(directive);
    if (above !== undefined) plan.addGroup(own, scopeOf(above, fileName));
  }
  addStrays();
}
