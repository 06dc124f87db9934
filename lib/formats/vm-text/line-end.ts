import { Environment, type Instruction, type Node, Use } from '../../il/instruction.js';
import { asRepresentation } from '../../il/vocabulary.js';
import type { Cursor } from './cursor.js';
import { readRange } from './range.js';
import { mentionsIl } from './unread-lines.js';

/**
 * How much may follow an instruction, from least to most: only what the VM prints; a reader's remark too;
 * anything. A constant's text can look like any of these, so its end is sought with each in turn.
 */
export type Tolerance = 'exact' | 'remarks' | 'anything';

export const REPRESENTATION_WORD =
  'u?int(?:8|16|32|64)|double|float|untagged|tagged[-_]pair|(?:float|int)32x4|float64x2';
// A word that is not listed counts too when more of the VM's own syntax follows it.
const REPRESENTATION = new RegExp(
  String.raw` (?:(${REPRESENTATION_WORD})(?![^ \t])|([a-z]\w*)(?= T\{| env=\{))`,
  'y',
);

/** How people mark a line: `// why?`, `<--- hot`. The VM never prints two spaces here either. */
const REMARK = /(?:^|\s)(?:\/[/*]|[#;^!?←⟵⬅👈]|<[-=<]|--|\*\*)|^(?:\s\s|\t)/u;
const MARKED_REMARK = /^\s*(?:\/[/*]|[#^!?←⟵⬅👈]|<[-=<]|--|\*\*)/u;
const LOCATION_SUMMARY = /^ \([^#]*$/;
const UNFINISHED = /^ (?:e(?:nv?)?$|env=|T$|T\{|\[(?:[-+v_\d]|$)|\.\.\.|…)/;
const INLINING_ID = / iid: (-?\d{1,15})/;

/** Reads the range, representation and type after an instruction's operands. */
export function readResultFacts(cursor: Cursor, instruction: Instruction): void {
  if (cursor.atEnd) return;
  instruction.range = readRange(cursor);
  const afterSpace = cursor.peek(1);
  if (afterSpace >= 0x61 && afterSpace <= 0x7a && !cursor.sees(' env=')) {
    const match = cursor.match(REPRESENTATION);
    instruction.representation = asRepresentation(match?.[1] ?? match?.[2]);
  }
  instruction.type = cursor.type();
}

/** Reads the environment and whatever else ends a line. False if the line cannot end this way. */
export function readLineEnd(cursor: Cursor, node: Node, tolerance: Tolerance): boolean {
  if (cursor.atEnd) return true;
  if (!readEnvironments(cursor, node)) return cursor.isCut;
  if (cursor.atEnd) return true;

  const rest = cursor.line.slice(cursor.at);
  if (UNFINISHED.test(rest) || cursor.isCut) return cursor.isCut;
  // Lines that ran together are parted by spaces too, and the second is no remark.
  const remarkAt = rest.search(mentionsIl(rest) ? MARKED_REMARK : REMARK);
  if (remarkAt !== 0 && !/^[ \t]/.test(rest)) return false;
  if (remarkAt >= 0 && tolerance === 'exact') return false;
  let trailer = remarkAt < 0 ? rest : rest.slice(0, remarkAt).trimEnd();

  // Old SDKs print `+o -t` between the type and the environment.
  const environmentAt = node.environment === undefined ? trailer.indexOf(' env={') : -1;
  if (environmentAt > 0) {
    const trailerEnd = cursor.at + trailer.length;
    cursor.at += environmentAt;
    if (!readEnvironments(cursor, node)) return false;
    trailer = trailer.slice(0, environmentAt) + cursor.line.slice(cursor.at, trailerEnd);
  }
  const inliningId = INLINING_ID.exec(trailer);
  if (inliningId !== null) {
    node.inliningId = inliningId[1] === '-1' ? undefined : Number(inliningId[1]);
    trailer = trailer.replace(INLINING_ID, '');
  }
  if (trailer.trim() === '') return true;
  node.trailer = trailer.trim();
  return tolerance === 'anything' || LOCATION_SUMMARY.test(trailer);
}

function readEnvironments(cursor: Cursor, node: Node): boolean {
  let inner: Environment | undefined;
  while (cursor.skip(' env={ ')) {
    const frame = new Environment();
    if (inner === undefined) node.environment = frame;
    else inner.outer = frame;
    inner = frame;
    if (cursor.skip(' }') || cursor.skip('}')) continue;
    do {
      const use =
        cursor.use() ?? (cursor.sees(',') ? new Use(cursor.builder.value(0, 'unnamed')) : undefined);
      if (use === undefined) return false;
      frame.entries.push(use);
      if (cursor.skip(' [')) use.location = cursor.enclosed('[', ']');
    } while (cursor.skip(', '));
    if (!cursor.skip(' }')) return false;
  }
  return true;
}
