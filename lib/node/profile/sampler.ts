/* Profiles a program under the JIT, with the VM's own sampler. */
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stacksIn } from '../../explain/cpu-samples.js';
import type { Profile } from '../../explain/profile.js';
import { jitRequestOf, programFlags } from '../build/jit.js';
import type { CompileOptions } from '../build/options.js';
import { supervise, toolError } from '../build/tool.js';
import { sortVmFlags } from '../build/vm-flags.js';
import { makeTemporaryFolder } from '../cleanup.js';
import { FileError } from '../errors.js';
import { relay, StackCounts } from './program-run.js';
import { SAMPLER_FLAGS, SampleCollector } from './vm-service.js';

const SERVICE_FLAGS = [
  // The system chooses the port, and the auth code stays on.
  '--enable-vm-service=0/127.0.0.1',
  // These keep the SDK from starting its other servers.
  '--disable-dart-dev',
  '--no-dds',
];
/** It holds the auth code, and is not the program's. */
const ANNOUNCEMENT = /^(?:The Dart VM service is|Observatory) listening on .*\n/;
const SDK_URL = 'org-dartlang-sdk:///sdk/';
const POLL_MS = 20;
/** The service closes a little before the process ends. */
const SHUTDOWN_MS = 10_000;

/** The VM writes this file once its service listens. */
async function serviceUriIn(path: string, signal: AbortSignal): Promise<string> {
  for (;;) {
    const uri = existsSync(path) ? /"uri":\s*"([^"]+)"/.exec(readFileSync(path, 'utf8'))?.[1] : undefined;
    if (uri !== undefined) return uri;
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** Throws `FileError`. */
export async function profileWithSampler(file: string, options: CompileOptions): Promise<Profile> {
  const request = await jitRequestOf(file, options);
  const { sdk, packages } = request;
  const folder = makeTemporaryFolder();
  const info = join(folder.path, 'service.json');
  const flags = [
    ...SERVICE_FLAGS,
    `--write-service-info=${info}`,
    ...SAMPLER_FLAGS,
    ...programFlags(request),
    ...sortVmFlags(options.vmFlags).code,
  ];
  const child = spawn(sdk.dart, [...flags, resolve(file), ...(options.programArguments ?? [])], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const { ending, stop } = supervise(child);
  const output = Promise.all([relay(child.stderr, ANNOUNCEMENT), relay(child.stdout, ANNOUNCEMENT)]);
  const ended = new AbortController();
  const counts = new StackCounts();
  let method = "the JIT, by the VM's sampler";
  const fileOf = (url: string): string | undefined =>
    url.startsWith(SDK_URL) ? join(sdk.root, url.slice(SDK_URL.length)) : packages.pathOf(url, sdk.root);
  const collect = async (): Promise<never> =>
    new SampleCollector(await serviceUriIn(info, ended.signal), (samples, version) => {
      if (version.startsWith('2.'))
        method = 'the JIT, by the sampler of Dart 2, which can lose and misplace samples';
      for (const places of stacksIn(samples, fileOf)) counts.add(places);
    }).run();
  // Without its collector a paused program would wait forever.
  const lost = collect().catch(async (error: unknown) => {
    await sleep(SHUTDOWN_MS, undefined, { signal: ended.signal });
    throw new FileError(file, 'io', `the VM service stopped answering while ${file} ran`, [String(error)]);
  });
  try {
    const [status, [said]] = await Promise.race([Promise.all([ending, output]), lost]);
    if (status !== 0) throw toolError(file, `${file} failed`, sdk.dart, status, said);
    return counts.profile(method);
  } finally {
    ended.abort();
    stop();
    await ending;
    folder.remove();
  }
}
