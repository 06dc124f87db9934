/* Runs the front end as `dart compile exe` does, and learns which files it read. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { languageFlags } from '../../vm/build-settings.js';
import { FileError } from '../errors.js';
import { isFolder, isKernelFile } from '../files.js';
import { isAotKernel, withCoreLibraries } from './kernel-file.js';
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

async function runFrontEnd(
  request: Request,
  flags: readonly string[],
  kernel: string,
  scratch: string,
): Promise<void> {
  const { file, sdk } = request;
  const common = [
    `--platform=${sdk.platform}`,
    '-Ddart.vm.product=true',
    ...(await targetFlags(request)),
    '--aot',
  ];
  const command = [...sdk.genKernel, ...common, ...flags, '-o', kernel, resolve(file)] as const;
  await runTool(file, `${file} does not compile`, command, join(scratch, 'kernel.log'));
}

/** Writes AOT kernel to `kernel`, and returns the absolute paths of all that it is made from. Throws `FileError`. */
export async function makeKernel(request: Request, kernel: string, scratch: string): Promise<string[]> {
  const { file, options, sdk, packages, configs } = request;
  if (isKernelFile(file)) {
    const given = readFileSync(file);
    const linked = join(scratch, 'linked.dill');
    if (isAotKernel(given)) writeFileSync(kernel, given);
    else {
      writeFileSync(linked, withCoreLibraries(given, sdk));
      await runFrontEnd(request, [...languageFlags(options), `--from-dill=${linked}`], kernel, scratch);
    }
    return [resolve(file)];
  }
  const depfile = join(scratch, 'kernel.d');
  const flags = [
    ...languageFlags(options),
    ...(packages.path === undefined ? [] : [`--packages=${packages.path}`]),
    '--invocation-modes=compile',
    `--depfile=${depfile}`,
  ];
  await runFrontEnd(request, flags, kernel, scratch);
  return [...new Set([resolve(file), ...configs, ...inputsIn(readFileSync(depfile, 'utf8'))])];
}
