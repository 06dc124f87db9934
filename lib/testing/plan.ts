/* Turns directives into the tests of one file. */
import { type DetailOptions, detailOptions } from '../compare/details.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { functionMatcher } from '../input/function-name.js';
import type { Piece } from '../input/piece.js';
import type { Pass } from '../optimize/pass.js';
import { badDirective, type Claim, claimOf, type Directive, parseDirective, type Spot } from './directive.js';

/** Which graphs a test is about, and what is done to them first. */
export interface Scope {
  /** As `--function` would name it. Absent when any function will do. */
  readonly function?: string | undefined;
  readonly selects?: ((piece: Piece) => boolean) | undefined;
  readonly pass?: string | undefined;
  /** The optimizer's passes. */
  readonly run?: readonly Pass[] | undefined;
  readonly details?: DetailOptions | undefined;
}

export interface Test {
  readonly claim: Claim;
  readonly scope: Scope;
  /** Its directive. A whole-file golden test has none. */
  readonly spot: Spot | undefined;
}

export class Plan {
  readonly tests: Test[] = [];
  /** Directives that make no sense. A file with one is not run. */
  readonly errors: Diagnostic[] = [];
  /** The file to take the graphs from instead: a library's program, or a dump that is kept elsewhere. */
  input: Directive | undefined = undefined;
  isSkipped = false;

  /** Undefined, with an error noted, when the text is no directive. */
  parse(spot: Spot): Directive | undefined {
    const parsed = parseDirective(spot);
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
      case 'skip':
        this.isSkipped = true;
        return scope;
      default:
        return scope;
    }
  }

  /** Adds directives that stand together. A setting holds for the claims below it. */
  addGroup(directives: readonly Directive[], outer: Scope): void {
    const lastClaim = directives.findLastIndex((directive) => claimOf(directive) !== undefined);
    // A setting below the last claim can only be meant for the claims above it.
    let scope = directives
      .slice(lastClaim + 1)
      .reduce((inner, each) => this.applySetting(inner, each), outer);
    for (const directive of directives.slice(0, lastClaim + 1)) {
      scope = this.applySetting(scope, directive);
      const claim = claimOf(directive);
      if (claim !== undefined) this.tests.push({ claim, scope, spot: directive });
    }
    const idle = directives.find(({ meaning }) => meaning.kind !== 'skip' && meaning.kind !== 'input');
    if (lastClaim < 0 && idle !== undefined && this.errors.length === 0) {
      this.errors.push(
        badDirective(idle, 'this sets up a test, but no test follows', "add an expectation or 'golden'"),
      );
    }
  }
}
