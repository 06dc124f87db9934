import { expect } from 'chai';
import { sourceOf } from '../../lib/diagnostics/source.js';
import { findFunctions } from '../../lib/program/find.js';
import { computeReachability } from '../../lib/program/reach.js';
import { computeRetention } from '../../lib/program/retained.js';
import { applyCodeSizes, readCodeSizes } from '../../lib/program/sizes.js';
import { spellingKey } from '../../lib/vm/spelling.js';
import { summarizeReachability } from '../../lib/program/summary.js';
import { readTrace } from '../../lib/program/trace.js';
import { explainReachability } from '../../lib/program/why.js';
import { corpusText } from '../support/corpus.js';
import { reachFrom, tourTrace } from './support.js';

const TOUR = 'app:///tour.dart';

describe('the precompiler trace', () => {
  const program = tourTrace();
  const everything = computeReachability(program);

  it('gives, from the roots alone, the functions that the VM compiled', () => {
    const { trace } = JSON.parse(corpusText('traces/precompiler-trace.json'));
    expect(trace.filter((event) => event === 'C')).to.have.length(1422);
    const { reachable, dropped, counts } = summarizeReachability(everything);
    expect([new Set(reachable).size, dropped.length, counts.guessedEdges]).to.deep.equal([1422, 0, 0]);
  });

  it('names the sender and the allocation of a dynamic step', () => {
    const chain = explainReachability(everything, findFunctions(program, 'Circle.area')[0]!);
    expect(chain.map((step) => step.function)).to.deep.equal(
      [':[tear-off] main', ':main', ':tourPolymorphic', 'Circle:get:area'].map((name) => `${TOUR}:${name}`),
    );
    expect(chain.at(-1)).to.deep.include({
      selector: 'get:area',
      sender: `${TOUR}::tourPolymorphic`,
      allocation: { class: `${TOUR}:Circle`, by: `${TOUR}::main` },
    });
  });

  it('needs both the selector and the class', () => {
    expect(summarizeReachability(reachFrom(program, 'tourPolymorphic')).dropped).to.include(
      `${TOUR}:Circle:get:area`,
    );
    expect(summarizeReachability(reachFrom(program, 'tourBoundsCheck')).reachable).to.deep.equal([
      `${TOUR}::tourBoundsCheck`,
    ]);
  });

  it('recovers the superclasses, which the VM lists only once', () => {
    const chain: string[] = [];
    let at = program.entities.find(({ name }) => name === 'dart:core:IndexError');
    for (; at !== undefined; at = at.edges[0]?.to) chain.push(at.name.slice('dart:core:'.length));
    expect(chain).to.deep.equal(['IndexError', 'ArgumentError', 'Error', 'Object']);
  });

  it('takes classes for a chain of superclasses only if it leads to Object', () => {
    const trace = {
      trace: ['R', 0, 1, 'E'],
      entities: ['C', 0, 1, 0, 'C', 0, 2, 0],
      strings: ['a', 'A', 'B'],
    };
    const { runtimeClasses } = readTrace(sourceOf(JSON.stringify(trace))).value!;
    expect(runtimeClasses.map(({ edges }) => edges.length)).to.deep.equal([0, 0]);
  });

  it('explains an initializer by its field', () => {
    const [initializer] = findFunctions(program, 'Platform.isWindows');
    expect(explainReachability(everything, initializer!).at(-1)!.reason).to.include(
      'initializes the field dart:io:Platform.isWindows',
    );
  });

  it('selects constructors and closures by the names that graphs give them, and a tear-off only as a last resort', () => {
    const found = (pattern) => findFunctions(program, pattern).map(({ name }) => name);
    expect(found('main')).to.deep.equal([`${TOUR}::main`]);
    expect(found('Directory.fromRawPath')).to.deep.equal(['dart:io:Directory:new Directory.fromRawPath']);
    expect(found('Platform.isWindows')).to.deep.equal(['dart:io:Platform:init:isWindows']);
    expect(found('_unsupportedPrint')).to.have.length(1);
    expect(found('tourClosure*')).to.have.length(2);
  });

  it('adds up the bytes that a function alone keeps alive', () => {
    const entries = [
      { l: TOUR, c: '', n: '[Optimized] tourPolymorphic', s: 100 },
      { l: TOUR, c: 'Circle', n: '[Optimized] get:area', s: 28 },
      { l: TOUR, c: 'Circle', n: '[Stub] Allocate Circle', s: 12 },
      { n: '[Stub] Type Test', s: 7 },
    ];
    const sized = tourTrace();
    expect(applyCodeSizes(sized, readCodeSizes(sourceOf(JSON.stringify(entries))).value!)).to.equal(2);
    const row = computeRetention(computeReachability(sized)).find((each) =>
      each.function.endsWith('Polymorphic'),
    );
    expect(row).to.include({ functions: 3, bytes: 128, keptBy: `${TOUR}::main` });
  });

  it('matches the spellings of one function', () => {
    for (const [traced, printed] of [
      ['dart:a:_B:[tear-off] _f@1', 'dart:a__B@1__f@1__f@1'],
      ['dart:a:B:new B..<anonymous closure @4>', 'dart:a_B_B._<anonymous closure>'],
      ['dart:core:_Closure:[invoke-field] dyn:call(2)', 'dart:core__Closure@01_dyn_call'],
      ['dart:a::f.<anonymous closure @no position>', 'dart:a_::_f_<anonymous closure>'],
      ['dart:a::f{body depth 2}', 'dart:a_::_f__sync_op_gen__sync_op'],
    ]) {
      expect(spellingKey(traced)).to.equal(spellingKey(printed));
    }
    expect(spellingKey('dart:a::[tear-off] f')).not.to.equal(spellingKey('dart:a_::_f'));
  });

  const strings = ['dart:a', 'A', 'f'];
  const entities = ['C', 0, 1, 0, 'S', 0, 2, 0];
  for (const [json, message] of [
    ['{"trace":["R",', 'JSON'],
    [{ trace: [] }, 'needs the arrays'],
    [{ trace: ['R', 'E'], entities: ['C', 0], strings }, '4 cells'],
    [{ trace: ['R', 'E'], entities: ['C', 0, 9, 0], strings }, 'entity 0 names no string'],
    [{ trace: ['R', 'E'], entities: ['S', 0, 2, 0], strings }, 'entity 0 has no class'],
    [{ trace: ['R', 7, 'E'], entities, strings }, 'trace[1] is not an entity'],
    [{ trace: ['R', 'C', 0, 'E'], entities, strings }, 'trace[2] is not a function'],
    [{ trace: ['R', 'S', 'length', 'E'], entities, strings }, 'trace[2]'],
    [{ trace: ['R', 1], entities, strings }, 'stops before its end'],
  ] as const) {
    it(`refuses a damaged trace: ${message}`, () => {
      const { error } = readTrace(sourceOf(typeof json === 'string' ? json : JSON.stringify(json)));
      expect(error?.message).to.include(message);
    });
  }
});

describe('what a function of a trace alone keeps alive', () => {
  it('has no tear-off, which may lie in a constant that others use too', () => {
    const retention = computeRetention(computeReachability(tourTrace()));
    const tearOffs = retention.filter((row) => row.function.includes('[tear-off] '));
    expect(tearOffs.length).to.be.above(10);
    expect(tearOffs.filter((row) => row.keptBy !== undefined)).to.deep.equal([]);
  });
});
