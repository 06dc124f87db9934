import { expect } from 'chai';
import fc from 'fast-check';
import { renderDiagnostic } from '../../../lib/diagnostics/render.js';
import { serializeGraph } from '../../../lib/formats/sexp/write.js';
import { generateGraph } from '../../../lib/fuzz/generate/graph.js';
import { checkPattern } from '../../../lib/query/pattern/check.js';
import { parsePattern } from '../../../lib/query/pattern/parse.js';
import { flatText } from '../../../lib/sexp/flat.js';
import { tagOf } from '../../../lib/sexp/tree.js';
import { answer, listsIn, textGraph } from './support.js';

const operator = fc.constantFrom('+', '*');
const name = fc.constantFrom('?a', '?b', '?c', '_');
const forms = fc.array(fc.record({ isNot: fc.boolean(), operator, names: fc.tuple(name, name, name) }), {
  minLength: 1,
  maxLength: 5,
});
const programs = fc
  .array(fc.tuple(operator, fc.nat(), fc.nat()), { minLength: 1, maxLength: 7 })
  .map((rows) =>
    rows.map(([operator, a, b], at) => ({
      operator,
      values: [at + 4, 2 + (a % (at + 2)), 2 + (b % (at + 2))],
    })),
  );

/** The bindings with those of the form, if it fits. */
function unify(form, line, bindings) {
  const more = { ...bindings };
  const fits = form.names.every(
    (each, at) => each === '_' || (more[each] ??= line.values[at]) === line.values[at],
  );
  return fits && form.operator === line.operator ? more : undefined;
}

/** The definition of a match: tries every choice of lines, and then every `not` against the lines around it. */
function matchesPlainly(forms, lines, places: number[] = [], bindings = {}): boolean {
  const form = forms[places.length];
  const lastOf = (some: number[]) => Math.max(-1, ...some);
  if (form === undefined) {
    return forms.every((each, at) => {
      const between = lines.slice(
        lastOf(places.slice(0, at)) + 1,
        places.slice(at).find((place) => place >= 0),
      );
      return !each.isNot || !between.some((line) => unify(each, line, bindings));
    });
  }
  if (form.isNot) return matchesPlainly(forms, lines, [...places, -1], bindings);
  return lines.some((line, place) => {
    const more = place > lastOf(places) && unify(form, line, bindings);
    return more && matchesPlainly(forms, lines, [...places, place], more);
  });
}

describe('random patterns', () => {
  it('match exactly when a plain search says so', () => {
    const counts = { yes: 0, pattern: 0 };
    const property = fc.property(forms, programs, (forms, lines) => {
      const graph = textGraph(
        lines.map(({ operator, values: [v, a, b] }) => `v${v} <- BinaryInt64Op(${operator}, v${a}, v${b})`),
      );
      const text = forms.map(({ isNot, operator, names: [v, a, b] }) => {
        const form = `(def ${v} (BinaryInt64Op ${operator} ${a} ${b}))`;
        return isNot ? `(not ${form})` : form;
      });
      const wanted = matchesPlainly(forms, lines) ? 'yes' : 'pattern';
      counts[wanted]++;
      expect(answer(graph, text.join(' '))).to.equal(wanted);
    });
    fc.assert(property, { seed: 20, numRuns: 400 });
    expect(Math.min(counts.yes, counts.pattern)).to.be.above(100);
  });

  it('that are damaged get an answer or an error with a place, and never throw', () => {
    const tokens = '( ) { } , _ ? " ... ?x v1 B1 def not Block value at Branch Slot * 1 null '.split(' ');
    const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...tokens)), { maxLength: 3 });
    let checked = 0;
    const property = fc.property(fc.nat(40), fc.nat(), edits, (seed, choice, edits) => {
      const graph = generateGraph(seed, { blocks: 6 });
      const sections = listsIn(serializeGraph(graph));
      const lines = sections.filter((section) => tagOf(section) !== 'SlowPaths').flatMap(listsIn);
      const words = flatText(lines[choice % lines.length]).split(/(?<=[ ()])|(?=[ ()])/);
      for (const [at, token] of edits) words[at % words.length] = ` ${token} `;
      const text = words.join('');
      const parsed = parsePattern(text);
      if (parsed.pattern === undefined) return void expect(parsed.offset).to.be.within(0, text.length);
      checked++;
      const failure = checkPattern(graph, parsed.pattern);
      if (edits.length === 0) expect(failure, text).to.equal(undefined);
      else if (failure !== undefined) expect(renderDiagnostic(failure)).to.match(/^error\[/);
    });
    fc.assert(property, { seed: 20, numRuns: Number(process.env.RUNS ?? 400) });
    expect(checked).to.be.above(100);
  });
});
