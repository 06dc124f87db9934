/*
 * Finds the file that holds a function. The VM names only its library, but a library has parts and patches, and a
 * mixin's members are compiled in the library of each class that applies it. A file counts only if it has a
 * declaration of that name around the line in question.
 */
import { getOrAdd } from '../common/maps.js';
import { locate, sourceOf } from '../diagnostics/source.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { divisionsOf } from '../vm/function-name.js';
import { type Declaration, declarationsOf } from './declarations.js';
import { partsIn } from './parts.js';

/** The files of a program and of the SDK that it was compiled with. */
export interface ProgramFiles {
  /** The file that a library's URI stands for, and for one of the SDK its patch files too. */
  rootsOf(library: string): readonly string[];
  /** The file that a URI in the file `from` stands for. */
  pathOf(uri: string, from: string): string | undefined;
  /** The URIs of the SDK's libraries, and the paths of all other sources. */
  readonly sdkLibraries: readonly string[];
  readonly sources: readonly string[];
  read(path: string): string | undefined;
}

interface PlacedDeclaration extends Declaration {
  readonly file: string;
  readonly firstLine: number;
  readonly lastLine: number;
}

/** Whether a function's name in its class, such as `get_area` or `main_<anonymous closure>`, may be this one's. */
function mayDeclare({ words, owner }: Declaration, member: string): boolean {
  const names = [member, member.replace(/^(?:dyn_)?(?:(?:[gs]et|init)[_#])?/, '')];
  if (words.includes('operator') && names.some((name) => /^(?:unary-|[^\w$])/.test(name))) return true;
  const isConstructor = owner !== '' && member.startsWith(`${owner}.`);
  return words.some((word) =>
    isConstructor ? word === owner : names.some((name) => name === word || name.startsWith(`${word}_`)),
  );
}

export class SourceFiles {
  readonly #texts = new Map<string, string>();
  readonly #declarations = new Map<string, PlacedDeclaration[]>();
  readonly #libraries = new Map<string, string[]>();
  readonly #containers = new Map<string, string[]>();
  readonly #candidates = new Map<string, PlacedDeclaration[][]>();

  constructor(private readonly files: ProgramFiles) {}

  /** `name` is as a text dump spells it. Undefined unless exactly one file fits. */
  fileOf(name: string, line: number): string | undefined {
    for (const declarations of getOrAdd(this.#candidates, name, () => this.#candidatesFor(name))) {
      const around = declarations.filter(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine);
      const files = new Set(around.map(({ file }) => file));
      if (files.size > 0) return files.size === 1 ? around[0]!.file : undefined;
    }
    return undefined;
  }

  /** Lists of the declarations that may hold the function's lines, the most exact list first. */
  #candidatesFor(name: string): PlacedDeclaration[][] {
    const members: PlacedDeclaration[] = [];
    // A constructor also runs the initializers of its class's fields.
    const containers: PlacedDeclaration[] = [];
    for (const { library, owner, path } of divisionsOf(name)) {
      // An extension's members are top-level functions: `Sum|get#total`.
      const [, extension, rest] = (owner === '' && /^([\w$]+)(?:#\d+)?[|.](.*)/s.exec(path)) || [];
      const member = withoutPrivateKeys(rest ?? path);
      const own = this.#filesOf(library).flatMap((file) => this.#declarationsIn(file));
      const holders = this.#holdersOf(extension ?? owner, own);
      const inside = holders.flatMap(({ file, container }) =>
        this.#declarationsIn(file).filter((each) => each.owner === container),
      );
      const peers =
        owner === '' && extension === undefined ? own.filter((each) => each.owner === '') : inside;
      members.push(...peers.filter((each) => mayDeclare(each, member)));
      containers.push(...holders);
    }
    return [members.filter(({ words }) => !words.includes('external')), members, containers];
  }

  /** The containers whose members are compiled as those of a class: its own, or those of its mixin. */
  #holdersOf(owner: string, inLibrary: readonly PlacedDeclaration[], depth = 0): PlacedDeclaration[] {
    if (owner === '' || depth > 2) return [];
    const isApplication = owner.includes('&');
    const name = withoutPrivateKeys(owner.slice(owner.lastIndexOf('&') + 1));
    const declares = ({ container, words }: Declaration): boolean =>
      container === name ||
      (words.includes('=') &&
        words[words.indexOf('=') - 1] === name &&
        /^(?:class|typedef)$/.test(words[words.indexOf('=') - 2] ?? ''));
    let found = inLibrary.filter(declares);
    if (found.length === 0 && (isApplication || depth > 0))
      found = this.#filesDeclaring(name).flatMap((file) => this.#declarationsIn(file).filter(declares));
    // `class A = B with M;` has the members of M, and `typedef A = B;` those of B.
    return found.flatMap((each) =>
      each.container === undefined
        ? this.#holdersOf(aliasedName(each.words), this.#declarationsIn(each.file), depth + 1)
        : each,
    );
  }

  #filesDeclaring(name: string): string[] {
    return getOrAdd(this.#containers, name, () => {
      const pattern = new RegExp(
        String.raw`\b(?:class|mixin|typedef)\s+${name.replace(/\W/g, '\\$&')}(?![\w$])`,
      );
      const declares = (file: string): boolean => pattern.test(this.#textOf(file));
      const inSdk = this.files.sdkLibraries.flatMap((library) => this.#filesOf(library));
      return [...this.files.sources, ...inSdk].filter(declares);
    });
  }

  #filesOf(library: string): string[] {
    return getOrAdd(this.#libraries, library, () => {
      const files = new Set(this.files.rootsOf(library));
      for (const file of files) {
        for (const { isPartOf, uri } of partsIn(this.#textOf(file))) {
          const path = isPartOf || uri === undefined ? undefined : this.files.pathOf(uri, file);
          if (path !== undefined) files.add(path);
        }
      }
      return [...files];
    });
  }

  #textOf(file: string): string {
    return getOrAdd(this.#texts, file, () => this.files.read(file)?.replace(/\r\n?/g, '\n') ?? '');
  }

  #declarationsIn(file: string): PlacedDeclaration[] {
    return getOrAdd(this.#declarations, file, () => {
      const source = sourceOf(this.#textOf(file));
      return declarationsOf(source.text).map((declaration) => ({
        ...declaration,
        file,
        firstLine: locate(source, declaration.from).line,
        lastLine: locate(source, declaration.to).line,
      }));
    });
  }
}

function aliasedName(words: readonly string[]): string {
  const end = words.includes('implements') ? words.indexOf('implements') : words.lastIndexOf(';');
  return words[end - 1] ?? '';
}
