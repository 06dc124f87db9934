/*
 * Refuses a user's flag that the VM does not know. Real runs ignore unknown flags, since each SDK has only some of
 * dartil's own. So the user's are tried alone, on a program that cannot be loaded: the VM reads its flags first.
 */
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeTemporaryFolder } from '../cleanup.js';
import { FileError } from '../errors.js';
import type { Request } from './request.js';
import { genSnapshotTo } from './runs.js';
import { askTool, type CommandLine } from './tool.js';

const COMPLAINT = /(?:Unrecognized flags|Ignoring flag|Unknown compiler pass): .*/;

function trialIn(folder: string, request: Request, flags: readonly string[]): CommandLine {
  const program = join(folder, 'nothing.dill');
  if (request.options.jit === true) {
    // In newer SDKs `dart` is a launcher, which looks for the program before it starts the VM.
    const vm = request.sdk.dart.replace(/dart(?=(?:\.exe)?$)/, 'dartvm');
    return [existsSync(vm) ? vm : request.sdk.dart, ...flags, program];
  }
  // Dart 2's `gen_snapshot` crashes on a missing file.
  writeFileSync(program, '');
  return [...genSnapshotTo(request, join(folder, 'nothing.elf')), ...flags, program];
}

/** Throws `FileError`. */
export async function refuseUnknownFlags(request: Request): Promise<void> {
  const { vmFlags = [], jit } = request.options;
  if (vmFlags.length === 0) return;
  const refusal = (reason: string): FileError =>
    new FileError(request.file, 'compile', `the VM does not take this flag: ${reason}`, [
      'dartil has flags of its own for -D, --enable-experiment, --target-os and --packages',
    ]);
  // The VM would take such a word for the program.
  const word = vmFlags.find((flag) => !(jit === true ? /^-[-D]./ : /^--./).test(flag));
  if (word !== undefined) throw refusal(word);
  const folder = makeTemporaryFolder();
  const said = await askTool(trialIn(folder.path, request, vmFlags)).finally(folder.remove);
  const [complaint] = COMPLAINT.exec(said) ?? [];
  if (complaint !== undefined) throw refusal(complaint);
}
