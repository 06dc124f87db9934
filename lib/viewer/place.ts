/* Where the user is in a dump, and the link that says so. */
import { passLabel } from '../input/piece.js';
import { type ListedCompilation, type Dump, matchingPass } from './dump.js';
import { History, type SubjectAtPass } from './history.js';
import { MODES, type Mode } from './scene.js';
import { nameOf } from './subject.js';
import { functionMatcher } from '../vm/function-matcher.js';

export interface Place {
  readonly history: History;
  readonly pass: number;
  /** Kept with the pass at which it was picked, so that it survives stepping through passes that lack it. */
  readonly selection: SubjectAtPass | undefined;
  readonly mode: Mode;
  /** Incremented to ask the canvas to bring the selection into view. */
  readonly revealCount: number;
}

/** Moves to another compilation, at the same pass if it has that pass. */
export function inCompilation(place: Place, compilation: ListedCompilation): Place {
  if (compilation === place.history.compilation) return place;
  const pass = matchingPass(place.history.compilation, place.pass, compilation);
  return { ...place, history: new History(compilation), pass, selection: undefined };
}

/** Moves to the next pass in a direction. With `skipsQuiet`, passes that changed nothing are skipped. */
export function stepPass(place: Place, direction: 1 | -1, skipsQuiet: boolean): Place {
  const { history } = place;
  let pass = place.pass + direction;
  while (skipsQuiet && pass > 0 && pass < history.length - 1 && history.diff(pass)?.isSame) pass += direction;
  return pass < 0 || pass >= history.length ? place : { ...place, pass };
}

/** The place as a URL fragment, such as `#function=…&pass=After+CSE&value=v12`. */
export function linkTo({ history, pass, selection, mode }: Place): string {
  const { name, copy, pieces } = history.compilation;
  const reached = selection && history.has(selection) ? history.follow(selection, pass) : undefined;
  const value = reached === undefined ? '' : nameOf(reached.subject);
  const fields = {
    function: name,
    copy: copy > 1 ? String(copy) : '',
    pass: passLabel(pieces[pass]!),
    // A name such as `B3.4` is a position, and would mean a different instruction in another pass.
    value: reached?.pass !== pass && value.includes('.') ? '' : value,
    view: mode === 'cfg' ? '' : mode,
  };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, text]) => text !== '')).toString()}`;
}

/**
 * Where a link leads. Functions and passes may be named as on the command line. `missing` lists what the link names and
 * the dump lacks.
 */
export function followLink(dump: Dump, link: string): { place: Place; missing: string[] } {
  const fields = new URLSearchParams(link.slice(1));
  const missing: string[] = [];
  const look = <Found>(field: string, find: (text: string) => Found | undefined): Found | undefined => {
    const text = fields.get(field);
    const found = text === null ? undefined : find(text);
    if (text !== null && found === undefined) missing.push(`${field} ${text}`);
    return found;
  };
  const named = look('function', (name) => findCompilation(dump, name, Number(fields.get('copy') ?? 1)));
  const history = new History(named ?? dump.compilations.find(({ isOwn }) => isOwn) ?? dump.compilations[0]!);
  const pass = look('pass', (label) => history.compilation.findPass(label)) ?? history.length - 1;
  const selection = look('value', (name) => history.find(name, pass));
  const mode = look('view', (name) => MODES.find((each) => each === name)) ?? 'cfg';
  return { place: { history, pass, selection, mode, revealCount: 0 }, missing };
}

function findCompilation({ compilations }: Dump, name: string, copy: number): ListedCompilation | undefined {
  const exact = compilations.find((each) => each.name === name && each.copy === copy);
  if (exact !== undefined) return exact;
  const isNamed = functionMatcher(name);
  const named = compilations.filter((each) => isNamed(each.name, each.pieces[0]!.functionKind));
  return named.filter(({ isOwn }) => isOwn)[copy - 1] ?? named[copy - 1];
}
