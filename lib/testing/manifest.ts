/* `dartil.tests`: directives for files that cannot hold comments, such as dumps and compressed files. */
import type { Source } from '../diagnostics/source.js';
import { matchesGlob } from '../common/glob.js';
import { badDirective, beginsPattern, type Directive, type Snippet } from './directive.js';
import { gatherPattern } from './pattern-lines.js';
import { Plan } from './plan.js';

export const MANIFEST_NAME = 'dartil.tests';

const HEADING = /^\[.+\]$/;

/** `[glob]` and the directives below it. */
interface Section {
  readonly heading: Snippet;
  readonly directives: Directive[];
}

export interface Manifest {
  readonly sections: readonly Section[];
  readonly errors: Plan['errors'];
}

export function parseManifest(source: Source): Manifest {
  const scratch = new Plan();
  const sections: Section[] = [];
  const lines = Array.from(source.text.matchAll(/\S.*/g), (match) => ({
    source,
    offset: match.index,
    text: match[0].trimEnd(),
  }));
  for (let at = 0; at < lines.length; at++) {
    let snippet: Snippet = lines[at]!;
    if (snippet.text.startsWith('#')) continue;
    // A stray form needs no error of its own here, where every line must be a directive.
    if (beginsPattern(snippet.text))
      ({ snippet, last: at } = gatherPattern(
        lines,
        at,
        0,
        (text) => HEADING.test(text) || beginsPattern(text),
      ));
    else if (HEADING.test(snippet.text)) {
      sections.push({ heading: snippet, directives: [] });
      continue;
    }
    const directive = scratch.parse(snippet);
    if (sections.length === 0)
      scratch.errors.push(badDirective(snippet, 'a directive must follow a [glob] line'));
    else if (directive !== undefined) sections.at(-1)!.directives.push(directive);
  }
  return { sections, errors: scratch.errors };
}

/** `path` is relative to the manifest, with forward slashes. `*` crosses folders. */
export function coversPath({ heading }: Section, path: string): boolean {
  return matchesGlob(heading.text.slice(1, -1).trim(), path);
}

/** In an expected diagnostic, `$name` stands for the file's name up to its first dot. */
export function planFromManifest({ sections }: Manifest, path: string, plan: Plan): void {
  const [name = ''] = path.slice(path.lastIndexOf('/') + 1).split('.', 1);
  for (const section of sections.filter((each) => coversPath(each, path))) {
    const directives = section.directives.map((directive): Directive => {
      const { meaning } = directive;
      if (meaning.kind !== 'diagnostic') return directive;
      return { ...directive, meaning: { ...meaning, rule: meaning.rule.replace('$name', () => name) } };
    });
    plan.addGroup(directives, {});
  }
}
