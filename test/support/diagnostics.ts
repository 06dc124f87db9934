import { expect } from 'chai';
import { type Diagnostic, isError } from '../../lib/diagnostics/diagnostic.js';

export function expectNoErrors(diagnostics: readonly Diagnostic[]): void {
  expect(diagnostics.filter(isError)).to.deep.equal([]);
}
