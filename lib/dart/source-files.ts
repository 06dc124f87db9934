/*
 * Finds the file that holds a function. The VM names only its library, but a library has parts and patches, and a
 * mixin's members are compiled in the library of each class that applies it. A file counts only if it has a
 * declaration of that name around the line in question.
 */
import { getOrAdd, groupBy } from '../common/maps.js';
import { locate, sourceOf } from '../diagnostics/source.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { divisionsOf } from '../vm/function-name.js';
import { checksumOf } from './checksum.js';
import { type Declaration, declarationsOf, UNNAMED_EXTENSION } from './declarations.js';
import { partsIn } from './parts.js';
import { dartTokens } from './tokens.js';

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

/** An alias of an alias is rare, and a cycle of them must not hang. */
const MOST_ALIASES = 3;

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

/** The name that `class A = B with M;` or `typedef A = B;` declares. */
function aliasIn({ words }: Declaration): string | undefined {
  const at = words.indexOf('=');
  return words[at - 2] === 'class' || words[at - 2] === 'typedef' ? words[at - 1] : undefined;
}

/** The class whose members an alias has: `M` and `B` in those examples. */
function aliasedName({ words }: Declaration): string {
  return words[words.lastIndexOf(words.includes('implements') ? 'implements' : ';') - 1] ?? '';
}

/** The declarations of one file. */
interface Outline {
  /** By the container that they are in. */
  readonly members: Map<string, PlacedDeclaration[]>;
  /** Containers and their aliases, by name. */
  readonly types: Map<string | undefined, PlacedDeclaration[]>;
}

export class SourceFiles {
  readonly #texts = new Map<string, string>();
  readonly #checksums = new Map<string, string>();
  readonly #outlines = new Map<string, Outline>();
  readonly #libraries = new Map<string, string[]>();
  readonly #containers = new Map<string, string[]>();
  readonly #candidates = new Map<string, PlacedDeclaration[][]>();

  constructor(private readonly files: ProgramFiles) {}

  /** `name` is as a text dump spells it. Undefined unless exactly one file fits. */
  fileOf(name: string, line: number): string | undefined {
    for (const declarations of getOrAdd(this.#candidates, name, () => this.#candidatesFor(name))) {
      const around = declarations.filter(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine);
      if (around.length > 0)
        return around.every(({ file }) => file === around[0]!.file) ? around[0]!.file : undefined;
    }
    return undefined;
  }

  checksumOf(file: string): string {
    return getOrAdd(this.#checksums, file, () => checksumOf(this.#textOf(file)));
  }

  /**
   * `on List<T>`, for the unnamed extension that has this number. The compiler counts all of a library's extensions,
   * and then those of its parts. Undefined unless that one declares `member`.
   */
  extendedType(library: string, ordinal: number, member: string): string | undefined {
    const isExtension = ({ words }: Declaration): boolean => words[0] === 'extension' && words[1] !== 'type';
    const extension = this.#filesOf(library).flatMap((file) =>
      (this.#outlineOf(file).members.get('') ?? []).filter(isExtension),
    )[ordinal];
    if (extension?.container !== '_extension') return undefined;
    const { file, from, to } = extension;
    const members = this.#outlineOf(file).members.get('_extension') ?? [];
    if (!members.some((each) => from < each.from && each.to <= to && mayDeclare(each, member)))
      return undefined;
    const words = dartTokens(this.#textOf(file).slice(from, to))
      .filter(({ kind }) => kind !== 'comment')
      .map(({ text }) => text);
    const start = words.indexOf('on', words.indexOf('extension'));
    // A brace that follows a bracket or a comma opens a record type's named fields.
    const end = words.findIndex((word, at) => at > start && word === '{' && !/^[(,]$/.test(words[at - 1]!));
    return words
      .slice(start, end)
      .join(' ')
      .replace(/ (?=[<>,?.)])|(?<=[<(.]) /g, '');
  }

  /** Lists of the declarations that may hold the function's lines, the most exact list first. */
  #candidatesFor(name: string): PlacedDeclaration[][] {
    for (const { library, owner, path } of divisionsOf(name)) {
      // An extension's members are top-level functions: `Sum|get#total`.
      const [, extension, rest] =
        (owner === '' && /^([\w$]+)(?:#\d+)?[|.](.*)/s.exec(withoutPrivateKeys(path))) || [];
      const member = rest ?? withoutPrivateKeys(path);
      const files = this.#filesOf(library);
      const holders = this.#holdersOf(extension ?? owner, files);
      const scopes = (extension ?? owner) === '' ? files.map((file) => ({ file, container: '' })) : holders;
      const members = scopes
        .flatMap(({ file, container }) => this.#outlineOf(file).members.get(container!) ?? [])
        .filter((each) => mayDeclare(each, member));
      // A constructor also runs the initializers of its class's fields, which are anywhere in the class.
      if (members.length + holders.length > 0)
        return [members.filter(({ words }) => !words.includes('external')), members, holders];
    }
    return [];
  }

  /** The containers whose members are compiled as those of a class: its own, or those of its mixin. */
  #holdersOf(owner: string, files: readonly string[], depth = 0): PlacedDeclaration[] {
    if (owner === '' || depth > MOST_ALIASES) return [];
    const name = withoutPrivateKeys(owner.slice(owner.lastIndexOf('&') + 1));
    // A library of the SDK has dozens of files, and few are worth outlining.
    const typesIn = (file: string): PlacedDeclaration[] =>
      name === UNNAMED_EXTENSION || this.#textOf(file).includes(name)
        ? (this.#outlineOf(file).types.get(name) ?? [])
        : [];
    let found = files.flatMap(typesIn);
    if (found.length === 0 && (owner.includes('&') || depth > 0))
      found = this.#filesDeclaring(name).flatMap(typesIn);
    return found.flatMap((each) =>
      each.container === undefined ? this.#holdersOf(aliasedName(each), [each.file], depth + 1) : each,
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

  #outlineOf(file: string): Outline {
    return getOrAdd(this.#outlines, file, () => {
      const source = sourceOf(this.#textOf(file));
      const declarations = declarationsOf(source.text).map((declaration) => ({
        ...declaration,
        file,
        firstLine: locate(source, declaration.from).line,
        lastLine: locate(source, declaration.to).line,
      }));
      return {
        members: groupBy(declarations, ({ owner }) => owner),
        types: groupBy(declarations, (each) => each.container ?? aliasIn(each)),
      };
    });
  }
}
