import { GRAPH_FACTS } from '../../il/facts.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Omission, Value } from '../../il/value.js';
import { choice, INTEGER, listOf, NAME, pairOf, STRING } from './codec.js';
import { extensionKey, KeyTable, key } from './keys.js';
import { VALUE } from './names.js';
import { FRAME } from './origin.js';

export const GRAPH_KEYS = new KeyTable<FlowGraph>({
  pass: extensionKey('pass', STRING),
  functionKind: extensionKey('function_kind', NAME),
  codeBytes: extensionKey('code_bytes', INTEGER),
  osrId: key('osr_id', INTEGER),
  llvmIndex: key('llvm_index', INTEGER),
});

export const FACTS = listOf(choice(GRAPH_FACTS.map((fact) => [fact, fact] as const)), 'a list of facts');

export const FRAMES = listOf(FRAME, 'a list of frames');

export const MISSING = listOf(STRING, 'a list of strings');

const OMISSIONS: { readonly [Why in Omission]: Why } = {
  constant: 'constant',
  materialization: 'materialization',
  cut: 'cut',
};

export const OMITTED = listOf(
  pairOf<Value, Omission>(
    'a value and why it is omitted, such as (v1 constant)',
    VALUE,
    choice(Object.entries(OMISSIONS)),
  ),
  'a list of omitted values',
);
