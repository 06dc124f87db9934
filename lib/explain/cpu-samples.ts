/* Reads the VM service's answer to `getCpuSamples`, and spells its functions as a text dump does. */
import type { StackPlace } from './profile.js';

/** A function, class, field or library, as far as its name goes. */
interface Reference {
  readonly type: string;
  readonly name: string;
  /** With private keys and `get:`. Absent when it equals `name`. */
  readonly _vmName?: string;
  readonly uri?: string;
  readonly owner?: Reference;
  readonly library?: Reference;
}

export interface CpuSamples {
  readonly functions: readonly {
    readonly kind: string;
    readonly resolvedUrl?: string;
    readonly function: Reference;
  }[];
  /** A stack has indexes into `functions`, innermost first, inlined ones included. */
  readonly samples: readonly { readonly timestamp: number; readonly stack: readonly number[] }[];
}

function spell({ type, name, _vmName = name, uri, owner, library }: Reference): string {
  if (type === '@Library') return `${uri}_::`;
  if (type === '@Class') return `${library?.uri}_${_vmName}`;
  return owner === undefined ? name : `${spell(owner)}_${_vmName.replaceAll(':', '_')}`;
}

/** The stacks that have Dart code on them. They have no lines, since the sampler's own are often missing or stale. */
export function stacksIn(
  { functions, samples }: CpuSamples,
  fileOf: (url: string) => string | undefined,
): StackPlace[][] {
  const places = functions.map(({ resolvedUrl, function: reference }) => ({
    function: spell(reference),
    file: resolvedUrl ? fileOf(resolvedUrl) : undefined,
  }));
  return samples
    .filter(({ stack }) => stack.some((index) => functions[index]?.kind === 'Dart'))
    .map(({ stack }) => stack.flatMap((index) => places[index] ?? []));
}
