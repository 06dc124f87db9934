import { join } from 'node:path';
import { expect } from 'chai';
import * as ast from 'typescript/ast';
import { API, SymbolFlags } from 'typescript/sync';
import { append } from '../../lib/common/maps.js';
import { ROOT, readProjectFile } from '../support/docs.js';
import { importTarget, sourceFiles } from '../support/sources.js';

const ENTRY_POINTS = ['lib/index.ts', 'lib/node/index.ts', 'lib/node/chai.ts'];

describe('the public exports', () => {
  const undocumented: string[] = [];
  const unnamable = new Set<string>();
  let count = 0;

  before(() => {
    const api = new API({ cwd: ROOT });
    try {
      const [project] = api.createSnapshot({ openProjects: [join(ROOT, 'tsconfig.json')] }).getProjects();
      const { program, checker } = project!;
      const original = (symbol) =>
        symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      const exported = new Set(
        ENTRY_POINTS.flatMap((file) =>
          checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(join(ROOT, file))!)!),
        ).map(original),
      );
      const isHidden = (type) =>
        !exported.has(type) &&
        !(type.flags & SymbolFlags.TypeParameter) &&
        type.declarations.some(({ path }) => !/node_modules|^bundled:/.test(path));

      // A field's type can be named as `Owner['field']`, so only parameters and results count.
      const visit = (owner: string, node, inSignature: boolean) => {
        if (ast.isBlock(node) || (node.name !== undefined && ast.isPrivateIdentifier(node.name))) return;
        if (inSignature && ast.isTypeReferenceNode(node)) {
          const type = original(checker.getSymbolAtLocation(node.typeName));
          if (isHidden(type)) unnamable.add(`${type.name}, in ${owner}`);
        }
        node.forEachChild((child) => visit(owner, child, inSignature || node.parameters !== undefined));
      };
      for (const symbol of exported) {
        if (checker.getDocumentationCommentOfSymbol(symbol) === '') undocumented.push(symbol.name);
        for (const declaration of symbol.declarations)
          visit(symbol.name, declaration.resolve(project), false);
      }
      count = exported.size;
    } finally {
      api.close();
    }
  });

  it('have doc comments', () => {
    expect(count).to.be.above(100);
    expect(undocumented).to.deep.equal([]);
  });

  it('take and return only types that are exported too', () => {
    expect([...unnamable]).to.deep.equal([]);
  });
});

describe('every export', () => {
  const texts = new Map(
    sourceFiles('lib', 'grammar', 'cli', 'bench', 'scripts', 'test').map((file) => [
      file,
      readProjectFile(file),
    ]),
  );
  const importers = new Map<string, string[]>();
  for (const [file, text] of texts) {
    // A module that is loaded at run time gives any name that the file mentions.
    for (const [, list = text, from, loaded] of text.matchAll(
      /\{([\w\s,]*)\} from '([^']+)'|import\('([^']+)'\)/g,
    )) {
      for (const name of new Set(list.match(/\w+/g)))
        append(importers, `${importTarget(file, from ?? loaded!)} ${name}`, file);
    }
  }
  const declared = [...texts]
    .filter(([file]) => !ENTRY_POINTS.includes(file))
    .flatMap(([file, text]) =>
      [
        ...text.matchAll(/^export (?:async |abstract )?(?:function\*?|const|class|interface|type) (\w+)/gm),
      ].map(([, name]) => ({
        label: `${file} ${name}`,
        users: importers.get(`${file.replace(/\.tsx?$/, '.js')} ${name}`) ?? [],
        isUsedAtHome: text.split(new RegExp(`\\b${name}\\b`)).length > 2,
      })),
    );
  const isTest = (path: string) => path.startsWith('test/');

  it('is imported by another file', () => {
    expect(declared).to.have.length.above(500);
    expect(declared.filter(({ users }) => users.length === 0).map(({ label }) => label)).to.deep.equal([]);
  });

  it('serves more than the tests', () => {
    const onlyTested = declared.filter(
      ({ label, users, isUsedAtHome }) => !isTest(label) && !isUsedAtHome && users.every(isTest),
    );
    expect(onlyTested.map(({ label }) => label)).to.deep.equal([]);
  });
});
