import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import type { Piece } from '../../lib/input/piece.js';
import { splitGraphs } from '../../lib/dump/read.js';
import { repaysWorkers } from '../../lib/node/parallel/pool.js';
import { TaskQueue } from '../../lib/node/parallel/queue.js';
import { Repeats } from '../../lib/node/parallel/repeats.js';
import { type GraphReport, runTask, type TaskName } from '../../lib/node/parallel/tasks.js';
import { CLI, dartil, scratchFolder } from '../support/cli.js';
import { corpusFiles, corpusText } from '../support/corpus.js';

const PASSES = [
  'After CSE',
  'After LICM',
  'After Canonicalize',
  'After SelectRepresentations_Final',
  'After Canonicalize',
  'After UseTableDispatch',
  'After EliminateWriteBarriers',
  'After FinalizeGraph',
  'After ReorderBlocks',
  'Before AllocateRegisters',
  'After AllocateRegisters',
  'After GenerateCode',
  'After APassFromTheFuture',
  'After Inlining &lt;',
  'After DCE',
];

function framed(lines: string): string {
  const header = 'B0[graph]:0 {\n      v0 <- Constant(#null) T{Null?}\n}\nB1[function entry]:2\n';
  return `*** BEGIN CFG\nAfter CSE\n==== file:///a.dart_::_f (RegularFunction)\n${header}${lines}\n*** END CFG\n`;
}

/** Valid once materializations are detached, and invalid before. */
const DETACHED = framed('    CheckStackOverflow:8(stack=0, loop=0) env={ v9 }\n    DartReturn:10(v0)');
/** Invalid once representations are final, and valid before. */
const UNBOXED = framed('    v2 <- BinaryInt64Op(+ [tr], v0, v0) int64\n    DartReturn:10(v0)');
const UNKNOWN_OPCODE = framed('    v2 <- Teleport:4(v0)\n    DartReturn:10(v2)');
const INCOMPLETE = framed('    ...\n    DartReturn:10(v2)');

function underEveryPass(graph: string): string {
  return PASSES.map((pass) => graph.replace(/\n.*/, `\n${pass}`)).join('');
}

const faults = corpusFiles('faults').map(corpusText);
const textFaults = faults.filter((text) => text.startsWith('*** BEGIN CFG'));
const PLANTED = [UNBOXED, DETACHED, UNBOXED, UNKNOWN_OPCODE, INCOMPLETE, ...textFaults]
  .map(underEveryPass)
  .join('');
const REAL = corpusText('dumps/dart-3.12.1/aot-passes.txt.gz');

async function queued(task: TaskName, pieces: Piece[]) {
  const reports: GraphReport[] = [];
  const queue = new TaskQueue(task, {
    jobs: 1,
    onReport: (_, report) => reports.push(report),
  });
  await queue.run(
    (async function* () {
      for (let at = 0; at < pieces.length; at += 37) yield pieces.slice(at, at + 37);
    })(),
  );
  return reports;
}

/** Key order counts, since diagnostics are printed as JSON. */
function asText(reports: GraphReport[]): string[] {
  return reports.map((each) => JSON.stringify({ ...each, unknownOpcodes: [...(each.unknownOpcodes ?? [])] }));
}

describe('the queue, on repeated graphs', () => {
  for (const task of ['verify', 'roundtrip'] as const) {
    it(`gives what ${task} gives for each graph alone`, async () => {
      for (const dump of [PLANTED, PLANTED.replaceAll('\n', '\r\n'), REAL]) {
        const { pieces } = splitGraphs(dump);
        expect(asText(await queued(task, pieces))).to.deep.equal(
          asText(pieces.map((piece) => runTask(task, piece))),
        );
      }
    });
  }

  it('lets the pass change the verdict on one text', async () => {
    const verdicts = async (graph: string) => {
      const reports = await queued('verify', splitGraphs(underEveryPass(graph).repeat(2)).pieces);
      return reports
        .slice(PASSES.length)
        .map(({ verdict }) => (verdict === 'valid' ? '.' : 'X'))
        .join('');
    };
    expect(await verdicts(DETACHED)).to.equal('XX.X.X.......XX');
    expect(await verdicts(UNBOXED)).to.equal('...X.XXXXXXX...');
  });

  it('spares most graphs of a real dump, those with notes too', () => {
    const repeats = new Repeats();
    const { pieces } = splitGraphs(REAL);
    const originals = repeats.originalsOf(pieces);
    for (const original of new Set(originals)) original.report = runTask('verify', original.piece);
    const spared = pieces.flatMap((piece, index) =>
      originals[index]!.piece === piece ? [] : (repeats.reportOn(piece, originals[index]!) ?? []),
    );
    expect(spared.length).to.be.above(pieces.length * 0.6);
    expect(spared.some(({ diagnostics }) => diagnostics.length > 0)).to.equal(true);
  });

  it('hands over what came before a failure, and then throws it', async () => {
    const [first, second, third] = splitGraphs(PLANTED).pieces;
    const broken = { ...second!, format: 'none' } as unknown as Piece;
    const taken: Piece[] = [];
    const queue = new TaskQueue('verify', { onReport: (piece) => taken.push(piece) });
    const batches = (async function* () {
      yield [first!, broken, third!];
    })();
    expect(await queue.run(batches).catch((error: unknown) => error)).to.be.instanceOf(TypeError);
    expect(taken).to.deep.equal([first]);
  });
});

describe('the queue, on several threads', () => {
  const folder = scratchFolder();
  const logged = PLANTED.replace(/^/gm, 'I/flutter ( 4242): ');
  const inputs = ['first.txt', 'missing.txt', 'folder', 'second.txt'];
  before(() => {
    writeFileSync(join(folder, 'first.txt'), REAL + PLANTED.repeat(4));
    writeFileSync(join(folder, 'second.txt'), PLANTED);
    mkdirSync(join(folder, 'folder'));
    const files = [...faults, logged, corpusText('dumps/dart-3.12.1/aot.jsonl'), 'no graph'];
    files.forEach((text, index) => writeFileSync(join(folder, 'folder', `${index}.txt`), text));
  });

  for (const args of [['verify', '--notes'], ['verify', '--json'], ['roundtrip']]) {
    it(`prints for ${args.join(' ')} what one thread prints`, () => {
      const [one, three] = ['1', '3'].map((jobs) =>
        dartil([...args, ...inputs, '--jobs', jobs], { cwd: folder }),
      );
      expect(three).to.deep.equal(one);
      expect(one!.status).to.equal(2);
      expect(one!.stdout + one!.stderr)
        .to.include('use-not-dominated')
        .and.include('missing.txt');
    });
  }

  it('starts workers only for a large input, and only as many as --jobs allows', () => {
    const spy = 'data:text/javascript,process.on("worker", () => console.log("a worker starts"))';
    const env = { NODE_OPTIONS: `--import=${encodeURI(spy)}` };
    const workers = (...args: string[]) =>
      dartil(['verify', ...args], { cwd: folder, env }).stdout.split('a worker starts').length - 1;
    expect(workers('second.txt', '--jobs', '8')).to.equal(0);
    expect(workers('first.txt', '--jobs', '1')).to.equal(0);
    expect(workers('first.txt', '--jobs', '2')).to.equal(1);
  });

  it('expects workers to pay only when seconds of work are left, and not on the evidence of a cold start', () => {
    expect(repaysWorkers(2000, 5)).to.equal(true);
    expect(repaysWorkers(2000, 0.5)).to.equal(false);
    expect(repaysWorkers(300, 50)).to.equal(false);
  });

  it('reports a worker that fails before it has a task', () => {
    // Repeats start the workers, and give them nothing to do.
    const graph = corpusText('pastes/clean.txt');
    const repeats = graph.repeat(Math.ceil(6e6 / graph.length));
    writeFileSync(join(folder, 'late.txt'), `${repeats}${'no graph yet\n'.repeat(5e5)}${PLANTED}`);
    writeFileSync(
      join(folder, 'fail.cjs'),
      "if (!require('worker_threads').isMainThread) throw Error('no start');",
    );
    const env = { NODE_OPTIONS: '--require ./fail.cjs' };
    const { status, stderr } = dartil(['verify', 'late.txt', '--jobs', '2'], { cwd: folder, env });
    expect([status, stderr.includes('no start')]).to.deep.equal([2, true]);
  });

  it('reports a fault while the pipe is still open', async () => {
    const child = spawn(process.execPath, [CLI, 'verify', '-', '--jobs', '2'], {
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    try {
      // A graph is known to be over when the next line is not its disassembly.
      child.stdin.write(`${REAL}${DETACHED}more to come\n`);
      const [report] = await once(child.stdout, 'data');
      expect(String(report)).to.include('undefined-value');
    } finally {
      child.stdin.end();
    }
    expect(await once(child, 'exit')).to.deep.equal([1, null]);
  });

  it('refuses a count of threads that makes no sense', () => {
    const { status, stderr } = dartil(['verify', '-', '--jobs', '0']);
    expect([status, stderr.split('\n')[0]]).to.deep.equal([
      2,
      'error: --jobs needs a whole number from 1 to 64, not 0',
    ]);
  });
});
