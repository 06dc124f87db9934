/*
 * Reads an instruction's operands by the templates of its row. Names are not quoted or escaped, so a template
 * compiles to a backtracking matcher, and a name ends where the rest of the line fits.
 */
import { type AttributeName, type AttributeValue, setAttribute } from '../../il/attributes.js';
import type { Instruction, Use } from '../../il/instruction.js';
import type { SpecialField, Template, TemplatePart } from '../../il/opcodes/template.js';
import type { Cursor } from './cursor.js';
import { type Field, fieldOf, isEquality, UNKNOWN } from './fields.js';
import type { Tolerance } from './line-end.js';
import { perOpcode } from './templates.js';

/** Reads what follows the closing parenthesis. */
export type ReadRest = (cursor: Cursor, instruction: Instruction, tolerance: Tolerance) => boolean;

/** How many ends may be tried for the names on one line. It keeps a hostile line's cost linear. */
const MAX_GUESSES = 64;
const LAST = Number.MAX_SAFE_INTEGER;

class Match {
  readonly inputs: Use[] = [];
  /** The inputs that the text shows out of the VM's order, and where each belongs. */
  readonly places = new Map<Use, number>();
  readonly attributes: [AttributeName, AttributeValue][] = [];
  guessesLeft = MAX_GUESSES;
  tolerance: Tolerance = 'anything';
  /** On a cut line, how far the best attempt got. */
  furthest = -1;

  constructor(
    readonly cursor: Cursor,
    readonly instruction: Instruction,
    readonly readRest: ReadRest,
  ) {}

  /** Goes on with an attribute set, and takes it back if the rest does not fit. */
  with(name: AttributeName, value: AttributeValue, next: Step): boolean {
    this.attributes.push([name, value]);
    this.keepIfFurthest();
    if (next.run(this)) return true;
    this.attributes.pop();
    return false;
  }

  /** Goes on with the inputs read since there were `count`, and takes them back if the rest does not fit. */
  withInputsFrom(count: number, next: Step): boolean {
    this.keepIfFurthest();
    if (next.run(this)) return true;
    this.inputs.length = count;
    return false;
  }

  /** Passes a template's own text. On a cut line that is progress too, even if the line ends inside it. */
  skip(text: string): boolean {
    const { cursor } = this;
    const isThere = cursor.skip(text);
    if (!cursor.isCut) return isThere;
    const endsInside = !isThere && text.startsWith(cursor.line.slice(cursor.at, cursor.at + text.length));
    if (endsInside) cursor.at = cursor.line.length;
    this.keepIfFurthest();
    return isThere;
  }

  keepIfFurthest(): void {
    if (!this.cursor.isCut || this.cursor.at <= this.furthest) return;
    this.furthest = this.cursor.at;
    this.commit();
  }

  commit(): void {
    const { instruction, inputs, places } = this;
    instruction.attributes = {};
    for (const [name, value] of this.attributes) setAttribute(instruction.attributes, name, value);
    const placed = inputs.map((use, index) => ({ use, place: places.get(use) ?? index }));
    instruction.inputs.length = 0;
    for (const { use } of placed.sort((a, b) => a.place - b.place)) instruction.inputs.push(use);
  }
}

/** The rest of a template. `run` may leave the cursor anywhere when it fails. */
interface Step {
  run(match: Match): boolean;
  /** What the rest can begin with, so that a name need not try every end. */
  readonly beginnings: readonly string[];
}

const CLOSE: Step = {
  beginnings: [')'],
  run(match) {
    if (!match.cursor.skip(')') || !match.readRest(match.cursor, match.instruction, match.tolerance))
      return false;
    match.commit();
    return true;
  },
};

function compile(template: Template, rest: Step): Step {
  return template.reduceRight((next, part) => compilePart(part, next), rest);
}

function compilePart(part: TemplatePart, next: Step): Step {
  switch (part.kind) {
    case 'literal': {
      const { text } = part;
      return { beginnings: [text], run: (match) => match.skip(text) && next.run(match) };
    }
    case 'input':
      return compileInput(part.place, next);
    case 'inputs':
      return {
        beginnings: [part.leadingComma ? ', ' : '', ...next.beginnings],
        run(match) {
          const count = match.inputs.length;
          match.cursor.uses(match.inputs, part.leadingComma);
          return match.withInputsFrom(count, next);
        },
      };
    case 'attribute':
      return compileField(part.name, fieldOf(part.name), next);
    case 'special':
      return SPECIAL_STEPS[part.field](next);
    case 'optional': {
      const { marks } = part;
      const present = compile(
        part.parts,
        marks === undefined ? next : setting(marks.name, marks.present, next),
      );
      const absent = marks?.absent === undefined ? next : setting(marks.name, marks.absent, next);
      return {
        beginnings: [...present.beginnings, ...next.beginnings],
        run(match) {
          const start = match.cursor.at;
          if (present.run(match)) return true;
          match.cursor.at = start;
          return absent.run(match);
        },
      };
    }
  }
}

function setting(name: AttributeName, value: AttributeValue, next: Step): Step {
  return { beginnings: next.beginnings, run: (match) => match.with(name, value, next) };
}

function compileInput(place: number | 'next' | 'last', next: Step): Step {
  return {
    beginnings: [''],
    run(match) {
      const use = match.cursor.use();
      if (use === undefined) return false;
      const index = match.inputs.push(use) - 1;
      if (place !== 'next') match.places.set(use, place === 'last' ? LAST : place);
      return match.withInputsFrom(index, next);
    },
  };
}

function compileField(name: AttributeName, field: Field, next: Step): Step {
  const endAt = (match: Match, start: number, end: number): boolean => {
    if (field.extent === 'syntax' || match.guessesLeft-- <= 0) return false;
    const value = field.parse(match.cursor.line.slice(start, end), match.cursor.builder);
    match.cursor.at = end;
    return value !== undefined && match.with(name, value, next);
  };
  return {
    beginnings: [''],
    run(match) {
      const { cursor } = match;
      if (field.extent === 'constant') return readConstant(match, endAt);
      if (cursor.skip(UNKNOWN)) return next.run(match);
      if (field.extent !== 'syntax')
        return readName(match, field.extent === 'phrase', next.beginnings, endAt);
      const value = field.read(cursor);
      return value !== undefined && match.with(name, value, next);
    },
  };
}

type EndAt = (match: Match, start: number, end: number) => boolean;

/** Takes the shortest text with balanced parentheses after which the rest fits. */
function readName(match: Match, allowsComma: boolean, beginnings: readonly string[], endAt: EndAt): boolean {
  const { cursor } = match;
  const { line, at: start } = cursor;
  for (let end = start, depth = 0; end < line.length && depth >= 0; end++) {
    const character = line[end]!;
    // Nothing that follows a name begins with a letter or a digit.
    if (/[A-Za-z\d]/.test(character)) continue;
    if (depth === 0) {
      cursor.at = end;
      if (beginnings.some((text) => cursor.sees(text)) && endAt(match, start, end)) return true;
      if ((character === ',' && !allowsComma) || match.guessesLeft <= 0) return false;
    }
    if (character === '(') depth++;
    else if (character === ')') depth--;
  }
  return false;
}

/** A string may hold a whole line end of its own, so the real one is the last that fits. */
function readConstant(match: Match, endAt: EndAt): boolean {
  const { line, at: start, isCut } = match.cursor;
  if (isCut) return endAt(match, start, line.length - (line.endsWith(')') ? 1 : 0));
  for (const tolerance of ['exact', 'remarks'] as const) {
    match.tolerance = tolerance;
    match.guessesLeft = MAX_GUESSES;
    for (let end = line.lastIndexOf(')'); end >= start; end = line.lastIndexOf(')', end - 1)) {
      if (endAt(match, start, end)) return true;
    }
  }
  match.tolerance = 'anything';
  match.guessesLeft = MAX_GUESSES;
  const end = line.indexOf(')', start);
  return end >= 0 && endAt(match, start, end);
}

function operatorStep(wantsEquality: boolean, next: Step): Step {
  const field = fieldOf('operator');
  return {
    beginnings: [''],
    run(match) {
      if (match.cursor.skip(UNKNOWN)) return next.run(match);
      const operator = field.extent === 'syntax' ? field.read(match.cursor) : undefined;
      // A word here is an input, and belongs to another template.
      if (typeof operator !== 'string' || /^\w/.test(operator)) return false;
      return isEquality(operator) === wantsEquality && match.with('operator', operator, next);
    },
  };
}

const SLOT_LABEL = /, ([^\s,]+): /y;

function materializedStep(next: Step): Step {
  return {
    beginnings: [', ', ...next.beginnings],
    run(match) {
      const count = match.inputs.length;
      const slots: string[] = [];
      for (
        let label = match.cursor.match(SLOT_LABEL);
        label !== undefined;
        label = match.cursor.match(SLOT_LABEL)
      ) {
        const use = match.cursor.use();
        if (use === undefined) break;
        slots.push(label[1]!);
        match.inputs.push(use);
      }
      const isNamed = slots.some((slot) => slot !== UNKNOWN);
      // Set before the inputs are kept, so that a cut line keeps both.
      if (isNamed) return match.with('slot_names', slots, keepingInputsFrom(count, next));
      return match.withInputsFrom(count, next);
    },
  };
}

function keepingInputsFrom(count: number, next: Step): Step {
  return { beginnings: next.beginnings, run: (match) => match.withInputsFrom(count, next) };
}

function nativeArgumentsStep(next: Step): Step {
  return {
    beginnings: [', ', ...next.beginnings],
    run(match) {
      const { cursor, inputs } = match;
      const count = inputs.length;
      const locations: string[] = [];
      const sizes: number[] = [];
      while (cursor.skip(', ')) {
        const before = inputs.length;
        const isCompound = cursor.skip('(');
        cursor.uses(inputs, false);
        const location = cursor.skip(isCompound ? ') (@' : ' (@') ? cursor.enclosed('(', ')') : undefined;
        if (location === undefined) return match.withInputsFrom(count, next);
        locations.push(location);
        sizes.push(isCompound ? inputs.length - before : -1);
      }
      let rest = keepingInputsFrom(count, next);
      if (sizes.some((size) => size >= 0)) rest = setting('compound_sizes', sizes, rest);
      return locations.length > 0 ? match.with('native_locations', locations, rest) : rest.run(match);
    },
  };
}

const SPECIAL_STEPS: Record<SpecialField, (next: Step) => Step> = {
  equality: (next) => operatorStep(true, next),
  relation: (next) => operatorStep(false, next),
  materialized: materializedStep,
  native_arguments: nativeArgumentsStep,
};

const stepsOf = perOpcode((template) => ({
  step: compile(template, CLOSE),
  startsWithName: template[0]?.kind === 'attribute' && fieldOf(template[0].name).extent !== 'syntax',
}));

/**
 * Fills the instruction's inputs and attributes from the cursor, which is just past the opening parenthesis.
 * On a cut line it keeps the most that any template could read.
 */
export function matchOperands(cursor: Cursor, instruction: Instruction, readRest: ReadRest): boolean {
  const match = new Match(cursor, instruction, readRest);
  const start = cursor.at;
  for (const { step, startsWithName } of stepsOf(instruction.opcode)) {
    // A name may look like a value, and on a cut line nothing follows that would tell the two apart.
    if (step.run(match) || (cursor.isCut && startsWithName)) return true;
    cursor.at = start;
  }
  return cursor.isCut;
}
