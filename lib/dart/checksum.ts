import { encodeUtf8, fingerprint } from '../common/bytes.js';

/** A short hash of a Dart file's text. It is the same with any line breaks, which a checkout may change. */
export function checksumOf(text: string): string {
  return fingerprint(encodeUtf8(text.replace(/\r\n?/g, '\n')));
}
