/* Reads `--trace-deoptimization` output into events, each with the inlined function and the line at which it happened. */
import { deoptLineOf } from '../program/deopt-log.js';

export interface DeoptEvent {
  /** The function whose optimized code was thrown away. */
  readonly host: string;
  /** The VM's name for the reason. */
  readonly reason: string;
  /** The field whose guard failed. The VM then tells neither the store nor a line. */
  readonly field: string | undefined;
  /** The functions that were running in that code, innermost first. */
  readonly functions: string[];
  line?: number;
}

const FRAME = /^Deoptimizing '(.*)' \(count \d+\)$/;
const LINE = /^ {2}Line (\d+): '/;
const END = /^ {2}Deopt args: /;

export class DeoptEvents {
  readonly events: DeoptEvent[] = [];
  #open: DeoptEvent | undefined;
  /** The VM tells of code that a field guard finds running up to three times: at once, as it is unlinked, and on return. */
  readonly #toUnlink = new Set<string>();
  readonly #toReturn = new Set<string>();

  /** Takes any line. */
  add(text: string): void {
    const stated = deoptLineOf(text);
    if (stated !== undefined) {
      const { function: host, reason, field, isRunning } = stated;
      const event = { host, reason, field, functions: [] };
      const isRepeat =
        field === undefined
          ? reason === 'AtCall' && this.#toReturn.delete(host)
          : !isRunning && this.#toUnlink.delete(`${field} ${host}`);
      if (field !== undefined && isRunning) {
        this.#toUnlink.add(`${field} ${host}`);
        this.#toReturn.add(host);
      }
      if (!isRepeat) this.events.push(event);
      this.#open = field === undefined ? event : undefined;
    }
    if (this.#open === undefined) return;
    const [name, line] = [FRAME.exec(text)?.[1], LINE.exec(text)?.[1]];
    if (name !== undefined) this.#open.functions.push(name);
    if (line !== undefined) this.#open.line = Number(line);
    if (END.test(text)) this.#open = undefined;
  }
}
