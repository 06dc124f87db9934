import yargs, { type Argv } from 'yargs';
import { commandNames, loadCommand } from './catalog.js';

const WIDEST = 110;

function page(usage: string): Argv {
  const width = Math.min(WIDEST, process.stdout.columns || WIDEST);
  return yargs([])
    .scriptName('dartil')
    .locale('en')
    .usage(usage)
    .version(false)
    .alias('help', 'h')
    .wrap(width);
}

export async function commandHelp(name: string): Promise<string> {
  const { summary, operands, options, examples } = await loadCommand(name);
  const sentence = `${summary.charAt(0).toUpperCase()}${summary.slice(1)}.`;
  const inputs = operands.includes('INPUT')
    ? '\n\nAn input is a dump (VM text, VM JSON or S-expressions; gzipped or not), a folder, a .dart file, or - for standard input.'
    : '';
  const flags = await page(`Usage: dartil ${name} ${operands} [options]\n\n${sentence}${inputs}`)
    .options(options)
    .getHelp();
  // Examples are not wrapped, so that they can be copied.
  const shown = examples.map(([line, effect]) => `  # ${effect}\n  ${line.replace('$0', 'dartil')}`);
  return `${flags}\n\nExamples:\n${shown.join('\n\n')}\n`;
}

export async function overview(): Promise<string> {
  const help = page(
    "Usage: dartil COMMAND [options]\n\nRead, verify, diff, draw and test the Dart VM's compiler IL.",
  );
  for (const name of commandNames()) help.command(name, (await loadCommand(name)).summary);
  help.option('version', { type: 'boolean', describe: 'Show the version' });
  return `${await help.getHelp()}

Examples:
  dartil list app.dart --function parse
  dartil verify dump.txt
  dartil view dump.txt -o dump.html

\`dartil COMMAND --help\` describes a command.
Exit code: 0 all is well, 1 the answer is no, 2 no answer.
`;
}
