import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { RULES } from '../../lib/diagnostics/rules.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { CASES } from './cases.js';
import { DIAMOND, edit, graphOf } from './examples.js';

const verify = (example) => verifyGraph(typeof example === 'string' ? graphOf(example) : example());

describe('the rules', () => {
  for (const [rule, { severity }] of Object.entries(RULES)) {
    const { fails, passes } = CASES[rule];
    fails.forEach((example, at) => {
      it(`${rule}: example ${at + 1} trips it once, and no other`, () => {
        const { verdict, diagnostics } = verify(example);
        const tripped = diagnostics.filter((each) => each.severity === 'error' || each.rule === rule);
        expect(
          tripped.map((each) => each.rule),
          tripped.map((each) => each.message).join('\n'),
        ).to.deep.equal([rule]);
        expect(verdict).to.equal(severity === 'error' ? 'invalid' : rule === 'incomplete' ? rule : 'valid');
      });
    });
    passes.forEach((example, at) => {
      it(`${rule}: near miss ${at + 1} passes`, () => {
        const tripped = verify(example).diagnostics.filter(
          (each) => each.severity === 'error' || each.rule === rule,
        );
        expect(tripped.map((each) => each.message)).to.deep.equal([]);
      });
    });
  }

  it('are each in docs/rules.md, in the order of the table', () => {
    const page = readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8');
    const documented = [...page.matchAll(/^\| `([a-z][a-z-]+)` \|/gm)].map((match) => match[1]);
    expect(documented).to.deep.equal(Object.keys(RULES));
  });
});

describe('a diagnostic', () => {
  it('points at the use, and gives a path that avoids the definition', () => {
    const [diagnostic] = verify(edit(DIAMOND, 'DartReturn:20(v6)', 'DartReturn:20(v3)')).diagnostics;
    expect(diagnostic).to.deep.equal({
      severity: 'error',
      rule: 'use-not-dominated',
      message: 'v3 is used in B4 but defined in B2, which does not dominate it',
      function: 'file:///a.dart_::_f',
      pass: 'After CSE',
      block: 'B4',
      value: 'v3',
      notes: [
        {
          subject: 'v3 is defined',
          span: {
            file: '<text>',
            line: 13,
            column: 5,
            excerpt: { text: '    v3 <- LoadField(v2 . next)', start: 4, length: 26 },
          },
          rest: '; B1 -> B3 -> B4 avoids B2',
        },
      ],
      file: '<text>',
      line: 22,
      column: 19,
      excerpt: { text: '    DartReturn:20(v3)', start: 18, length: 2 },
    });
  });

  it('is given for each of several causes, structure first', () => {
    const text = edit(
      DIAMOND,
      'LoadField(v2',
      'LoadField(v5',
      'env={ v6 }',
      'env={ v99 }',
      '    DartReturn:20(v6)\n',
      '',
    );
    const rules = verify(text).diagnostics.map(({ rule }) => rule);
    expect(rules).to.deep.equal(['missing-terminator', 'undefined-value', 'use-not-dominated']);
  });
});
