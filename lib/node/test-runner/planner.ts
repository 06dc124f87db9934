/* Works out which tests a file has, and where its golden file is. */
import { readdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { getOrAdd } from '../../common/maps.js';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { sourceOf } from '../../diagnostics/source.js';
import { saysNotDump } from '../../input/split/other-files.js';
import { type LibraryMatcher, planDartFile } from '../../testing/dart-plan.js';
import { badDirective, type Snippet } from '../../testing/directive.js';
import {
  coversPath,
  MANIFEST_NAME,
  type Manifest,
  parseManifest,
  planFromManifest,
} from '../../testing/manifest.js';
import { Plan } from '../../testing/plan.js';
import { planSexpFile } from '../../testing/sexp-plan.js';
import type { BuildSettings } from '../../vm/build-settings.js';
import { FileError } from '../errors.js';
import {
  filesUnder,
  findAbove,
  isDartFile,
  isFolder,
  isProgram,
  isSexpFile,
  readText,
  relativeTo,
} from '../files.js';
import { readPieceBatches } from '../read-inputs.js';
import { libraryMatcher } from './libraries.js';

export const GOLDEN_SUFFIX = '.golden.sexp';

/** A plan, and what kind of file it was made for. */
interface FilePlan {
  readonly plan: Plan;
  /** It has no directive and holds no graph. */
  readonly isUnrelated: boolean;
}

function stemOf(name: string): string {
  return name.replace(/\.gz$/i, '').replace(/(?<=.)\.[^.]*$/, '');
}

/** `NAME.golden.sexp`, and the name to use when two files of one stem both have a golden. */
export function goldenNamesOf(name: string): [short: string, long: string] {
  return [stemOf(name) + GOLDEN_SUFFIX, name + GOLDEN_SUFFIX];
}

/** A path in a directive is relative to the file that holds the directive. */
export function besideDirective({ source }: Snippet, path: string): string {
  return isAbsolute(path) ? path : join(dirname(source.file), path);
}

/** The file whose graphs the tests of `path` are about. */
export function inputOf(path: string, { input }: Plan): string {
  return input?.meaning.kind === 'input' ? besideDirective(input, input.meaning.name) : path;
}

/** How the file's directives say to compile all its tests' program. */
export function settingsOf({ build, packages }: Plan): BuildSettings {
  return packages?.meaning.kind === 'packages'
    ? { ...build, packages: besideDirective(packages, packages.meaning.name) }
    : build;
}

export function hasGolden({ tests, isSkipped }: Plan): boolean {
  return !isSkipped && tests.some(({ claim }) => claim.kind === 'golden');
}

/** Whether a file is worth reading, as far as its first graph or error tells. */
async function holdsGraphs(path: string): Promise<boolean> {
  // An earlier run's JUnit report quotes the instructions that differed.
  if (/\.xml$/i.test(path)) return false;
  let isBroken = false;
  const onDiagnostic = (diagnostic: Diagnostic): void => {
    isBroken ||= !saysNotDump(diagnostic);
  };
  for await (const batch of readPieceBatches([path], { onDiagnostic })) if (batch.length > 0) return true;
  return isBroken;
}

/** The sections of a manifest that cover no file. A typo in a glob must not switch tests off. */
export async function checkManifest(path: string): Promise<Diagnostic[]> {
  const { sections } = parseManifest(sourceOf(await readText(path), path));
  const files = filesUnder(dirname(path)).map((file) => relativeTo(dirname(path), file));
  return sections
    .filter((section) => !files.some((file) => coversPath(section, file)))
    .map(({ heading }) => badDirective(heading, `no file matches ${heading.text}`));
}

export class Planner {
  readonly #plans = new Map<string, Promise<FilePlan>>();
  readonly #manifests = new Map<string, Manifest>();

  /** `packages` is the package config of the files that name none. */
  constructor(readonly packages?: string) {}

  /** The nearest `dartil.tests` in the file's folder or above it. */
  async #addManifest(path: string, plan: Plan): Promise<void> {
    const found = findAbove(path, MANIFEST_NAME);
    if (found === undefined) return;
    const folder = dirname(found);
    const file = join(dirname(path), relative(dirname(resolve(path)), folder), MANIFEST_NAME);
    const manifest = this.#manifests.get(folder) ?? parseManifest(sourceOf(await readText(file), file));
    this.#manifests.set(folder, manifest);
    for (const error of manifest.errors) plan.errors.push(error);
    planFromManifest(manifest, relativeTo(folder, resolve(path)), plan);
  }

  async #makePlan(path: string): Promise<FilePlan> {
    const plan = new Plan();
    try {
      await this.#addManifest(path, plan);
      if (!plan.isSkipped && (isDartFile(path) || isSexpFile(path))) {
        const source = sourceOf(await readText(path), path);
        // Which input the tests have is known only once all directives are read.
        let isOwnLibrary: LibraryMatcher | undefined;
        const matcher: LibraryMatcher = (uri) =>
          (isOwnLibrary ??= libraryMatcher(
            path,
            inputOf(path, plan),
            settingsOf(plan).packages ?? this.packages,
          ))(uri);
        if (isDartFile(path)) planDartFile(source, matcher, plan);
        else if (source.text.includes(';')) planSexpFile(source, plan);
      }
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      plan.errors.push(error.diagnostic);
    }
    const [setting] = plan.buildDirectives;
    if (setting !== undefined && !plan.isSkipped && !isProgram(inputOf(path, plan)))
      plan.errors.push(
        badDirective(setting, `this says how to compile, and ${inputOf(path, plan)} is not compiled`),
      );
    if (plan.isSkipped || plan.tests.length + plan.errors.length + plan.lookalikes.length > 0)
      return { plan, isUnrelated: false };
    if (isProgram(path)) return { plan, isUnrelated: true };
    plan.tests.push({ claim: { kind: 'golden' }, scope: {}, directive: undefined });
    return { plan, isUnrelated: !(await holdsGraphs(path)) };
  }

  planFor(path: string): Promise<FilePlan> {
    return getOrAdd(this.#plans, path, () => this.#makePlan(path));
  }

  /** It depends on the files beside it, and not on which of them are being run. */
  async goldenPathOf(path: string): Promise<string> {
    const [folder, name] = [dirname(path), basename(path)];
    const [short, long] = goldenNamesOf(name);
    for (const other of readdirSync(folder)) {
      if (other === name || stemOf(other) !== stemOf(name) || isFolder(join(folder, other))) continue;
      const { plan, isUnrelated } = await this.planFor(join(folder, other));
      if (!isUnrelated && hasGolden(plan)) return join(folder, long);
    }
    return join(folder, short);
  }
}
