import { createHash } from 'node:crypto';
import { Transcoder } from '../common/bytes.js';
import { type FormatResult, SexpFormatter } from '../sexp/format.js';
import type { Layout } from '../sexp/print.js';
import { FileError } from './errors.js';
import { displayName, isDartFile, isSexpFile, readChunks } from './files.js';
import { logInput } from './read-log.js';

/**
 * Throws `FileError` for a file that is not to be rewritten, given the first of its formatted text. Nearly any text
 * scans as a run of symbols, so a file must show that it holds S-expressions: by its name, or by starting with a list.
 */
function checkRewritable(path: string, start: string): void {
  if (isSexpFile(path) || (start.startsWith('(') && !isDartFile(path))) return;
  const message = `will not rewrite ${path}: it does not look like S-expressions`;
  throw new FileError(path, 'overwrite', message, ['if it holds them, give it the extension .sexp']);
}

/**
 * Streams a file, or `-`, through the formatter, and hands over the result in parts. Returns whether the
 * result differs from the file. With `isToBeRewritten`, other kinds of text are refused. Throws `FileError`.
 */
export async function formatFile(
  path: string,
  layout: Layout,
  take: (part: FormatResult) => Promise<void> | void,
  isToBeRewritten = false,
): Promise<boolean> {
  logInput(path);
  const file = displayName(path);
  const formatter = new SexpFormatter(layout, file);
  const transcoder = new Transcoder();
  // Bad bytes are refused, since rewriting a file with U+FFFD in their place would lose them.
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  const before = createHash('sha256');
  const after = createHash('sha256');
  let needsCheck = isToBeRewritten;
  const push = async (chunk: Uint8Array, isLast: boolean): Promise<void> => {
    let text: string;
    try {
      text = decoder.decode(transcoder.push(chunk, isLast), { stream: !isLast });
    } catch {
      throw new FileError(file, 'syntax', `${file} is not text in UTF-8 or UTF-16`);
    }
    const part = formatter.push(text, isLast);
    if (needsCheck) {
      const start = part.text.replace(/^\s*;.*/gm, '').trimStart();
      needsCheck = start === '';
      if (!needsCheck) checkRewritable(path, start);
    }
    before.update(chunk);
    after.update(part.text);
    await take(part);
  };
  for await (const chunk of readChunks(path)) await push(chunk, false);
  await push(new Uint8Array(), true);
  return before.digest('hex') !== after.digest('hex');
}
