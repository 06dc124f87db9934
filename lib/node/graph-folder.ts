import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { shortFunctionName } from '../vm/function-name.js';
import type { Heading } from '../input/piece.js';
import { FileNamer } from './file-namer.js';
import { isFolder } from './files.js';
import type { RunOutputs } from './run-outputs.js';

/** Whether an output path is a folder or ends in a slash. With `bareNameToo`, a new name with no extension counts. */
export function namesFolder(path: string, bareNameToo: boolean): boolean {
  return isFolder(path) || /[/\\]$/.test(path) || (bareNameToo && extname(path) === '' && !existsSync(path));
}

/** A folder that gets one file for each graph, named after its function and pass. */
export class GraphFolder {
  readonly #namer = new FileNamer();
  fileCount = 0;

  constructor(
    readonly path: string,
    private readonly extension: string,
    private readonly outputs: RunOutputs,
  ) {}

  add({ name, pass = '' }: Heading, content: string): void {
    const title = `${shortFunctionName(name).replace(/\.$/, '.new')} ${pass.replace(/^After /, '')}`;
    this.outputs.add(join(this.path, this.#namer.name(title, this.extension)), content);
    this.fileCount++;
  }
}
