import { BEGIN_LINE } from '../../formats/vm-text/lines.js';
import { isSameRun } from '../../common/bytes.js';
import type { PieceText } from '../../input/piece.js';

const LF = 0x0a;
const CR = 0x0d;

/** A graph, and the one part of its heading that bears on how it is judged. */
export interface Task extends PieceText {
  readonly pass: string | undefined;
}

/** Where VM text goes on after its pass line. It is -1 if that line is longer than the pass, as after a repair. */
function bodyStartOf({ format, pass = '' }: Task, content: Uint8Array): number {
  const lineBreakSize = content[BEGIN_LINE.length] === CR ? 2 : 1;
  const start = BEGIN_LINE.length + pass.length + 2 * lineBreakSize;
  return format === 'text' && start <= content.length && content[start - 1] === LF ? start : -1;
}

/** Whether two graphs are clean VM text, and differ at most in their pass lines. */
export function haveSameBody(a: Task, b: Task): boolean {
  if (!(a.content instanceof Uint8Array && b.content instanceof Uint8Array)) return false;
  const aStart = bodyStartOf(a, a.content);
  const bStart = bodyStartOf(b, b.content);
  const length = a.content.length - aStart;
  if (aStart < 0 || bStart < 0 || b.content.length - bStart !== length) return false;
  return isSameRun(a.content, aStart, b.content, bStart, length);
}
