/* Gives each byte of a function's machine code the origin that its time is charged to. */
import { type Listing, listingOf } from '../annotate/hidden/listing.js';
import { countLeading } from '../common/search.js';
import type { Block } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Origin } from '../il/origin.js';

/** The code from `start` to the next stretch. */
interface Stretch {
  readonly start: number;
  readonly origin: Origin | undefined;
}

/** The branches of x64, ARM and RISC-V. Calls are left out: they are not yet linked, and seem to lead to themselves. */
const JUMP =
  /^(?:j(?!al)[a-z]*|[ct]bn?z[wx]?|b\.?(?:eq|ne|cs|cc|mi|pl|vs|vc|hi|hs|lo|ls|ge|lt|gt|le)?[uz]?) (?:.*[ ,])?([-+]?\d+|0x[\da-f]+)$/;

/** The address that a jump leads to, whether the listing gives that or the distance. */
export function jumpTargetOf({ address, text }: Listing[number]): number | undefined {
  const operand = JUMP.exec(text.trim())?.[1];
  return operand === undefined
    ? undefined
    : Number(operand) + (operand.startsWith('0x') ? 0 : Number(address));
}

/** The origin of a block's header, and then that of each of its instructions. */
function originsIn({ body }: Block): (Origin | undefined)[] {
  const own = body.map(({ origin }) => (origin?.line === undefined ? undefined : origin));
  let before = own.find((origin) => origin !== undefined);
  const first = before;
  return [
    first,
    ...body.map(({ opcode }, index) => {
      // A move prepares the operands of what follows it.
      const served = /Move|PushArgument/.test(opcode.name)
        ? own.slice(index).find((origin) => origin !== undefined)
        : undefined;
      before = own[index] ?? before;
      return own[index] ?? served ?? before;
    }),
  ];
}

/** `graph` has its disassembly, with relative addresses, and its origins. Undefined is for a block with no line. */
export function originsByOffset(graph: FlowGraph): (offset: number) => Origin | undefined {
  const stretches: Stretch[] = [];
  const slowStart = Number(listingOf({ code: graph.slowPaths })[0]?.address ?? Infinity);
  for (const block of graph.blocks) {
    const origins = originsIn(block);
    for (const [index, node] of [block, ...block.body].entries()) {
      for (const line of listingOf(node)) {
        const [start, origin] = [Number(line.address), origins[index]];
        stretches.push({ start, origin });
        // A slow path serves the instruction that jumps to it.
        const target = jumpTargetOf(line) ?? -1;
        if (target >= slowStart) stretches.push({ start: target, origin });
      }
    }
  }
  stretches.unshift({ start: slowStart, origin: undefined });
  stretches.sort((a, b) => a.start - b.start);
  return (offset) => stretches[countLeading(stretches, ({ start }) => start <= offset) - 1]?.origin;
}
