/* Runs the graph of a generated function on one of the inputs that the real VM was given. */
import { Random } from '../../../lib/common/random.js';
import type { FlowGraph } from '../../../lib/il/graph.js';
import { DartObject, type Datum } from '../../../lib/interpret/data.js';
import { Input } from '../../../lib/interpret/input.js';
import { type Run, run as runProgram } from '../../../lib/interpret/machine.js';
import { Program } from '../../../lib/interpret/program.js';
import { Setting } from '../../../lib/interpret/setting.js';
import { INPUTS, type Outcome } from './dart-programs.js';

/** Answers from a table, and throws on any other question. */
class FixedInput extends Input {
  constructor(
    setting: Setting,
    answers: Map<string, Datum>,
    private readonly view: { array: DartObject; memory: DartObject; start: number } | undefined,
  ) {
    super(Random.seeded(0), setting, answers);
  }

  override take(key: string): Datum {
    if (!this.answers.has(key)) throw new RangeError(`the input has no ${key}`);
    return this.answers.get(key)!;
  }

  override decide(): boolean {
    return false;
  }

  override place(array: DartObject) {
    return array === this.view?.array ? this.view : { memory: array, start: 0 };
  }
}

/** What the VM would print. Undefined when the graph calls something, hides an operation, or needs what the table lacks. */
export function interpret(graph: FlowGraph, name: string, index: number): Outcome | undefined {
  const given = INPUTS[index]!;
  const object = (id: string, className: string) => new DartObject(id, 'given', className);
  const [xs, bytes, list, data, p] = [
    object('xs', 'Int32List'),
    object('bytes', 'Uint8List'),
    object('list', '_GrowableList'),
    object('data', '_List'),
    object('p', 'Cell'),
  ];
  const q = given.qIsP ? p : object('q', 'Cell');
  const elements = (id: string, values: readonly (number | bigint)[]): [string, Datum][] => [
    [`${id}.length`, BigInt(values.length)],
    ...values.map((value, at): [string, Datum] => [`${id}[${at}]`, BigInt(value)]),
  ];
  const answers = new Map<string, Datum>([
    ...[given.a, given.b, given.d, xs, bytes, list, p, q].map((each, at): [string, Datum] => [
      `parameter ${at}`,
      each,
    ]),
    ...elements('xs', given.xs),
    ...elements('bytes', given.bytes),
    ...elements('data', given.list),
    ...Object.entries({
      'list.length': BigInt(given.list.length),
      'list.data': data,
      'p.n': given.p.n,
      'p.w': given.p.w,
      'p.next': given.nextIsQ ? q : null,
      'q.n': given.q.n,
      'q.w': given.q.w,
      'q.next': null,
      s0: given.s0,
      s1: given.s1,
    }),
  ]);
  const setting = new Setting([graph], { hasLargeSmis: true, namesClasses: true });
  const view =
    given.bytesOffset === null ? undefined : { array: bytes, memory: xs, start: given.bytesOffset };
  let run: Run;
  try {
    run = runProgram(new Program(graph, setting), new FixedInput(setting, answers, view), { fuel: 1e6 });
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  const [end] = run.events;
  const isGuessed = [...run.assumptions.values()].some((hidden) => /negated|operation/.test(hidden));
  if (run.ending === 'is stuck' || isGuessed || end?.action.startsWith('calls')) return undefined;
  if (end === undefined) return { function: name, input: index, result: `${run.ending} ${run.detail}` };
  const changes = new Map(end.changes.map((change) => change.split(' = ') as [string, string]));
  const finalBytes = (id: string, initial: Uint8Array) =>
    initial.map((byte, at) => Number(changes.get(`byte ${at} of ${id}`) ?? byte));
  const buffer = finalBytes('xs', new Uint8Array(Int32Array.from(given.xs).buffer));
  const final = (key: string): string => changes.get(key) ?? `${answers.get(key) as bigint}`;
  return {
    function: name,
    input: index,
    result: end.action.replace(/^returns |(?<=^throws) .*/, ''),
    xs: [...new Int32Array(buffer.buffer)],
    bytes: [
      ...(view === undefined
        ? finalBytes('bytes', Uint8Array.from(given.bytes))
        : buffer.subarray(view.start)),
    ],
    list: given.list.map((_, at) => final(`data[${at}]`)),
    pn: final('p.n'),
    qn: final(`${q.id}.n`),
    s0: final('s0'),
    s1: final('s1'),
  };
}
