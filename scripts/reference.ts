/* The parts of the manual that come from tables in the code. */
import { COMMANDS } from '../cli/catalog.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../cli/options.js';
import { flagsBySpelling } from '../cli/flag-values.js';
import type { OptionTable } from '../cli/command.js';
import { EVERY_EFFECT, type Opcode } from '../lib/il/opcodes/row.js';
import { COST_CLASSES } from '../lib/query/costs.js';
import { OPCODES } from '../lib/il/opcodes/table.js';

/** The text above this line of a page is written by hand, and is kept. */
export const MARK = '<!-- `npm run docs` writes the rest of this page. -->\n';

function table(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
  return line(heads) + line(heads.map(() => '---')) + rows.map(line).join('');
}

const code = (texts: readonly string[]): string => texts.map((text) => `\`${text}\``).join(' ');

function effectsCell({ effects }: Opcode): string {
  if (JSON.stringify(effects) === JSON.stringify(EVERY_EFFECT)) return 'all';
  const { reads, writes } = effects;
  return [
    ...(reads.length > 0 ? [`reads ${reads.join('/')}`] : []),
    ...(writes.length > 0 ? [`writes ${writes.join('/')}`] : []),
    ...(['throws', 'deoptimizes', 'collects', 'pinned', 'kept'] as const).filter((name) => effects[name]),
  ].join(', ');
}

function opcodeTable(): string {
  const rows = OPCODES.toSorted((a, b) => (a.name < b.name ? -1 : 1)).map((opcode) => [
    code([opcode.name]) + (opcode.spec.aliases === undefined ? '' : ` (${opcode.spec.aliases.join(', ')})`),
    code(opcode.spec.operands?.split(' ').filter(Boolean) ?? []),
    opcode.isControl ? `${opcode.successorCount} successors` : opcode.defines ? 'a value' : '',
    code(opcode.attributes.filter((name) => name !== 'text')),
    effectsCell(opcode),
    COST_CLASSES.filter(
      (name) => opcode.classes.has(name) || (name === 'call' && opcode.classes.has('calls-stub')),
    ).join(', '),
  ]);
  return table(['Opcode', 'Inputs', 'Gives', 'Attributes', 'Effects', 'Classes'], rows);
}

function flagTable(options: OptionTable): string {
  const rows = Object.entries(options).map(([name, option]) => {
    const initial: unknown = option.defaultDescription ?? option.default;
    return [
      code([...flagsBySpelling({ [name]: option }).keys()]),
      (option.describe ?? '') + (option.choices === undefined ? '' : `: ${code(option.choices.map(String))}`),
      typeof initial === 'string' || typeof initial === 'number' ? String(initial) : '',
    ];
  });
  return table(['Flag', 'Meaning', 'Default'], rows);
}

function commandSections(): string {
  const shared: OptionTable = { ...INPUT_OPTIONS, ...JSON_OPTION, ...OUTPUT_OPTION };
  const sections = [`## Shared flags\n\n${flagTable(shared)}`];
  for (const [name, { summary, operands, options, examples }] of COMMANDS) {
    const isShared = (flag: string): boolean =>
      JSON.stringify(options[flag]) === JSON.stringify(shared[flag]);
    const own = Object.fromEntries(Object.entries(options).filter(([flag]) => !isShared(flag)));
    const taken = Object.keys(options).filter(isShared);
    sections.push(
      `## ${name}\n\n\`dartil ${name} ${operands.usage}\`: ${summary}.\n`,
      `\`\`\`sh\n${examples.map(([line, effect]) => `# ${effect}\n${line}\n`).join('')}\`\`\`\n`,
      ...(Object.keys(own).length > 0 ? [flagTable(own)] : []),
      ...(taken.length > 0 ? [`Shared flags: ${code(taken.map((flag) => `--${flag}`))}\n`] : []),
    );
  }
  return sections.join('\n');
}

/** For each page, what follows the mark. */
export function generatedParts(): Map<string, string> {
  return new Map([
    ['docs/opcodes.md', `\n${opcodeTable()}`],
    ['docs/commands.md', `\n${commandSections()}`],
  ]);
}
