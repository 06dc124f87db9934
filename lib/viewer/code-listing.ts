/* A graph's machine code: whose each instruction is, where its jumps lead, and what its slow paths serve. */
import { listingOf } from '../annotate/hidden/listing.js';
import { append } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import { jumpTargetOf } from '../explain/code-origins.js';
import type { FlowGraph } from '../il/graph.js';
import type { CodeLine } from '../il/machine-code.js';
import type { Row, Span } from '../render/diagram.js';
import { blockOf, type Subject, subjectsOf } from './subject.js';

const SLOW_PATH = /slow ?path/i;
/** The listing shows loops by indenting them. */
const LOOP_NUMBER = /^\s*Loop \d+$/;

export interface MachineLine {
  readonly line: CodeLine;
  /** For a slow path, the first instruction that jumps to it. */
  readonly owner: Subject | undefined;
  /** `B3`, or `slow path 2`. */
  readonly region: string;
  target?: MachineLine | undefined;
  /** The jumps that lead here. */
  readonly sources: MachineLine[];
}

interface SlowPath {
  readonly name: string;
  /** The VM's word for it. */
  readonly title: string;
  readonly lines: readonly MachineLine[];
  /** The instructions that jump to it. */
  readonly users: ReadonlySet<Subject>;
}

interface CodeListing {
  readonly linesOf: ReadonlyMap<Subject, readonly MachineLine[]>;
  readonly slowPaths: readonly SlowPath[];
  readonly slowPathsOf: ReadonlyMap<Subject, readonly SlowPath[]>;
  readonly byAddress: ReadonlyMap<number, MachineLine>;
}

export const addressOf = ({ line }: MachineLine): string | undefined =>
  line.kind === 'instruction' ? line.address : undefined;

function splitSlowPaths(code: readonly CodeLine[]): CodeLine[][] {
  const paths: CodeLine[][] = [];
  for (const line of code) {
    if (paths.length === 0 || (line.kind === 'comment' && SLOW_PATH.test(line.text))) paths.push([]);
    paths.at(-1)!.push(line);
  }
  return paths;
}

export const codeListingOf = oncePer((graph: FlowGraph): CodeListing => {
  const machineLines = (
    code: readonly CodeLine[],
    owner: Subject | undefined,
    region: string,
  ): MachineLine[] =>
    code
      .filter(({ kind, text }) => kind !== 'source' && !LOOP_NUMBER.test(text))
      .map((line) => ({ line, owner, region, sources: [] }));
  const linesOf = new Map<Subject, MachineLine[]>();
  const jumpers = new Map<number | undefined, Subject[]>();
  for (const subject of subjectsOf(graph)) {
    if (subject.code === undefined) continue;
    linesOf.set(subject, machineLines(subject.code, subject, blockOf(subject).name));
    for (const line of listingOf(subject)) append(jumpers, jumpTargetOf(line), subject);
  }
  const slowPathsOf = new Map<Subject, SlowPath[]>();
  const slowPaths = splitSlowPaths(graph.slowPaths ?? []).map((code, at): SlowPath => {
    const users = new Set(listingOf({ code }).flatMap(({ address }) => jumpers.get(Number(address)) ?? []));
    const [[owner], name, heading] = [users, `slow path ${at + 1}`, code[0]!.kind === 'comment' ? 1 : 0];
    const title = heading ? code[0]!.text : '';
    const path = { name, title, users, lines: machineLines(code.slice(heading), owner, name) };
    for (const user of users) append(slowPathsOf, user, path);
    return path;
  });
  const all = [...linesOf.values(), ...slowPaths.map(({ lines }) => lines)].flat();
  const byAddress = new Map(
    all.flatMap((each) => (addressOf(each) ? [[Number(addressOf(each)), each] as const] : [])),
  );
  for (const each of all) {
    each.target = each.line.kind === 'instruction' ? byAddress.get(jumpTargetOf(each.line) ?? -1) : undefined;
    each.target?.sources.push(each);
  }
  return { linesOf, slowPaths, slowPathsOf, byAddress };
});

export function hasCode(graph: FlowGraph | undefined): boolean {
  return graph !== undefined && codeListingOf(graph).byAddress.size > 0;
}

/** The address as the listing spells it. */
export function findMachineLine(graph: FlowGraph | undefined, address: string): string | undefined {
  const found = graph && codeListingOf(graph).byAddress.get(Number(address));
  return found && addressOf(found);
}

export function addressWidth(lines: readonly MachineLine[]): number {
  return lines.reduce((most, each) => Math.max(most, addressOf(each)?.length ?? 0), 0);
}

/** Where a jump leads, in the style `jump`, follows its text. `width` is that of the longest address. */
export function machineSpans({ line, target, region }: MachineLine, width: number): Row['spans'] {
  if (line.kind !== 'instruction')
    return [{ text: `${''.padEnd(width)}  ;; ${line.text.trim()}`, style: 'faint' }];
  const where = target?.region === region ? '' : ` ${target?.region}`;
  const jump: Span[] =
    target === undefined ? [] : [{ text: `→ ${addressOf(target)}${where}`, style: 'jump' }];
  return [
    { text: `${line.address.padStart(width)}  `, style: 'faint' },
    { text: target === undefined ? line.text : `${line.text}  `, style: 'plain' },
    ...jump,
  ];
}
