/* `dartil.tests`: directives for files that cannot hold comments, such as dumps and compressed files. */
import type { Source } from '../diagnostics/source.js';
import { matchesGlob } from '../common/glob.js';
import { badDirective, type Directive, type Snippet } from './directive.js';
import { Plan } from './plan.js';

export const MANIFEST_NAME = 'dartil.tests';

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
  for (const match of source.text.matchAll(/\S.*/g)) {
    const snippet = { source, offset: match.index, text: match[0].trimEnd() };
    if (snippet.text.startsWith('#')) continue;
    if (/^\[.+\]$/.test(snippet.text)) {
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
