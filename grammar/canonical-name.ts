/* The grammar of canonical names. lib/il/canonical-name.ts is the parser in use; a property test compares the two. */
import P from 'parsimmon';
import {
  type CanonicalName,
  LIBRARY_URL,
  MEMBER_NAME,
  MEMBER_PREFIX,
  type MemberName,
  type NameKind,
} from '../lib/il/canonical-name.js';

const colon = P.string(':');
const library = P.regexp(LIBRARY_URL).desc('a library URL');

const member: P.Parser<MemberName> = P.seqMap(
  P.regexp(MEMBER_PREFIX).skip(colon).many(),
  P.regexp(MEMBER_NAME).desc('a name'),
  (prefixes, name) => ({ prefixes, name }),
);

function nameOf(
  url: P.Parser<string>,
  className: RegExp,
  members: P.Parser<MemberName[]>,
): P.Parser<CanonicalName> {
  return P.seqMap(url.skip(colon), P.regexp(className), members, (library, className, members) => ({
    library,
    className,
    members,
  }));
}

/** The parser for each kind of name. The class is empty for a top-level member. */
export const canonicalNames: Readonly<Record<NameKind, P.Parser<CanonicalName>>> = {
  // dart:core:Object, :dynamic
  class: P.alt(nameOf(library, /[^:]*/, P.succeed([])), nameOf(P.succeed(''), /[^:]+/, P.succeed([]))),
  // dart:math:Point.x
  field: nameOf(
    library,
    /[^:.]*/,
    P.regexp(/\.(.+)/s, 1).map((name) => [{ prefixes: [], name }]),
  ),
  // dart:core:_StringBase:get:length, file:///a.dart::main:<anonymous closure>
  function: nameOf(library, /[^:]*/, colon.then(member).atLeast(1)),
};
