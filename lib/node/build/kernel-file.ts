/* What can be told of a kernel file that is given as an input, without the compiler. */
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { FileError, toFileError } from '../errors.js';
import type { DartSdk } from '../sdk.js';
import type { CompileOptions } from './options.js';

const MAGIC = 0x90abcdef;
/** The SDK hash of a compiler that was built without one. It fits every SDK. */
const ANY_SDK = '0000000000';

function headerOf(path: string): { isKernel: boolean; format: number; sdkHash: string } {
  const bytes = Buffer.alloc(18);
  try {
    const descriptor = openSync(path, 'r');
    try {
      readSync(descriptor, bytes);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw toFileError(error, path, 'read');
  }
  const isKernel = bytes.readUInt32BE(0) === MAGIC;
  return { isKernel, format: bytes.readUInt32BE(4), sdkHash: bytes.toString('latin1', 8) };
}

/** Whether the whole-program analysis has run, as with `gen_kernel --aot`. It leaves this table behind. */
export function isAotKernel(kernel: Buffer): boolean {
  return kernel.includes('vm.table-selector.metadata');
}

/** `dart compile kernel` may leave the core libraries out. Kernel files are joined by putting one after the other. */
export function withCoreLibraries(kernel: Buffer, sdk: DartSdk): Buffer {
  return kernel.includes('sdk/lib/core/core.dart')
    ? kernel
    : Buffer.concat([readFileSync(sdk.platform), kernel]);
}

/** Throws `FileError` unless this SDK can compile the file as the options ask. */
export function refuseUnfitKernel(file: string, sdk: DartSdk, options: CompileOptions): void {
  const [given, own] = [headerOf(file), headerOf(sdk.platform)];
  if (!given.isKernel) throw new FileError(file, 'compile', `${file} is not a kernel file`);
  if (given.format !== own.format || !(given.sdkHash === own.sdkHash || [given, own].some(fitsAny))) {
    throw new FileError(file, 'sdk', `${file} was made by another version of the Dart SDK`, [
      `it has kernel format ${given.format} of SDK ${given.sdkHash}; ${sdk.root} reads format ${own.format} of SDK ${own.sdkHash}`,
      'name the SDK that made it with --sdk, or make it again',
    ]);
  }
  const { defines = {}, experiments = [], targetOs, packages } = options;
  if (Object.keys(defines).length + experiments.length > 0 || (targetOs ?? packages) !== undefined) {
    throw new FileError(file, 'compile', `${file} is past the front end`, [
      'defines, experiments, a target OS and a package config have no effect on it; give them where it is made',
    ]);
  }
}

function fitsAny({ sdkHash }: { readonly sdkHash: string }): boolean {
  return sdkHash === ANY_SDK;
}
