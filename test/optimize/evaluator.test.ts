import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { BUILT_IN_PASSES } from '../../lib/optimize/passes.js';
import { optimizeGraph } from '../../lib/optimize/pipeline.js';
import { scratchFolder } from '../support/cli.js';
import { corpusGraph, corpusPath } from '../support/corpus.js';
import { describeWithSdk } from '../support/sdk.js';
import { evaluate } from './support/evaluator.js';
import { DartObject, type Datum, World } from './support/world.js';

/** An integer, the `x` and `y` of a Point, or the elements of an Int32List. */
type Argument = bigint | { x: bigint; y: bigint } | bigint[];

const HUGE = 2n ** 62n + 12345n;
const LIST = [5n, -7n, 2n ** 31n - 1n, -(2n ** 31n), 9n];
const CALLS: [string, ...Argument[]][] = [
  ...[0n, 1n, 9n, 14n].map((n): [string, ...Argument[]] => ['tourNestedLoops', n, { x: 3n, y: 0n }]),
  ['tourNestedLoops', 12n, { x: 9000n, y: 0n }],
  ['tourNestedLoops', 10n, { x: -HUGE, y: 0n }],
  ['tourRedundant', { x: 3n, y: 4n }, 5n, -11n],
  ['tourRedundant', { x: HUGE, y: 1n }, HUGE, HUGE],
  ...[-1n, 0n, 3n, 5n, 6n].map((count): [string, ...Argument[]] => ['tourBoundsCheck', LIST, count]),
];

function inDart(argument: Argument): string {
  if (typeof argument === 'bigint') return `${argument}`;
  return Array.isArray(argument)
    ? `Int32List.fromList([${argument.join()}])`
    : `Point(${argument.x}, ${argument.y})`;
}

function inWorld(argument: Argument, world: World): Datum {
  if (typeof argument === 'bigint') return argument;
  const made = new DartObject('argument', '');
  if (Array.isArray(argument)) {
    world.store('argument.length', BigInt(argument.length));
    argument.forEach((element, index) => world.storeElement(made, BigInt(index), '_Int32List', element));
  } else {
    for (const [slot, value] of Object.entries(argument)) world.store(`argument.${slot}`, value);
  }
  return made;
}

describeWithSdk('the evaluator', (sdk) => {
  it('gives what Dart gives, before and after optimizing', () => {
    const driver = join(scratchFolder(), 'driver.dart');
    const calls = CALLS.map(
      ([name, ...rest]) =>
        `try { print(${name}(${rest.map(inDart).join()})); } on RangeError { print('RangeError'); }`,
    );
    const tour = pathToFileURL(corpusPath('programs/tour.dart'));
    writeFileSync(
      driver,
      `import 'dart:typed_data';\nimport '${tour.href}';\nvoid main() {\n${calls.join('\n')}\n}\n`,
    );
    const expected = execFileSync(join(sdk, 'bin', 'dart'), [driver], { encoding: 'utf8' })
      .trim()
      .split(/\r?\n/);
    expect(expected).to.include('RangeError');

    for (const pass of ['SelectRepresentations', 'last']) {
      const read = (name: string) =>
        corpusGraph('dumps/dart-3.12.1/aot-passes.txt.gz', { function: [name], pass });
      const graphs = new Map([...new Set(CALLS.map(([name]) => name))].map((name) => [name, read(name)]));
      for (const passes of [[], BUILT_IN_PASSES]) {
        const actual = CALLS.map(([name, ...rest]) => {
          const { graph } = optimizeGraph(graphs.get(name)!, passes);
          const world = new World(0, graph);
          return evaluate(
            graph,
            world,
            rest.map((argument) => inWorld(argument, world)),
            10_000,
          ).detail;
        });
        expect(actual, pass).to.deep.equal(expected);
      }
    }
  });
});
