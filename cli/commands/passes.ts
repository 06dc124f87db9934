import { groupBy } from '../../lib/common/maps.js';
import { passStepToJson } from '../../lib/compare/json.js';
import { type InstructionFilter, isQuiet, passStep, type PassStep } from '../../lib/compare/pass-history.js';
import { instructionLines, tallyLines } from '../../lib/compare/pass-lines.js';
import { type DiffLine, unifiedLines } from '../../lib/compare/unified.js';
import { aboutInput, type Finding } from '../../lib/diagnostics/diagnostic.js';
import { escapeLine } from '../../lib/diagnostics/render.js';
import { instructionsOf } from '../../lib/il/block.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { compilationKeyOf, isOwnCompilation, passLabel, type Piece } from '../../lib/input/piece.js';
import { Selection } from '../../lib/dump/selection.js';
import type { InputGraph } from '../../lib/node/read-inputs.js';
import { NameAudit, nameFilter } from '../../lib/query/names.js';
import { defineCommand, ONE_INPUT, UsageError } from '../command.js';
import { paintDiff } from '../diff-lines.js';
import { FUNCTION_OPTION, INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import type { InputReader } from '../../lib/node/input-reader.js';

const ONE_PASS: Finding = {
  severity: 'error',
  rule: 'one-pass',
  message: 'the input has only one graph from each compilation of this function',
  notes: ['`dartil dump --all-passes` prints one after every pass'],
};

/** Each compilation's graphs, unparsed. A callee that is being inlined is not the function's own code. */
async function readCompilations(reader: InputReader): Promise<Piece[][]> {
  const pieces: Piece[] = [];
  for await (const batch of reader.batches({ pass: 'all' })) for (const piece of batch) pieces.push(piece);
  const all = [...groupBy(pieces, compilationKeyOf).values()];
  const own = all.filter(isOwnCompilation);
  return own.length > 0 ? own : all;
}

/** `--pass` narrows what is shown and not what is read, since a step needs the graph before it too. */
function choosePasses(compilations: readonly Piece[][], selection: Selection): Set<Piece> {
  const chosen: Piece[] = [];
  for (const pieces of compilations) {
    for (const piece of pieces) selection.offer(piece, chosen);
    selection.endCompilation(pieces[0]!.compilation, chosen);
  }
  selection.endInput(chosen);
  return new Set(chosen);
}

function parseAll(reader: InputReader, pieces: readonly Piece[]): InputGraph[] {
  return pieces.flatMap((piece) => {
    const graph = reader.readToShow(piece);
    return graph === undefined ? [] : { graph, piece };
  });
}

function countIn(graph: FlowGraph, filter: InstructionFilter): number {
  return graph.blocks.flatMap(instructionsOf).filter(filter).length;
}

function filterFor(
  names: readonly string[],
  value: string | undefined,
  graphs: readonly FlowGraph[],
): InstructionFilter {
  const isNamed = nameFilter(names, graphs);
  return (instruction) =>
    (names.length === 0 || isNamed(instruction)) &&
    (value === undefined || instruction.result?.name === value);
}

export default defineCommand({
  summary: 'show what each pass added, removed and moved',
  operands: ONE_INPUT,
  options: {
    ...INPUT_OPTIONS,
    function: { ...FUNCTION_OPTION.function, demandOption: true },
    op: { type: 'string', array: true, describe: 'Only this opcode, glob or class (repeatable)' },
    value: { type: 'string', describe: 'Only the definition of this value, such as v12' },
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
    ['dartil passes passes.txt -f hotLoop --value v12', 'the life of one value'],
  ],
  async run(session, args, reader) {
    if (args.value !== undefined && !/^v\d+$/.test(args.value))
      throw new UsageError('--value needs a name such as v12');
    const rows: unknown[] = [];
    session.document = () => rows;
    const refuse = (findings: readonly Finding[]): void =>
      session.report(
        findings.map((finding) => aboutInput(args.inputs[0]!, finding)),
        2,
      );

    const found = await readCompilations(reader);
    const compilations = found.filter((pieces) => pieces.length > 1);
    if (found.length > 0 && compilations.length === 0) return refuse([ONE_PASS]);
    const selection = new Selection({ pass: args.pass });
    const chosen = choosePasses(compilations, selection);
    if (chosen.size === 0) return refuse(selection.misses());

    const names = (args.op ?? []).flatMap((list) => list.split(','));
    const audit = new NameAudit(names);
    const subject = names.concat(args.value ?? []).join(', ');
    const linesOf = (step: PassStep): DiffLine[] =>
      args.diff ? unifiedLines(step.diff) : (subject === '' ? tallyLines : instructionLines)(step);
    let lacksValue = args.value !== undefined;
    for (const pieces of compilations) {
      const all = parseAll(reader, pieces);
      const filter = filterFor(
        names,
        args.value,
        all.map(({ graph }) => graph),
      );
      let text = '';
      all.forEach(({ graph, piece }, place) => {
        audit.see(graph);
        lacksValue &&= countIn(graph, filterFor([], args.value, [])) === 0;
        if (place === 0 || !chosen.has(piece)) return;
        const step = passStep(all[place - 1]!.graph, graph, filter);
        if (isQuiet(args.changed || args.diff ? step : { ...step, changed: [] })) return;
        const { occurrence, compilation } = piece;
        rows.push({ ...passStepToJson(step), occurrence, compilation });
        text += `${escapeLine(passLabel({ pass: step.pass, occurrence }))}\n`;
        text += paintDiff(linesOf(step), session.colors);
      });
      const { name, file, line } = pieces[0]!;
      const ends = Object.entries({ first: all[0], last: all.at(-1) }).flatMap(([end, each]) =>
        each ? `${countIn(each.graph, filter)} in the ${end} graph (${each.graph.pass})` : [],
      );
      session.write(`${session.colors.bold(escapeLine(`${name}  ${file}:${line}`))}\n${text}`);
      session.write(`${escapeLine(`${subject || 'instructions'}: ${ends.join(', ')}`)}\n\n`);
      await session.drain();
    }
    refuse(audit.findings());
    if (lacksValue)
      refuse([
        {
          severity: 'error',
          rule: 'no-match',
          message: `no graph of this function defines ${args.value}`,
        },
      ]);
  },
});
