/* Why a call with a known target is still a call: the inliner's own verdict in plain words, or the work of a stub. */
import type { FlowGraph } from '../../il/graph.js';
import { isSdkFunction } from '../../vm/function-name.js';
import { ADVICE } from '../advice.js';
import type { Cause } from '../remark.js';
import { memberOf } from '../values.js';
import { type Site, unknownCause } from './site.js';

type Verdict = readonly [reason: string, because: string, advice?: string];

const HAS_TRY: Verdict = [
  'has-try',
  'it has a `try`, and the compiler inlines no function that has one',
  ADVICE.splitTry,
];
const SUSPENDS: Verdict = ['suspends', 'it is `async` or a generator'];

/** By a pattern over the words of the VM's trace. */
const VERDICTS: readonly (readonly [RegExp, Verdict])[] = [
  [/Try(?:Catch|Finally)/, HAS_TRY],
  [/never-inline/, ['never-inline', "it is marked @pragma('vm:never-inline')", ADVICE.removePragma]],
  [/NativeCall|FfiCall/, ['native', 'it is native code']],
  [/^intrini?sic/, ['intrinsic', 'the VM has its own machine code for it']],
  [
    /^cold/,
    [
      'cold',
      'this call runs too seldom beside the others of its function, by their depth in loops',
      ADVICE.preferInline,
    ],
  ],
  [
    /no small leaf/,
    [
      'outside-loop',
      'the call is in no loop of its own function, and there only small functions with no calls are inlined',
      ADVICE.preferInline,
    ],
  ],
  [/depth-threshold/, ['too-deep', 'too many calls are inlined inside it already', ADVICE.preferInline]],
  [/caller-size/, ['caller-too-large', 'the caller has grown too large', ADVICE.preferInline]],
  [/heuristics/, ['too-large', 'it is too large', ADVICE.preferInline]],
  [/recursive/, ['recursive', 'it is recursive']],
  [/optional arg/, ['optional-arguments', 'the inliner cannot match its optional arguments']],
  [/not compiled|feedback|deoptimization/, ['no-feedback', 'the JIT has no usable record of how it runs']],
];

/** The VM remembers that a function cannot be inlined, but not why. Its graph shows the causes that are for good. */
function verdictFrom(graphs: readonly FlowGraph[]): Verdict | undefined {
  const blocks = graphs.flatMap((graph) => graph.blocks);
  const has = (name: string): boolean =>
    blocks.some(({ body }) => body.some(({ opcode }) => opcode.name === name));
  if (has('Call1ArgStub') || has('Suspend')) return SUSPENDS;
  if (blocks.some(({ kind }) => kind === 'catch')) return HAS_TRY;
  return has('NativeCall') ? VERDICTS[2]![1] : undefined;
}

export function explainNotInlined({ instruction, callees }: Site): Cause {
  const refusal = instruction.origin?.refusal ?? '';
  const targets = callees.targetsOf(instruction);
  const graphs = typeof targets === 'string' ? [] : targets;
  const isMarked = refusal.startsWith('not inlinable');
  const remembered: Verdict | undefined =
    isMarked && graphs.length > 0
      ? ['too-large', 'it proved too large when an earlier caller tried', ADVICE.preferInline]
      : undefined;
  const stated = isMarked ? undefined : VERDICTS.find(([pattern]) => pattern.test(refusal))?.[1];
  const shown = graphs.length === 1 ? verdictFrom(graphs) : undefined;
  // No pragma would get a function with a `try` inlined, whichever reason the inliner met first.
  const verdict = stated?.[0] === 'never-inline' ? stated : (shown ?? stated ?? remembered);
  const subject = `\`${memberOf(instruction)}\` is not inlined`;
  if (verdict === undefined)
    return unknownCause(refusal === '' ? subject : `${subject}, and the VM says "${refusal}"`);
  const [reason, because, advice] = verdict;
  const isUsers = graphs.length > 0 && graphs.every(({ name }) => !isSdkFunction(name));
  return { reason, message: `${subject}, because ${because}`, advice: isUsers ? advice : undefined };
}

const STUB_CALLS: readonly (readonly [RegExp, string, string])[] = [
  [
    /^(?:InvokeMathCFunction|CaseInsensitiveCompare)/,
    'c-function',
    'this operation has no machine instruction, and is a call to C',
  ],
  [/^(?:LeafRuntimeCall|CCall)/, 'c-function', 'the copy or search is a call to C'],
  [/^(?:FfiCall|NativeCall)/, 'native', 'native code is called'],
  [/Throw$/, 'throw', 'an exception is thrown, and caught inside the loop'],
  [/^(?:Suspend|Call1ArgStub)/, 'suspension', '`await` or `yield` saves the frame, and leaves the function'],
  [
    /^StrictCompare/,
    'identical-numbers',
    '`identical` or a constant pattern may meet boxed numbers here, which a stub compares',
  ],
];

export function explainCall({ instruction }: Site): Cause {
  const { name } = (instruction.comparison ?? instruction).opcode;
  const [, reason, message] = STUB_CALLS.find(([pattern]) => pattern.test(name)) ?? [];
  return reason === undefined ? unknownCause(`${name} calls into the VM`) : { reason, message: message! };
}
