import { type AttributeName, type Attributes, attributeSpec } from '../../il/attributes.js';
import { resolveConstant } from '../../il/dart-value.js';
import type { Instruction } from '../../il/instruction.js';
import {
  attributesOfTemplate,
  type SpecialField,
  type Template,
  type TemplatePart,
} from '../../il/opcodes/template.js';
import { fieldOf, isEquality, UNKNOWN } from './fields.js';
import { perOpcode } from './templates.js';
import { firstLineOf, printUse } from './values.js';

/** One attempt to spell an instruction's operands with one template. */
class Spelling {
  /** How badly the template suits: each attribute that it wants and lacks counts one. */
  misfit = 0;
  #next = 0;
  #end: number;
  #nextLast: number;
  #placed = 0;

  constructor(
    private readonly inputs: readonly string[],
    private readonly attributes: Attributes,
    lastCount: number,
  ) {
    this.#end = this.#nextLast = inputs.length - lastCount;
  }

  get usedEveryInput(): boolean {
    return this.#placed === this.inputs.length;
  }

  parts(template: Template): string {
    let text = '';
    for (const part of template) text += this.#part(part);
    return text;
  }

  #part(part: TemplatePart): string {
    switch (part.kind) {
      case 'literal':
        return part.text;
      case 'input':
        if (part.place === 'last') return this.#input(this.#nextLast++);
        return this.#input(part.place === 'next' ? this.#next++ : part.place);
      case 'inputs': {
        const rest = this.#take(this.#end - this.#next);
        return part.leadingComma ? rest.map((input) => `, ${input}`).join('') : rest.join(', ');
      }
      case 'attribute':
        return this.#attribute(part.name);
      case 'special':
        return this.#special(part.field);
      case 'optional':
        return this.#isPresent(part) ? this.parts(part.parts) : '';
    }
  }

  #isPresent(group: Extract<TemplatePart, { kind: 'optional' }>): boolean {
    if (group.marks !== undefined) return this.attributes[group.marks.name] === group.marks.present;
    const content = group.parts.find((part) => part.kind !== 'literal');
    if (content?.kind === 'input') return this.#next < this.#end;
    if (content?.kind !== 'attribute') return false;
    // Every SDK that counts type arguments prints the count, zero too.
    return this.attributes[content.name] !== undefined || content.name === 'type_args_len';
  }

  #input(index: number): string {
    const input = this.inputs[index];
    if (input === undefined) this.misfit = Infinity;
    this.#placed++;
    return input ?? '';
  }

  #take(count: number): string[] {
    return Array.from({ length: Math.max(0, Math.min(count, this.#end - this.#next)) }, () =>
      this.#input(this.#next++),
    );
  }

  #attribute(name: AttributeName): string {
    const value = this.attributes[name] ?? attributeSpec(name).default;
    if (value !== undefined) return fieldOf(name).print(value);
    this.misfit++;
    return UNKNOWN;
  }

  #special(field: SpecialField): string {
    const { operator, slot_names = [], native_locations = [], compound_sizes = [] } = this.attributes;
    let text = '';
    if (field === 'materialized') {
      for (let slot = 0; this.#next < this.#end; slot++) {
        text += `, ${firstLineOf(slot_names[slot] ?? UNKNOWN)}: ${this.#input(this.#next++)}`;
      }
    } else if (field === 'native_arguments') {
      native_locations.forEach((location, index) => {
        const size = compound_sizes[index] ?? -1;
        const inputs = size < 0 ? this.#input(this.#next++) : `(${this.#take(size).join(', ')})`;
        text += `, ${inputs} (@${firstLineOf(location)})`;
      });
    } else {
      if (operator !== undefined && isEquality(operator) !== (field === 'equality')) this.misfit = Infinity;
      text = this.#attribute('operator');
    }
    return text;
  }
}

function countLastInputs(template: Template, attributes: Attributes): number {
  let count = 0;
  for (const part of template) {
    if (part.kind === 'input' && part.place === 'last') count++;
    else if (part.kind === 'optional' && part.marks && attributes[part.marks.name] === part.marks.present) {
      count += countLastInputs(part.parts, attributes);
    }
  }
  return count;
}

const candidatesOf = perOpcode((template) => ({ template, shows: new Set(attributesOfTemplate(template)) }));

/** Leaving out an attribute that the graph has is worse than showing two as unknown. */
const OMISSION_MISFIT = 3;

/** What stands between an instruction's parentheses, by the template that shows the most of it. */
export function printOperands(instruction: Instruction, withTypes: boolean): string {
  const inputs = instruction.inputs.map((use) => printUse(use, withTypes));
  const { text } = instruction.attributes;
  if (text !== undefined) {
    return firstLineOf(text).replace(/\$(\$|\d+)/g, (hole, index: string) =>
      index === '$' ? '$' : (inputs[Number(index)] ?? hole),
    );
  }
  const attributes = withCalleeName(instruction);
  const stated = instruction.opcode.attributes.filter((name) => attributes[name] !== undefined);
  let best = { text: '', misfit: Infinity };
  for (const { template, shows } of candidatesOf(instruction.opcode)) {
    const spelling = new Spelling(inputs, attributes, countLastInputs(template, attributes));
    const spelled = spelling.parts(template);
    const misfit = spelling.misfit + OMISSION_MISFIT * stated.filter((name) => !shows.has(name)).length;
    if (spelling.usedEveryInput && misfit < best.misfit) best = { text: spelled, misfit };
    if (best.misfit === 0) break;
  }
  return best.text;
}

/** The text names a callee in one way for each opcode; other formats name it in others. */
function withCalleeName(instruction: Instruction): Attributes {
  const { attributes, opcode } = instruction;
  if (!opcode.classes.has('call')) return attributes;
  const callee = resolveConstant(attributes.function ?? attributes.interface_target);
  const name =
    attributes.function_name ??
    attributes.qualified_name ??
    (callee?.kind === 'function' ? callee.name : undefined);
  return name === undefined ? attributes : { function_name: name, qualified_name: name, ...attributes };
}
