/* Adds to a generated graph what dumps show besides instructions: source positions and register allocation. */
import { instructionsOf } from '../../il/block.js';
import { eachUse, type FlowGraph } from '../../il/graph.js';
import { Environment, Instruction, Use } from '../../il/instruction.js';
import type { CodeLine } from '../../il/machine-code.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import type { Frame } from '../../il/origin.js';
import { type Omission, Value } from '../../il/value.js';
import type { Random } from '../../common/random.js';
import { anyLocation } from './atoms.js';
import { anyMoves } from './attributes.js';

/** Adds places in the source, as S-expression dumps have them. */
export function addSourcePositions(random: Random, graph: FlowGraph): void {
  const hasInlining = random.oneIn(3);
  for (const node of graph.blocks.flatMap((block) => [block, ...block.body])) {
    node.tokenPosition = random.maybe(3, () => random.pick([12, 0, -2, -7]));
    if (hasInlining && node.tokenPosition !== undefined) node.inliningId = random.below(3);
  }
}

/** Adds Dart lines, which the VM's own dialects do not have. */
export function addOrigins(random: Random, graph: FlowGraph): void {
  const own: Frame = { id: 0, function: graph.name, file: '/lib/a.dart', checksum: '0badf00d' };
  const frames = [own, { id: 2, function: 'dart:core_int_parse', caller: own, callLine: 21 }];
  for (const instruction of graph.blocks.flatMap(({ body }) => body)) {
    const [line, isInferred] = [
      random.maybe(2, () => 1 + random.below(99)),
      random.maybe(4, () => true as const),
    ];
    instruction.origin = random.maybe(2, () => ({ frame: random.pick(frames), line, isInferred }));
  }
}

function anyCode(random: Random): CodeLine[] {
  return random.some(2, () =>
    random.oneIn(4)
      ? { kind: 'comment', text: 'Enter frame' }
      : { kind: 'instruction', address: '0x7f01', bytes: '4889e5', text: 'movq rbp,rsp' },
  );
}

/** Adds what the register allocator leaves: positions, moves, locations, and sometimes machine code. */
export function addAllocation(random: Random, graph: FlowGraph): void {
  const hasCode = random.oneIn(4);
  let position = 0;
  for (const block of graph.blocks) {
    if (block !== graph.entry) block.moves = random.maybe(4, () => anyMoves(random));
    for (const node of [block, ...block.body]) {
      node.position = 2 * position++;
      if (hasCode) node.code = anyCode(random);
    }
  }
  if (hasCode && random.oneIn(2))
    graph.slowPaths = [{ kind: 'comment', text: 'slow path' }, ...anyCode(random)];
  eachUse(graph, (use, _, inEnvironment) => {
    if (inEnvironment && use.value.kind === 'ssa') use.location = anyLocation(random);
  });
  if (random.oneIn(3)) addDetachedMaterialization(random, graph);
}

/** An SSA name that the graph does not have. */
export function freshValue(graph: FlowGraph, omission?: Omission): Value {
  let id = 0;
  eachUse(graph, ({ value }) => (id = Math.max(id, value.id)));
  for (const { result } of graph.blocks.flatMap(instructionsOf)) id = Math.max(id, result?.id ?? 0);
  return Object.assign(new Value('ssa', id + 2), { omission });
}

/** The printer leaves the definition out, so a correct graph uses a value that it does not define. */
function addDetachedMaterialization(random: Random, graph: FlowGraph): void {
  const check = new Instruction(opcodeNamed('CheckStackOverflow'));
  check.environment = new Environment([new Use(freshValue(graph, 'materialization'))]);
  random.pick(graph.blocks.filter((block) => block.body.length > 0)).body.unshift(check);
}
