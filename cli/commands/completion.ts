// Shell completion. yargs has its own, but that completes neither `--to=s` nor the items of a list with commas.

import type { Options } from 'yargs';
import { COST_CLASSES } from '../../lib/query/costs.js';
import { type Command, defineCommand, didYouMean, UsageError } from '../command.js';

// Each script passes the words typed so far after `--`, and falls back on file names when nothing comes back.
// macOS has bash 3.2, which joins a slice of an array once IFS is set, and cannot `source <(…)`.
const SCRIPTS = new Map([
  [
    'bash',
    `_dartil() {
  local typed=("\${COMP_WORDS[@]:1:COMP_CWORD}")
  local IFS=$'\\n'
  COMPREPLY=($(dartil completion -- "\${typed[@]}"))
}
complete -o bashdefault -o default -F _dartil dartil
`,
  ],
  [
    'zsh',
    `_dartil() {
  local -a found
  found=(\${(f)"$(dartil completion -- "\${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _dartil dartil
`,
  ],
  ['fish', 'complete -c dartil -a \'(dartil completion -- (commandline -opc)[2..] "$(commandline -ct)")\'\n'],
]);

function valuesOf(name: string, option: Options): readonly string[] {
  if (name.startsWith('pass')) return ['last', 'all'];
  return name === 'op' ? COST_CLASSES : (option.choices?.map(String) ?? []);
}

/** What may stand for the last of the words. */
function candidatesFor(words: readonly string[], commands: ReadonlyMap<string, Command>): readonly string[] {
  const names = [...commands.keys()];
  const [command, current] = [words[0]!, words.at(-1)!];
  if (words.length === 1) return [...names, '--help', '--version'];
  if (command === 'help') return names;
  if (command === 'completion') return [...SCRIPTS.keys()];
  if (!names.includes(command)) return [];
  const options = Object.entries(commands.get(command)!.options);
  const joined = /^(--[^=]+)=/.exec(current)?.[1];
  if (joined === undefined && current.startsWith('-'))
    return [...options.map(([name]) => `--${name}`), '--help'];
  // bash makes three words of `--to=svg`.
  const flag = joined ?? words.at(words.at(-2) === '=' ? -3 : -2);
  const [name, option] =
    options.find(([each, { alias }]) => flag === `--${each}` || flag === `-${String(alias)}`) ?? [];
  if (name === undefined || option === undefined) return [];
  // The flag and the earlier items of a list stay in front.
  const kept = current.replace(/[^=,]*$/, '');
  return valuesOf(name, option).map((value) => kept + value);
}

/** The list of commands is given late, because this command is in it. */
export const completionFor = (commands: () => ReadonlyMap<string, Command>): Command =>
  defineCommand({
    summary: 'print a completion script for bash, zsh or fish',
    operands: { least: 0, most: 1, usage: '[SHELL]' },
    takesTrailingWords: true,
    options: {},
    examples: [
      ['eval "$(dartil completion bash)"', 'in ~/.bashrc'],
      ['source <(dartil completion zsh)', 'in ~/.zshrc, after compinit'],
      ['dartil completion fish | source', 'in config.fish'],
    ],
    run(session, { inputs, trailingWords }) {
      if (trailingWords.length > 0) {
        // Right after `--to=`, bash gives `=` as the word to complete.
        const words = trailingWords.at(-1) === '=' ? [...trailingWords, ''] : trailingWords;
        for (const each of candidatesFor(words, commands()))
          if (each.startsWith(words.at(-1)!)) session.write(`${each}\n`);
        return;
      }
      const shells = [...SCRIPTS.keys()];
      const shell = inputs[0] ?? shells.find((each) => process.env.SHELL?.endsWith(each)) ?? 'bash';
      const script = SCRIPTS.get(shell);
      if (script === undefined) {
        throw new UsageError(
          `there are scripts for ${shells.join(', ')}, not '${shell}'${didYouMean(shell, shells)}`,
        );
      }
      session.write(script);
    },
  });
