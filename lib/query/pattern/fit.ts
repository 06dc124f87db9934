/*
 * Whether one form fits one line. Where the dump hides what decides that, the form fits with a doubt, and a match
 * that rests on a doubt is never a pass.
 */
import {
  type Extent,
  headOf,
  type KeyTerm,
  type ListTerm,
  type Term,
  wordOf,
} from '../../../grammar/pattern.js';
import { layoutOf } from '../../formats/sexp/attributes.js';
import { isDartValueTag } from '../../formats/sexp/dart-values.js';
import { selectorOf } from '../../il/calls.js';
import { HIDDEN_PARTS, hiddenPartsOf, isStringConstant } from '../../il/hidden.js';
import { Instruction } from '../../il/instruction.js';
import { withoutPrivateKeys } from '../../il/private-keys.js';
import { type SAtom, type SExp, type SList, tagOf, valueAt } from '../../sexp/tree.js';
import { bareMember, lastWordOf } from '../../vm/members.js';
import type { Callees } from '../allocating-calls.js';
import { namesMember } from '../matching.js';
import { namesOpcode } from '../names.js';
import { type Absence, absentAttribute, absentOnDef, absentOnGroup } from './absent.js';
import { isLiteral, isWordOperand, type LineForm, partsOf } from './forms.js';
import { bodyOf, isMurky, type Line, type Listing, nameIn } from './listing.js';

/** A part of a form that a line does not have. */
export interface Mismatch {
  readonly wanted: Extent;
  /** What the line has in its place, as a tree or in words. */
  readonly found: SExp | string;
  /** How far apart the two are. Another number is nearer than something that is no number. */
  readonly distance: number;
}

/** The most work that a search may do has been done. */
export class TooMuchWork extends Error {}

/** Counts the terms and the lines that are looked at. Unlike time, that is the same on every machine. */
export class Budget {
  constructor(private left: number) {}

  spend(amount = 1): void {
    this.left -= amount;
    if (this.left < 0) throw new TooMuchWork();
  }
}

const [NEAR, APART, FAR] = [1, 2, 3];

function textOf(node: SExp | undefined): string | undefined {
  return node?.kind === 'symbol' || node?.kind === 'string' ? node.value : undefined;
}

function isSameAtom(wanted: SAtom, found: SExp): boolean {
  return wanted.kind === found.kind && Object.is(wanted.value, found.value);
}

/** `(Range 1)` is short for `(Range 1 1)`. */
function withBothBounds<Part>(elements: readonly Part[]): readonly Part[] {
  return elements.length === 2 ? [...elements, elements[1]!] : elements;
}

export class Fitter {
  /** What each name of the pattern stands for. */
  readonly bindings = new Map<string, string>();
  /** What the dump hides of the last line that fitted. */
  doubts: string[] = [];
  /** When this is set, a fit goes on past what differs, and lists it all. */
  mismatches: Mismatch[] | undefined = undefined;
  readonly #bound: string[] = [];
  /** The instruction that is being fitted. */
  #instruction: Instruction | undefined;

  constructor(
    readonly listing: Listing,
    private readonly callees: Callees,
    private readonly budget: Budget,
  ) {}

  /** A mark for `unbind`. */
  get boundCount(): number {
    return this.#bound.length;
  }

  /** Forgets the names that were bound since the mark. */
  unbind(mark: number): void {
    while (this.#bound.length > mark) this.bindings.delete(this.#bound.pop()!);
  }

  /** Binds the form's new names, even if it does not fit. */
  fits(form: LineForm, { group, tree, node }: Line): boolean {
    this.budget.spend();
    if (this.doubts.length > 0) this.doubts = [];
    if (form.kind === 'list') return node instanceof Instruction && this.#fitsOuter(form, tree, node);
    this.#instruction = undefined;
    const absent = (key: string): Absence =>
      node?.isCut ? 'hidden' : absentOnGroup(form.tag, key, this.listing);
    return (
      group === form.tag &&
      (form.label === undefined || this.#fitsTerm(form.label, tree.elements[1]!)) &&
      this.#fitsKeys(form.keys, tree, absent)
    );
  }

  /** Whether to go on. */
  #differs(wanted: Extent, found: SExp | string, distance = APART): boolean {
    this.mismatches?.push({ wanted, found, distance });
    return this.mismatches !== undefined;
  }

  #doubt(hidden: string): true {
    this.doubts.push(hidden);
    return true;
  }

  /** A Branch also answers to the form of its comparison. */
  #fitsOuter(form: ListTerm, tree: SList, instruction: Instruction): boolean {
    const { opcode, comparison } = instruction;
    const name = partsOf(form).opcode;
    if (opcode.successorCount !== 2 || name === opcode.name)
      return this.#fitsInstruction(form, tree, instruction);
    // A glob may fit both.
    const mark = this.boundCount;
    if (namesOpcode(name, opcode) && this.#fitsInstruction(form, tree, instruction)) return true;
    this.unbind(mark);
    this.doubts = [];
    if (comparison === undefined) return this.#doubt('what the branch tests');
    return this.#fitsInstruction(form, bodyOf(tree, instruction).elements[1] as SList, comparison);
  }

  #fitsInstruction(form: ListTerm, tree: SList, instruction: Instruction): boolean {
    const { result, defKeys, opcode, head, operands, keys } = partsOf(form);
    const body = bodyOf(tree, instruction);
    const def = tagOf(tree) === 'def' ? tree : undefined;
    this.#instruction = instruction;
    if (result !== undefined && result.kind !== 'any') {
      const isSame = instruction.result
        ? this.#fitsTerm(result, def!.elements[1]!)
        : this.#differs(result, 'no result');
      if (!isSame) return false;
    }
    if (!namesOpcode(opcode, instruction.opcode)) {
      if (!instruction.opcode.isKnown) return this.#doubt(HIDDEN_PARTS.unknown);
      if (!this.#differs(head, instruction.opcode.name, FAR)) return false;
    }
    return (
      this.#fitsOperands(operands, body, instruction, keys) &&
      this.#fitsKeys(keys, body, (key) => absentAttribute(instruction, key, this.listing)) &&
      this.#fitsKeys(defKeys, def, (key) => absentOnDef(instruction, key, this.listing))
    );
  }

  #fitsOperands(
    terms: readonly Term[],
    body: SList,
    instruction: Instruction,
    keys: readonly KeyTerm[],
  ): boolean {
    if (terms.length === 0) return true;
    const { opcode, attributes, comparison } = instruction;
    const { positionals } = layoutOf(opcode);
    const [first] = positionals;
    const found = body.elements.slice(1);
    let [wanted, places] = [terms, positionals.length];
    // An operator that the dump hides is not printed, and a form may leave its own out.
    if (typeof first === 'object' && first.isWord) {
      const word = attributes[first.name] === undefined ? undefined : found.shift();
      places--;
      if (isWordOperand(terms[0])) {
        wanted = terms.slice(1);
        if (word === undefined && terms[0]!.kind !== 'any') this.#doubt(HIDDEN_PARTS.operator);
        if (word !== undefined && !this.#fitsTerm(terms[0]!, word)) return false;
      }
    }
    for (const [at, term] of wanted.entries()) {
      if (term.kind === 'rest') return true;
      const node = found[at];
      let isSame: boolean;
      if (opcode.successorCount === 2 && comparison === undefined && headOf(term) !== undefined)
        return this.#doubt('what the branch tests');
      if (opcode.successorCount === 'any' && at > 0 && this.#hides(instruction, 'jump-table'))
        return this.#doubt(HIDDEN_PARTS['jump-table']);
      if (comparison !== undefined && at === 0 && term.kind === 'list')
        isSame = this.#fitsInstruction(term, node as SList, comparison);
      else if (node !== undefined && textOf(node) !== '?') {
        const isAttribute = at < places && positionals[at + positionals.length - places] !== '%';
        isSame = opcode.classes.has('constant')
          ? this.#fitsConstant(term, node, instruction)
          : this.#fitsTerm(term, node, !isAttribute);
      } else if (node?.kind === 'string') isSame = this.#fitsConstant(term, node, instruction);
      else if (at < places && (term.kind === 'any' || wordOf(term) === '?')) isSame = true;
      else if (at < places || isMurky(instruction)) isSame = this.#doubt('this operand');
      else isSame = this.#differs(term, 'no more operands');
      if (!isSame) return false;
    }
    // Where there may be any number of inputs, those that are written are all.
    if (opcode.maxInputs !== Infinity || opcode.isControl || wanted.length === 0) return true;
    if (found.length > wanted.length) return this.#differs(wanted.at(-1)!, 'more operands after this one');
    // A form that says the line is cut claims nothing of the rest.
    return !instruction.isCut || keys.some(({ key }) => key === 'is_cut') || this.#doubt(HIDDEN_PARTS.cut);
  }

  #hides(instruction: Instruction, part: keyof typeof HIDDEN_PARTS): boolean {
    return hiddenPartsOf(instruction, this.listing.graph).includes(part);
  }

  #fitsKeys(keys: readonly KeyTerm[], list: SList | undefined, absent: (key: string) => Absence): boolean {
    return keys.every((pair) => {
      const { key, term } = pair;
      const node = (list && valueAt(list, key)) ?? absent(key);
      if (node === 'none') return this.#differs(pair, `no ${key}`);
      if (node === 'hidden')
        return this.#isOtherCallee(key, term)
          ? this.#differs(pair, 'another callee')
          : this.#doubt(`its ${key}`);
      if (key === 'function_name' && term.kind === 'atom') return this.#fitsMember(term, node);
      return this.#fitsTerm(term, node);
    });
  }

  /** The member's name may rule a callee out, though its class is hidden. */
  #isOtherCallee(key: string, term: Term): boolean {
    const named =
      key === 'function' && term.kind === 'list'
        ? term.elements[1]
        : key === 'qualified_name'
          ? term
          : undefined;
    const [wanted, found] = [
      named?.kind === 'atom' ? textOf(named.atom) : undefined,
      this.#instruction && selectorOf(this.#instruction),
    ];
    return (
      wanted !== undefined &&
      found !== undefined &&
      !found.endsWith('.') &&
      lastWordOf(wanted) !== lastWordOf(found)
    );
  }

  /** A dump prints `Point.x` and `int.parse` without the class, which may have been found or may be hidden. */
  #fitsMember(term: Term & { kind: 'atom' }, node: SExp): boolean {
    const [wanted, found] = [textOf(term.atom) ?? '', textOf(node)];
    if (this.#instruction === undefined || wanted === withoutPrivateKeys(found ?? '') || wanted === found)
      return this.#fitsTerm(term, node);
    // A name that comes from the one that a user sees has lost its `get:`.
    const { function_name, qualified_name } = this.#instruction.attributes;
    if (
      function_name === undefined &&
      qualified_name !== undefined &&
      bareMember(wanted) === bareMember(found ?? '')
    )
      return this.#doubt('whether the member is an accessor');
    const answer = namesMember(this.#instruction, wanted, this.callees);
    if (answer === 'cannot tell') return this.#doubt(`the class of ${found ?? 'this member'}`);
    return answer === 'yes' || this.#fitsTerm(term, node);
  }

  /** `isUse` says that the node is an input, where a literal is a claim about the constant that is used. */
  #fitsTerm(term: Term, node: SExp, isUse = false): boolean {
    this.budget.spend();
    if (term.kind === 'any' || term.kind === 'rest') return true;
    const [head, tag] = [headOf(term), tagOf(node)];
    if (term.kind === 'list' && (head === 'value' || head === 'at')) return this.#fitsUse(term, node);
    if (tag === 'value' || tag === 'at') return this.#fitsTerm(term, (node as SList).elements[1]!, true);
    if (term.kind === 'name') return this.#fitsName(term, node);
    if (isLiteral(term) && (isUse || this.#namesConstant(node))) return this.#fitsUsedConstant(term, node);
    if (term.kind === 'list' && node.kind === 'list') return this.#fitsList(term, node);
    if (term.kind === 'list' || node.kind === 'list') {
      // One dump gives a type as text, and another as a structure.
      const isOtherSpelling = head === 'CompileType' || tag === 'CompileType';
      return isOtherSpelling ? this.#doubt('the type in that spelling') : this.#differs(term, node);
    }
    const [wanted, found] = [textOf(term.atom), textOf(node)];
    if (
      wanted !== undefined &&
      found !== undefined &&
      (wanted === found || wanted === withoutPrivateKeys(found))
    )
      return true;
    return isSameAtom(term.atom, node) || this.#differs(term, node);
  }

  #namesConstant(node: SExp): boolean {
    const definition = node.kind === 'symbol' ? this.listing.definitionOf(node.value)?.node : undefined;
    return definition instanceof Instruction && definition.opcode.classes.has('constant');
  }

  #fitsName(term: Term & { kind: 'name' }, node: SExp): boolean {
    const name = nameIn(node);
    if (name === undefined) return this.#differs(term, node);
    const known = this.bindings.get(term.name);
    if (known === undefined) {
      this.bindings.set(term.name, name);
      this.#bound.push(term.name);
      return true;
    }
    // A place on the stack holds one value after another.
    if (/^[ta_]/.test(name) || /^[ta_]/.test(known))
      return this.#doubt('which value this is, since it has no SSA name');
    return known === name || this.#differs(term, `${name}, and ${term.name} is ${known}`);
  }

  /** `(value X { type T, })` or `(at X rax)`. */
  #fitsUse(term: ListTerm, node: SExp): boolean {
    const [, value, location] = term.elements;
    const isAt = node.kind === 'list' && tagOf(node) === 'at';
    const use = isAt ? node.elements[1]! : node;
    if (value !== undefined && !this.#fitsTerm(value, use, true)) return false;
    if (location !== undefined)
      return isAt ? this.#fitsTerm(location, node.elements[2]!) : this.#doubt('where the value lives');
    const definition = this.listing.definitionOf(nameIn(use) ?? '')?.tree;
    const absent = (key: string): Absence =>
      (key === 'type' && definition !== undefined ? valueAt(definition, key) : undefined) ?? 'hidden';
    return this.#fitsKeys(term.keys, use.kind === 'list' ? use : undefined, absent);
  }

  #fitsUsedConstant(term: Term, use: SExp): boolean {
    const name = nameIn(use);
    if (name === undefined) return this.#differs(term, use);
    const line = this.listing.definitionOf(name);
    if (line === undefined) return this.#doubt(`which constant ${name} is, if it is one`);
    const constant = line.node;
    if (!(constant instanceof Instruction && constant.opcode.classes.has('constant')))
      return this.#differs(term, `${name}, which is no constant`);
    const value = bodyOf(line.tree, constant).elements[1];
    if (value === undefined) return this.#doubt(HIDDEN_PARTS.constant);
    const mayGoOn = term.kind === 'atom' && isSameAtom(term.atom, value) && this.#hides(constant, 'string');
    return mayGoOn ? this.#doubt(HIDDEN_PARTS.string) : this.#fitsConstant(term, value, constant);
  }

  /** Compares a constant's value as it is printed. A string here is the program's own, and must be equal. */
  #fitsConstant(term: Term, value: SExp, constant: Instruction): boolean {
    if (term.kind !== 'atom' || this.#namesConstant(value)) return this.#fitsTerm(term, value);
    if (isSameAtom(term.atom, value)) return true;
    if (term.atom.kind === 'string' && isStringConstant(constant)) {
      const { contents } = constant.attributes;
      if (contents === JSON.stringify(term.atom.value)) return true;
      const isStart = value.kind !== 'string' || term.atom.value.startsWith(value.value);
      const mayBeIt = contents === undefined ? this.#hides(constant, 'string') : !/^"[^\\]*"$/.test(contents);
      if (isStart && mayBeIt) return this.#doubt(HIDDEN_PARTS.string);
    }
    if (constant.isCut) return this.#doubt(HIDDEN_PARTS.cut);
    return this.#differs(term, value, term.atom.kind === value.kind ? NEAR : APART);
  }

  #fitsList(term: ListTerm, node: SList): boolean {
    const [head, tag] = [headOf(term), tagOf(node)];
    if (head !== tag && isDartValueTag(head) && isDartValueTag(tag))
      return head === 'Printed' || tag === 'Printed'
        ? this.#doubt(HIDDEN_PARTS.object)
        : this.#differs(term, node);
    const isRange = head === 'Range' && tag === head;
    const wanted = isRange ? withBothBounds(term.elements) : term.elements;
    const found = isRange ? withBothBounds(node.elements) : node.elements;
    const isNamed = head === tag && (head === 'Slot' || head === 'Class' || head === 'Field');
    if (isNamed && wanted[1]?.kind === 'atom') {
      // One dump gives a number where another gives a name.
      const name = wanted[1].atom.kind === 'integer' ? found[1] : (valueAt(node, 'name') ?? found[1]);
      const isComparable =
        name !== undefined && (name.kind === 'integer') === (wanted[1].atom.kind === 'integer');
      if (
        !(isComparable
          ? this.#fitsMember(wanted[1], name)
          : this.#doubt(`which ${head.toLowerCase()} this is`))
      )
        return false;
    } else {
      const rest = wanted.findIndex(({ kind }) => kind === 'rest');
      const isTagAlone = wanted.length === 1 && /^[A-Z][a-zA-Z]/.test(head ?? '');
      const count = rest >= 0 ? rest : wanted.length;
      if (found.length < count || (found.length > count && rest < 0 && !isTagAlone))
        return this.#instruction?.isCut ? this.#doubt(HIDDEN_PARTS.cut) : this.#differs(term, node);
      for (let at = 0; at < count; at++) if (!this.#fitsTerm(wanted[at]!, found[at]!)) return false;
    }
    return this.#fitsKeys(term.keys, node, () => 'hidden');
  }
}
