/* Runs the front end as `dart compile exe` does, and learns which files it read. */
import { copyFileSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { languageFlags } from '../../vm/build-settings.js';
import { FileError } from '../errors.js';
import { isFolder, isKernelFile } from '../files.js';
import { isAotKernel } from './kernel-file.js';
import type { Request } from './request.js';
import { askTool, runTool } from './tool.js';

const HOST_SYSTEM = { darwin: 'macos', win32: 'windows' }[process.platform as string] ?? process.platform;
const SANITIZERS = ['asan', 'msan', 'tsan'];

/** What `dart compile exe` has passed since the front end knows of target systems. */
async function targetFlags({ file, options, sdk }: Request): Promise<string[]> {
  if ((await askTool([...sdk.genKernel, '--help'])).includes('--target-os')) {
    const sanitizers = SANITIZERS.map((name) => `-Ddart.vm.${name}=false`);
    return [...sanitizers, `--target-os=${options.targetOs ?? HOST_SYSTEM}`, '--no-embed-sources'];
  }
  if (options.targetOs === undefined) return [];
  throw new FileError(file, 'sdk', `the SDK in ${sdk.root} cannot compile for a target OS`, [
    'use a newer SDK, or leave the target OS out',
  ]);
}

/** A depfile is `OUTPUT: INPUT INPUT…`, with a backslash before each space and backslash in a path. */
function inputsIn(depfile: string): string[] {
  const [, ...words] = depfile.replace(/\r?\n$/, '').match(/(?:\\.|[^\\ ])+/gs) ?? [];
  return words.map((word) => resolve(word.replace(/\\(.)/gs, '$1'))).filter((path) => !isFolder(path));
}

/** Writes AOT kernel to `kernel`, and returns the absolute paths of all that it is made from. Throws `FileError`. */
export async function makeKernel(request: Request, kernel: string, scratch: string): Promise<string[]> {
  const { file, options, sdk, packages, configs } = request;
  const program = resolve(file);
  const isKernel = isKernelFile(file);
  if (isKernel && isAotKernel(file)) {
    copyFileSync(file, kernel);
    return [program];
  }
  const depfile = join(scratch, 'kernel.d');
  const flags = [
    `--platform=${sdk.platform}`,
    '-Ddart.vm.product=true',
    ...(await targetFlags(request)),
    '--aot',
    ...languageFlags(options),
    ...(packages.path === undefined ? [] : [`--packages=${packages.path}`]),
    '--invocation-modes=compile',
    isKernel ? `--from-dill=${program}` : `--depfile=${depfile}`,
  ];
  const command = [...sdk.genKernel, ...flags, '-o', kernel, program] as const;
  await runTool(file, `${file} does not compile`, command, join(scratch, 'kernel.log'));
  return isKernel
    ? [program]
    : [...new Set([program, ...configs, ...inputsIn(readFileSync(depfile, 'utf8'))])];
}
