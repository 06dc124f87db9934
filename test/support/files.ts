import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { scratchFolder } from './cli.js';

/** Writes files into a folder, by default a new one whose name needs quoting, and returns it. */
export function makeFiles(
  files: Record<string, string>,
  folder = join(scratchFolder(), 'a folder; $x'),
): string {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Writes a program that runs these programs, named from its folder, so that one compilation serves them all. Returns its path. */
export function joinPrograms(folder: string, files: readonly string[], name = 'all.dart'): string {
  const imports = files.map((file, at) => `import '${file}' as p${at};\n`);
  const calls = files.map((file, at) => {
    const takesArguments = !readFileSync(resolve(folder, file), 'utf8').includes(' main()');
    // The condition keeps the others alive when the compiler sees that one never returns.
    return `if (args.length != ${at + 10}) p${at}.main(${takesArguments ? 'args' : ''});\n`;
  });
  writeFileSync(
    join(folder, name),
    `${imports.join('')}void main(List<String> args) {\n${calls.join('')}}\n`,
  );
  return join(folder, name);
}
