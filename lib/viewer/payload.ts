import type { GraphReport } from '../explain/graph-report.js';
import type { Piece } from '../input/piece.js';

/** The element of the page that holds the `PackedPayload`: as JSON, gzipped, in base64. */
export const PAYLOAD_ID = 'payload';

/** The element that holds, in the same way, the `content` of each piece of one part. */
export const partId = (part: number): string => `part-${part}`;

/** Whole lines of a Dart file. */
export interface Passage {
  readonly firstLine: number;
  readonly text: string;
}

/** The declarations in one Dart file that the graphs come from. `file` and `checksum` are as in their frames. */
export interface SourceExcerpt {
  readonly file: string;
  readonly checksum: string;
  /** In order, and none overlaps another. */
  readonly passages: readonly Passage[];
}

/** What `view` puts in a page: each graph's text, which the page parses when it is wanted. */
export interface Payload {
  readonly pieces: readonly Piece[];
  /** The dump to compare against. */
  readonly against: readonly Piece[];
  /** Its path, which is all that is left of it when it has none of the selected functions. */
  readonly againstFile?: string | undefined;
  readonly sources?: readonly SourceExcerpt[];
  /** By `compilationKeyOf`, for the functions that have remarks or samples. Without it, the page works them out. */
  readonly reports?: Readonly<Record<string, GraphReport>>;
  /** By the same key, for the counterexamples of a compilation that has several graphs. */
  readonly parameterNames?: Readonly<Record<string, readonly string[]>>;
  /** `--pass` left graphs out, so that neighbours are not the two sides of one pass. */
  readonly skipsPasses?: boolean;
}

export interface PackedPiece extends Omit<Piece, 'content'> {
  readonly part: number;
}

export interface PackedPayload extends Omit<Payload, 'pieces' | 'against'> {
  readonly pieces: readonly PackedPiece[];
  readonly against: readonly PackedPiece[];
}
