import { expect } from 'chai';
import { readProjectFile } from '../support/docs.js';
import { importTarget, sourceFiles } from '../support/sources.js';

const LAYERS = [...readProjectFile('docs/architecture.md').matchAll(/^\| `(lib\/\w+|grammar|cli)` \|/gm)].map(
  ([, name]) => name!,
);
const layerOf = (path: string) => LAYERS.findIndex((layer) => path.startsWith(`${layer}/`));

const imports = sourceFiles('lib', 'grammar', 'cli').flatMap((file) =>
  [...readProjectFile(file).matchAll(/(?:from |import\()'([^']+)'/g)].map(([, name]) => ({
    file,
    target: importTarget(file, name!),
    isLocal: name!.startsWith('.'),
  })),
);

describe('the layers of docs/architecture.md', () => {
  const local = imports.filter(({ file, isLocal }) => isLocal && file !== 'lib/index.ts');

  it('cover every source file', () => {
    expect(local).to.have.length.above(500);
    expect(local.filter(({ file, target }) => layerOf(file) < 0 || layerOf(target) < 0)).to.deep.equal([]);
  });

  it('import one way', () => {
    expect(local.filter(({ file, target }) => layerOf(target) > layerOf(file))).to.deep.equal([]);
  });

  it('keep Node out of all but lib/node and cli', () => {
    const needsNode = ({ target }) => /^(?:node:|lib\/node\/)/.test(target);
    expect(
      imports.filter((each) => needsNode(each) && !/^(?:lib\/node|cli)\//.test(each.file)),
    ).to.deep.equal([]);
  });

  it('use every dependency, and no other package outside the bundled viewer', () => {
    const used = imports
      .filter(
        ({ file, target, isLocal }) =>
          !isLocal && !target.startsWith('node:') && !file.startsWith('lib/viewer/'),
      )
      .map(({ target }) => target.split('/')[0]);
    const declared = Object.keys(JSON.parse(readProjectFile('package.json')).dependencies);
    expect([...new Set(used)]).to.have.members(declared.filter((name) => !name.startsWith('@types/')));
  });
});
