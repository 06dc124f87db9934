/* A place as a URL fragment, such as `#function=…&pass=After+CSE&value=v12`, and back. */
import { passLabel } from '../input/piece.js';
import { functionMatcher } from '../vm/function-matcher.js';
import { findMachineLine } from './code-listing.js';
import type { Comparison } from './comparison.js';
import { type Dump, isOwn, type ListedCompilation, portableLabel } from './dump.js';
import { type History, historyOf } from './history.js';
import { BASELINES, type Baseline, type Picked, type Place, reachedFrom } from './place.js';
import { MODES } from './scene.js';
import { findLine } from './source.js';
import { findSubject, uniqueNameOf } from './subject.js';

export interface Scope {
  readonly dump: Dump;
  readonly comparison: Comparison | undefined;
}

type Fields = Record<string, string | undefined>;

const fieldsOf = (link: string): URLSearchParams => new URLSearchParams(link.slice(1));

const usualBaseline = ({ comparison }: Scope): Baseline => (comparison ? 'other' : 'previous');

/** A name such as `B3.4` is a position, and even `v7` may be given anew, so a name goes with the graph that has it. */
function selectionFields(place: Place): Fields {
  const { selection, pass } = place;
  if (selection === undefined) return {};
  const { history, isStruck } = selection;
  const isOurs = history === place.history;
  const reached = reachedFrom(place)!;
  const named = isOurs && reached.pass === pass && reached.link === 'same' ? reached : selection;
  const isRemoved = isStruck && named === selection;
  const isNear = isOurs && named.pass === (isRemoved ? pass - 1 : pass);
  return {
    [isRemoved ? 'removed' : 'value']: uniqueNameOf(history.snapshot(named.pass).graph!, named.subject),
    from: isNear ? undefined : passLabel(history.compilation.pieces[named.pass]!),
    of: isOurs ? undefined : 'other',
  };
}

export function linkTo(scope: Scope, place: Place): string {
  const { dump, comparison } = scope;
  const { history, pass, line, address, mode, baseline } = place;
  const { name, copy, pieces } = history.compilation;
  const fields: Fields = {
    dump: isOwn(dump) ? undefined : dump.title,
    against: comparison === undefined || isOwn(comparison.against) ? undefined : comparison.against.title,
    function: name,
    copy: copy > 1 ? String(copy) : undefined,
    pass: passLabel(pieces[pass]!) || (pieces.length > 1 ? '' : undefined),
    ...selectionFields(place),
    line,
    address,
    view: mode === 'cfg' ? undefined : mode,
    changes: baseline === usualBaseline(scope) ? undefined : baseline,
  };
  const given = Object.entries(fields).filter((field): field is [string, string] => field[1] !== undefined);
  return `#${new URLSearchParams(given).toString()}`;
}

/** The title of the dump that a link is about, if that did not come with the page. */
export function dumpNamedBy(link: string): string | undefined {
  return fieldsOf(link).get('dump') ?? undefined;
}

export function whyElsewhere(link: string, open: Dump | undefined): string | undefined {
  const named = dumpNamedBy(link);
  if (named === undefined || (named === open?.title && !isOwn(open))) return undefined;
  return `The link is to ${named}, which is not part of this page. Open it to go there.`;
}

/** The link without what it says of an earlier comparison. */
export function linkBeforeComparing(link: string): string {
  const fields = fieldsOf(link);
  const stale = fields.has('of') ? ['of', 'from', 'value', 'removed'] : [];
  for (const field of ['against', 'changes', ...stale]) fields.delete(field);
  return `#${fields.toString()}`;
}

function findCompilation({ compilations }: Dump, name: string, copy: number): ListedCompilation | undefined {
  const exact = compilations.find((each) => each.name === name && each.copy === copy);
  if (exact !== undefined || name === '') return exact;
  const isNamed = functionMatcher(name);
  const named = compilations.filter((each) => isNamed(each.name, each.pieces[0]!.functionKind));
  return named.filter(({ isOwn }) => isOwn)[copy - 1] ?? named[copy - 1];
}

/** The hottest, or without a profile the first. */
function firstToShow({ compilations, reports }: Dump): ListedCompilation {
  const rank = ({ key, isOwn }: ListedCompilation): number =>
    reports?.[key]?.shares?.share ?? (isOwn ? 0 : -1);
  return compilations.reduce((best, each) => (rank(each) > rank(best) ? each : best));
}

/** The compilation that a link opens on. Finding it reads no graph. */
export function compilationFor(dump: Dump, link: string): ListedCompilation {
  const fields = fieldsOf(whyElsewhere(link, dump) === undefined ? link : '');
  const [name, copy] = [fields.get('function'), Number(fields.get('copy') ?? 1)];
  const named =
    name === null ? undefined : (findCompilation(dump, name, copy) ?? findCompilation(dump, name, 1));
  return named ?? firstToShow(dump);
}

/** With no `from`, a `value` is looked for in the nearest pass that has it. */
function findSelection(
  history: History,
  fields: URLSearchParams,
  name: string,
  near: number,
): Picked | undefined {
  const [from, isStruck] = [fields.get('from'), fields.has('removed')];
  const found = from === null && !isStruck ? history.find(name, near) : undefined;
  const pass = found?.pass ?? (from === null ? near - 1 : (history.compilation.findPass(from) ?? -1));
  const graph = pass < 0 ? undefined : history.snapshot(pass).graph;
  const subject = graph && findSubject(graph, name);
  return subject && { history, pass, subject, isStruck };
}

/** Where a link leads, and a sentence for each part that leads nowhere. Names may be as on the command line. */
export function followLink(scope: Scope, link: string): { place: Place; problems: string[] } {
  const { dump, comparison } = scope;
  const elsewhere = whyElsewhere(link, dump);
  const problems = elsewhere === undefined ? [] : [elsewhere];
  let fields = fieldsOf(elsewhere === undefined ? link : '');
  const look = <Found>(
    field: string,
    owner: string,
    find: (text: string) => Found | undefined,
  ): Found | undefined => {
    const text = fields.get(field);
    const found = text === null ? undefined : find(text);
    if (text !== null && found === undefined)
      problems.push(`The link names ${field} ${text}, which ${owner} lacks.`);
    return found;
  };
  const mode = look('view', 'the page', (name) => MODES.find((each) => each === name)) ?? 'cfg';
  const against = look('against', 'the page', (title) =>
    title === comparison?.against.title ? title : undefined,
  );
  const isComparing = comparison !== undefined && (against !== undefined || !fields.has('against'));
  const isPossible = (each: Baseline): boolean => each !== 'other' || comparison !== undefined;
  const baseline = look('changes', 'the page', (name) =>
    BASELINES.filter(isPossible).find((each) => each === name),
  );

  const first = look('function', dump.title, (name) => findCompilation(dump, name, 1));
  const named = fields.has('copy')
    ? first &&
      look('copy', first.shortName, (copy) => findCompilation(dump, fields.get('function')!, Number(copy)))
    : first;
  const history = historyOf(compilationFor(dump, link));
  const { compilation } = history;
  // The rest is about the function that is missing, and must not be taken for parts of another.
  if (fields.has('function') && named === undefined) fields = fieldsOf('');
  const { shortName } = compilation;
  const pass = look('pass', shortName, (label) => compilation.findPass(label)) ?? history.length - 1;
  const holder = !fields.has('of') ? history : isComparing ? comparison.otherOf(compilation) : undefined;
  const selection = look(
    fields.has('removed') ? 'removed' : 'value',
    fields.has('of') ? `the other dump's ${shortName}` : shortName,
    (name) => holder && findSelection(holder, fields, name, Math.min(pass, holder.length - 1)),
  );
  const place = {
    history,
    pass,
    wantedPass: portableLabel(compilation, pass),
    selection,
    line: look('line', shortName, (text) => findLine(history, text)),
    address: look('address', shortName, (text) =>
      findMachineLine(history.snapshot(history.length - 1).graph, text),
    ),
    mode,
    baseline: baseline ?? usualBaseline(scope),
    revealCount: 0,
  };
  return { place, problems };
}
