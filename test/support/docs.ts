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

/** A page's code blocks in these languages. */
export function codeBlocksOf(page: string, ...languages: string[]) {
  return [...readProjectFile(page).matchAll(/^```(\w*)\n([^]*?)^```/gm)]
    .filter(([, language]) => languages.includes(language!))
    .map(([, language, text]) => ({ page, language: language!, text: text! }));
}

/** The same of today's whole manual. */
export function codeBlocks(...languages: string[]) {
  return PAGES.flatMap((page) => codeBlocksOf(page, ...languages));
}

export const RELEASED_MANUAL = 'corpus/release/manual.md';

/** The names in a page's tables of exports. */
export function exportsListedIn(page: string) {
  const cells = readProjectFile(page)
    .split('## Exports')[1]!
    .matchAll(/^\|[^|]*\|(.*)\|$/gm);
  const names = [...cells].flatMap(([, cell]) => [...cell!.matchAll(/`(\w+)`/g)].map(([, name]) => name));
  return names.filter((name) => name !== 'dartil');
}

/** Each command of a `console` block, with the lines that are shown after it. */
export function sessionsOf({ page, text }: { page: string; text: string }) {
  return text
    .split(/^\$ /m)
    .slice(1)
    .map((part) => {
      const [command, ...shown] = part.replace(/\\\n\s*/g, '').split('\n');
      return { page, command, shown: shown.filter((line) => line !== '' && line !== '…') };
    });
}
