import type { Block } from '../../il/block.js';
import type { Node } from '../../il/instruction.js';
import type { CodeLine } from '../../il/machine-code.js';
import { stringNode } from '../../sexp/tree.js';
import { MOVES } from './attributes.js';
import { FLAG, INTEGER, listOf, STRING, tuple } from './codec.js';
import { extensionKey, type Keys, KeyTable, key } from './keys.js';
import { BLOCK } from './names.js';
import { ORIGIN } from './origin.js';
import { ENVIRONMENT } from './uses.js';

function stringsOf(line: CodeLine): string[] {
  if (line.kind === 'instruction') return [line.address, line.bytes, line.text];
  return line.kind === 'source' ? [line.text, line.quotation] : [line.text];
}

export const CODE_LINE = tuple<CodeLine>(
  'machine code: ("address" "bytes" "text") or ("comment")',
  (operands) => {
    const [first, second, text] = [
      operands.take(STRING),
      operands.takeIfAny(STRING),
      operands.takeIfAny(STRING),
    ];
    if (second === undefined) return { kind: 'comment', text: first };
    if (text === undefined) return { kind: 'source', text: first, quotation: second };
    return { kind: 'instruction', address: first, bytes: second, text };
  },
  (line) => stringsOf(line).map((text) => stringNode(text)),
);

const COMMON: Keys<Node> = {
  position: extensionKey('position', INTEGER, { olderName: 'lifetime_position' }),
  deoptId: key('deopt_id', INTEGER, { vmNone: -1 }),
  environment: key('env', ENVIRONMENT),
  tokenPosition: key('token_pos', INTEGER, { vmNone: -1 }),
  inliningId: key('inlining_id', INTEGER),
  origin: extensionKey('origin', ORIGIN),
  isCut: extensionKey('is_cut', FLAG, { default: false }),
  trailer: extensionKey('trailer', STRING),
  code: extensionKey<readonly CodeLine[]>('machine_code', listOf(CODE_LINE, 'a list of machine code')),
};

/** The keys that instructions share with blocks. */
export const NODE_KEYS = new KeyTable<Node>(COMMON);

export const BLOCKS = listOf(BLOCK, 'a list of blocks');

/** All of a block's keys but its kind and its successors. B0's stand on the FlowGraph. */
export const BLOCK_KEYS = new KeyTable<Block>({
  ...COMMON,
  tryIndex: key('try_index', INTEGER, { vmNone: -1 }),
  declaredPredecessors: key('predecessors', BLOCKS),
  catchTryIndex: extensionKey('catch_try_index', INTEGER),
  stackDepth: extensionKey('stack_depth', INTEGER),
  moves: extensionKey('moves', MOVES),
  hasEmptyBraces: extensionKey('empty_braces', FLAG, { default: false }),
});
