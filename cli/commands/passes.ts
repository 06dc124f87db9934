import { passStepToJson } from '../../lib/compare/json.js';
import {
  countByOpcode,
  type InstructionFilter,
  isQuiet,
  type PassStep,
  passStep,
} from '../../lib/compare/pass-history.js';
import { type DiffLine, unifiedLines } from '../../lib/compare/unified.js';
import type { Finding } from '../../lib/diagnostics/diagnostic.js';
import { harmlessLine } from '../../lib/diagnostics/render.js';
import { printInstruction } from '../../lib/formats/vm-text/print.js';
import { instructionsOf } from '../../lib/il/block.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import type { Instruction } from '../../lib/il/instruction.js';
import type { Piece } from '../../lib/input/piece.js';
import { aboutInput } from '../../lib/input/piece-reader.js';
import { NO_MATCH_RULE, Selection } from '../../lib/input/selection.js';
import type { InputGraph } from '../../lib/node/read-inputs.js';
import { isNamed, NameAudit, PLAIN } from '../../lib/testing/names.js';
import { defineCommand, UsageError } from '../command.js';
import { paintDiff } from '../diff-lines.js';
import { FUNCTION_OPTION, inputOptions, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import type { Session } from '../session.js';

function tallyLines({ added, removed, moved, changed }: PassStep): DiffLine[] {
  const after = ({ after }: { after: Instruction }): Instruction => after;
  const rows = [
    ['+', 'added  ', added],
    ['-', 'removed', removed],
    [' ', 'moved  ', moved.map(after)],
    [' ', 'changed', changed.map(after)],
  ] as const;
  return rows.flatMap(([sign, verb, instructions]) => {
    const counts = [...countByOpcode(instructions)].map(([name, count]) => `${count} ${name}`);
    return counts.length === 0 ? [] : { sign, text: ` ${verb} ${counts.join(', ')}` };
  });
}

function instructionLines({ added, removed, moved, changed }: PassStep): DiffLine[] {
  const line = (sign: DiffLine['sign'], instruction: Instruction, remark = ''): DiffLine => ({
    sign,
    text: ` ${instruction.block!.name}: ${printInstruction(instruction, PLAIN)}${remark}`,
  });
  return [
    ...removed.map((instruction) => line('-', instruction, '  ; removed')),
    ...added.map((instruction) => line('+', instruction, '  ; added')),
    ...moved.map(({ before, after }) => line(' ', after, `  ; moved from ${before.block!.name}`)),
    ...changed.map(({ after, aspects }) => line(' ', after, `  ; changed: ${aspects.join(', ')}`)),
  ];
}

/** The graphs of each compilation, in the order that they began. A callee being inlined is not the function's own. */
async function readCompilations(session: Session): Promise<InputGraph[][]> {
  const compilations = new Map<string, InputGraph[]>();
  for await (const each of session.graphsToShow({ pass: 'all' })) {
    const key = `${each.piece.compilation} ${each.piece.file}`;
    if (compilations.has(key)) compilations.get(key)!.push(each);
    else compilations.set(key, [each]);
  }
  const all = [...compilations.values()];
  const own = all.filter((graphs) => graphs.at(-1)!.piece.role === 'main');
  return own.length > 0 ? own : all;
}

/** `--pass` narrows what is shown and not what is read, since a step needs the graph before it too. */
function choosePasses(
  compilations: readonly InputGraph[][],
  pass: string | undefined,
): { chosen: Set<Piece>; misses: Finding[] } {
  const selection = new Selection({ pass });
  const chosen: Piece[] = [];
  for (const all of compilations) {
    for (const { piece } of all) selection.offer(piece, chosen);
    selection.endCompilation(all[0]!.piece.compilation, chosen);
  }
  selection.endInput(chosen);
  return { chosen: new Set(chosen), misses: selection.misses() };
}

function filterFor(names: readonly string[], value: string | undefined): InstructionFilter {
  return (instruction) =>
    (names.length === 0 || names.some((name) => isNamed(instruction, name))) &&
    (value === undefined || instruction.result?.name === value);
}

export default defineCommand({
  summary: 'show what each pass added, removed and moved',
  operands: 'INPUT',
  options: {
    ...inputOptions('all'),
    function: { ...FUNCTION_OPTION.function, demandOption: true },
    op: { type: 'string', array: true, describe: 'Only this opcode, glob or class (repeatable)' },
    value: { type: 'string', describe: 'Only the definition of this value, such as v12' },
    changed: { type: 'boolean', describe: 'Also show passes that only changed operands or attributes' },
    diff: { type: 'boolean', describe: "Show each pass's whole diff" },
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil passes app.dart -f hotLoop', 'every pass that changed the function'],
    ['dartil passes passes.txt -f hotLoop --op bounds-check', 'which pass removed my bounds check?'],
    ['dartil passes passes.txt -f hotLoop --value v12', 'the life of one value'],
  ],
  async run(session, args) {
    if (args.value !== undefined && !/^v\d+$/.test(args.value))
      throw new UsageError('--value needs a name such as v12');
    const rows: unknown[] = [];
    session.document = () => rows;
    const refuse = (rule: string, message: string, note: string): void =>
      session.report([aboutInput(args.inputs[0]!, { severity: 'error', rule, message, notes: [note] })], 2);

    const compilations = await readCompilations(session);
    if (compilations.length === 0) return;
    const graphs: FlowGraph[] = compilations.flat().map(({ graph }) => graph);
    const names = (args.op ?? []).flatMap((list) => list.split(','));
    const audit = new NameAudit(names);
    for (const graph of graphs) audit.see(graph);
    const typos = audit.findings().map((finding) => aboutInput('--op', finding));
    if (typos.length > 0) return session.report(typos, 2);
    const holds = (graph: FlowGraph, wanted: InstructionFilter): Instruction[] =>
      graph.blocks.flatMap(instructionsOf).filter(wanted);
    if (
      args.value !== undefined &&
      !graphs.some((graph) => holds(graph, filterFor([], args.value)).length > 0)
    ) {
      return refuse(
        NO_MATCH_RULE,
        `no graph of this function defines ${args.value}`,
        'names are those of the dump',
      );
    }
    if (compilations.every((each) => each.length < 2)) {
      return refuse(
        'one-pass',
        'the input has only one graph of this function',
        '`dartil dump --all-passes` prints one after every pass',
      );
    }
    const { chosen, misses } = choosePasses(compilations, args.pass);
    if (misses.length > 0)
      return session.report(
        misses.map((miss) => aboutInput(args.inputs[0]!, miss)),
        2,
      );

    const filter = filterFor(names, args.value);
    const isNarrow = names.length > 0 || args.value !== undefined;
    for (const all of compilations.filter((each) => each.length > 1)) {
      const [first, last] = [all[0]!, all.at(-1)!];
      session.write(
        `${session.colors.bold(harmlessLine(`${first.graph.name}  ${first.piece.file}:${first.piece.line}`))}\n`,
      );
      all.slice(1).forEach((each, place) => {
        const step = chosen.has(each.piece) ? passStep(all[place]!.graph, each.graph, filter) : undefined;
        if (step === undefined || isQuiet(args.changed || args.diff ? step : { ...step, changed: [] }))
          return;
        const { occurrence, compilation } = each.piece;
        rows.push({ ...passStepToJson(step), occurrence, compilation });
        const lines = args.diff ? unifiedLines(step.diff) : (isNarrow ? instructionLines : tallyLines)(step);
        session.write(
          `${harmlessLine(step.pass)}${occurrence > 1 ? `#${occurrence}` : ''}\n${paintDiff(lines, session.colors)}`,
        );
      });
      const [was, is] = [first, last].map(({ graph }) => holds(graph, filter).length);
      const subject = isNarrow ? [...names, args.value ?? []].flat().join(', ') : 'instructions';
      session.write(
        `${harmlessLine(`${subject}: ${was} ${first.graph.pass}, ${is} ${last.graph.pass}`)}\n\n`,
      );
    }
  },
});
