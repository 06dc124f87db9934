import { chmodSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { sourceOf } from '../../lib/diagnostics/source.js';
import { originsByOffset } from '../../lib/explain/code-origins.js';
import type { Profile, StackPlace } from '../../lib/explain/profile.js';
import { readVmText } from '../../lib/formats/vm-text/read.js';
import { FileError } from '../../lib/node/errors.js';
import { profileProgram } from '../../lib/node/profile/profile.js';
import { shortFunctionName } from '../../lib/vm/function-name.js';
import { makeFiles } from '../support/files.js';
import { onPath } from '../support/programs.js';
import { describeWith, describeWithOldSdk, describeWithSdk } from '../support/sdk.js';

const PROGRAM = `import 'dart:developer'; import 'dart:io'; import 'dart:isolate';
@pragma('vm:prefer-inline') int mix(int x) => ((x * x + 7) * x + 11) * x * x * x * x * x ^ x >> 7;
@pragma('vm:never-inline') int inlining(int n) {
  for (var i = n; i > 0; i--) n = mix(n);
  return n;
}
abstract class Step { double of(double x); }
class Slow implements Step { double of(double x) => 3 / (5 / (7 / (x + 1) + 1) + 1); }
class Quick implements Step { double of(double x) => x; }
@pragma('vm:never-inline') double frameless(List<Step> steps, int n) {
  var x = steps[0].of(1);
  for (var i = 0; i < n; i++) x = steps[1].of(x);
  return steps[0].of(x);
}
Object? kept;
@pragma('vm:never-inline') void allocating(int n) {
  for (var i = 0; i < n; i++) kept = List<Object?>.filled(40, null);
}
final siblings = <int Function(int)>[
  (n) { for (var i = n; i > 0; i--) n = n * n + 1; return n; },
  (n) { for (var i = n; i > 0; i--) n = n * n * n * n + i; return n; },
];
class Worker { int get _total => inlining(60000000); }
void work(SendPort port) => port.send(Worker()._total);
Future<void> main(List<String> args) async {
  final mode = args[0], path = args.last;
  if (mode == 'inlining') kept = inlining(60000000);
  if (mode == 'frameless') kept = frameless([Quick(), Slow()], 20000000);
  if (mode == 'allocating') allocating(8000000);
  if (mode == 'siblings') kept = siblings[args.length](150000000);
  if (mode == 'throw') throw 'out of luck';
  if (mode == 'exit') {
    File(path).writeAsStringSync('\${(await Service.getInfo()).serverUri}');
    final port = ReceivePort();
    await Isolate.spawn(work, port.sendPort);
    await port.first;
    kept = frameless([Quick(), Slow()], 20000000);
    exit(0);
  }
}
`;

/** The samples that have these places next to each other, each as `function:line` or `function`. */
function samplesAt({ stacks }: Profile, ...wanted: string[]): number {
  const spell = ({ function: name, line }: StackPlace): string =>
    [shortFunctionName(name), line ?? []].flat().join(':');
  return stacks
    .filter(({ places }) => `|${places.map(spell).join('|')}|`.includes(['', ...wanted, ''].join('|')))
    .reduce((sum, { count }) => sum + count, 0);
}

function shareAt(profile: Profile, ...wanted: string[]): number {
  return samplesAt(profile, ...wanted) / samplesAt(profile);
}

async function failureOf(profile: Promise<Profile>): Promise<string> {
  const error = await profile.catch((reason: unknown) => reason);
  expect(error).to.be.instanceOf(FileError);
  return JSON.stringify((error as FileError).diagnostic);
}

async function withVariable<Result>(
  name: string,
  value: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const old = process.env[name];
  process.env[name] = value;
  try {
    return await work();
  } finally {
    if (old === undefined) delete process.env[name];
    else process.env[name] = old;
  }
}

describe('profiles', () => {
  let folder: string;
  let file: string;
  before(() => {
    folder = makeFiles({
      'app.dart': PROGRAM,
      'bin/perf': '#!/bin/sh\necho Access is limited. >&2\nexit 255\n',
    });
    file = join(folder, 'app.dart');
  });

  it('charges a move and a slow path to the instruction that they serve', () => {
    const listing = [
      "Code for optimized function 'f' (RegularFunction) {",
      '        ;; B0',
      '        ;; B1',
      "        ;; Line 3 in 'f':",
      '  a;',
      '        ;; CheckStackOverflow:8(stack=0, loop=0)',
      '0x0    7604                   jna +6',
      '        ;; ParallelMove rax <- rbx',
      '0x2    4889d8                 movq rax,rbx',
      "        ;; Line 4 in 'f':",
      '  b;',
      '        ;; Return:10(v2)',
      '0x5    c3                     ret',
      '        ;; CheckStackOverflowSlowPath',
      '0x6    90                     nop',
      '0x7    ebf9                   jmp -5',
      '}',
      '',
    ];
    const originAt = originsByOffset(readVmText(sourceOf(listing.join('\n'))).graph!);
    expect([1, 2, 5, 6, 7].map((offset) => originAt(offset)?.line)).to.deep.equal([3, 4, 4, 3, 3]);
  });

  describeWith(onPath('perf'), 'perf on the PATH', 'by perf', () => {
    describeWithSdk('with Dart 3', (sdk) => {
      const run = (mode: string): Promise<Profile> => profileProgram(file, { sdk, programArguments: [mode] });

      it('spells out inlined calls, and leaves no file', async () => {
        const temporary = join(folder, 'temporary');
        mkdirSync(temporary);
        const profile = await withVariable('TMPDIR', temporary, () => run('inlining'));
        expect(shareAt(profile, 'mix:2', 'inlining:4', 'main:27')).to.be.above(0.5);
        expect(profile.stacks.flatMap(({ places }) => places.map((place) => place.file))).to.include(file);
        expect(readdirSync(temporary)).to.deep.equal([]);
      });

      it('finds the call of a function that has no frame', async () => {
        const profile = await run('frameless');
        expect(shareAt(profile, 'Slow.of:8', 'frameless:12', 'main:28')).to.be.above(0.5);
        expect(samplesAt(profile, 'Slow.of:8', 'main:28')).to.equal(0);
      });

      it('keeps a stub above the line that called it', async () => {
        const profile = await run('allocating');
        const inStubs = {
          ...profile,
          stacks: profile.stacks.filter(({ places }) => places[0]!.file === undefined),
        };
        expect(shareAt(inStubs, 'allocating:17', 'main:29')).to.be.above(0.5);
      });

      it('tells closures of one name apart', async () => {
        const { stacks } = await run('siblings');
        const [hottest] = stacks.toSorted((a, b) => b.count - a.count);
        expect(hottest!.places.find((place) => place.file === file)!.line).to.equal(21);
      });

      it('quotes a program that fails, and counts the samples of a short one', async () => {
        expect(await failureOf(run('throw')))
          .to.include('failed (exit code 255)')
          .and.include('out of luck');
        expect(await failureOf(run('idle'))).to.match(/too briefly to profile: \d+ samples?/);
      });

      it('names the way out when perf is missing or refuses', async () => {
        const failure = (): Promise<string> => failureOf(run('idle'));
        expect(await withVariable('PATH', folder, failure))
          .to.include('cannot run perf')
          .and.include('--profile --jit');
        chmodSync(join(folder, 'bin/perf'), 0o755);
        expect(await withVariable('PATH', join(folder, 'bin'), failure))
          .to.include('Access is limited.')
          .and.include('--profile --jit');
      });
    });
  });

  describeWithSdk("by the VM's sampler", (sdk) => {
    it('keeps the samples of each isolate up to a call of exit, over a private service', async () => {
      const report = join(folder, 'service.txt');
      const profile = await profileProgram(file, { sdk, jit: true, programArguments: ['exit', report] });
      expect(shareAt(profile, 'inlining', 'Worker.get__total', 'work')).to.be.above(0.1);
      expect(shareAt(profile, 'frameless')).to.be.above(0.1);
      const getter = profile.stacks
        .flatMap(({ places }) => places)
        .find((place) => place.function.includes('_total'))!;
      expect(getter.function).to.match(/^file:.*\/app\.dart_Worker_get__total@\d+$/);
      expect(getter.file).to.equal(file);
      expect(readFileSync(report, 'utf8')).to.match(/^http:\/\/127\.0\.0\.1:\d+\/[\w=-]{8,}\/$/);
    });

    it('quotes a program that throws or does not compile', async () => {
      const run = (path: string): Promise<Profile> =>
        profileProgram(path, { sdk, jit: true, programArguments: ['throw'] });
      expect(await failureOf(run(file))).to.include('out of luck');
      const broken = join(makeFiles({ 'a.dart': 'void main() { missing(); }' }), 'a.dart');
      expect(await failureOf(run(broken))).to.include('missing');
    });
  });

  describeWithOldSdk('by the sampler of Dart 2', (sdk) => {
    it('finds the hot function, and warns of the sampler', async () => {
      const profile = await profileProgram(file, { sdk, jit: true, programArguments: ['inlining'] });
      expect(shareAt(profile, 'inlining')).to.be.above(0.5);
      expect(profile.method).to.include('can lose');
    });
  });
});
