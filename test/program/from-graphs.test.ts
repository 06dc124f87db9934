import { expect } from 'chai';
import { findFunctions } from '../../lib/program/find.js';
import { programFromGraphs } from '../../lib/program/from-graphs.js';
import { computeReachability } from '../../lib/program/reach.js';
import { spellingKey } from '../../lib/vm/spelling.js';
import { summarizeReachability } from '../../lib/program/summary.js';
import { explainReachability } from '../../lib/program/why.js';
import { corpusText } from '../support/corpus.js';
import { allocate, call, graphsOf, LIBRARY, reachFrom, send, sexp, text, tourTrace } from './support.js';

const reach = (...graphs: string[]) => computeReachability(programFromGraphs(graphsOf(graphs.join(''))));
const dropped = (...graphs: string[]) =>
  summarizeReachability(reach(...graphs)).dropped.map((name) => name.slice(LIBRARY.length + 1));

describe('reachability from S-expressions', () => {
  it('follows static calls by exact name, and lists callees with no graph', () => {
    const result = reach(
      sexp(':main', call('A:f') + call(':gone')),
      sexp('A:f'),
      sexp('B:f'),
      sexp(':gone2'),
    );
    expect(summarizeReachability(result)).to.deep.include({
      dropped: [`${LIBRARY}:B:f`, `${LIBRARY}::gone2`],
      missing: [{ callee: `${LIBRARY}::gone`, callers: [`${LIBRARY}::main`] }],
    });
  });

  it('needs the class allocated and the selector sent', () => {
    const main = sexp(':main', allocate('A') + send('run'));
    expect(dropped(main, sexp('A:run'), sexp('A:idle'), sexp('B:run'))).to.deep.equal(['A:idle', 'B:run']);
  });

  it('keeps the toString that an interpolation runs', () => {
    const droppedAfter = (body: string) => dropped(sexp(':main', allocate('A') + body), sexp('A:toString'));
    expect([droppedAfter(''), droppedAfter('(StringInterpolate v2)')]).to.deep.equal([['A:toString'], []]);
  });

  it('keeps a method that an allocated class may inherit, as a guess', () => {
    const result = reach(sexp(':main', allocate('Sub') + send('run')), sexp('Base:run'));
    const step = explainReachability(result, findFunctions(result.program, 'Base.run')[0]!).at(-1);
    expect(step).to.deep.include({
      isGuess: true,
      allocation: { class: `${LIBRARY}:Sub`, by: `${LIBRARY}::main` },
    });
  });

  it('names a class id by its constructor, unless that is an inlined class’s superclass', () => {
    const construct = (position) =>
      `(def v3 (AllocateObject (Class 900) { token_pos 5 }))
       (StaticCall v3 { args_len 1, token_pos ${position}, function (Function $:A:A.) })${send('run')}`;
    const methods = [sexp('A:run'), sexp('B:run')];
    expect(dropped(sexp(':main', construct(5)), ...methods)).to.deep.equal(['B:run']);
    expect(dropped(sexp(':main', construct(70)), ...methods)).to.deep.equal([]);
  });

  it('goes from x to the getter and on to call', () => {
    const main = sexp(':main', allocate('A') + allocate('F', 901) + send('x'));
    expect(dropped(main, sexp('A:get:x'), sexp('A:set:x'), sexp('F:call'))).to.deep.equal(['A:set:x']);
    expect(dropped(main, sexp('A:x'), sexp('F:call'))).to.deep.equal(['F:call']);
  });

  it('tears off x for get:x, and not for x', () => {
    const methods = [sexp('A:x'), sexp('A:x:x')];
    expect(dropped(sexp(':main', allocate('A') + send('get:x')), ...methods)).to.deep.equal([]);
    expect(dropped(sexp(':main', allocate('A') + send('x')), ...methods)).to.deep.equal(['A:x:x']);
  });

  it('leads from a forwarder to its method, and from a dynamic send to noSuchMethod', () => {
    const methods = [sexp('A:dyn:x'), sexp('A:x'), sexp('A:noSuchMethod')];
    expect(dropped(sexp(':main', allocate('A') + send('dyn:x')), ...methods)).to.deep.equal([]);
    expect(dropped(sexp(':main', call('A:dyn:x')), ...methods)).to.deep.equal(['A:noSuchMethod']);
    expect(dropped(sexp(':main', allocate('A') + send('x')), ...methods)).to.have.members([
      'A:dyn:x',
      'A:noSuchMethod',
    ]);
  });

  it('counts ICData targets as calls', () => {
    const cached = send(
      'run',
      'interface_target v0, ic_data (ICData (900 { count 1, target (Function $:A:run) }))',
    );
    expect(dropped(sexp(':main', cached), sexp('A:run'), sexp('B:run'))).to.deep.equal(['B:run']);
  });

  it('follows closures, initializers and what constants hold', () => {
    const main = sexp(
      ':main',
      `(AllocateObject (Class 44) { closure_function (Function $::main:local) })
       (LoadField v2 (Slot 8 { kind DartField, field (Field $:A.lazy) }) { calls_initializer true })${send('run')}`,
      `(def v5 (ImmutableList v6))
       (def v6 (Instance 900 (Fields { f (Closure (Function $::f:f)) }) { class (Class 900 { name $:A }) }))`,
    );
    const others = [':main:local', ':main:other', 'A:init:lazy', 'B:init:lazy', ':f:f', 'A:run', 'B:run'];
    expect(dropped(main, ...others.map((name) => sexp(name)))).to.deep.equal([
      ':main:other',
      'B:init:lazy',
      'B:run',
    ]);
  });

  it('keeps what an instruction that has lost its operand may mean', () => {
    const main = sexp(':main', `${allocate('A')}(LoadStaticField)(DispatchTableCall v2 v2 { args_len 1 })`);
    expect(dropped(main, sexp(':init:x'), sexp('A:any'), sexp(':f'))).to.deep.equal([':f']);
  });
});

describe('reachability from text', () => {
  it('keeps every candidate of a member, and counts the guesses', () => {
    const main = text('::_main', ['StaticCall:4( do_it<0> )', 'StaticCall:6( only<0> )']);
    const result = reach(main, text('My_Class_do_it'), text('::_do_it'), text('A_only'), text('::_undo_it'));
    expect(summarizeReachability(result).dropped).to.deep.equal([`${LIBRARY}_::_undo_it`]);
    expect(summarizeReachability(result).counts).to.include({
      edges: 3,
      guessedEdges: 2,
      guessedFunctions: 2,
    });
  });

  it('takes the only function of a name for a guess when the dump lacks other callees', () => {
    const guesses = (...calls: string[]) => {
      const main = text(
        '::_main',
        calls.map((name) => `StaticCall:4( ${name}<0> )`),
      );
      return summarizeReachability(reach(main, text('::_parse'))).counts.guessedFunctions;
    };
    expect([guesses('parse'), guesses('parse', 'print')]).to.deep.equal([0, 1]);
  });

  it('tells private names apart by their keys, and getters from methods by their kind', () => {
    const main = text('::_main', ['StaticCall:4( _f@1<0> )', 'StaticCall:6( x<0> )']);
    const getter = text('A_get_x', [], [], 'GetterFunction');
    expect(dropped(main, text('::__f@1'), text('A__f@2'), getter, text('B_x'))).to.deep.equal([
      'A__f@2',
      'A_get_x',
    ]);
  });

  it('takes a closure to be the function’s own, until there are more than it declares', () => {
    const closure = "Function '<anonymous closure>': static.";
    const closures = ['main', 'inlined'].map((name) =>
      text(`::_${name}_<anonymous closure>`, [], [], 'ClosureFunction'),
    );
    expect(dropped(text('::_main', [], [closure]), ...closures)).to.have.length(1);
    expect(dropped(text('::_main', [], [closure, closure]), ...closures)).to.deep.equal([]);
  });

  it('keeps the tear-offs that an opaque constant may hold', () => {
    const tearOff = text('::_f_f', [], [], 'ImplicitClosureFunction');
    expect(dropped(text('::_main', [], ['_ImmutableList len:2']), tearOff)).to.deep.equal([]);
    expect(dropped(text('::_main', [], ['_ImmutableList len:0', 'Type: int']), tearOff)).to.have.length(1);
  });

  it('follows an FFI callback', () => {
    const main = text('::_main', [], ["Function '_FfiCallbackf': static ffi-trampoline-function."]);
    const trampoline = text('::__FfiCallbackf', [], [], 'FfiTrampoline').replace(LIBRARY, 'dart:ffi');
    expect(dropped(main, trampoline, text('::_f'), text('::_g'))).to.deep.equal(['::_g']);
    expect(dropped(text('::_main', [], ['Instance of Function']), trampoline)).to.deep.equal([]);
  });

  it('keeps everything when a live graph is incomplete', () => {
    expect(dropped(text('::_main', ['...']), text('::_f'))).to.deep.equal([]);
  });

  it('sizes functions by their machine code', () => {
    const program = programFromGraphs(
      graphsOf(corpusText('dumps/dart-3.12.1/aot-disassembly.txt.gz'), 'last'),
    );
    expect(findFunctions(program, 'Circle.area')[0]!.bytes).to.equal(26);
  });

  describe('on a whole program', () => {
    let program;
    before(() => {
      program = programFromGraphs(graphsOf(corpusText('dumps/dart-3.12.1/whole.txt.gz'), 'last'));
    });

    it('drops nothing that the trace reaches from main', () => {
      const { reachable, dropped: gone } = summarizeReachability(computeReachability(program));
      const kept = new Set(reachable.map(spellingKey));
      const traced = summarizeReachability(reachFrom(tourTrace(), 'main')).reachable;
      expect(traced).to.have.length(571);
      expect(traced.filter((name) => !kept.has(spellingKey(name)))).to.deep.equal([]);
      expect(gone.length).to.be.above(400);
    });

    it('starts at other roots', () => {
      expect(summarizeReachability(reachFrom(program, 'tourBoundsCheck')).reachable).to.have.length(1);
      expect(summarizeReachability(reachFrom(program, 'tourTryCatch')).dropped).to.include(
        'app:///tour.dart_::_tourSwitch',
      );
    });
  });

  it('reads the callees of a JSON dump', () => {
    const program = programFromGraphs(graphsOf(corpusText('dumps/dart-3.12.1/aot.jsonl')));
    const live = summarizeReachability(computeReachability(program)).reachable.join();
    for (const name of ['tourSwitch', 'Circle_get_area', 'tourClosure_<anonymous'])
      expect(live).to.include(name);
    expect(summarizeReachability(reachFrom(program, 'tourBoundsCheck')).reachable).to.have.length(1);
  });
});
