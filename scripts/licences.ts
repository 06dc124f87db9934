import { readdirSync, readFileSync } from 'node:fs';
import type { Metafile } from 'esbuild';

/** The licences of the packages in a bundle, as comments. They ask to go with every copy of the code. */
export function licencesOf({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap(
    (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  return [...new Set(folders)]
    .map((folder) => {
      const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      if (file === undefined) throw new Error(`${folder} has no licence file to put in the bundle`);
      const text = readFileSync(`${folder}/${file}`, 'utf8').replaceAll('\r', '');
      return `/* ${folder.split('/').at(-1)}\n\n${text}*/\n`;
    })
    .join('');
}
