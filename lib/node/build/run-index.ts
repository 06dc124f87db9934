/* Finds where each function is in the output of the three runs, so that a question reads only its own part. */
import { groupBy } from '../../common/maps.js';
import { CODE_HEADER, NAME_MARK, splitNameLine } from '../../formats/vm-text/lines.js';
import type { Section } from './sections.js';

export type Range = readonly [offset: number, length: number];

/** What one run printed for one function. */
export interface Part {
  readonly number: number;
  /** The same in every run for one function: its name, kind and place in the source. */
  readonly identity: string;
  readonly name: string;
  readonly functionKind: string | undefined;
  readonly inlinedNames: readonly string[];
  readonly range: Range;
}

interface IndexedFunction extends Pick<Part, 'number' | 'name' | 'functionKind' | 'inlinedNames'> {
  readonly real: Range;
  readonly history: Range | undefined;
  readonly probe: Range | undefined;
}

export interface RunIndex {
  readonly functions: readonly IndexedFunction[];
  readonly probes: readonly Pick<Part, 'name' | 'range'>[];
}

const CALLEE = '\nCallee graph for inlining ';
const SUCCESS = '\n     Success\n';
const ATTEMPT = '\n  => ';

function lineAt(body: Buffer, start: number): string {
  const end = body.indexOf('\n', start);
  return body.toString('utf8', start, end < 0 ? undefined : end).trimEnd();
}

function firstLineWith(body: Buffer, start: string): string | undefined {
  if (body.toString('latin1', 0, start.length) === start) return lineAt(body, 0);
  const at = body.indexOf(`\n${start}`);
  return at < 0 ? undefined : lineAt(body, at + 1);
}

/** The callee of each attempt of the inliner that ends in success. */
function inlinedNamesIn(body: Buffer): string[] {
  const names = new Set<string>();
  for (let end = body.indexOf(SUCCESS); end >= 0; end = body.indexOf(SUCCESS, end + 1)) {
    const attempt = body.subarray(Math.max(0, body.lastIndexOf(ATTEMPT, end)), end);
    const at = attempt.indexOf(CALLEE);
    if (at >= 0) names.add(lineAt(attempt, at + CALLEE.length).replace(/ \((?:un)?optimized\)$/, ''));
  }
  return [...names];
}

/** Undefined for a section that is not of a function in the binary. */
export function partOf({ number, heading, body, offset }: Section, isHistory: boolean): Part | undefined {
  if (number === undefined) return undefined;
  const range = [offset, body.length] as const;
  // The heading names a library by its `library` directive, which most lack, so the code's own header is needed too.
  const header = isHistory ? '' : (firstLineWith(body, 'Code for ') ?? '');
  const identity = heading.replace(/\d+/, '') + header;
  const [, codeName = '', codeKind] = CODE_HEADER.exec(header) ?? [];
  const nameLine = isHistory ? undefined : firstLineWith(body, NAME_MARK);
  const naming =
    nameLine === undefined
      ? { name: codeName, functionKind: codeKind }
      : splitNameLine(nameLine.slice(NAME_MARK.length));
  return { number, identity, ...naming, inlinedNames: isHistory ? inlinedNamesIn(body) : [], range };
}

/** The history run made the same code as the real one, so it compiled the same functions in the same order. */
export function joinRuns(real: readonly Part[], history: readonly Part[], probe: readonly Part[]): RunIndex {
  const probes = groupBy(probe, ({ identity }) => identity);
  const functions = real.map(({ number, identity, name, functionKind, range }, place): IndexedFunction => {
    const [own, twin] = probes.get(identity) ?? [];
    return {
      number,
      name,
      functionKind,
      inlinedNames: history[place]?.inlinedNames ?? [],
      real: range,
      history: history[place]?.range,
      probe: twin === undefined ? own?.range : undefined,
    };
  });
  return {
    functions: functions.filter(({ name }) => name !== ''),
    probes: probe.map(({ name, range }) => ({ name, range })),
  };
}
