/* What a reviewer wants to know of each function that differs. It is plain data, and keeps no graph alive. */
import { groupBy } from '../common/maps.js';
import { detached } from '../common/memoize.js';
import type { FunctionDiff } from '../compare/programs.js';
import { findReordered } from '../compare/reordered.js';
import { countsOf, describeCounts } from '../compare/report.js';
import { asWritten } from '../dump/selection.js';
import { codeBytesOf, type FlowGraph } from '../il/graph.js';
import { isSdkFunction, parseFunctionName, shortFunctionName } from '../vm/function-name.js';
import { stableName } from '../vm/stable.js';
import { compareLoops, type LoopChange } from './loops.js';

export interface FunctionReview {
  readonly status: 'changed' | 'added' | 'removed';
  /** `Class.member`, or with two names `slow -> fast`. */
  readonly name: string;
  /** `package:crypto`, the name of a file that is in no package, or `dart:` for all of the SDK. */
  readonly package: string;
  readonly pass: string | undefined;
  /** `4 added, 1 changed`. */
  readonly edits: string;
  /** How many of the moved instructions only changed places with others that are independent of them. */
  readonly reordered: number;
  /** The bytes of machine code, where the input tells. */
  readonly bytes: { readonly before?: number | undefined; readonly after?: number | undefined };
  readonly loops: readonly LoopChange[];
}

export const SDK_PACKAGE = 'dart:';

function packageOf(name: string): string {
  if (isSdkFunction(name)) return SDK_PACKAGE;
  const { library } = parseFunctionName(stableName(name));
  return /^package:[^/]*/.exec(library)?.[0] ?? library.replace(/^file:/, '');
}

/** A setter has Dart's `=`, which tells it from its getter. */
function shortNameOf({ name, functionKind }: FlowGraph): string {
  const short = shortFunctionName(stableName(name));
  // Text prints the getter `x` as it does a method `get_x`.
  if (functionKind === 'RegularFunction') return short;
  return asWritten(short) + (/(?:^|\.)(?:dyn_)?set_/.test(short) ? '=' : '');
}

/** Undefined for a function with no difference to show. */
export function reviewFunction(result: FunctionDiff): FunctionReview | undefined {
  const { status } = result;
  if (status === 'same' || status === 'no-visible-difference') return undefined;
  const diff = 'diff' in result ? result.diff : undefined;
  const lone = 'graph' in result ? result.graph : undefined;
  const before = diff?.before ?? (status === 'removed' ? lone : undefined);
  const after = diff?.after ?? (status === 'added' ? lone : undefined);
  const { name, pass } = (after ?? before)!;
  const names = new Set([before, after].flatMap((graph) => (graph ? shortNameOf(graph) : [])));
  const counts = countsOf(result);
  const reordered = diff === undefined ? 0 : findReordered(diff).length;
  const edits = describeCounts(counts, reordered);
  return {
    status,
    name: detached([...names].map((each) => each || '(no name)').join(' -> ')),
    package: detached(packageOf(name)),
    pass: pass && detached(pass),
    edits,
    reordered,
    bytes: { before: before && codeBytesOf(before), after: after && codeBytesOf(after) },
    loops: compareLoops(before, after, diff?.blockPartners),
  };
}

const STATUSES = ['changed', 'added', 'removed'];

/**
 * By package: the program's own files, then the packages with the most changed functions, and the SDK last. A dump does
 * not say which package is the user's, but an edit changes its functions and mostly adds or removes those of others.
 */
export function inReadingOrder<Each extends { readonly review: FunctionReview }>(
  all: readonly Each[],
): Each[] {
  const rank = (name: string): number => (name === SDK_PACKAGE ? 2 : Number(/^[a-z]+:/.test(name)));
  const packages = [...groupBy(all, ({ review }) => review.package)].map(([name, members]) => ({
    name,
    members,
    changed: members.filter(({ review }) => review.status === 'changed').length,
  }));
  packages.sort((a, b) => rank(a.name) - rank(b.name) || b.changed - a.changed || (a.name < b.name ? -1 : 1));
  return packages.flatMap(({ members }) =>
    members.sort(
      ({ review: a }, { review: b }) =>
        Number(b.loops.length > 0) - Number(a.loops.length > 0) ||
        STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status),
    ),
  );
}
