/* What to do about the compile errors that are no fault of the code. */
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findAbove, isDartFile, isFolder, relativeTo } from './files.js';

/** A program of the package that a file belongs to. */
function programNear(file: string): string | undefined {
  const pubspec = findAbove(file, 'pubspec.yaml');
  if (pubspec === undefined) return undefined;
  const folders = ['bin', 'benchmark', 'example'].map((name) => join(dirname(pubspec), name));
  const programs = folders.filter(isFolder).flatMap((folder) =>
    readdirSync(folder)
      .sort()
      .map((name) => join(folder, name)),
  );
  return [...programs, join(dirname(pubspec), 'lib', 'main.dart')].find(
    (path) => isDartFile(path) && existsSync(path),
  );
}

function aboutLibrary(file: string): string[] {
  const program = programNear(file);
  const from = (folder: string): string =>
    program === undefined ? 'PROGRAM.dart' : relativeTo(folder, program);
  return [
    `a library is compiled as part of a program that calls it: give dartil ${from('.')}, and choose with --function`,
    `for \`dartil test\`, write \`// dartil: input ${from(dirname(file))}\` in the library`,
  ];
}

/** Notes for what the compiler said of a file. */
export function adviceOn(file: string, said: string): string[] {
  if (said.includes("No 'main' method found")) return aboutLibrary(file);
  if (/dart:ui\b/.test(said))
    return ["a program that imports dart:ui needs Flutter's own build; give dartil its log"];
  return said.includes("Couldn't resolve the package") ? ['run `dart pub get` in the package first'] : [];
}
