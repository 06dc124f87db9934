import { expect } from 'chai';
import fc from 'fast-check';
import { canonicalNames } from '../../grammar/canonical-name.js';
import { runGrammar } from '../../grammar/run.js';
import { type CanonicalName, type NameKind, parseCanonicalName } from '../../lib/il/canonical-name.js';

/** The inverse of `parseCanonicalName`. */
function canonicalNameText({ library, className, members }: CanonicalName, kind: NameKind): string {
  const separator = kind === 'field' ? '.' : ':';
  const steps = members.map(({ prefixes, name }) => separator + [...prefixes, name].join(':'));
  return `${library}:${className}${steps.join('')}`;
}

function partsOf(text: string, kind: NameKind) {
  const name = parseCanonicalName(text, kind);
  if ('problem' in name) return name.problem;
  return [
    name.library,
    name.className,
    ...name.members.map(({ prefixes, name }) => [...prefixes, name].join(' ')),
  ].join('|');
}

describe('canonical names', () => {
  const cases: [NameKind, string, string][] = [
    ['class', 'dart:core:Object', 'dart:core|Object'],
    ['class', ':dynamic', '|dynamic'],
    ['field', 'package:a/a.dart:.count', 'package:a/a.dart||count'],
    ['field', 'dart:math:Point.x', 'dart:math|Point|x'],
    ['function', 'dart:core::print:print', 'dart:core||print|print'],
    ['function', 'dart:core:_List:[]=', 'dart:core|_List|[]='],
    ['function', 'package:a/a.dart:C:dyn:set:x', 'package:a/a.dart|C|dyn set x'],
    ['function', 'package:a/a.dart::init:x', 'package:a/a.dart||init x'],
    ['function', 'package:a/a.dart:C:C.', 'package:a/a.dart|C|C.'],
    ['function', 'a:b:Map:get', 'a:b|Map|get'],
    ['function', 'a:b:Map:get:<anonymous closure>', 'a:b|Map|get|<anonymous closure>'],
    ['function', 'hello.dart::main::async_op', 'hello.dart||main|:async_op'],
    ['function', 'file:///C:/x/a.dart:C:get:x', 'file:///C:/x/a.dart|C|get x'],
    ['function', 'print', 'it has no colon'],
    ['function', '::print', 'its library is empty'],
    ['function', 'dart:core:Object', 'it names no function after the class'],
    ['function', 'dart:core:Object:get:', 'nothing follows a colon'],
    ['field', 'dart:math:Point.', 'nothing follows the period'],
    ['field', 'dart:math:Point:x', 'it names a function'],
    ['class', 'dart:core::print', 'it names a function'],
  ];
  for (const [kind, text, expected] of cases) {
    it(`takes the ${kind} ${text}: ${expected}`, () => {
      expect(partsOf(text, kind)).to.equal(expected);
    });
  }

  it('are read as the grammar defines them, and written back', () => {
    const part = fc.constantFrom(':', ':', '.', 'a', 'a:b:', 'x.dart', 'get', 'dyn:', '<anonymous closure>');
    const kinds = fc.constantFrom<NameKind>('class', 'field', 'function');
    const agree = fc.property(fc.array(part, { maxLength: 8 }), kinds, (parts, kind) => {
      const text = parts.join('');
      const defined = runGrammar(canonicalNames[kind], text);
      const name = parseCanonicalName(text, kind);
      expect('problem' in name ? undefined : name).to.deep.equal(
        'value' in defined ? defined.value : undefined,
      );
      if (!('problem' in name)) expect(canonicalNameText(name, kind)).to.equal(text);
    });
    fc.assert(agree, { seed: 20, numRuns: 5000 });
  });
});
