import { join } from 'node:path';
import { expect } from 'chai';
import { JIT_REMARK_FLAGS, JitRemarks } from '../../lib/explain/jit-remarks.js';
import type { Observation } from '../../lib/explain/remark.js';
import { chainOf } from '../../lib/il/origin.js';
import { streamGraphs } from '../../lib/node/read-inputs.js';
import { shortFunctionName } from '../../lib/vm/function-name.js';
import { corpusPath } from '../support/corpus.js';
import { makeFiles } from '../support/files.js';
import { describeWithOldSdk, describeWithSdk } from '../support/sdk.js';

const CASES = corpusPath('cases/explain');

async function observe(file: string, sdk: string, ...moreFlags: string[]): Promise<Observation[]> {
  const remarks = new JitRemarks();
  const graphs = streamGraphs([file], {
    sdk,
    jit: true,
    function: 'file:*',
    vmFlags: [...JIT_REMARK_FLAGS, ...moreFlags],
    onDiagnostic: ({ message }) => expect.fail(message),
    onOtherOutput: (line) => remarks.seeOutput(line),
  });
  for await (const { graph } of graphs) remarks.see(graph);
  return remarks.finish().filter(({ graphName }) => graphName.startsWith('file:'));
}

function outline({ reason, origin }: Observation): string {
  const places = chainOf(origin!).map(({ frame, line }) => `${shortFunctionName(frame.function)}:${line}`);
  return `${reason} ${places.join(' ')}`;
}

function findsTheCases(sdk: string): void {
  it('calls five receivers megamorphic, and neither four nor five arguments', async () => {
    const found = (await observe(join(CASES, 'receivers.dart'), sdk)).filter(
      ({ kind }) => kind === 'megamorphic',
    );
    expect(found.map(outline)).to.deep.equal(['many-receivers five:8']);
    expect(found[0]!.message).to.include('`area`').and.include('A, B, C, E, S');
  });

  it('puts a deoptimization on the line of the inlined function', async () => {
    const file = join(CASES, 'deopts.dart');
    const found = await observe(file, sdk);
    expect(found.map(outline)).to.include.members([
      'integer-out-of-range twice:18 flip:23',
      'other-kind-of-number twice:18 flip:23',
      'many-receivers mega:13',
    ]);
    const { origin, loopDepth, message } = found.find(({ reason }) => reason === 'integer-out-of-range')!;
    expect([origin!.frame.file, loopDepth]).to.deep.equal([file, 1]);
    expect(origin!.frame.checksum).to.match(/^[\da-f]{8}$/);
    expect(message).to.include('`flip` lost its optimized code once');
    expect(found.map((each) => each.message).join()).to.match(/`mega` lost its optimized code \d times/);
  });
}

describeWithOldSdk('the remarks of the JIT of Dart 2', findsTheCases);

describeWithSdk('the remarks of the JIT', (sdk) => {
  findsTheCases(sdk);

  it('keeps origins with other flags that print at run time', async () => {
    const found = await observe(join(CASES, 'deopts.dart'), sdk, '--trace-deoptimization-verbose');
    expect(found.map(outline)).to.include('integer-out-of-range twice:18 flip:23');
  });

  it('counts a failed field guard once, at the load that relied on it', async () => {
    const program = `class Box { Object held = 1; }
      @pragma('vm:never-inline') void spoil(Box box, int turn) { if (turn == 999) box.held = 'text'; }
      @pragma('vm:never-inline') int read(Box box, int turn) {
        final code = box.held.hashCode;
        spoil(box, turn);
        return code;
      }
      void main() { final box = Box(); for (var i = 0; i < 1000; i++) read(box, i); }`;
    const found = await observe(join(makeFiles({ 'a.dart': program }), 'a.dart'), sdk);
    const inRead = found.filter(({ graphName }) => graphName.endsWith('_read'));
    expect(inRead).to.have.length(1);
    expect(outline(inRead[0]!)).to.match(/^field-changed .*read:4$/);
    expect(inRead[0]!.message).to.include('once: `Box.held`');
  });

  it('gives advice on mixed numbers that removes the remark', async () => {
    const before = await observe(join(CASES, 'mixed-numbers.dart'), sdk);
    expect(before.filter(({ advice }) => advice !== undefined).map(outline)).to.deep.equal([
      'other-kind-of-number square:2',
      'other-kind-of-number twice:5',
    ]);
    const after = await observe(join(CASES, 'mixed-numbers-after.dart'), sdk);
    expect(after.filter(({ graphName }) => !graphName.endsWith('_main'))).to.deep.equal([]);
  });
});
