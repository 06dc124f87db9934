import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const readProjectFile = (path: string) => readFileSync(join(ROOT, path), 'utf8');

export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

/** The manual's code blocks in these languages. */
export function codeBlocks(...languages: string[]) {
  return PAGES.flatMap((page) =>
    [...readProjectFile(page).matchAll(/^```(\w*)\n([^]*?)^```/gm)]
      .filter(([, language]) => languages.includes(language!))
      .map(([, language, text]) => ({ page, language: language!, text: text! })),
  );
}
