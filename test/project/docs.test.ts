import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import * as browserExports from '../../lib/index.js';
import * as nodeExports from '../../lib/node/index.js';
import { generatedParts, MARK } from '../../scripts/reference.js';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusPath } from '../support/corpus.js';
import { codeBlocks, exportsListedIn, PAGES, ROOT, readProjectFile, sessionsOf } from '../support/docs.js';
import { describeWithSdk } from '../support/sdk.js';

// The examples share a folder, so that each program is compiled once.
const cwd = scratchFolder();
symlinkSync(corpusPath(''), join(cwd, 'corpus'), 'junction');
cpSync(join(ROOT, 'docs/example'), join(cwd, 'docs/example'), { recursive: true });

describe('the manual', () => {
  it('has the tables that the code has', () => {
    for (const [page, part] of generatedParts()) {
      expect(readProjectFile(page).split(MARK)[1], `${page}: run npm run docs`).to.equal(part);
    }
  });

  it('lists exactly what the library exports', () => {
    expect(exportsListedIn('docs/library.md')).to.have.members([
      ...Object.keys(browserExports),
      ...Object.keys(nodeExports),
    ]);
  });

  it('links only to files and headings that exist', () => {
    const anchorsOf = (path: string) =>
      [...readProjectFile(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title!
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    for (const page of PAGES) {
      const prose = readProjectFile(page).replace(/```[^]*?```|`[^`\n]*`/g, '');
      for (const [link, file, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
        const path = file === '' ? page : join(dirname(page), file!);
        expect(existsSync(join(ROOT, path)), `${page} ${link}`).to.equal(true);
        if (anchor !== undefined) expect(anchorsOf(path), `${page} ${link}`).to.include(anchor);
      }
    }
  });

  const sessions = codeBlocks('console')
    .flatMap(sessionsOf)
    .filter(({ command }) => /^(?:npx )?dartil .*(?:corpus|docs)\//.test(command));
  const needsSdk = ({ command }) => /\.dart\b/.test(command);
  for (const session of sessions.filter((each) => !needsSdk(each))) showsWhatIsPrinted(session);
  describeWithSdk('where it compiles', () => sessions.filter(needsSdk).forEach(showsWhatIsPrinted));
});

function showsWhatIsPrinted({ page, command, shown }) {
  it(`shows what this prints: ${command} (${page})`, () => {
    const words = command!.replace(/^(?:npx )?dartil /, '').match(/'[^']*'|"[^"]*"|\S+/g)!;
    const { stdout, stderr } = dartil(
      words.map((word) => word.replace(/^['"]|['"]$/g, '')),
      { cwd },
    );
    expect(`${stdout}\n${stderr}`.split('\n')).to.include.members(shown);
  });
}
