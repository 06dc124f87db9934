// Declares the commands to yargs, which parses the command line, checks it and writes the help.

import yargs, { type Argv, type ParserConfigurationOptions } from 'yargs';
import { STANDARD_INPUT } from '../lib/node/files.js';
import { packageVersion } from '../lib/node/package-files.js';
import { COMMAND_GROUPS, COMMANDS } from './catalog.js';
import { type Arguments, type Command, didYouMean, type OptionTable, UsageError } from './command.js';
import { flagsBySpelling, forYargs, markValues } from './flag-values.js';
import { runsProgram } from './idle-flags.js';
import { expandWildcards } from './wildcards.js';

interface Invocation {
  readonly command: Command;
  readonly args: Arguments<OptionTable>;
}

const WIDEST_HELP = 110;

/** Words stay as they were typed, and a flag has only the names that its table gives it. */
const PARSING: Partial<ParserConfigurationOptions> = {
  'camel-case-expansion': false,
  'dot-notation': false,
  'nargs-eats-options': true,
  'parse-numbers': false,
  'parse-positional-numbers': false,
  'populate--': true,
  'strip-aliased': true,
};

/** yargs names a flag without its dashes, and calls it an argument. */
const WORDING = {
  'Arguments %s and %s are mutually exclusive': '--%s and --%s cannot be used together',
  'Argument unexpected for: %s': "the flag '%s' takes no value",
  'Implications failed:': 'one flag needs another:',
  'Invalid values:': 'invalid value:',
  'Argument: %s, Given: %s, Choices: %s': '--%s is %s, but takes %s',
};

const BUILT_IN_FLAGS: OptionTable = {
  help: { alias: 'h', type: 'boolean' },
  version: { alias: 'V', type: 'boolean' },
};

/** yargs can only list commands under one heading. */
function overview(): string {
  const width = Math.max(...[...COMMANDS.keys()].map(({ length }) => length));
  const groups = Object.entries(COMMAND_GROUPS).map(([purpose, commands]) => {
    const lines = Object.entries(commands).map(
      ([name, { summary }]) => `  ${name.padEnd(width)}  ${summary}`,
    );
    return [`${purpose}:`, ...lines].join('\n');
  });
  return `Usage: dartil COMMAND [options]

See what the Dart compiler makes of your code, and check the compiler's own work.

${groups.join('\n\n')}

Examples:
  dartil explain app.dart
  dartil verify dump.txt
  dartil view dump.txt -o dump.html

\`dartil COMMAND --help\` describes a command, and \`dartil --version\` prints the version.
Exit code: 0 all is well, 1 the answer is no, 2 no answer.`;
}

/**
 * Operands are counted with `demandCommand` and taken from `_`. yargs's named positionals would lose `-`, and would
 * not take the words after `--`.
 */
function declare(parser: Argv, name: string, command: Command, trailingWords: string[]): Argv {
  const { summary, operands, options } = command;
  const { usage, meaning = [], least, most } = operands;
  const sentence = `${summary.charAt(0).toUpperCase()}${summary.slice(1)}.`;
  for (const [flag, option] of Object.entries(options)) parser.option(flag, forYargs(flag, option));
  const missing = [`${name} needs ${usage}`, meaning].flat().join('. ');
  return parser
    .usage([`Usage: dartil ${name} ${usage} [options]`, sentence, meaning].flat().join('\n\n'))
    .demandCommand(least, most, missing, `too many operands: ${name} takes ${usage}, and got $0`)
    .middleware((argv) => {
      // yargs reads `--no-cache` as the denial of a flag `--cache`.
      if ('no-cache' in options && argv.cache === false) {
        argv['no-cache'] ??= true;
        delete argv.cache;
      }
      // `--no-json` is as if `--json` had not been given, so it conflicts with nothing.
      for (const flag of Object.keys(options)) if (argv[flag] === false) delete argv[flag];
      const afterDashes = (argv['--'] as string[] | undefined)?.splice(0) ?? [];
      // Until an operand has come, `--` only ends the flags.
      const isProgramNamed = runsProgram(argv) && argv._.length > Math.max(least, 1);
      (command.takesTrailingWords === true || isProgramNamed ? trailingWords : argv._).push(...afterDashes);
      argv._ = [name, ...argv._.slice(1).map(String).flatMap(expandWildcards)];
    }, true);
}

/** Suggests a flag for the first unknown one that yargs has read. yargs itself only names it. */
function flagSuggestion({ parsed }: Argv, options: OptionTable): string {
  const flags = [...flagsBySpelling(options).keys()];
  const given = Object.keys(parsed === false ? {} : parsed.argv).filter((key) => /^[a-z]./i.test(key));
  const unknown = given.find((key) => !Object.hasOwn(options, key));
  return unknown === undefined ? '' : didYouMean(`--${unknown}`, flags);
}

/** The command that the first word names, or undefined for `--help` and `--version`. */
function commandNamed(word: string): Command | undefined {
  const builtIn = [...flagsBySpelling(BUILT_IN_FLAGS).keys()];
  if (COMMANDS.has(word) || builtIn.includes(word)) return COMMANDS.get(word);
  const problem = word.startsWith('-') ? `a command must come before ${word}` : `unknown command '${word}'`;
  throw new UsageError(problem + didYouMean(word, [...COMMANDS.keys(), ...builtIn]));
}

/** Returns what to run, or else the help or version to print. Throws `UsageError`. */
export function parseCommandLine(typed: readonly string[]): Invocation | string {
  const words = ['help', '--help', '-h'].includes(typed[0] ?? 'help') ? [...typed.slice(1), '--help'] : typed;
  const command = commandNamed(words[0]!);
  const options = { ...command?.options, ...BUILT_IN_FLAGS };
  const parser: Argv = yargs()
    .scriptName('dartil')
    .locale('en')
    .updateStrings(WORDING)
    .parserConfiguration(PARSING)
    .wrap(Math.min(WIDEST_HELP, process.stdout.columns || WIDEST_HELP))
    .version(packageVersion())
    .alias({ help: 'h', version: 'V' })
    .strictOptions()
    .fail((message) => {
      throw new UsageError(message.replace(/\n\s*/g, ' ') + flagSuggestion(parser, options));
    });
  // yargs takes a last operand `help` for a request, and `dartil test help` must not pass without testing that folder.
  if (words.includes('help') && !words.includes('--help')) parser.help(false);

  let invocation: Invocation | undefined;
  for (const [name, each] of COMMANDS) {
    const trailingWords: string[] = [];
    parser.command(
      name,
      each.summary,
      (inner) => declare(inner, name, each, trailingWords),
      (argv) => {
        const inputs = argv._.slice(1).map(String);
        if (inputs.indexOf(STANDARD_INPUT) !== inputs.lastIndexOf(STANDARD_INPUT))
          throw new UsageError('standard input can be read only once');
        // yargs now lays out the help in case it is wanted later. Wrapping its lines would add a tenth to the start-up.
        parser.wrap(null);
        invocation = { command: each, args: { ...argv, inputs, trailingWords } };
      },
    );
  }
  let output = '';
  parser.parseSync(markValues(words, options), {}, (_error, argv, text) => {
    // The examples are added here, because yargs would wrap them and they could then not be copied.
    const examples = command?.examples.map(([line, effect]) => `  # ${effect}\n  ${line}`).join('\n\n');
    if (argv.help !== true) output = text;
    else output = examples === undefined ? overview() : `${text}\n\nExamples:\n${examples}`;
  });
  return invocation ?? `${output}\n`;
}
