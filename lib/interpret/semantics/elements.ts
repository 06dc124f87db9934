/* The elements of typed data, and their bytes. Every target of the VM is little-endian. */
import { memoize } from '../../common/memoize.js';
import { type Datum, halt } from '../data.js';

export interface Element {
  readonly size: number;
  /** `uint8`, `int64`, `float`. */
  readonly representation: string;
  readonly isClamped: boolean;
}

/** By the name of the list's class or type. Undefined for any other list, and for one of SIMD values. */
export const elementOf = memoize((className): Element | undefined => {
  const [, family, bits] =
    /^_*(?:External|Unmodifiable)?(Int|Uint|Float)(8|16|32|64)(?:Clamped)?(?:List|Array)/.exec(className) ??
    [];
  if (family === undefined) return undefined;
  const integer = bits === '64' ? 'int64' : `${family.toLowerCase()}${bits}`;
  const representation = family !== 'Float' ? integer : bits === '32' ? 'float' : 'double';
  return { size: Number(bits) / 8, representation, isClamped: className.includes('Clamped') };
});

const scratch = new DataView(new ArrayBuffer(8));
const scratchBytes = new Uint8Array(scratch.buffer);

export function bytesOf({ size, representation, isClamped }: Element, datum: Datum): Uint8Array {
  if (typeof datum === 'bigint' && representation.includes('int'))
    scratch.setBigInt64(0, isClamped ? (datum < 0n ? 0n : datum > 255n ? 255n : datum) : datum, true);
  else if (typeof datum !== 'number' || representation.includes('int'))
    halt('faults', 'stores no number of the right kind in typed data');
  else if (size === 4) scratch.setFloat32(0, datum, true);
  else scratch.setFloat64(0, datum, true);
  return scratchBytes.slice(0, size);
}

export function fromBytes({ size, representation }: Element, bytes: Uint8Array): bigint | number {
  scratchBytes.fill(0).set(bytes);
  if (representation === 'float') return scratch.getFloat32(0, true);
  if (representation === 'double') return scratch.getFloat64(0, true);
  const bits = scratch.getBigUint64(0, true);
  return representation.startsWith('u') ? bits : BigInt.asIntN(8 * size, bits);
}
