/*
 * The properties that dartil must have on any input: it does not throw, graphs survive a round trip, diagnostics point
 * into the input, the scanner agrees with the grammar, and the verdict is the known one where one is known.
 */
import { runGrammar } from '../../grammar/run.js';
import { sexpFile } from '../../grammar/sexp.js';
import { firstDifference } from '../compare/equality.js';
import { roundTrip } from '../compare/roundtrip.js';
import { type Diagnostic, isError } from '../diagnostics/diagnostic.js';
import { renderDiagnostic } from '../diagnostics/render.js';
import { RULES } from '../diagnostics/rules.js';
import { writeJson } from '../formats/json/write.js';
import { writeSexp } from '../formats/sexp/write.js';
import { writeVmText } from '../formats/vm-text/write.js';
import type { FlowGraph } from '../il/graph.js';
import { decodeUtf8 } from '../common/bytes.js';
import { readGraphs } from '../dump/read.js';
import { checkPattern } from '../query/pattern/check.js';
import { parsePattern } from '../query/pattern/parse.js';
import { writeDot, writeMermaid, writeSvg } from '../render/write.js';
import { treeDifference } from '../sexp/difference.js';
import { scanSexps } from '../sexp/scan.js';
import { listNode } from '../sexp/tree.js';
import { verifyGraph } from '../verify/verify.js';
import { caseOf, type KnownAnswer, type FuzzCase, type FuzzPlan, type CaseRecipe } from './cases.js';
import { crash, type FuzzFailure, failure } from './failure.js';
import type { PlantedFault } from './faults/plant.js';
import { lostLines } from './lost-lines.js';
import { messagePattern } from './message-pattern.js';

/** Each writer runs on one case in sixteen, since together they cost far more than reading does. */
const WRITERS: readonly ((graph: FlowGraph) => unknown)[] = [
  (graph) => readGraphs(writeVmText(graph)),
  (graph) => JSON.parse(writeJson(graph)) as unknown,
  (graph) => writeSexp(graph, 'pretty'),
  (graph) => writeSvg(graph),
  (graph) => writeDot(graph),
  (graph) => writeMermaid(graph),
];
/** Parsimmon is ten times slower than the scanner, so it runs on one case in four, and on no long input. */
const GRAMMAR_TURNS = 4;
/** One S-expression case in sixteen is also read as a pattern. */
const PATTERN_TURN = 8;
const LONGEST_FOR_GRAMMAR = 20_000;

/** Makes a case and holds dartil to every oracle that applies. It throws nothing. */
export function judgeRecipe(plan: FuzzPlan, recipe: CaseRecipe): FuzzFailure | undefined {
  try {
    return judgeCase(caseOf(plan, recipe));
  } catch (error) {
    return crash(error);
  }
}

function judgeCase({ input, format, expectation, turn }: FuzzCase): FuzzFailure | undefined {
  const isGrammarsTurn =
    format === 'sexp' && turn % GRAMMAR_TURNS === GRAMMAR_TURNS - 1 && input.length <= LONGEST_FOR_GRAMMAR;
  const disagreement = isGrammarsTurn ? checkScanner(decodeUtf8(input)) : undefined;
  if (disagreement !== undefined) return disagreement;
  const { graphs, diagnostics } = readGraphs(input);
  if (graphs.length === 0 && !diagnostics.some(isError)) {
    return failure('bad-diagnostic', 'there is no graph, and no error says why');
  }
  for (const graph of graphs) {
    const trip = roundTrip(graph);
    if (trip.mismatch !== undefined) {
      const { stage, path, message } = trip.mismatch;
      const cause = stage === 'read' ? message.replace(/, in .*/s, '') : (path.split(/[./]/).at(-1) ?? '');
      return failure('round-trip', message, `${stage} ${messagePattern(cause)}`);
    }
    for (const diagnostic of trip.diagnostics) diagnostics.push(diagnostic);
    WRITERS[turn]?.(graph);
  }
  const isPatternsTurn = turn === PATTERN_TURN && format === 'sexp' && input.length <= LONGEST_FOR_GRAMMAR;
  const asPattern = isPatternsTurn ? checkAsPattern(decodeUtf8(input), graphs, expectation) : undefined;
  if (asPattern !== undefined) return asPattern;
  return checkPlaces(diagnostics, input) ?? (expectation && checkAnswer(expectation, graphs, diagnostics));
}

function checkScanner(text: string): FuzzFailure | undefined {
  const scanned = scanSexps(text);
  const defined = runGrammar(sexpFile, text);
  if (!('value' in defined)) {
    return scanned.error
      ? undefined
      : failure('scanner', `the scanner accepts what the grammar refuses at offset ${defined.offset}`);
  }
  if (scanned.error)
    return failure('scanner', `the grammar accepts what the scanner refuses: ${scanned.error.message}`);
  const difference = treeDifference(listNode(defined.value), listNode(scanned.nodes));
  if (difference === undefined) return undefined;
  const message = `the scanner and the grammar give different trees at ${difference.path.join('/')}`;
  return failure('scanner', message, `${difference.a?.kind} ${difference.b?.kind}`);
}

/** Patterns are pasted S-expressions, so every mutation of a graph is one of a pattern too. */
function checkAsPattern(
  text: string,
  graphs: readonly FlowGraph[],
  expectation: KnownAnswer | undefined,
): FuzzFailure | undefined {
  const parsed = parsePattern(text);
  if (parsed.pattern === undefined) {
    const isPlaced = parsed.offset >= 0 && parsed.offset <= text.length;
    return isPlaced
      ? undefined
      : failure('bad-diagnostic', `a pattern is refused outside its text: ${parsed.message}`);
  }
  const [mismatch] = graphs.map((graph) => checkPattern(graph, parsed.pattern));
  return expectation?.kind === 'valid' && mismatch?.rule === 'pattern'
    ? failure('pattern', `a graph does not match its own S-expression: ${mismatch.message}`)
    : undefined;
}

function checkPlaces(diagnostics: readonly Diagnostic[], input: Uint8Array): FuzzFailure | undefined {
  if (diagnostics.length === 0) return undefined;
  let lineCount = 1;
  for (const byte of input) if (byte === 0x0a || byte === 0x0d) lineCount++;
  renderDiagnostic(diagnostics[0]!);
  const stray = diagnostics.find(({ line, column }) => !(line >= 1 && line <= lineCount && column >= 1));
  if (stray === undefined) return undefined;
  const message = `${stray.rule} points outside the input, at ${stray.line}:${stray.column}: ${stray.message}`;
  return failure('bad-diagnostic', message, stray.rule);
}

function checkAnswer(
  expectation: KnownAnswer,
  graphs: readonly FlowGraph[],
  diagnostics: readonly Diagnostic[],
): FuzzFailure | undefined {
  const [graph] = graphs;
  if (expectation.kind === 'paste') return checkPaste(expectation, graphs, diagnostics);
  if (expectation.kind === 'fault') {
    // The reader may refuse a form that makes no sense, so the graph is also verified as it was built.
    const { fault } = expectation;
    return (
      checkFault(fault, verifyGraph(expectation.graph).diagnostics) ??
      (graph && checkFault(fault, diagnostics))
    );
  }
  const alarm =
    expectation.kind === 'valid'
      ? diagnostics.find(({ severity }) => severity !== 'note')
      : graph && diagnostics.find(isError);
  if (alarm !== undefined) {
    const subject = expectation.kind === 'valid' ? 'a valid graph' : 'a valid graph that was cut short';
    return failure(
      'false-alarm',
      `${subject} gets ${alarm.rule}: ${alarm.message}`,
      `${expectation.kind} ${alarm.rule}`,
    );
  }
  if (expectation.kind !== 'valid') return undefined;
  if (graph === undefined || graphs.length > 1)
    return failure('misread', `one graph was read as ${graphs.length}`);
  const difference = expectation.graph && firstDifference(expectation.graph, graph);
  if (difference === undefined) return undefined;
  const { path, a, b } = difference;
  return failure(
    'misread',
    `${path} was ${a}, and was read as ${b}`,
    messagePattern(path.split('.').at(-1)!),
  );
}

function checkPaste(
  { ilLines, isFaithful }: Extract<KnownAnswer, { kind: 'paste' }>,
  graphs: readonly FlowGraph[],
  diagnostics: readonly Diagnostic[],
): FuzzFailure | undefined {
  const [lost] = lostLines(ilLines, graphs, diagnostics);
  if (lost !== undefined) return failure('lost-line', `line ${lost} is in no graph, and no warning names it`);
  const alarm = isFaithful ? diagnostics.find((each) => isError(each) && each.rule in RULES) : undefined;
  return (
    alarm &&
    failure(
      'false-alarm',
      `part of a valid graph gets ${alarm.rule}: ${alarm.message}`,
      `paste ${alarm.rule}`,
    )
  );
}

function checkFault(
  { rule, value }: PlantedFault,
  diagnostics: readonly Diagnostic[],
): FuzzFailure | undefined {
  if (diagnostics.some((each) => each.rule === rule && (value ?? each.value) === each.value))
    return undefined;
  const others = diagnostics.filter(isError).map((each) => `\ninstead, ${each.rule}: ${each.message}`);
  return failure(
    'missed-fault',
    `${rule} is not reported${value ? ` for ${value}` : ''}${others.slice(0, 3).join('')}`,
    rule,
  );
}
