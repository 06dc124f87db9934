/*
 * Reads what `perf record -o -` writes: the kernel's records, as `perf_event_open(2)` describes them. `perf script`
 * cannot serve, since it does not print a sample's copy of the stack.
 */

/** One thread at one moment, on x64. */
export interface PerfSample {
  readonly kind: 'sample';
  readonly process: number;
  readonly thread: number;
  readonly time: number;
  readonly ip: number;
  readonly sp: number;
  readonly bp: number;
  /** The memory from `sp` upward. */
  readonly stack: Buffer;
}

/** Code of a file that was mapped into a process. */
export interface PerfMapping {
  readonly kind: 'mapping';
  readonly process: number;
  readonly path: string;
  readonly start: number;
  readonly end: number;
  /** Where the file's first byte would be. */
  readonly base: number;
}

const STREAM_HEADER_SIZE = 16;
const RECORD = { sample: 9, mapping: 10, attributes: 64 };
/** The bits of `sample_type`, and of `sample_regs_user`. */
const FIELD = {
  ip: 0,
  thread: 1,
  time: 2,
  address: 3,
  chain: 5,
  id: 6,
  cpu: 7,
  period: 8,
  stream: 9,
  identifier: 16,
};
const REGISTER = { bp: 6, sp: 7, ip: 8 };

/** Which fields and which registers a sample has, as bit masks. */
interface Layout {
  readonly fields: number;
  readonly registers: number;
}

/** Exact for any address of a user's process. */
export function wordAt(bytes: Buffer, at: number): number {
  return bytes.readUInt32LE(at) + bytes.readUInt32LE(at + 4) * 2 ** 32;
}

function bitsBelow(mask: number, bit: number): number {
  return (mask % 2 ** bit).toString(2).replaceAll('0', '').length;
}

function sampleOf(record: Buffer, { fields, registers }: Layout): PerfSample | undefined {
  const sizeOf = (...bits: number[]): number => 8 * bits.filter((bit) => (fields >> bit) & 1).length;
  const threadAt = 8 + sizeOf(FIELD.identifier, FIELD.ip);
  const chainAt =
    threadAt +
    sizeOf(FIELD.thread, FIELD.time, FIELD.address, FIELD.id, FIELD.stream, FIELD.cpu, FIELD.period);
  const abiAt = chainAt + sizeOf(FIELD.chain) * (1 + wordAt(record, chainAt));
  if (wordAt(record, abiAt) === 0) return undefined;
  const register = (bit: number): number => wordAt(record, abiAt + 8 + 8 * bitsBelow(registers, bit));
  const stackAt = abiAt + 16 + 8 * bitsBelow(registers, 32);
  const room = wordAt(record, stackAt - 8);
  return {
    kind: 'sample',
    process: record.readUInt32LE(threadAt),
    thread: record.readUInt32LE(threadAt + 4),
    time: wordAt(record, threadAt + 8),
    ip: register(REGISTER.ip),
    sp: register(REGISTER.sp),
    bp: register(REGISTER.bp),
    stack: record.subarray(stackAt, stackAt + (room && wordAt(record, stackAt + room))),
  };
}

function mappingOf(record: Buffer): PerfMapping {
  const start = wordAt(record, 16);
  return {
    kind: 'mapping',
    process: record.readUInt32LE(8),
    path: record.toString('utf8', 72, record.indexOf(0, 72)),
    start,
    end: start + wordAt(record, 24),
    base: start - wordAt(record, 32),
  };
}

/** Each CPU has a buffer of its own, so the events are only roughly in the order of time. */
export async function* perfEvents(chunks: AsyncIterable<Buffer>): AsyncGenerator<PerfSample | PerfMapping> {
  let bytes = Buffer.alloc(0);
  let at = STREAM_HEADER_SIZE;
  let layout: Layout | undefined;
  for await (const chunk of chunks) {
    bytes = Buffer.concat([bytes, chunk]);
    while (at + 8 <= bytes.length) {
      const size = Math.max(8, bytes.readUInt16LE(at + 6));
      if (at + size > bytes.length) break;
      const record = bytes.subarray(at, at + size);
      [bytes, at] = [bytes.subarray(at + size), 0];
      const type = record.readUInt32LE(0);
      // Later attributes are those of an event that perf adds for itself, which takes no samples.
      if (type === RECORD.attributes)
        layout ??= { fields: record.readUInt32LE(8 + 24), registers: record.readUInt32LE(8 + 80) };
      if (type === RECORD.mapping) yield mappingOf(record);
      const sample = type === RECORD.sample && layout !== undefined ? sampleOf(record, layout) : undefined;
      if (sample !== undefined) yield sample;
    }
  }
}
