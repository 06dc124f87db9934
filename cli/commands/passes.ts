import { passStepToJson } from '../../lib/compare/json.js';
import type { PassStep } from '../../lib/compare/pass-history.js';
import { instructionLines, tallyLines } from '../../lib/compare/pass-lines.js';
import { type DiffLine, unifiedLines } from '../../lib/compare/unified.js';
import { aboutInput, type Finding } from '../../lib/diagnostics/diagnostic.js';
import { escapeLine } from '../../lib/diagnostics/render.js';
import { passLabel, type Piece } from '../../lib/input/piece.js';
import { type DartLine, passReport } from '../../lib/query/pass-report.js';
import { defineCommand, ONE_INPUT, UsageError } from '../command.js';
import { paintDiff } from '../diff-lines.js';
import { FUNCTION_OPTION, INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';

function parseLine(text: string): DartLine {
  const [, file, line] = /^(?:(.+):)?([1-9]\d{0,8})$/.exec(text) ?? [];
  if (line === undefined)
    throw new UsageError('--line needs a number, or a file and a number such as buf.dart:7');
  return { file, line: Number(line) };
}

export default defineCommand({
  summary: 'show what each pass added, removed and moved',
  operands: ONE_INPUT,
  options: {
    ...INPUT_OPTIONS,
    function: { ...FUNCTION_OPTION.function, demandOption: true },
    op: { type: 'string', array: true, describe: 'Only this opcode, glob or class (repeatable)' },
    value: { type: 'string', describe: 'Only the definition of this value, such as v12' },
    line: {
      type: 'string',
      describe: 'Only what came of this Dart line: 21, or buf.dart:7 for another file',
    },
    changed: {
      type: 'boolean',
      describe: 'Also show passes that only changed operands or attributes',
    },
    diff: { type: 'boolean', describe: "Show each pass's whole diff" },
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil passes app.dart -f hotLoop', 'every pass that changed the function'],
    ['dartil passes passes.txt -f hotLoop --op bounds-check', 'which pass removed my bounds check?'],
    ['dartil passes app.dart -f hotLoop --line 21', 'what one line of Dart became'],
    ['dartil passes passes.txt -f hotLoop --value v12', 'the life of one value'],
  ],
  async run(session, args, reader) {
    if (args.value !== undefined && !/^v\d+$/.test(args.value))
      throw new UsageError('--value needs a name such as v12');
    const dartLine = args.line === undefined ? undefined : parseLine(args.line);
    const rows: unknown[] = [];
    session.document = () => rows;
    const refuse = (findings: readonly Finding[]): void =>
      session.report(
        findings.map((finding) => aboutInput(args.inputs[0]!, finding)),
        2,
      );

    const pieces: Piece[] = [];
    for await (const batch of reader.batches({ pass: 'all' })) for (const piece of batch) pieces.push(piece);
    const names = (args.op ?? []).flatMap((list) => list.split(','));
    const question = {
      pass: args.pass,
      names,
      value: args.value,
      line: dartLine,
      keepsChanges: Boolean(args.changed || args.diff),
    };
    const report = passReport(pieces, question, (piece) => reader.readToShow(piece), refuse);

    const subject = names
      .concat(args.value ?? [], args.line === undefined ? [] : `line ${args.line}`)
      .join(', ');
    const linesOf = (step: PassStep): DiffLine[] =>
      args.diff ? unifiedLines(step.diff) : (subject === '' ? tallyLines : instructionLines)(step);
    for (const { compilation, steps, ends } of report) {
      const { name, file, line } = compilation.pieces[0]!;
      session.write(`${session.colors.bold(escapeLine(`${name}  ${file}:${line}`))}\n`);
      for (const { step, piece } of steps) {
        const { occurrence } = piece;
        rows.push({ ...passStepToJson(step), occurrence, compilation: piece.compilation });
        session.write(`${escapeLine(passLabel({ pass: step.pass, occurrence }))}\n`);
        session.write(paintDiff(linesOf(step), session.colors));
      }
      const counts = ends.map(({ end, pass, count }) => `${count} in the ${end} graph (${pass})`);
      session.write(`${escapeLine(`${subject || 'instructions'}: ${counts.join(', ')}`)}\n\n`);
      await session.drain();
    }
  },
});
