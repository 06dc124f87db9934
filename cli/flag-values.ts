// Makes yargs read a flag's value as most Unix tools do. Left to itself, it lets a repeatable flag swallow the operands
// after it, refuses a value that starts with a dash, turns `007` into 7, and reads `-fmain` as five flags.

import type { Options } from 'yargs';
import { type OptionTable, UsageError } from './command.js';

/** Each flag under each of its spellings, such as `--function` and `-f`. */
export function flagsBySpelling(options: OptionTable): Map<string, Options> {
  return new Map(
    Object.entries(options).flatMap(([name, option]) =>
      [name, option.alias ?? []].flat().map((each) => [(each.length > 1 ? '--' : '-') + each, option]),
    ),
  );
}

/** The option as yargs gets it: a switch takes no word, and any other flag exactly one each time it is given. */
export function forYargs(name: string, option: Options): Options {
  if (option.type === 'boolean') return { ...option, nargs: 0 };
  const { array = false, choices, coerce = (value: unknown) => value } = option;
  return {
    ...option,
    type: undefined,
    array: false,
    nargs: 1,
    coerce(given: unknown): unknown {
      const texts = [given].flat().map((text) => {
        // For `--no-NAME`, yargs gives false.
        if (typeof text !== 'string' || text === '') throw new UsageError(`--${name} needs a value`);
        return text;
      });
      if (array) return coerce(choices === undefined ? texts : texts.flatMap((text) => text.split(',')));
      if (new Set(texts).size > 1) throw new UsageError(`--${name} may be given only once`);
      return coerce(texts[0]);
    },
  };
}

/**
 * Respells `-fmain` as `-f=main`, and `--jit=false` as `--no-jit`. Refuses `--pass --json`, where yargs would take the
 * second flag for a value.
 */
export function markValues(words: readonly string[], options: OptionTable): string[] {
  const flags = flagsBySpelling(options);
  const takesValue = (word = ''): boolean => flags.has(word) && flags.get(word)!.type !== 'boolean';
  const end = words.indexOf('--');
  return words.map((word, place) => {
    if (end >= 0 && place >= end) return word;
    if (takesValue(words[place - 1])) {
      if (flags.has(word)) throw new UsageError(`${words[place - 1]} needs a value`);
      return word;
    }
    const [, name, truth] = /^--(.+)=(true|false)$/.exec(word) ?? [];
    if (flags.get(`--${name}`)?.type === 'boolean') return truth === 'true' ? `--${name}` : `--no-${name}`;
    return takesValue(word.slice(0, 2)) ? word.replace(/^(-.)(?=[^=])/, '$1=') : word;
  });
}
