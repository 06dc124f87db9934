/* Fits diagnostics to the files of the checkout, which is all that a CI service can point at. */
import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { writeSarif } from '../diagnostics/ci-formats.js';
import { type Diagnostic, isLocated, type Note } from '../diagnostics/diagnostic.js';
import type { Span } from '../diagnostics/source.js';
import { shortFunctionName } from '../vm/function-name.js';
import { packageVersion } from './package-files.js';
import { nearbyPath, readSourceFile } from './program-files.js';

/** A larger file is a dump, which is not worth reading again for its fingerprints. */
const LARGEST_READ = 16 * 1024 * 1024;

function sizeOf(file: string): number | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

function nearby<Place extends Span>(span: Place): Place {
  return { ...span, file: nearbyPath(span.file) };
}

/** A line of the SDK or of a dependency is not. */
function isInCheckout({ file }: Span): boolean {
  return !isAbsolute(file) && sizeOf(file) !== undefined;
}

/** The Dart line that a note gives as the cause: that of an instruction, or of the compiler's first error. */
function causeIn(note: Note): Span | undefined {
  if (typeof note === 'string') return undefined;
  if (isLocated(note)) return note.showsExcerpt === true ? note.span : undefined;
  const [, file, line, column] = /^(.+\.dart):(\d+):(\d+): Error:/m.exec(note.output) ?? [];
  return file === undefined ? undefined : nearby({ file, line: Number(line), column: Number(column) });
}

/**
 * The diagnostic on the Dart line that is its cause, with paths from the current folder. One that is in no file, but in
 * a flag or in the compiler's dump, is put on `input`.
 */
export function placedForCi(original: Diagnostic, input: string): Diagnostic {
  const notes = (original.notes ?? []).map((note) =>
    isLocated(note) ? { ...note, span: nearby(note.span) } : note,
  );
  const diagnostic = {
    ...nearby(original),
    notes,
    function: original.function && shortFunctionName(original.function),
  };
  const { file, line, column, excerpt } = diagnostic;
  const cause = notes.flatMap((note) => causeIn(note) ?? []).find(isInCheckout);
  if (cause !== undefined && (cause.file !== file || cause.line !== line)) {
    // Only a test's failure stands on some text that is not its cause.
    if (excerpt !== undefined && isInCheckout(diagnostic))
      notes.push({ subject: 'the test is', span: { file, line, column, excerpt } });
    return { ...diagnostic, excerpt: undefined, ...cause };
  }
  if (sizeOf(file) !== undefined) return diagnostic;
  const compiled = file.replace(/ \(dump\)$/, '');
  const standIn = sizeOf(compiled) === undefined ? nearbyPath(input) : compiled;
  return standIn === file
    ? diagnostic
    : { ...diagnostic, file: standIn, line: 1, column: 1, excerpt: undefined };
}

/** A SARIF log, with regions and fingerprints from the files that the diagnostics are in. */
export function sarifLogOf(diagnostics: readonly Diagnostic[]): string {
  const isText = (file: string): boolean =>
    !/\.(?:gz|dill)$/i.test(file) && (sizeOf(file) ?? Infinity) <= LARGEST_READ;
  return writeSarif(diagnostics, packageVersion(), (file) =>
    isText(file) ? readSourceFile(file) : undefined,
  );
}
