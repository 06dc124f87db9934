import { expect } from 'chai';
import { functionMatcher, literalPartOf } from '../../lib/vm/function-matcher.js';

describe('a function in a file whose name is percent-encoded', () => {
  const name = 'file:///my%20app/donn%C3%A9es.dart_Table_get_size';

  for (const pattern of [
    '*my app*',
    '*/données.dart*',
    '*/donne\u0301es.dart*',
    '*my%20app*',
    decodeURI(name),
    name,
  ]) {
    it(`is found by ${pattern}`, () => {
      expect(functionMatcher(pattern)(name)).to.equal(true);
      expect(name).to.contain(literalPartOf(pattern));
    });
  }

  it('is found where the file system parts a letter from its accent', () => {
    expect(functionMatcher('*données*')('file:///donne%CC%81es.dart_::_f')).to.equal(true);
  });

  it('is not found by another name, and leaves the operator % alone', () => {
    expect(functionMatcher('*donnees*')(name)).to.equal(false);
    expect(functionMatcher('Money.%')('file:///a%FF%20b.dart_Money_%')).to.equal(true);
  });
});
