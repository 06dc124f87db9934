/* Settles all that decides a program's code, apart from the contents of its sources. */
import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { languageFlags } from '../../vm/build-settings.js';
import { toFileError } from '../errors.js';
import { findAbove, isKernelFile } from '../files.js';
import { PackageConfig } from '../packages.js';
import { logInput } from '../read-log.js';
import { type DartSdk, findSdk } from '../sdk.js';
import { refuseUnfitKernel } from './kernel-file.js';
import type { CompileOptions } from './options.js';
import { sortVmFlags } from './vm-flags.js';

export interface Request {
  /** As the user named it. */
  readonly file: string;
  readonly options: CompileOptions;
  readonly sdk: DartSdk;
  readonly packages: PackageConfig;
  /** The files that may tell the front end where packages are. */
  readonly configs: readonly string[];
  /** The flags that every run of `gen_snapshot` gets. */
  readonly codeFlags: readonly string[];
}

/** Throws `FileError`. */
export function requestOf(file: string, options: CompileOptions): Request {
  try {
    accessSync(file, constants.R_OK);
  } catch (error) {
    throw toFileError(error, file, 'read');
  }
  const packages = PackageConfig.of(file, options.packages);
  // Dart 2 falls back on the older kind of config.
  const configs = [packages.path ?? findAbove(file, '.packages') ?? []].flat();
  for (const path of [file, ...configs]) logInput(path);
  const sdk = findSdk(options.sdk);
  if (isKernelFile(file)) refuseUnfitKernel(file, sdk, options);
  const asserts = options.enableAsserts === true ? ['--enable-asserts'] : [];
  return {
    file,
    options,
    sdk,
    packages,
    configs,
    codeFlags: [...asserts, ...sortVmFlags(options.vmFlags).code],
  };
}

/** Equal for two requests only if equal sources give them equal code. Throws `FileError`. */
export function describeRequest({ file, options, sdk, configs, codeFlags }: Request): string {
  // An SDK may be upgraded or rebuilt in place, and no program can set a file's change time.
  const tools = [...sdk.genKernel, sdk.genSnapshot, sdk.platform].map((path) => {
    try {
      const { size, mtimeMs, ctimeMs } = statSync(path);
      return [path, size, mtimeMs, ctimeMs];
    } catch (error) {
      throw toFileError(error, path, 'run');
    }
  });
  return JSON.stringify([resolve(file), tools, configs, languageFlags(options), options.targetOs, codeFlags]);
}
