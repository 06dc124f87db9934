import { BEGIN_LINE } from '../../formats/vm-text/lines.js';
import { viewOf } from '../../input/encoding.js';
import type { PieceText } from '../../input/piece.js';

const LF = 0x0a;
const CR = 0x0d;

/** Such a line is read as a pass and as nothing else, and no repair can take it for evidence. */
export const PLAIN_PASS = /^(?:After|Before) \w+(?: \(round \d+\))?$/;

/** A graph, and the one part of its heading that bears on how it is judged. */
export interface Task extends PieceText {
  readonly pass: string | undefined;
}

/** The bytes of VM text after the pass line, if that line is the pass and no more. */
export function bodyOf({ format, content, pass = '' }: Task): Uint8Array | undefined {
  if (format !== 'text' || !(content instanceof Uint8Array)) return undefined;
  const lineBreakSize = content[BEGIN_LINE.length] === CR ? 2 : 1;
  const bodyStart = BEGIN_LINE.length + pass.length + 2 * lineBreakSize;
  return content[bodyStart - 1] === LF ? viewOf(content, bodyStart, content.length) : undefined;
}

export function isSameBody(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a !== undefined && a.length === b?.length && Buffer.compare(a, b) === 0;
}
