// Flags that take a number within bounds.

import type { Options } from 'yargs';

type NumberOption = Options & { readonly coerce: (text: string) => number };

function numberOption(
  describe: string,
  defaultDescription: string | undefined,
  isAllowed: (value: number) => boolean,
  demand: string,
): NumberOption {
  const coerce = (text: string): number => {
    const value = Number(text);
    if (!isAllowed(value)) throw new Error(`${demand}, not ${text}`);
    return value;
  };
  return { type: 'number', describe, coerce, defaultDescription };
}

export function wholeNumberOption(
  name: string,
  least: number,
  describe: string,
  defaultDescription: string,
  most = Infinity,
): NumberOption {
  const bounds = most === Infinity ? `, ${least} or more` : ` from ${least} to ${most}`;
  const isAllowed = (value: number): boolean =>
    Number.isSafeInteger(value) && value >= least && value <= most;
  return numberOption(describe, defaultDescription, isAllowed, `--${name} needs a whole number${bounds}`);
}

/** Node's timers count milliseconds in 31 bits, and overflow a little above this many seconds. */
const MOST_SECONDS = 2_000_000;

export function secondsOption(name: string, describe: string, defaultDescription?: string): NumberOption {
  const demand = `--${name} needs a number of seconds above 0, up to ${MOST_SECONDS}`;
  return numberOption(describe, defaultDescription, (value) => value > 0 && value <= MOST_SECONDS, demand);
}
