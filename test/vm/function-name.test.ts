import { expect } from 'chai';
import { splitGraphs } from '../../lib/dump/read.js';
import { divisionsOf, parseFunctionName, readingsOf } from '../../lib/vm/function-name.js';
import { lastWordOf } from '../../lib/vm/members.js';
import { corpusBytes, corpusFiles } from '../support/corpus.js';

const parts = ({ library, owner, path }) => [library, owner, path];

describe("the readings of a function's name", () => {
  const likeliest = {
    'dart:js_interop_JSArray_add': ['dart:js_interop', 'JSArray', 'add'],
    'dart:js_interop_unsafe__Box@12_get_x': ['dart:js_interop_unsafe', '_Box', 'get_x'],
    'dart:core_int_parse': ['dart:core', 'int', 'parse'],
    'file:///a/.dart_tool/b.dart_A_run': ['file:///a/.dart_tool/b.dart', 'A', 'run'],
    'package:a/a.dart__A&_B&C_run': ['package:a/a.dart', '_A&_B&C', 'run'],
    'package:a/a.dart:C:get:x': ['package:a/a.dart', 'C', 'get_x'],
    'dart:core_::_print': ['dart:core', '', 'print'],
  };
  for (const [name, expected] of Object.entries(likeliest)) {
    it(`begin with the right one for ${name}`, () => {
      expect(parts(parseFunctionName(name))).to.deep.equal(expected);
      expect(parts(readingsOf(name, undefined)[0]!)).to.deep.equal(expected);
    });
  }

  it('try each underscore as the end of the class', () => {
    expect(divisionsOf('a.dart_A__b_c').map(({ owner }) => owner)).to.deep.equal(['A', 'A__b', 'A_']);
  });

  it('begin with the one that is shown to people, for every function of a real program', () => {
    const pieces = ['dumps/dart-3.12.1/whole.txt.gz', ...corpusFiles('dumps/sexp-derived')].flatMap(
      (file) => splitGraphs(corpusBytes(file)).pieces,
    );
    expect(pieces).to.have.length.above(1500);
    expect(pieces.map(({ name, functionKind }) => parts(readingsOf(name, functionKind)[0]!))).to.deep.equal(
      pieces.map(({ name }) => parts(parseFunctionName(name))),
    );
  });

  it("drop a setter's `=` and not an operator's", () => {
    const names = ['List.length=', 'dart:core:List:set:length', 'num.<=', '[]=', 'Point.'];
    expect(names.map(lastWordOf)).to.deep.equal(['length', 'length', '<=', '[]=', 'new']);
  });
});
