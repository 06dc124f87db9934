import { commandNames, loadCommand } from '../catalog.js';
import { defineCommand, UsageError } from '../command.js';
import { didYouMean } from '../arguments.js';

// Each script passes the words typed so far after `--`, and falls back on file names when nothing comes back.
const SCRIPTS = new Map([
  [
    'bash',
    `_dartil() {
  local IFS=$'\\n'
  COMPREPLY=($(dartil completion -- "\${COMP_WORDS[@]:1:COMP_CWORD}"))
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

/** What may stand for the last of the words. */
async function candidatesFor(words: readonly string[]): Promise<readonly string[]> {
  const names = commandNames();
  if (words.length === 1) return [...names, '--help', '--version'];
  if (!names.includes(words[0]!)) return [];
  const options = Object.entries((await loadCommand(words[0]!)).options);
  if (words.at(-1)!.startsWith('-')) return [...options.map(([name]) => `--${name}`), '--help'];
  const [name, option] = options.find(([each]) => `--${each}` === words.at(-2)) ?? [];
  return name?.startsWith('pass') === true ? ['last', 'all'] : (option?.choices?.map(String) ?? []);
}

export default defineCommand({
  summary: 'print a completion script for bash, zsh or fish',
  operands: '[SHELL]',
  takesTrailingWords: true,
  options: {},
  examples: [
    ['source <(dartil completion bash)', 'in ~/.bashrc'],
    ['source <(dartil completion zsh)', 'in ~/.zshrc, after compinit'],
    ['dartil completion fish | source', 'in config.fish'],
  ],
  async run(session, { inputs, trailingWords }) {
    if (trailingWords.length > 0) {
      const candidates = await candidatesFor(trailingWords);
      for (const each of candidates) if (each.startsWith(trailingWords.at(-1)!)) session.write(`${each}\n`);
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
