import { type Block, type BlockKind, isJoinKind } from '../../il/block.js';
import type { Cursor } from './cursor.js';

const KIND_WORDS: Readonly<Record<BlockKind, string>> = {
  graph: 'graph',
  normal: 'function entry',
  unchecked: 'function entry',
  native: 'native function entry',
  osr: 'osr entry',
  catch: 'catch',
  try: 'try_entry',
  indirect: 'join indirect',
  join: 'join',
  target: 'target',
  unknown: 'unknown',
};

const KINDS_BY_WORDS = new Map<string, BlockKind>([
  ...Object.entries(KIND_WORDS).map(([kind, words]): [string, BlockKind] => [words, kind as BlockKind]),
  ['function entry', 'normal'],
  ['target catch', 'catch'],
]);

const TRY_INDEX = / (catch_try_idx|catch_try_index|try_idx) (-?\d{1,15})/g;
const TRY_EDGES = / try_body:\[B(\d{1,15})\] catches:\[B(\d{1,15})\]/y;
const ELIDED_PREDECESSORS = / ?(?:\.{3}|…)[^()]*\)/y;

/** Reads `B5[join try_idx 0]:26 pred(B1, B3)` and defines the block. Leaves the cursor after what it read. */
export function readHeaderStart(cursor: Cursor): Block | undefined {
  const start = cursor.at;
  const id = cursor.skip('B') ? cursor.natural() : undefined;
  const label = id !== undefined && cursor.skip('[') ? cursor.enclosed('[', ']') : undefined;
  if (id === undefined || label === undefined) {
    cursor.at = start;
    return undefined;
  }
  const { builder } = cursor;
  const plainKind = KINDS_BY_WORDS.get(label);
  const kind = plainKind ?? KINDS_BY_WORDS.get(label.replace(TRY_INDEX, '')) ?? 'unknown';
  const block = builder.defineBlock(id, kind, cursor.lineOffset + start);
  if (plainKind === undefined) {
    for (const [, key, index] of label.matchAll(TRY_INDEX)) {
      if (index !== '-1') block[key === 'try_idx' ? 'tryIndex' : 'catchTryIndex'] = Number(index) + 0;
    }
  }
  block.deoptId = cursor.deoptId();
  if (cursor.skip(' stack_depth=')) block.stackDepth = cursor.integer();
  const edges = cursor.sees(' try_body') ? cursor.match(TRY_EDGES) : undefined;
  if (edges !== undefined)
    block.entrySuccessors = [builder.block(Number(edges[1])), builder.block(Number(edges[2]))];
  if (cursor.skip(' pred(')) block.declaredPredecessors = readPredecessors(cursor);
  return block;
}

function readPredecessors(cursor: Cursor): Block[] | undefined {
  const predecessors: Block[] = [];
  do {
    const id = cursor.skip('B') ? cursor.natural() : undefined;
    if (id !== undefined) predecessors.push(cursor.builder.block(id));
  } while (cursor.skip(', '));
  if (cursor.skip(')')) return predecessors;
  // The rest of the list was cut by the VM, or else left out by hand.
  cursor.match(ELIDED_PREDECESSORS);
  return cursor.isCut ? predecessors : undefined;
}

function labelOf(block: Block): string {
  const { kind, tryIndex, catchTryIndex } = block;
  // A catch that follows the graph entry has no try block, and no spelling in today's syntax.
  if (kind === 'catch' && block.predecessors[0]?.kind === 'graph') {
    return `target catch try_idx ${tryIndex ?? -1} catch_try_idx ${catchTryIndex ?? -1}`;
  }
  const handles = catchTryIndex === undefined ? '' : ` catch_try_index ${catchTryIndex}`;
  return KIND_WORDS[kind] + handles + (tryIndex === undefined ? '' : ` try_idx ${tryIndex}`);
}

/** A block's header without its definitions, moves and environment: `B5[join]:26 pred(B1, B3)`. */
export function printHeaderStart(block: Block, withDeoptId: boolean): string {
  let text = `${block.name}[${labelOf(block)}]`;
  if (withDeoptId && block.deoptId !== undefined) text += `:${block.deoptId}`;
  if (block.stackDepth !== undefined) text += ` stack_depth=${block.stackDepth}`;
  const [body, handler] = block.kind === 'try' ? block.entrySuccessors : [];
  if (body !== undefined && handler !== undefined)
    text += ` try_body:[${body.name}] catches:[${handler.name}]`;
  if (!isJoinKind(block.kind)) return text;
  return `${text} pred(${(block.declaredPredecessors ?? block.predecessors).map(({ name }) => name).join(', ')})`;
}
