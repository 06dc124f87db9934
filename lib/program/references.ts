/* Lists what one graph refers to: callees, selectors, closures, fields and allocated classes. */
import { calleeOf, classOfAllocation, selectorOf, targetNameOf } from '../il/calls.js';
import { type DartValue, partsOf, resolveConstant } from '../il/dart-value.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { ClassReference } from '../il/feedback.js';

/** One thing that a graph mentions, spelled as its format spells it. An absent name is one that the dump omits. */
export type Reference =
  /** A static call: by a canonical or full name, by the member alone, or by the name that a user sees. */
  | { readonly kind: 'call' | 'visible-call' | 'feedback' | 'runtime-call'; readonly name: string }
  /** `visible-send` is a selector as a user sees it, which does not tell a getter from a method. */
  | { readonly kind: 'send' | 'visible-send'; readonly name: string }
  | { readonly kind: 'closure' | 'constant-closure' | 'field'; readonly name: string }
  | { readonly kind: 'allocation'; readonly name: ClassReference }
  | { readonly kind: UnnamedReferenceKind; readonly name?: undefined };

type UnnamedReferenceKind =
  | 'any-call'
  | 'any-send'
  | 'any-closure'
  | 'any-static-field'
  | 'any-allocation'
  /** A constant whose contents are not shown. */
  | 'opaque-constant'
  /** A constant whose inherited fields are not shown. */
  | 'partial-constant';

type Visitor = (reference: Reference) => void;

/** `Function 'f': static.` and `Closure: () => void from Function 'f': static.` */
const PRINTED_FUNCTION = /(?:^| from )Function '([^']*)':/;
const FFI_CALLBACK = /^dart:ffi_::__FfiCallback(.+)/;
/** Printed constants that can hold no function: types, numbers, markers and empty collections. */
const PRINTED_LEAF =
  /^(?:-?\d|NaN$|-?Infinity$|<optimized out>$|sentinel$|\w*Type\w*: |\w+ len:0$|Instance of (?:double|Sentinel|TypeArguments|_(?:Function|Record)?Type(?:Parameter|Ref)?)$)/;

/** Visits all that a graph refers to, once for each mention. */
export function eachReference(graph: FlowGraph, visit: Visitor): void {
  if (graph.missing.length > 0) visit({ kind: 'any-call' });
  // The VM compiles the target of an FFI callback even when the trampoline has inlined it.
  const callback = FFI_CALLBACK.exec(graph.name)?.[1];
  if (callback !== undefined) visit({ kind: 'call', name: callback });
  const listed = new Set<number>();
  const seen = new Set<DartValue>();
  eachInstruction(graph, (instruction) => {
    const { opcode, attributes, result } = instruction;
    if (opcode.classes.has('constant')) {
      // Dart 2 lists some constants in two blocks.
      if (result?.kind === 'ssa' && listed.has(result.id)) return;
      if (result?.kind === 'ssa') listed.add(result.id);
      visitConstant(instruction, seen, visit);
      return;
    }
    if (opcode.classes.has('call')) visitCall(instruction, visit);
    const isClosure = targetNameOf(attributes.closure_function) !== undefined;
    if (opcode.attributes.includes('class') && opcode.defines && !isClosure) {
      const name = classOfAllocation(instruction);
      visit(name === undefined ? { kind: 'any-allocation' } : { kind: 'allocation', name });
    }
    visitField(instruction, visit);
    if (attributes.closure_function !== undefined) visitValue(attributes.closure_function, seen, visit);
    if (attributes.code !== undefined) visitValue(attributes.code, seen, visit);
    instruction.inputs.forEach(({ value }, index) => {
      const isHidden = value.kind === 'ssa' && value.definition === undefined;
      if (isHidden) visit({ kind: 'opaque-constant' });
      if (opcode.operands[index]?.name !== 'function') return;
      const isNamed = value.kind === 'temporary' || value.definition?.attributes.value !== undefined;
      if (!isNamed) visit({ kind: 'any-closure' });
    });
  });
}

/** The callee or the selector of a Dart call. A closure call has neither: a closure is live once it is made. */
export function referenceOfCall(call: Instruction): Reference | undefined {
  const { opcode, attributes } = call;
  if (opcode.inputsAfterArguments === undefined || opcode.classes.has('anonymous-call')) return undefined;
  const isVisibleName = attributes.qualified_name !== undefined;
  if (opcode.classes.has('dynamic-call')) {
    const name = selectorOf(call);
    if (name === undefined) return { kind: 'any-send' };
    return { kind: isVisibleName && attributes.function_name === undefined ? 'visible-send' : 'send', name };
  }
  const name = calleeOf(call);
  if (name === undefined) return { kind: 'any-call' };
  return { kind: isVisibleName && attributes.function === undefined ? 'visible-call' : 'call', name };
}

function visitCall(call: Instruction, visit: Visitor): void {
  const { opcode, attributes } = call;
  const reference = referenceOfCall(call);
  if (reference !== undefined) visit(reference);
  for (const { target } of [...(attributes.ic_data?.checks ?? []), ...(attributes.targets ?? [])]) {
    const name = targetNameOf(target);
    if (name !== undefined) visit({ kind: 'feedback', name });
  }
  // The stub `Await` calls `_SuspendState._await`, and so on.
  if (attributes.kind !== undefined) {
    visit({
      kind: 'runtime-call',
      name: `_${attributes.kind.replace(/^./, (first) => first.toLowerCase())}`,
    });
  }
  const { runtimeCall } = opcode.spec;
  if (runtimeCall !== undefined) {
    visit({ kind: 'runtime-call', name: runtimeCall.member });
    visit({ kind: 'send', name: runtimeCall.sends });
  }
}

function visitField({ opcode, attributes }: Instruction, visit: Visitor): void {
  const field = resolveConstant(attributes.field ?? attributes.slot?.field);
  const name =
    field?.kind === 'field' ? field.name : field?.kind === 'printed' ? field.text : attributes.slot?.name;
  if (name !== undefined)
    visit({ kind: 'field', name: (attributes.field && attributes.declaration) ?? name });
  else if (opcode.attributes.includes('calls_initializer') && attributes.slot === undefined) {
    visit({ kind: 'any-static-field' });
  }
}

function visitConstant({ attributes }: Instruction, seen: Set<DartValue>, visit: Visitor): void {
  if (attributes.value === undefined) visit({ kind: 'opaque-constant' });
  else visitValue(attributes.value, seen, visit);
}

function visitValue(root: DartValue, seen: Set<DartValue>, visit: Visitor): void {
  // Lines that print alike may share one object, and each is still a mention of its own.
  if (root.kind === 'printed') seen.delete(root);
  const work = [root];
  while (work.length > 0) {
    const value = resolveConstant(work.pop());
    if (value === undefined || seen.has(value)) continue;
    seen.add(value);
    switch (value.kind) {
      case 'printed':
        visitPrinted(value.text, visit);
        break;
      case 'function':
        visit({ kind: 'closure', name: value.name });
        break;
      case 'field':
        visit({ kind: 'field', name: value.name });
        break;
      case 'closure': {
        const name = targetNameOf(value.function);
        visit(name === undefined ? { kind: 'any-closure' } : { kind: 'constant-closure', name });
        if (value.context !== undefined) work.push(value.context);
        break;
      }
      case 'instance': {
        const named = resolveConstant(value.class);
        visit({ kind: 'allocation', name: (named?.kind === 'class' ? named.name : undefined) ?? value.cid });
        visit({ kind: 'partial-constant' });
        for (const field of value.fields.values()) work.push(field);
        break;
      }
      case 'list':
      case 'context':
      case 'code':
        for (const part of partsOf(value)) work.push(part);
        break;
      // A type names classes and signatures, but neither allocates nor calls them.
      default:
    }
  }
}

function visitPrinted(text: string, visit: Visitor): void {
  if (PRINTED_LEAF.test(text)) return;
  const name = PRINTED_FUNCTION.exec(text)?.[1];
  if (name !== undefined) visit({ kind: text.startsWith('Function') ? 'closure' : 'constant-closure', name });
  else if (text === 'Instance of Function') visit({ kind: 'any-closure' });
  else visit({ kind: 'opaque-constant' });
}
