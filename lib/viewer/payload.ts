import type { Piece } from '../input/piece.js';

/** The element of the page that holds the payload: as JSON, gzipped, in base64. */
export const PAYLOAD_ID = 'payload';

/** What `view` puts in a page: each graph's text, which the page parses when it is wanted. */
export interface Payload {
  readonly pieces: readonly Piece[];
  /** The dump to compare against. Empty if there is none. */
  readonly against: readonly Piece[];
}
