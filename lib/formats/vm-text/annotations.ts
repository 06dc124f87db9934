/*
 * Annotations: what dartil found out by running the compiler, written into the VM's text as comments. Those of the
 * graph stand on lines of their own below its name, and an instruction's ends its line. Each holds a map in the syntax
 * of S-expressions:
 *
 *   // dartil { facts (annotated), }
 *   // dartil { frame (0 "file:///a.dart_::_f" { file "/a.dart", }), }
 *       v3 <- MathMinMax(v1, v2) double // dartil { origin (0 7), attributes ( { kind max, }), }
 */
import { type Diagnostic, diagnose } from '../../diagnostics/diagnostic.js';
import type { Source } from '../../diagnostics/source.js';
import { type AttributeName, type Attributes, setAttribute } from '../../il/attributes.js';
import { type Block, instructionsOf } from '../../il/block.js';
import type { GraphBuilder } from '../../il/builder.js';
import type { GraphFact } from '../../il/facts.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';
import { linkGraph } from '../../il/link.js';
import { type Frame, framesIn, type Origin } from '../../il/origin.js';
import { flatMapText, flatText, READABLE_ESCAPES } from '../../sexp/flat.js';
import { scanSexps } from '../../sexp/scan.js';
import type { Entry } from '../../sexp/tree.js';
import { STRAY_ATTRIBUTES } from '../sexp/attributes.js';
import { INTEGER } from '../sexp/codec.js';
import { Reader, Writer } from '../sexp/context.js';
import { FACTS } from '../sexp/graph-keys.js';
import { KeyTable, key } from '../sexp/keys.js';
import { BLOCKS } from '../sexp/node-keys.js';
import { FRAME, ORIGIN } from '../sexp/origin.js';

const MARK = '// dartil ';
const FIRST_LINE = /^[ \t]*\/\/ dartil \{ facts /m;

interface Annotation {
  facts?: GraphFact[] | undefined;
  codeBytes?: number | undefined;
  frame?: Frame | undefined;
  origin?: Origin | undefined;
  attributes?: Attributes | undefined;
  /** The attributes of a Branch's comparison. */
  comparison?: Attributes | undefined;
  successors?: Block[] | undefined;
}

const KEYS = new KeyTable<Annotation>({
  facts: key('facts', FACTS),
  codeBytes: key('code_bytes', INTEGER),
  frame: key('frame', FRAME),
  origin: key('origin', ORIGIN),
  attributes: key('attributes', STRAY_ATTRIBUTES),
  comparison: key('comparison', STRAY_ATTRIBUTES),
  successors: key('successors', BLOCKS),
});

/** An annotation's map, and where the rest of its line begins and ends in the plain text. */
interface UnreadAnnotation {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

interface AnnotatedText {
  /** Its lines and columns are those of the annotated text. */
  readonly plain: Source;
  readonly annotations: readonly UnreadAnnotation[];
}

/** Parts a graph's text from its annotations. Without the graph's first one, the others are mere comments. */
export function takeAnnotations(source: Source): AnnotatedText | undefined {
  if (!source.text.includes(MARK) || !FIRST_LINE.test(source.text)) return undefined;
  const annotations: UnreadAnnotation[] = [];
  let start = 0;
  const lines = source.text.split('\n').map((line) => {
    const at = line.lastIndexOf(MARK);
    const plain = at < 0 ? line : line.slice(0, Math.max(0, at - 1));
    if (at >= 0) annotations.push({ text: line.slice(at + MARK.length), start, end: start + plain.length });
    start += plain.length + 1;
    return plain;
  });
  return { plain: { ...source, text: lines.join('\n') }, annotations };
}

function readAnnotation(text: string, reader: Reader): Annotation | undefined {
  // Someone may have written a remark after it.
  const { nodes, error } = scanSexps(`( ${text.slice(0, text.lastIndexOf('}') + 1)})`);
  const [list, surplus] = nodes;
  if (error !== undefined || surplus !== undefined || list?.kind !== 'list' || list.elements.length > 0)
    return undefined;
  let result: Annotation | undefined;
  reader.faults.length = 0;
  reader.attempt(() => {
    const annotation: Annotation = {};
    if (KEYS.read(list.entries, annotation, reader).length === 0) result = annotation;
  });
  return result;
}

/** Folds the annotations into the graph that the builder made of the plain text. */
export function applyAnnotations({ plain, annotations }: AnnotatedText, builder: GraphBuilder): Diagnostic[] {
  const { graph } = builder;
  const reader = new Reader(true, builder);
  const waiting = graph.blocks.flatMap(instructionsOf).sort((a, b) => b.offset - a.offset);
  // Those from a disassembly's source comments would number their frames otherwise.
  for (const instruction of waiting) instruction.origin = undefined;
  const diagnostics: Diagnostic[] = [];
  const facts: GraphFact[] = [];
  for (const { text, start, end } of annotations) {
    const annotation = readAnnotation(text, reader);
    while ((waiting.at(-1)?.offset ?? Infinity) < start) waiting.pop();
    const instruction = waiting.at(-1);
    facts.push(...(annotation?.facts ?? []));
    graph.codeBytes ??= annotation?.codeBytes;
    if (annotation === undefined) {
      const message = "this line's `// dartil` comment is damaged, so what it told is not known";
      const subject = { function: graph.name || undefined, pass: graph.pass };
      diagnostics.push(
        diagnose(plain, start, end - start, {
          severity: 'warning',
          rule: 'not-understood',
          message,
          ...subject,
        }),
      );
    } else if (instruction !== undefined && instruction.offset <= end) apply(annotation, instruction);
  }
  // A fact speaks of all instructions, so it holds only if none has lost its annotation.
  if (diagnostics.length === 0) for (const fact of facts) graph.facts.add(fact);
  linkGraph(graph);
  return diagnostics;
}

function apply({ origin, attributes, comparison, successors }: Annotation, instruction: Instruction): void {
  instruction.origin = origin;
  instruction.successors = successors ?? instruction.successors;
  Object.assign(instruction.attributes, attributes);
  Object.assign(instruction.comparison?.attributes ?? {}, comparison);
}

function addedAttributes(plain: Attributes, known: Attributes = {}): Attributes | undefined {
  const spell = (attributes: Attributes, name: AttributeName): string =>
    flatText(STRAY_ATTRIBUTES.write({ [name]: attributes[name] }, new Writer(true)));
  let added: Attributes | undefined;
  let name: AttributeName;
  for (name in known) {
    if (known[name] === plain[name] || known[name] === undefined) continue;
    if (plain[name] === undefined || spell(known, name) !== spell(plain, name))
      setAttribute((added ??= {}), name, known[name]);
  }
  return added;
}

/** What an instruction's line says by itself. */
interface PlainLine extends Pick<Instruction, 'opcode' | 'offset' | 'attributes' | 'successors'> {
  readonly comparison: Attributes;
}

/** What a graph's text says by itself. */
interface PlainGraph {
  readonly text: string;
  /** The offset of the first block. */
  readonly start: number | undefined;
  readonly facts: ReadonlySet<GraphFact>;
  readonly lines: readonly PlainLine[];
}

/** Notes what a graph holds when it has just been read from text. It may be filled in afterwards. */
export function plainGraphOf({ source, blocks, facts }: FlowGraph): PlainGraph {
  const lines = blocks
    .flatMap(instructionsOf)
    .map(({ opcode, offset, attributes, comparison, successors }) => ({
      opcode,
      offset,
      attributes: { ...attributes },
      comparison: { ...comparison?.attributes },
      successors: [...successors],
    }));
  return { text: source!.text, start: blocks[0]?.offset, facts: new Set(facts), lines };
}

function annotationOf(plain: PlainLine, known: Instruction): Annotation {
  const { origin, successors } = known;
  const idsOf = (blocks: readonly Block[]): string => blocks.map(({ id }) => id).join();
  return {
    origin,
    attributes: addedAttributes(plain.attributes, known.attributes),
    comparison: addedAttributes(plain.comparison, known.comparison?.attributes),
    successors: idsOf(successors) === idsOf(plain.successors) ? undefined : [...successors],
  };
}

function printAnnotation(annotation: Annotation): string {
  const entries: Entry[] = [];
  KEYS.write(annotation, entries, new Writer(true));
  // A string may hold the mark, and the reader takes the last one on a line.
  return MARK + flatMapText(entries, READABLE_ESCAPES).replaceAll(MARK, `\\${MARK.replace('/ ', '\\/ ')}`);
}

const EMPTY = printAnnotation({});

/** The plain text, with all that `known` has beyond it. If that has other instructions, the text stays as it is. */
export function printAnnotated(plain: PlainGraph, known: FlowGraph): string {
  const { text, start, lines: plains } = plain;
  const knowns = known.blocks.flatMap(instructionsOf);
  const isSame = ({ opcode }: PlainLine, at: number): boolean => opcode.name === knowns[at]!.opcode.name;
  if (start === undefined || plains.length !== knowns.length || !plains.every(isSame)) return text;
  const lineEndAt = (offset: number): number => text.indexOf('\n', offset) >>> 0;
  const heading = [
    { facts: [...known.facts].filter((fact) => !plain.facts.has(fact)), codeBytes: known.codeBytes },
    ...framesIn(knowns.map(({ origin }) => origin)).map((frame) => ({ frame })),
  ];
  let done = text.lastIndexOf('\n', start) + 1;
  let result = text.slice(0, done) + heading.map((each) => `${printAnnotation(each)}\n`).join('');
  const pairs = plains
    .map((each, at) => [each, knowns[at]!] as const)
    .sort(([a], [b]) => a.offset - b.offset);
  for (const [instruction, filled] of pairs) {
    const passed = text.slice(done, lineEndAt(instruction.offset));
    const annotation = printAnnotation(annotationOf(instruction, filled));
    result += annotation === EMPTY && !passed.includes(MARK) ? passed : `${passed} ${annotation}`;
    done += passed.length;
  }
  return result + text.slice(done);
}
