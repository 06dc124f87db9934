import { expect } from 'chai';
import { EMPTY_IC_DATA } from '../../lib/il/feedback.js';
import {
  addCheck,
  addDeoptReason,
  allReceiversAreNumbers,
  allTargetsHaveOneOwner,
  hasOneTarget,
  projectOntoArgument,
  targetForReceiver,
  totalCount,
} from '../../lib/il/ic-data.js';

const SMI = '_Smi@0150898';
const DOUBLE = '_Double@0150898';
const printed = (text) => ({ kind: 'printed', text }) as const;
const check = (classes, target, count) => ({ classes, target: printed(target), count });
const cache = (...checks) => ({ ...EMPTY_IC_DATA, checks });
const plus = cache(
  check([SMI, SMI], 'int.+', 5),
  check([DOUBLE, SMI], 'double.+', 2),
  check([SMI, DOUBLE], 'int.+', 1),
);

describe('ICData', () => {
  it('totals the counts', () => {
    expect([plus, EMPTY_IC_DATA].map(totalCount)).to.deep.equal([8, 0]);
  });

  it('projects onto one argument, merging counts and keeping the reasons', () => {
    const first = projectOntoArgument(addDeoptReason(plus, 'BinarySmiOp'), 0);
    expect(first.checks).to.deep.equal([check([SMI], 'int.+', 6), check([DOUBLE], 'double.+', 2)]);
    expect([first.testedArgumentCount, ...first.deoptReasons]).to.deep.equal([1, 'BinarySmiOp']);
    expect(projectOntoArgument(plus, 1).checks.map(({ count }) => count)).to.deep.equal([7, 1]);
    expect(() => projectOntoArgument(plus, 2)).to.throw(RangeError, 'argument 2');
  });

  it('finds the target for a receiver class, and not for another argument', () => {
    expect(targetForReceiver(plus, DOUBLE)).to.deep.equal(printed('double.+'));
    expect(targetForReceiver(cache(check([SMI, DOUBLE], 'int.+', 1)), DOUBLE)).to.equal(undefined);
  });

  it('tells one target from one owner', () => {
    const canonical = (...names) =>
      cache(...names.map((name, cid) => ({ classes: [cid], target: { kind: 'function', name }, count: 1 })));
    const caches = [
      cache(check(['A'], 'A.f', 1), check(['B'], 'A.f', 1)),
      cache(check(['A'], 'A.f', 1), check(['B'], 'A.dyn_f', 1)),
      canonical('package:a/a.dart:A:get:f', 'package:a/a.dart:A:dyn:get:f'),
      canonical('package:a/a.dart:A:f', 'package:a/b.dart:A:f'),
      plus,
      EMPTY_IC_DATA,
    ];
    expect(caches.map(hasOneTarget)).to.deep.equal([true, false, false, false, false, false]);
    expect(caches.map(allTargetsHaveOneOwner)).to.deep.equal([true, true, true, false, false, false]);
  });

  it('knows numbers by name, and class ids only with a table', () => {
    expect(allReceiversAreNumbers(plus)).to.equal(true);
    expect(allReceiversAreNumbers(addCheck(plus, check(['Vector', SMI], 'Vector.+', 1)))).to.equal(false);
    expect(allReceiversAreNumbers(EMPTY_IC_DATA)).to.equal(false);
    const byId = cache(check([53], 'int.+', 1));
    expect(allReceiversAreNumbers(byId)).to.equal(false);
    expect(allReceiversAreNumbers(byId, new Map([[53, 'dart:core:_Smi']]))).to.equal(true);
  });

  it('never adds a check twice', () => {
    const added = addCheck(plus, check([DOUBLE, SMI], 'double.+', 3));
    expect(added.checks.map(({ count }) => count)).to.deep.equal([5, 5, 1]);
    expect(totalCount(plus)).to.equal(8);
  });

  it('puts the Smi check first and others last', () => {
    const classes = (data) => data.checks.map((each) => each.classes[0]);
    const two = addCheck(cache(check(['A'], 'A.f', 1)), check(['B'], 'B.f', 1));
    expect(classes(addCheck(two, check([SMI], 'int.f', 1)))).to.deep.equal([SMI, 'A', 'B']);
    const byId = addCheck(cache(check([900], 'A.f', 1)), check([53], 'int.f', 1), new Map([[53, '_Smi']]));
    expect(classes(byId)).to.deep.equal([53, 900]);
  });

  it('refuses a check of another number of arguments', () => {
    expect(() => addCheck(plus, check([SMI], 'int.+', 1))).to.throw(RangeError, 'tests 2 arguments');
  });

  it('keeps earlier deopt reasons', () => {
    const twice = ['CheckSmi', 'CheckClass', 'CheckSmi'].reduce(addDeoptReason, EMPTY_IC_DATA);
    expect([...twice.deoptReasons]).to.deep.equal(['CheckSmi', 'CheckClass']);
    expect(EMPTY_IC_DATA.deoptReasons.size).to.equal(0);
  });
});
