import { BLOCK_KINDS } from '../formats/vm-json/read.js';
import type { AttributeValue } from '../il/attributes.js';
import type { Block } from '../il/block.js';
import type { CompileType } from '../il/compile-type.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';

const KIND_NAMES = new Map([...BLOCK_KINDS].map(([name, kind]) => [kind, name]));

/** An object from the JSON texts of its values, since `JSON.stringify` cannot write 64-bit integers. */
function object(fields: Record<string, string | number | false | undefined>): string {
  const stated = Object.entries(fields).filter(([, value]) => value !== undefined && value !== false);
  return `{${stated.map(([key, value]) => `${JSON.stringify(key)}:${value}`).join(',')}}`;
}

function array(items: readonly (string | number)[]): string | undefined {
  return items.length === 0 ? undefined : `[${items.join(',')}]`;
}

function typeJson(type: CompileType): string {
  const [c, t] = type.kind === 'printed' ? [undefined, type.name] : [type.className, type.typeName];
  return JSON.stringify({ c, t, n: type.nullable || undefined, s: type.canBeSentinel || undefined });
}

function datumJson(datum: AttributeValue): string {
  if (typeof datum !== 'object') return typeof datum === 'bigint' ? String(datum) : JSON.stringify(datum);
  if (!('kind' in datum)) return JSON.stringify(('name' in datum && datum.name) || 'slot');
  if (datum.kind === 'null') return 'null';
  if (datum.kind === 'int' || datum.kind === 'bool' || datum.kind === 'string') return datumJson(datum.value);
  return JSON.stringify('text' in datum ? datum.text : `Instance of ${datum.kind}`);
}

/**
 * Writes a graph as `--print-flow-graph-as-json` would, which drops much. It makes cases for readers of that
 * format, and lets a reduced input stay in it.
 */
export function writeVmJson(graph: FlowGraph): string {
  const descriptions = new Map<string, string>();

  function dataOf({ opcode, attributes, representation }: Instruction): string | undefined {
    const columns = Object.entries(opcode.spec.json ?? {});
    if (columns.length === 0) return undefined;
    const names = columns.map(([key]) => key);
    const data = columns.map(([, name]) => attributes[name]);
    if (opcode.classes.has('constant')) {
      names.push('representation');
      data.push(representation);
    }
    descriptions.set(opcode.name, JSON.stringify(names));
    const stated = data.includes(undefined) ? data.slice(0, data.indexOf(undefined)) : data;
    return array(stated.map((datum) => datumJson(datum!)));
  }

  function instructionJson(instruction: Instruction): string {
    const { result, type, comparison, inputs, successors } = instruction;
    return object({
      v: result?.kind === 'ssa' && result.id,
      T: type && typeJson(type),
      o: JSON.stringify(instruction.opcode.name),
      cc: comparison && instructionJson(comparison),
      i: !comparison && array(inputs.map(({ value }) => (value.kind === 'ssa' ? value.id : -1))),
      d: dataOf(instruction),
      s: array(successors.map((successor) => successor.id)),
    });
  }

  function blockJson(block: Block): string {
    const [tryBody, catches] = block.kind === 'try' ? block.entrySuccessors : [];
    return object({
      b: block.id,
      o: JSON.stringify(KIND_NAMES.get(block.kind === 'unchecked' ? 'normal' : block.kind) ?? 'UnknownEntry'),
      tryBody: tryBody?.id,
      catches: catches?.id,
      d: array(block.initialDefinitions.map(instructionJson)),
      is: array([...block.phis, ...block.body].map(instructionJson)) ?? '[]',
    });
  }

  const b = array(graph.blocks.map(blockJson));
  const desc = object(Object.fromEntries(descriptions));
  return `${object({ p: JSON.stringify(graph.pass), f: JSON.stringify(graph.name), b, desc })}\n`;
}
