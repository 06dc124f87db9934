/*
 * Finds the calls on a sample's stack, on x64. Frame pointers give most of them. They skip the caller of code that has no
 * frame, as small functions and most stubs have not, so its return address is looked for in the stack itself.
 */
import { countLeading } from '../../common/search.js';
import type { CodeSymbol } from '../build/elf.js';
import { type PerfSample, wordAt } from './perf-stream.js';

/** `push rbp; mov rbp, rsp`. */
const ENTER_FRAME = Buffer.from('554889e5', 'hex');
const RETURN = 0xc3;
/** The end of some code in hexadecimal: a direct call, or one through a register or memory. */
const ENDS_IN_CALL = /(?:e8.{8}|ff(?:d[0-7]|1[0-367]|14..|5[0-35-7]..|54.{4}|9[0-35-7].{8}|94.{10}))$/;
/** Dart code calls C through `rax`, and Dart never. */
const ENDS_IN_NATIVE_CALL = /ffd0$/;
const LONGEST_CALL = 7;

/** The symbol that holds an offset in the snapshot. */
export function symbolAt(symbols: readonly CodeSymbol[], offset: number): CodeSymbol | undefined {
  const symbol = symbols[countLeading(symbols, ({ start }) => start <= offset) - 1];
  return symbol !== undefined && offset < symbol.start + symbol.bytes.length ? symbol : undefined;
}

export function isStub({ name }: CodeSymbol): boolean {
  return /^(?:stub |Stub_|Precompiled_Stub_|\[Stub\] )/.test(name);
}

export class Unwinder {
  /** `base` is the address at which the snapshot was loaded. */
  constructor(
    private readonly symbols: readonly CodeSymbol[],
    private readonly base: number,
  ) {}

  /** The sampled address, and then one inside each call that led to it, as far as the copy of the stack reaches. */
  addressesOf({ ip, sp, bp, stack }: PerfSample): number[] {
    const addresses = [ip];
    const fits = (at: number): boolean => at + 8 <= stack.length;
    let [top, frame] = [0, bp - sp];
    for (;;) {
      const address = addresses.at(-1)!;
      const hasFrame = frame >= top && fits(frame + 8);
      const next = hasFrame ? wordAt(stack, frame + 8) : undefined;
      const call = this.#framelessCallTo(address, addresses.length === 1, next);
      if (call !== undefined) {
        const end = hasFrame ? frame : stack.length;
        while (top < end && fits(top) && !this.#follows(call, wordAt(stack, top))) top += 8;
        if (top < end && fits(top)) {
          addresses.push(wordAt(stack, top) - 1);
          top += 8;
          continue;
        }
        // The calls beyond a missing one are not those that the time is owed to.
        return addresses;
      }
      if (next === undefined) return addresses;
      addresses.push(next - 1);
      [top, frame] = [frame + 16, wordAt(stack, frame) - sp];
    }
  }

  /** The kind of call to look for, if the code at `address` has no frame. `next` is where the nearest frame returns to. */
  #framelessCallTo(address: number, isSampled: boolean, next: number | undefined): RegExp | undefined {
    const symbol = symbolAt(this.symbols, address - this.base);
    if (symbol === undefined) {
      if (next === undefined) return ENDS_IN_NATIVE_CALL;
      const caller = symbolAt(this.symbols, next - 1 - this.base);
      const isOwnFrame = caller === undefined || isStub(caller) || this.#follows(ENDS_IN_NATIVE_CALL, next);
      return isOwnFrame ? undefined : ENDS_IN_NATIVE_CALL;
    }
    const offset = address - this.base - symbol.start;
    const hasEntered = symbol.bytes.subarray(0, offset).includes(ENTER_FRAME);
    const hasLeft = isSampled && symbol.bytes[offset] === RETURN;
    return hasEntered && !hasLeft ? undefined : ENDS_IN_CALL;
  }

  #follows(call: RegExp, returnAddress: number): boolean {
    const symbol = symbolAt(this.symbols, returnAddress - 1 - this.base);
    if (symbol === undefined) return false;
    const end = returnAddress - this.base - symbol.start;
    return call.test(symbol.bytes.toString('hex', Math.max(0, end - LONGEST_CALL), end));
  }
}
