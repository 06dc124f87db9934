import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { makeTemporaryFolder } from './cleanup.js';
import { FileError } from './errors.js';

/** The tools of one Dart SDK, from 2.17 on. */
export interface DartSdk {
  readonly root: string;
  readonly dart: string;
  /** The program and first arguments that compile Dart source to kernel. */
  readonly genKernel: readonly [string, ...string[]];
  readonly genSnapshot: string;
  /** Runs what `genSnapshot` made. */
  readonly aotRuntime: string;
  /** The core libraries, as kernel. */
  readonly platform: string;
}

const MARK = 'dart is at ';
const EXE = process.platform === 'win32' ? '.exe' : '';

function sdkAt(root: string): DartSdk | undefined {
  const dart = join(root, 'bin', `dart${EXE}`);
  const libraries = join(root, 'lib', '_internal');
  const platform = ['vm_platform_product.dill', 'vm_platform_strong_product.dill']
    .map((name) => join(libraries, name))
    .find((path) => existsSync(path));
  if (platform === undefined || !existsSync(dart)) return undefined;
  const aotCompiler = join(root, 'bin', 'snapshots', 'gen_kernel_aot.dart.snapshot');
  const aotRuntime = join(root, 'bin', `dartaotruntime${EXE}`);
  const genKernel: DartSdk['genKernel'] = existsSync(aotCompiler)
    ? [aotRuntime, aotCompiler]
    : [dart, join(root, 'bin', 'snapshots', 'gen_kernel.dart.snapshot')];
  return {
    root,
    dart,
    genKernel,
    genSnapshot: join(root, 'bin', 'utils', `gen_snapshot${EXE}`),
    aotRuntime,
    platform,
  };
}

/** `path` may be an SDK, a Flutter checkout, the `bin` folder of either, or the `dart` in it. */
function sdkNear(path: string): DartSdk | undefined {
  if (!existsSync(path)) return undefined;
  const real = realpathSync(path);
  for (const base of [real, dirname(real), dirname(dirname(real))]) {
    for (const root of [base, join(base, 'bin', 'cache', 'dart-sdk'), join(base, 'libexec')]) {
      const sdk = sdkAt(root);
      if (sdk !== undefined) return sdk;
    }
  }
  return undefined;
}

/** A version manager puts a shim on the PATH, and only running it tells where the SDK is. */
function sdkBehindShim(dart: string): DartSdk | undefined {
  const folder = makeTemporaryFolder();
  const script = join(folder.path, 'where.dart');
  writeFileSync(
    script,
    `import 'dart:io';\nvoid main() => print('${MARK}' + Platform.resolvedExecutable);\n`,
  );
  // Windows runs a batch file only through its shell.
  const { status, stdout } = dart.endsWith('.bat')
    ? spawnSync(`"${dart}" "${script}"`, { encoding: 'utf8', shell: true })
    : spawnSync(dart, [script], { encoding: 'utf8' });
  folder.remove();
  // A shim may print lines of its own, such as which version it chose.
  const path = status === 0 ? stdout.split(/\r?\n/).find((line) => line.includes(MARK)) : undefined;
  return path === undefined ? undefined : sdkNear(path.slice(path.indexOf(MARK) + MARK.length));
}

function sdkOnPath(): DartSdk | undefined {
  const names = EXE === '' ? ['dart'] : ['dart.exe', 'dart.bat'];
  const dart = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => folder !== '')
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  return dart === undefined ? undefined : (sdkNear(dart) ?? sdkBehindShim(dart));
}

/** The SDK in `folder`, else in `DART_SDK`, else that of the `dart` on the PATH. Throws `FileError`. */
export function findSdk(folder?: string): DartSdk {
  const named = folder ?? (process.env.DART_SDK || undefined);
  const sdk = named === undefined ? sdkOnPath() : sdkNear(resolve(named));
  if (sdk !== undefined) return sdk;
  if (named === undefined) {
    throw new FileError('dart', 'sdk', 'no Dart SDK found, and a .dart file needs one', [
      'name it with --sdk DIR or DART_SDK, or put `dart` on the PATH',
    ]);
  }
  throw new FileError(
    named,
    'sdk',
    `${folder === undefined ? 'DART_SDK' : '--sdk'} is not a Dart SDK: ${named}`,
    [
      'expected a folder with bin/dart and lib/_internal, or a Flutter checkout in which `flutter` has been run',
    ],
  );
}
