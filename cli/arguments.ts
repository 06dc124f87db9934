// Checks a command line against a table of yargs options. yargs itself takes longer to load than Node takes to
// start, so it is loaded only for help, and Node's parser sorts the words.

import { type ParseArgsConfig, parseArgs } from 'node:util';
import type { Options } from 'yargs';
import { nearNames } from '../lib/common/suggest.js';
import { STANDARD_INPUT } from '../lib/node/files.js';
import { type Arguments, type Command, type OptionTable, UsageError } from './command.js';
import { expandWildcards } from './wildcards.js';

export function didYouMean(typed: string, candidates: readonly string[], prefix = ''): string {
  const [near] = nearNames(typed, candidates, 1);
  return near === undefined ? '' : `; did you mean ${prefix}${near}?`;
}

const isList = (option: Options): boolean => option.array === true || option.type === 'array';
const isSwitch = (option: Options): boolean => option.type === 'boolean';

function checkValue(name: string, option: Options, text: string): string | number {
  if (text === '') throw new UsageError(`--${name} needs a value`);
  const value = option.type === 'number' ? Number(text) : text;
  if (Number.isNaN(value)) throw new UsageError(`--${name} needs a number, not '${text}'`);
  const choices = option.choices?.map(String);
  if (choices === undefined || choices.includes(text)) return value;
  throw new UsageError(`--${name} takes ${choices.join(', ')}, not '${text}'${didYouMean(text, choices)}`);
}

function valueOf(name: string, option: Options, given: readonly (string | boolean)[] | undefined): unknown {
  if (given === undefined) {
    if (option.demandOption !== undefined && option.demandOption !== false) {
      const choices = option.choices === undefined ? '' : `: one of ${option.choices.join(', ')}`;
      throw new UsageError(`--${name} is required${choices}`);
    }
    return option.default;
  }
  if (isSwitch(option)) return given.at(-1);
  const texts = given.map(String);
  if (isList(option)) {
    const items = option.choices === undefined ? texts : texts.flatMap((text) => text.split(','));
    return items.map((item) => checkValue(name, option, item));
  }
  if (new Set(texts).size > 1) throw new UsageError(`--${name} may be given only once`);
  return checkValue(name, option, texts[0]!);
}

function coerced(option: Options, value: unknown): unknown {
  if (option.coerce === undefined || value === undefined) return value;
  try {
    return option.coerce(value) as unknown;
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

function checkCombinations(table: OptionTable, isGiven: (name: string) => boolean): void {
  for (const [name, { conflicts = [], implies = [] }] of Object.entries(table)) {
    if (!isGiven(name)) continue;
    const clash = ([conflicts].flat() as string[]).find(isGiven);
    if (clash !== undefined) throw new UsageError(`--${name} and --${clash} cannot be used together`);
    const needed = ([implies].flat() as string[]).find((other) => !isGiven(other));
    if (needed !== undefined) throw new UsageError(`--${name} needs --${needed}`);
  }
}

const OPERAND_HINTS = new Map([
  ['INPUT', `: name a file, a folder, or ${STANDARD_INPUT} for standard input`],
  ['PATH', ': name a file or a folder, such as . for this one'],
]);

function checkOperands(operands: string, words: string[]): string[] {
  const slots = operands.split(' ').filter((slot) => slot !== '');
  const required = slots.filter((slot) => !slot.startsWith('['));
  const lacking = required[words.length];
  if (lacking !== undefined) {
    const name = lacking.replace('…', '');
    throw new UsageError(`${name} is missing${OPERAND_HINTS.get(name) ?? ''}`);
  }
  if (!operands.includes('…') && words.length > slots.length) {
    throw new UsageError(`one operand too many: '${words[slots.length]}'`);
  }
  if (words.indexOf(STANDARD_INPUT) !== words.lastIndexOf(STANDARD_INPUT)) {
    throw new UsageError('standard input can be read only once');
  }
  return words;
}

interface Words {
  /** Each flag's values in order. A switch has `true`, or `false` for `--no-NAME`. */
  readonly flags: Map<string, (string | boolean)[]>;
  readonly operands: string[];
  readonly trailing: string[];
}

function sortWords(table: OptionTable, args: readonly string[]): Words {
  const names = new Map<string, string>();
  const options: NonNullable<ParseArgsConfig['options']> = {};
  for (const [name, option] of Object.entries(table)) {
    const type = isSwitch(option) ? 'boolean' : 'string';
    for (const spelling of [name, option.alias ?? []].flat()) {
      names.set(spelling, name);
      options[spelling] = spelling.length === 1 ? { type, short: spelling } : { type };
    }
  }
  const words: Words = { flags: new Map(), operands: [], trailing: [] };
  let rest = words.operands;
  for (const token of parseArgs({ args: [...args], options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'option-terminator') rest = words.trailing;
    if (token.kind === 'positional') rest.push(token.value);
    if (token.kind !== 'option') continue;
    const negated = names.has(token.name) ? undefined : names.get(token.name.replace(/^no-/, ''));
    const name =
      names.get(token.name) ?? (negated !== undefined && isSwitch(table[negated]!) ? negated : undefined);
    if (name === undefined) {
      throw new UsageError(
        `unknown flag ${token.rawName}${didYouMean(token.name, [...Object.keys(table), 'help'], '--')}`,
      );
    }
    const { value } = token;
    const values = words.flags.get(name) ?? [];
    words.flags.set(name, values);
    if (isSwitch(table[name]!)) {
      if (value !== undefined && value !== 'true' && value !== 'false')
        throw new UsageError(`--${name} takes no value`);
      values.push(negated === undefined && value !== 'false');
    } else {
      // In `--pass --json` the value was forgotten.
      const isNextFlag =
        token.inlineValue === false &&
        value?.startsWith('-') === true &&
        names.has(value.replace(/^--?/, ''));
      values.push(isNextFlag ? '' : (value ?? ''));
    }
  }
  return words;
}

/** Throws `UsageError` for a command line that the command's table does not allow. */
export function parseArguments(command: Command, args: readonly string[]): Arguments<OptionTable> {
  const { flags, operands, trailing } = sortWords(command.options, args);
  checkCombinations(command.options, (name) => (flags.get(name)?.at(-1) ?? false) !== false);
  const values = Object.entries(command.options).map(
    ([name, option]) => [name, coerced(option, valueOf(name, option, flags.get(name)))] as const,
  );
  const ownsTrailing = command.takesTrailingWords === true;
  const words = ownsTrailing ? operands : operands.concat(trailing);
  const inputs = checkOperands(command.operands, words.flatMap(expandWildcards));
  return { ...Object.fromEntries(values), inputs, trailingWords: ownsTrailing ? trailing : [] };
}
