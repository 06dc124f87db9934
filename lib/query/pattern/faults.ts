/*
 * Finds what is wrong with a pattern that the grammar took. A form that can fit nothing must be an error, since under
 * `not` it would always pass.
 */
import {
  type Extent,
  type Form,
  type GroupForm,
  headOf,
  type KeyTerm,
  LABELLED_GROUPS,
  type ListTerm,
  type Term,
  wordOf,
} from '../../../grammar/pattern.js';
import { counted } from '../../common/counted.js';
import { isGlob } from '../../common/glob.js';
import { layoutOf } from '../../formats/sexp/attributes.js';
import { isDartValueTag } from '../../formats/sexp/dart-values.js';
import { ATTRIBUTES, type AttributeKind, attributeSpec } from '../../il/attributes.js';
import type { Opcode } from '../../il/opcodes/row.js';
import { OPCODES } from '../../il/opcodes/table.js';
import { isCostClass } from '../costs.js';
import { namesOpcode } from '../names.js';
import { isLiteral, isWordOperand, type Pattern, partsOf, quote } from './forms.js';

interface Fault {
  readonly at: Extent;
  readonly message: string;
}

/** A word that dartil does not know there. It is a fault unless the graph has it, as one from another SDK may. */
export interface Stranger extends Fault {
  readonly word: string;
  readonly role: 'opcode' | 'tag' | 'key' | 'word';
  /** A glob for the tag of the list in which the graph would have a key or a word. */
  readonly owner: string;
  readonly known: readonly string[];
  readonly hint?: string | undefined;
}

const words = (list: string): string[] => list.split(' ');

const NODE_KEYS = words('position deopt_id env token_pos inlining_id origin is_cut trailer machine_code');
const DEF_KEYS = words('representation type range');
const BLOCK_KEYS = [
  ...NODE_KEYS,
  ...words('block_type predecessors successors try_index catch_try_index stack_depth moves'),
];

/** The keys of the lists that are most often written by hand. Those of the others must be seen in the graph. */
const INNER_KEYS = new Map([
  ['Slot', words('kind field name')],
  ['CompileType', words('cid nullable type can_be_sentinel class_name type_name')],
  ['Function', words('recognized native_name kind type_args')],
  ['value', words('type')],
  ['', words('offset outer deopt_id count target')],
]);
const INNER_TAGS = words('Printed Class Field Function Type TypeArguments Instance ImmutableList value');
const TAG_OF_KIND: Partial<Record<ValueKind, string>> = {
  slot: 'Slot',
  local: 'LocalVariable',
  icData: 'ICData',
  compileType: 'CompileType',
  bounds: 'Range',
};

const INTEGERS = ['int', 'uint'].flatMap((sign) => [8, 16, 32, 64].map((bits) => `${sign}${bits}`));
const REPRESENTATIONS = [...INTEGERS, ...words('tagged untagged double float float32x4 int32x4 float64x2')];
const OPERATORS = [...ATTRIBUTES.operator.vmSymbols, '>>>', 'is!'];
const WORDS_OF_KEY = new Map<string, readonly string[]>([
  ...words('representation from to slot_representation').map((key) => [key, REPRESENTATIONS] as const),
  ['operator', OPERATORS],
  ['block_type', words('Normal Unchecked OSR Catch Indirect Join Target Try Native')],
]);

type ValueKind = AttributeKind | 'bounds' | 'other';

const LIST_KINDS = new Set<ValueKind>(['strings', 'integers', 'targets', 'cids', 'cidResults', 'moves']);

const KIND_OF_KEY = new Map<string, ValueKind>([
  ['type', 'compileType'],
  ['range', 'bounds'],
  ['representation', 'symbol'],
  ['block_type', 'symbol'],
  ...words('position deopt_id try_index catch_try_index').map((key) => [key, 'integer'] as const),
  ...words('env predecessors successors').map((key) => [key, 'integers'] as const),
]);

export class PatternAudit {
  readonly faults: Fault[] = [];
  readonly strangers: Stranger[] = [];
  /** Whether each name stands for a block or a value, where that is plain. */
  readonly #roles = new Map<string, 'block' | 'value'>();

  constructor(private readonly pattern: Pattern) {
    for (const form of pattern.forms) this.#checkForm(form, undefined);
  }

  #refuse(at: Extent, message: string): void {
    this.faults.push({ at, message });
  }

  #expected(what: string, term: Term): void {
    this.#refuse(term, `expected ${what}, found ${quote(this.pattern, term)}`);
  }

  #checkForm(form: Form, scope: GroupForm | undefined): void {
    if (form.kind === 'list') return this.#checkInstruction(form);
    if (form.kind === 'not') {
      const inner = form.form;
      if (inner.kind === 'not' || (inner.kind === 'group' && inner.forms.length > 0))
        this.#refuse(inner, 'a not holds one instruction, or one block without its instructions');
      return this.#checkForm(inner, scope);
    }
    const isEntry = form.tag !== 'Block' && form.tag !== 'FlowGraph' && LABELLED_GROUPS.includes(form.tag);
    const mayStandHere =
      scope === undefined ||
      (scope.tag === 'FlowGraph' ? form.tag !== scope.tag : scope.tag === 'Entries' && isEntry);
    if (!mayStandHere) this.#refuse(form, `a ${form.tag} is never inside a ${scope.tag}`);
    if (form.label !== undefined && form.tag !== 'FlowGraph') this.#checkName(form.label, 'block');
    this.#checkKeys(form.keys, form.tag, form.tag === 'Block' || isEntry ? BLOCK_KEYS : []);
    for (const inner of form.forms) this.#checkForm(inner, form);
  }

  #checkName(term: Term, role: 'block' | 'value'): void {
    if (term.kind === 'any') return;
    if (term.kind !== 'name') return this.#expected(`a ${role}, such as ?${role[0]} or _`, term);
    const known = this.#roles.get(term.name) ?? { B: 'block', v: 'value' }[term.name[0]!] ?? role;
    if (known !== role) this.#refuse(term, `${term.name} is a ${known}, and a ${role} stands here`);
    this.#roles.set(term.name, role);
  }

  #checkInstruction(form: ListTerm, isCondition = false): void {
    const { result, defKeys, opcode: name, head, operands, keys } = partsOf(form);
    const held = headOf(form) === 'def' ? form.elements[2] : form;
    const first = held?.kind === 'list' ? held.elements[0] : held;
    const isWellFormed =
      first?.kind === 'any' || (first?.kind === 'atom' && (first !== held || isLiteral(held)));
    if (headOf(form) === 'def' && (form.elements.length !== 3 || !isWellFormed || name === 'def'))
      return this.#refuse(form, 'a def holds a name and an instruction, as in (def ?x (LoadField …))');
    if (!isWellFormed) return this.#expected('an opcode, a glob or _', first ?? form);
    if (result !== undefined && isLiteral(result)) this.#checkName(result, 'value');
    else if (result !== undefined) this.#checkUse(result);
    this.#checkKeys(defKeys, 'def', DEF_KEYS);

    const opcodes = OPCODES.filter((opcode) => namesOpcode(name, opcode));
    if (opcodes.length === 0) {
      const known = [...OPCODES.map((opcode) => opcode.name), 'def', 'not', 'Block'];
      const hint = isCostClass(name) ? `${name} is a class: write the expectation \`no ${name}\`` : undefined;
      const message = `'${name}' is no opcode that is known or in the graph`;
      this.strangers.push({ at: head, word: name, role: 'opcode', owner: '', message, known, hint });
    } else if (result !== undefined && result.kind !== 'any' && !opcodes.some(({ defines }) => defines))
      this.#refuse(result, `${name} defines no value`);
    else if (isCondition && !opcodes.some(({ defines }) => defines))
      this.#refuse(head, `a Branch never tests a ${name}`);

    const attributes = opcodes.flatMap((opcode) =>
      opcode.attributes.filter((each) => !opcode.spec.sexp?.includes(each)),
    );
    this.#checkKeys(keys, name, [...new Set(attributes), ...NODE_KEYS], opcodes);
    this.#checkRest(operands);
    // A glob may stand for opcodes of many shapes, and one of them must take the operands.
    const shapes = isGlob(name)
      ? opcodes
      : opcodes
          .filter((opcode) => opcode.name === name)
          .concat(opcodes)
          .slice(0, 1);
    const marks = [this.faults.length, this.strangers.length] as const;
    for (const opcode of shapes) {
      [this.faults.length, this.strangers.length] = marks;
      const roles = isGlob(name)
        ? operands.filter((term) => term.kind === 'name' && !this.#roles.has(term.name))
        : [];
      this.#checkOperands(operands, opcode);
      for (const term of roles) if (term.kind === 'name') this.#roles.delete(term.name);
      if (this.faults.length === marks[0] && this.strangers.length === marks[1]) break;
    }
  }

  #checkRest(terms: readonly Term[]): void {
    const early = terms.slice(0, -1).find(({ kind }) => kind === 'rest');
    if (early !== undefined) this.#refuse(early, '... stands only at the end of a list');
  }

  #checkOperands(written: readonly Term[], opcode: Opcode): void {
    const terms = written.filter(({ kind }) => kind !== 'rest');
    let at = 0;
    let inputs = opcode.maxInputs;
    for (const positional of layoutOf(opcode).positionals) {
      const term = terms[at];
      if (term === undefined) return;
      if (positional !== '%' && positional.isWord && !isWordOperand(term)) continue;
      at++;
      if (wordOf(term) === '?') continue;
      if (positional === '%') {
        inputs--;
        this.#checkUse(term);
      } else {
        // The VM keeps adding to what a unary operation can be, such as `sqrt`.
        const key = opcode.name.startsWith('Unary') ? '' : positional.name;
        this.#checkValue(term, attributeSpec(positional.name).kind, key, opcode.name);
      }
    }
    if (opcode.successorCount === 2) {
      const condition = terms[at++];
      inputs = 0;
      if (condition?.kind === 'list') this.#checkInstruction(condition, true);
      else if (condition !== undefined && condition.kind !== 'any')
        this.#expected('a comparison such as (RelationalOp < ?i ?n), or _', condition);
    }
    for (; inputs > 0 && at < terms.length; inputs--) this.#checkUse(terms[at++]!);
    const blocks = opcode.successorCount === 'any' ? Infinity : opcode.successorCount;
    for (const term of terms.slice(at, at + blocks)) this.#checkName(term, 'block');
    const surplus = terms[at + blocks];
    if (surplus === undefined) return;
    const [first] = layoutOf(opcode).positionals;
    const isNamedWord = typeof first === 'object' && first.isWord && !isWordOperand(terms[0]);
    this.#refuse(
      surplus,
      isNamedWord
        ? `too many operands: a name stands for a value or a block, so write _ for any ${first.name}`
        : `${opcode.name} has only ${counted(at + blocks, 'operand')}`,
    );
  }

  #checkUse(term: Term): void {
    const [word, head] = [wordOf(term), headOf(term)];
    if (isLiteral(term)) return this.#checkInner(term);
    if (word !== undefined) {
      if (!/^[ta]\d+$/.test(word)) this.#refuse(term, `'${word}' is no value: a name is written ?${word}`);
    } else if (term.kind !== 'list') this.#checkName(term, 'value');
    else if (head === 'value' || head === 'at') {
      if (term.elements.length === (head === 'at' ? 3 : 2)) this.#checkUse(term.elements[1]!);
      else this.#expected('a use such as (value ?x { type "_Smi", })', term);
      this.#checkKeys(term.keys, head, INNER_KEYS.get(head) ?? []);
    } else if (OPCODES.some(({ name }) => name === head))
      this.#refuse(
        term,
        `an operand is no instruction: write (def ?x (${head} …)) before this form, and ?x here`,
      );
    else if (head !== undefined && !/^t\d+$/.test(head)) this.#addStrangeTag(term, INNER_TAGS);
    else if (term.elements.length !== 2) this.#checkName(term, 'value');
  }

  #addStrangeTag(term: ListTerm, known: readonly string[]): void {
    const word = headOf(term)!;
    this.strangers.push({
      at: term.elements[0]!,
      word,
      role: 'tag',
      owner: '',
      message: `'${word}' cannot stand here`,
      known,
    });
  }

  #checkKeys(
    keys: readonly KeyTerm[],
    owner: string,
    known: readonly string[],
    opcodes: readonly Opcode[] = [],
  ): void {
    const seen = new Set<string>();
    for (const pair of keys) {
      const { key, term } = pair;
      const at = { offset: pair.offset, end: pair.offset + key.length };
      if (seen.has(key)) this.#refuse(at, `the key ${key} is written twice`);
      seen.add(key);
      if (term.kind === 'rest') this.#expected('a value', term);
      if (!known.includes(key)) {
        const isOperand = opcodes.some(({ spec }) => spec.sexp?.some((name) => name === key));
        const isOfDef = opcodes.length > 0 && DEF_KEYS.includes(key);
        const hint = isOperand
          ? `it is an operand of ${owner}`
          : isOfDef
            ? `it is a key of the def: (def _ (${owner} …) { ${key} … })`
            : undefined;
        this.strangers.push({
          at,
          word: key,
          role: 'key',
          owner,
          message: `${owner === '*' ? 'this list' : owner} has no key '${key}'`,
          known,
          hint,
        });
        continue;
      }
      const attribute = opcodes.flatMap(({ attributes }) => attributes).find((name) => name === key);
      const isOuter = opcodes.length > 0 || owner === 'def' || owner === 'value' || known === BLOCK_KEYS;
      const kind = attribute ? attributeSpec(attribute).kind : (isOuter && KIND_OF_KEY.get(key)) || 'other';
      this.#checkValue(term, kind, key, owner);
    }
  }

  #checkValue(term: Term, kind: ValueKind, key: string, owner: string): void {
    if (term.kind === 'any') return;
    const atom = term.kind === 'atom' ? term.atom : undefined;
    const isText = atom?.kind === 'symbol' || atom?.kind === 'string';
    const tag = TAG_OF_KIND[kind];
    if (tag !== undefined && headOf(term) !== tag && !(kind === 'compileType' && isText)) {
      if (term.kind === 'list' && headOf(term) !== undefined) this.#addStrangeTag(term, [tag]);
      else this.#expected(`(${tag} …) or _`, term);
    } else if (kind === 'flag' && atom?.kind !== 'boolean') this.#expected('true, false or _', term);
    else if ((kind === 'integer' || kind === 'int64') && atom?.kind !== 'integer')
      this.#expected('an integer or _', term);
    else if (kind === 'symbol' || kind === 'string' || kind === 'range') {
      const known = WORDS_OF_KEY.get(key);
      if (!isText) this.#expected(`${kind === 'symbol' ? 'a word' : 'a string'} or _`, term);
      else if (known !== undefined && !known.includes(atom.value))
        this.strangers.push({
          at: term,
          word: atom.value,
          role: 'word',
          owner,
          message: `'${atom.value}' is no ${key}`,
          known,
        });
    } else if (kind === 'dartValue' && term.kind !== 'name' && !isLiteral(term)) {
      if (term.kind === 'list' && headOf(term) !== undefined) this.#addStrangeTag(term, INNER_TAGS);
      else this.#expected('a Dart value, such as 1, "text" or (Class Point)', term);
    } else if (LIST_KINDS.has(kind) && term.kind !== 'list') this.#expected('a list or _', term);
    else this.#checkInner(term);
  }

  #checkInner(term: Term): void {
    if (term.kind !== 'list') return;
    const head = headOf(term) ?? '';
    const isTagged =
      INNER_KEYS.has(head) || isDartValueTag(head) || /^(?:ICData|Fields|LocalVariable|Range)$/.test(head);
    const owner = isTagged ? head : '';
    this.#checkRest(term.elements);
    this.#checkKeys(term.keys, owner === '' ? '*' : owner, INNER_KEYS.get(owner) ?? []);
    for (const element of term.elements) this.#checkInner(element);
  }
}
