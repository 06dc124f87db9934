/* Turns directives into the tests of one file. */
import { type DetailOptions, detailOptions } from '../compare/details.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { Piece } from '../input/piece.js';
import type { Pass } from '../optimize/pass.js';
import {
  badDirective,
  type Claim,
  claimOf,
  type Directive,
  parseDirective,
  type Snippet,
} from './directive.js';
import { type BuildSettings, mergeSettings } from '../vm/build-settings.js';
import { functionMatcher } from '../vm/function-matcher.js';

/** A graph, or a function that has none at hand and so no line in the input. */
export type Subject = Pick<Piece, 'name' | 'functionKind'> & { readonly line?: number };

/** Which graphs a test is about, and what is done to them first. */
export interface Scope {
  /** As `--function` would name it. Absent when any function will do. */
  readonly function?: string | undefined;
  readonly selects?: ((subject: Subject) => boolean) | undefined;
  readonly pass?: string | undefined;
  /** The optimizer's passes. */
  readonly run?: readonly Pass[] | undefined;
  readonly details?: DetailOptions | undefined;
  /** How the program is compiled, beyond what holds for the whole file. */
  readonly build?: BuildSettings | undefined;
}

export interface Test {
  readonly claim: Claim;
  readonly scope: Scope;
  /** A whole-file golden test has none. */
  readonly directive: Snippet | undefined;
}

export class Plan {
  readonly tests: Test[] = [];
  /** Directives that make no sense. A file with one is not run. */
  readonly errors: Diagnostic[] = [];
  /** Comments that were meant as directives. They are errors too, but leave the meaning of the others clear. */
  readonly lookalikes: Diagnostic[] = [];
  /** The file to take the graphs from instead: a library's program, or a dump that is kept elsewhere. */
  input: Directive | undefined = undefined;
  /** The package config to compile with. */
  packages: Directive | undefined = undefined;
  /** How the program is compiled for every test of the file. */
  build: BuildSettings = {};
  /** The directives that say how to compile, and so need a program as the input. */
  readonly buildDirectives: Directive[] = [];
  isSkipped = false;

  /** Undefined, with an error noted, when the text is no directive. */
  parse(snippet: Snippet): Directive | undefined {
    const parsed = parseDirective(snippet);
    if ('meaning' in parsed) return parsed;
    this.errors.push(parsed);
    return undefined;
  }

  /** The scope after a setting. Anything else leaves it as it is. */
  applySetting(scope: Scope, directive: Directive): Scope {
    const { meaning } = directive;
    switch (meaning.kind) {
      case 'function': {
        const matches = functionMatcher(meaning.name);
        return {
          ...scope,
          function: meaning.name,
          selects: ({ name, functionKind }) => matches(name, functionKind),
        };
      }
      case 'pass':
        return { ...scope, pass: meaning.name };
      case 'run':
        return { ...scope, run: meaning.passes };
      case 'keep':
        return { ...scope, details: { ...scope.details, ...detailOptions(meaning.details) } };
      case 'drop':
        return { ...scope, details: { ...scope.details, ...detailOptions([], meaning.details) } };
      case 'input':
        this.input = directive;
        return scope;
      case 'packages':
        this.packages = directive;
        this.buildDirectives.push(directive);
        return scope;
      case 'build':
        this.buildDirectives.push(directive);
        return { ...scope, build: mergeSettings(scope.build, meaning.settings) };
      case 'skip':
        this.isSkipped = true;
        return scope;
      default:
        return scope;
    }
  }

  /**
   * Adds directives that stand together. A setting holds for the claims below it. In a group with no claim, a setting
   * about compiling holds for the whole file.
   */
  addGroup(directives: readonly Directive[], outer: Scope): void {
    let scope = outer;
    for (const directive of directives) {
      scope = this.applySetting(scope, directive);
      const claim = claimOf(directive);
      if (claim !== undefined) this.tests.push({ claim, scope, directive });
    }
    if (directives.some((directive) => claimOf(directive) !== undefined))
      return this.refuseUnusedSetting(directives);
    if (scope.build !== undefined) this.build = mergeSettings(this.build, scope.build);
    this.refuseUnusedSetting(directives.filter(({ meaning }) => meaning.kind !== 'build'));
  }

  /** A setting below the last claim would silently do nothing. */
  refuseUnusedSetting(directives: readonly Directive[]): void {
    const last = directives.findLast(({ meaning }) => !['skip', 'input', 'packages'].includes(meaning.kind));
    if (last === undefined || claimOf(last) !== undefined || this.errors.length > 0) return;
    const note = 'a setting holds for the tests below it';
    this.errors.push(badDirective(last, 'this sets up a test, but no test follows', note));
  }
}
