import type { WithUnknownKeys } from './dart-value.js';
import type { Value } from './value.js';

/** A symbolic bound is not a use: it goes stale, and may name a value that is gone. */
export type RangeBound =
  | { readonly kind: 'constant'; readonly value: bigint }
  | ({ readonly kind: 'symbol'; readonly value: Value; readonly addend: bigint } & WithUnknownKeys)
  /** `printed` is the text of a bound whose definition has lost its name: `v-2`, `v-2+1`. */
  | { readonly kind: 'unknown'; readonly printed?: string }
  | { readonly kind: 'negativeInfinity' }
  | { readonly kind: 'positiveInfinity' };

/** The integers that a definition can hold, both ends included. Immutable. */
export interface Range extends WithUnknownKeys {
  readonly min: RangeBound;
  readonly max: RangeBound;
}
