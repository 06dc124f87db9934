/* Rewrites such as a faulty pass makes, and some right ones. They use nothing of the validator. */
import { copyEnvironment } from '../../lib/il/clone.js';
import { framesOf } from '../../lib/il/instruction.js';
import { placeOf } from '../../lib/il/places.js';
import {
  computeDominators,
  computeLoops,
  computeUses,
  type FlowGraph,
  type Instruction,
  Use,
} from '../../lib/index.js';
import {
  insertBefore,
  instructionsNamed,
  integerOf,
  is,
  laterInBlock,
  mayOverlap,
  mayWriteWhatIsRead,
  moveBefore,
  newConstant,
  newInstruction,
  original,
  remove,
  replaceUses,
  type Rewrite,
  type Site,
  swapInputs,
  usedInstructions,
} from './edits.js';

const INTEGER_OP = /^Binary(Int64|Int32|Uint32|Smi)Op$/;
const ARITHMETIC = /^Binary(Int64|Int32|Uint32|Smi|Double)Op$/;
const LOAD = /^Load(Field|Indexed|StaticField)$/;
const STORE = /^Store(Field|Indexed|StaticField)$/;
const CALL = /^(Static|Instance|DispatchTable|Closure)Call$/;
const CHECK = /^(GenericCheckBound|CheckNull)$/;

type Table = Readonly<Record<string, string>>;

/** A rewrite with the sites that `sitesAt` finds at each used instruction of these opcodes. */
function atEach(names: RegExp, sitesAt: (at: Instruction, graph: FlowGraph) => Omit<Site, 'at'>[]): Rewrite {
  return (graph) =>
    usedInstructions(graph, names).flatMap((at) => sitesAt(at, graph).map((site) => ({ at, ...site })));
}

function when(applies: boolean, apply: () => void, detail = ''): Omit<Site, 'at'>[] {
  return applies ? [{ apply, detail }] : [];
}

const nameOf = (at: Instruction): string =>
  at.result?.name ?? `${at.opcode.name} ${at.block!.name}.${at.index}`;
const differ = ({ inputs }: Instruction, first: number, second: number): boolean =>
  inputs.length > second && inputs[first]!.value !== inputs[second]!.value;

function changeOperator(names: RegExp, table: Table, swaps = false): Rewrite {
  return atEach(names, (at) => {
    const { attributes } = at.comparison ?? at;
    const operator = table[attributes.operator ?? ''];
    return when(
      operator !== undefined && differ(at, 0, 1),
      () => {
        attributes.operator = operator!;
        if (swaps) swapInputs(at, 0, 1);
      },
      `to ${operator}`,
    );
  });
}

/** Removes a check, and gives its users the value that it checked. */
function dropCheck(names: RegExp, checked: number): Rewrite {
  return (graph) =>
    instructionsNamed(graph, names).map((at) => ({
      at,
      apply: () => {
        replaceUses(graph, at.result, at.inputs[checked]!.value);
        remove(at);
      },
    }));
}

function replaceLoad(graph: FlowGraph, load: Instruction, by: Use['value']): void {
  replaceUses(graph, load.result, by);
  remove(load);
}

/** Whether both name one place: the same field of the same object, or the same element. */
function samePlace(load: Instruction, other: Instruction): boolean {
  return (
    mayOverlap(load, other) &&
    placeOf(load)!.key === placeOf(other)!.key &&
    load.inputs.every(({ value }, index) => original(value) === original(other.inputs[index]!.value))
  );
}

/** What comes before an instruction in its block, nearest first. */
function earlier(at: Instruction): Instruction[] {
  return at.block!.body.slice(0, at.block!.body.indexOf(at)).toReversed();
}

/** Moves an instruction up, with those of its block that compute its inputs. */
function hoist(at: Instruction, anchor: Instruction): void {
  const passed = new Set(at.block === anchor.block ? laterInBlock(anchor) : at.block!.body);
  const move = (instruction: Instruction): void => {
    if (!passed.delete(instruction)) return;
    for (const { value } of instruction.inputs) if (value.definition) move(value.definition);
    instruction.environment &&=
      anchor.environment && copyEnvironment(anchor.environment, (use) => new Use(use.value));
    moveBefore(anchor, instruction);
  };
  move(at);
}

function hoistAbove(
  names: RegExp,
  isAnchor: (other: Instruction, at: Instruction, graph: FlowGraph) => boolean,
): Rewrite {
  return atEach(names, (at, graph) => {
    const anchor = earlier(at).find((other) => isAnchor(other, at, graph));
    return anchor ? when(true, () => hoist(at, anchor), `above ${nameOf(anchor)}`) : [];
  });
}

function sinkBelow(names: RegExp, isAnchor: (other: Instruction, at: Instruction) => boolean): Rewrite {
  return (graph) =>
    instructionsNamed(graph, names).flatMap((at) => {
      const anchor = laterInBlock(at).find((other) => isAnchor(other, at));
      if (anchor === undefined) return [];
      return [
        {
          at,
          detail: `below ${nameOf(anchor)}`,
          apply: () => {
            if (is(at, CHECK)) replaceUses(graph, at.result, at.inputs.at(-1)!.value);
            moveBefore(laterInBlock(anchor)[0]!, at);
          },
        },
      ];
    });
}

/** Stores into an object that the function has just made are rarely seen early or late. */
function storesToOldObject(at: Instruction): boolean {
  return is(at, STORE) && !original(at.inputs[0]!.value).definition?.opcode.classes.has('allocation');
}

function isNullable({ inputs }: Instruction): boolean {
  return !inputs[0]!.value.definition?.opcode.classes.has('constant');
}

export const WRONG_REWRITES: Readonly<Record<string, Rewrite>> = {
  'integer-operator': changeOperator(INTEGER_OP, {
    '+': '-',
    '-': '+',
    '*': '+',
    '&': '|',
    '|': '^',
    '^': '|',
    '<<': '>>',
    '~/': '%',
    '%': '~/',
  }),
  'double-operator': changeOperator(/^BinaryDoubleOp$/, { '+': '-', '-': '+', '*': '/', '/': '*' }),
  'operand-order': changeOperator(ARITHMETIC, { '-': '-', '/': '/', '~/': '~/', '%': '%' }, true),
  'comparison-boundary': changeOperator(/^RelationalOp$/, { '<': '<=', '<=': '<', '>': '>=', '>=': '>' }),
  'constant-off-by-one': atEach(
    /^(Binary(Int64|Uint32|Smi)Op|EqualityCompare|RelationalOp|DartReturn)$/,
    (at, graph) =>
      at.inputs.flatMap(({ value }, index) => {
        const integer = integerOf(value);
        return when(
          integer !== undefined && integer < 2n ** 31n,
          () => {
            at.inputs[index] = new Use(
              newConstant(graph, value.definition!, { kind: 'int', value: integer! + 1n }),
            );
          },
          `input ${index}`,
        );
      }),
  ),
  'branch-targets': atEach(/^Branch$/, (at) =>
    when(true, () => {
      at.successors = at.successors.toReversed();
    }),
  ),
  'phi-inputs': atEach(/^Phi$/, (at) => when(differ(at, 0, 1), () => swapInputs(at, 0, 1))),
  'call-arguments': atEach(CALL, (at) => {
    const last = at.inputs.length - 1;
    const [a, b] = at.inputs.slice(-2).map(({ value }) => value.definition);
    // Once registers are allocated, the moves before a call say what it gets.
    return when(
      last > 0 && at.position === undefined && a !== b && a?.representation === b?.representation,
      () => swapInputs(at, last - 1, last),
    );
  }),
  'sign-extension': atEach(/^LoadIndexed$/, (at) => {
    const from = at.attributes.array_class ?? '';
    const to = from.includes('Uint') ? from.replace('Uint', 'Int') : from.replace('Int', 'Uint');
    return when(
      /^_(Uint|Int)(8|16|32)List$/.test(from),
      () => {
        at.attributes.array_class = to;
      },
      `as ${to}`,
    );
  }),
  'logical-shift': changeOperator(/^BinaryInt64Op$/, { '>>': '>>>', '>>>': '>>' }),
  'narrowed-to-32-bits': atEach(/^BinaryInt64Op$/, (at, graph) => {
    const isWide = at.inputs.some(({ value, type }) => type === undefined && integerOf(value) === undefined);
    return when(
      isWide && at.range === undefined && ['+', '-', '*', '<<'].includes(at.attributes.operator!),
      () => {
        const next = laterInBlock(at)[0]!;
        const narrow = newInstruction(graph, 'IntConverter', [at.result!]);
        Object.assign(narrow, {
          representation: 'int32',
          attributes: { from: 'int64', to: 'int32', is_truncating: true },
        });
        insertBefore(next, narrow);
        const wide = newInstruction(graph, 'IntConverter', [narrow.result!]);
        Object.assign(wide, { representation: 'int64', attributes: { from: 'int32', to: 'int64' } });
        replaceUses(graph, at.result, wide.result!, narrow);
        insertBefore(next, wide);
      },
    );
  }),
  'dropped-bounds-check': dropCheck(/^GenericCheckBound$/, 1),
  'dropped-null-check': (graph) => dropCheck(/^CheckNull$/, 0)(graph).filter(({ at }) => isNullable(at)),
  // A new object's fields are null already.
  'dropped-store': atEach(STORE, (at) =>
    when(at.inputs.at(-1)!.value.definition?.attributes.value?.kind !== 'null', () => remove(at)),
  ),
  'dropped-call': (graph) => {
    const uses = computeUses(graph);
    return instructionsNamed(graph, CALL)
      .filter(({ result }) => result === undefined || !uses.has(result))
      .map((at) => ({ at, apply: () => remove(at) }));
  },
  'wrong-field': atEach(/^LoadField$/, (at, graph) => {
    const other = instructionsNamed(graph, /^LoadField$/).find(
      (load) =>
        load.inputs[0]!.value === at.inputs[0]!.value &&
        !mayOverlap(load, at) &&
        load.representation === at.representation &&
        JSON.stringify(load.type) === JSON.stringify(at.type),
    );
    return when(
      other !== undefined,
      () => {
        at.attributes = { ...other!.attributes };
      },
      `reads ${other?.attributes.slot?.name}`,
    );
  }),
  'load-merged-across-write': atEach(LOAD, (at, graph) => {
    const before = earlier(at);
    const twin = before.findIndex((other) => is(other, LOAD) && samePlace(at, other));
    return when(twin > 0 && before.slice(0, twin).some((other) => mayWriteWhatIsRead(graph, other, at)), () =>
      replaceLoad(graph, at, before[twin]!.result!),
    );
  }),
  'store-forwarded-wrongly': atEach(LOAD, (at, graph) => {
    const before = earlier(at);
    const place = before.findIndex((other) => is(other, STORE) && mayOverlap(at, other));
    const store = before[place];
    if (store === undefined) return [];
    const isRight = samePlace(at, store) && !before.slice(0, place).some((other) => is(other, CALL));
    return when(!isRight, () => replaceLoad(graph, at, store.inputs.at(-1)!.value), `from ${nameOf(store)}`);
  }),
  'load-hoisted-above-store': hoistAbove(
    LOAD,
    (other, at) => storesToOldObject(other) && mayOverlap(other, at),
  ),
  'load-hoisted-above-call': hoistAbove(
    LOAD,
    (other, at, graph) => is(other, CALL) && mayWriteWhatIsRead(graph, other, at),
  ),
  'load-hoisted-out-of-loop': (graph) => {
    const [loops, dominators] = [computeLoops(graph), computeDominators(graph)];
    return atEach(LOAD, (at) => {
      const loop = loops.loopOf(at.block!);
      const isWritten = loop?.ownBlocks.some(({ body }) =>
        body.some((other) => mayWriteWhatIsRead(graph, other, at)),
      );
      return when(isWritten === true, () =>
        hoist(at, dominators.immediateDominator(loop!.header)!.body.at(-1)!),
      );
    })(graph);
  },
  'check-hoisted-above-branch': (graph) =>
    instructionsNamed(graph, CHECK).flatMap((at) => {
      const branch = at.block!.kind === 'target' ? at.block!.predecessors[0]?.body.at(-1) : undefined;
      return branch ? [{ at, apply: () => hoist(at, branch) }] : [];
    }),
  'check-sunk-below-store': sinkBelow(CHECK, storesToOldObject),
  'store-sunk-below-call': sinkBelow(STORE, (other, at) => storesToOldObject(at) && is(other, CALL)),
  'stores-reordered': sinkBelow(
    STORE,
    (other, at) =>
      storesToOldObject(at) &&
      storesToOldObject(other) &&
      mayOverlap(at, other) &&
      at.inputs[0]!.value !== other.inputs[0]!.value,
  ),
  'catch-environment': (graph) => {
    const read = usedInstructions(graph, /^Parameter$/).filter(({ block }) => block!.kind === 'catch');
    return instructionsNamed(graph, /^(GenericCheckBound|CheckNull|StaticCall|Throw)$/).flatMap((at) =>
      read
        .filter(
          ({ block }) => block!.catchTryIndex === at.block!.tryIndex && at.block!.tryIndex !== undefined,
        )
        .flatMap((parameter) => {
          // The first two are the exception and its stack trace, which come in registers.
          if (!parameter.attributes.location?.startsWith('fp')) return [];
          const entries = framesOf(at.environment).at(-1)?.entries ?? [];
          const index = parameter.attributes.index!;
          const held = entries[index]?.value.definition;
          const other = entries.find(
            ({ value: { definition } }) =>
              held?.representation !== undefined &&
              definition !== held &&
              definition?.representation === held.representation,
          );
          return other
            ? [
                {
                  at,
                  detail: `${nameOf(parameter)} gets ${other.value.name}`,
                  apply: () => {
                    entries[index] = new Use(other.value);
                  },
                },
              ]
            : [];
        }),
    );
  },
  'narrow-range': atEach(/^(LoadIndexed|Binary(Int64|Uint32)Op)$/, (at) => {
    const { min, max } = at.range ?? {};
    if (min?.kind !== 'constant' || max?.kind !== 'constant') return [];
    // Only these are known to reach the top of their ranges.
    const isTight = is(at, LOAD) || at.attributes.operator === '&';
    const middle = (min.value + max.value) >> 1n;
    return when(
      isTight && min.value < max.value,
      () => {
        at.range = { min, max: { kind: 'constant', value: middle } };
      },
      `at most ${middle}`,
    );
  }),
};

export const RIGHT_REWRITES: Readonly<Record<string, Rewrite>> = {
  commuted: changeOperator(INTEGER_OP, { '+': '+', '*': '*', '&': '&', '|': '|', '^': '^' }, true),
  'comparison-mirrored': changeOperator(
    /^RelationalOp$/,
    { '<': '>', '<=': '>=', '>': '<', '>=': '<=' },
    true,
  ),
  'branch-negated': atEach(/^(EqualityCompare|StrictCompare)$/, (at) => {
    const operator = ({ '==': '!=', '!=': '==', '===': '!==', '!==': '===' } as Table)[
      at.comparison?.attributes.operator ?? ''
    ];
    return when(operator !== undefined, () => {
      at.comparison!.attributes.operator = operator!;
      at.successors = at.successors.toReversed();
    });
  }),
  'constant-subtracted': atEach(/^BinaryInt64Op$/, (at, graph) => {
    const { value } = at.inputs[1]!;
    const integer = integerOf(value);
    return when(at.attributes.operator === '+' && integer !== undefined, () => {
      at.attributes.operator = '-';
      at.inputs[1] = new Use(
        newConstant(graph, value.definition!, { kind: 'int', value: BigInt.asIntN(64, -integer!) }),
      );
    });
  }),
  'load-hoisted-above-other-field': atEach(/^LoadField$/, (at) => {
    const [previous] = earlier(at);
    return when(previous !== undefined && is(previous, /^StoreField$/) && !mayOverlap(at, previous), () =>
      hoist(at, previous!),
    );
  }),
  'other-fields-reordered': atEach(/^StoreField$/, (at) => {
    const [previous] = earlier(at);
    return when(previous !== undefined && is(previous, /^StoreField$/) && !mayOverlap(at, previous), () =>
      hoist(at, previous!),
    );
  }),
  'arithmetic-hoisted-above-effect': atEach(INTEGER_OP, (at) => {
    const [previous] = earlier(at);
    const follows = previous !== undefined && (is(previous, STORE) || is(previous, CALL));
    return when(follows && ['+', '-', '*', '&', '|', '^'].includes(at.attributes.operator!), () =>
      hoist(at, previous!),
    );
  }),
};
