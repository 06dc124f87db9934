/* Collects the samples of every isolate from a running VM, over the plain HTTP requests of its service. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { CpuSamples } from '../../explain/cpu-samples.js';

/** Isolates wait at their start and at their end, so that none comes and goes unseen. */
export const SAMPLER_FLAGS = [
  '--profiler',
  // In seconds. The ring buffer is emptied many times within that.
  '--sample-buffer-duration=60',
  '--pause-isolates-on-start',
  '--pause-isolates-on-exit',
];

const POLL_MS = 40;
const COLLECT_MS = 5000;
/** An isolate that is blocked in native code does not answer, and must not keep the program from ending. */
const LAST_ANSWER_MS = 2000;

interface Answers {
  getVM: { version: string; isolates: { id: string }[] };
  getVMTimelineMicros: { timestamp: number };
  /** An isolate that is gone has neither. */
  getIsolate: { pauseEvent?: { kind: string }; libraries?: { id: string; uri: string }[] };
  getCpuSamples: Partial<CpuSamples>;
  setLibraryDebuggable: object;
  addBreakpointAtEntry: object;
  resume: object;
}

export class SampleCollector {
  /** For each isolate, the time up to which its samples are taken. */
  readonly #collectedTo = new Map<string, number>();
  #mainId: string | undefined;
  #version = '';

  /** `uri` has the service's auth code. */
  constructor(
    private readonly uri: string,
    private readonly take: (samples: CpuSamples, vmVersion: string) => void,
  ) {}

  /** Goes on until a request fails, as one does when the VM has ended, and rejects with that failure. */
  async run(): Promise<never> {
    const seen = new Set<string>();
    const failure = new AbortController();
    for (;;) {
      const vm = await this.#ask('getVM');
      this.#version = vm?.version ?? this.#version;
      for (const { id } of vm?.isolates ?? []) {
        this.#mainId ??= id;
        if (!seen.has(id)) this.#follow(id).catch((error: unknown) => failure.abort(error));
        seen.add(id);
      }
      await sleep(POLL_MS);
      failure.signal.throwIfAborted();
    }
  }

  /** Undefined when the service declines, as it does for an isolate that is not ready. */
  async #ask<Method extends keyof Answers>(
    method: Method,
    parameters: Record<string, string> = {},
  ): Promise<Answers[Method] | undefined> {
    const response = await fetch(`${this.uri}${method}?${new URLSearchParams(parameters).toString()}`);
    return ((await response.json()) as { result?: Answers[Method] }).result;
  }

  async #follow(isolateId: string): Promise<void> {
    this.#collectedTo.set(isolateId, 0);
    for (let due = Date.now() + COLLECT_MS; ; await sleep(POLL_MS)) {
      const isolate = await this.#ask('getIsolate', { isolateId });
      const state = isolate?.pauseEvent?.kind;
      if (isolate !== undefined && state === undefined) break;
      if (state === 'PauseStart') await this.#prepare(isolateId, isolate?.libraries);
      else if (state === 'PauseBreakpoint' || (state === 'PauseExit' && isolateId === this.#mainId))
        await this.#collectLast(isolateId);
      else if (state === 'PauseExit' || Date.now() >= due) {
        await this.#collect(isolateId);
        due = Date.now() + COLLECT_MS;
      }
      if (state === 'PauseExit') break;
      if (state?.startsWith('Pause') === true) await this.#ask('resume', { isolateId });
    }
    this.#collectedTo.delete(isolateId);
    await this.#ask('resume', { isolateId });
  }

  /** `exit` ends the process with no pause, so it gets a breakpoint. Samples count from here, after the loading. */
  async #prepare(isolateId: string, libraries: Answers['getIsolate']['libraries']): Promise<void> {
    const libraryId = libraries?.find(({ uri }) => uri === 'dart:io')?.id;
    if (libraryId !== undefined) {
      await this.#ask('setLibraryDebuggable', { isolateId, libraryId, isDebuggable: 'true' });
      await this.#ask('addBreakpointAtEntry', { isolateId, functionId: `${libraryId}/functions/exit` });
    }
    this.#collectedTo.set(isolateId, (await this.#ask('getVMTimelineMicros'))?.timestamp ?? 0);
  }

  /** The process may end when this isolate goes on, and take the others with it. */
  async #collectLast(isolateId: string): Promise<void> {
    await this.#collect(isolateId);
    const others = [...this.#collectedTo.keys()].filter((id) => id !== isolateId);
    await Promise.race([
      Promise.all(others.map((id) => this.#collect(id))),
      sleep(LAST_ANSWER_MS, undefined, { ref: false }),
    ]);
  }

  async #collect(isolateId: string): Promise<void> {
    const start = (): number => this.#collectedTo.get(isolateId) ?? 0;
    const answer = await this.#ask('getCpuSamples', {
      isolateId,
      timeOriginMicros: String(start()),
      timeExtentMicros: String(Number.MAX_SAFE_INTEGER),
    });
    if (!this.#collectedTo.has(isolateId)) return;
    // Another request for this isolate may have been answered meanwhile.
    const samples = (answer?.samples ?? []).filter(({ timestamp }) => timestamp > start());
    this.#collectedTo.set(
      isolateId,
      samples.reduce((latest, { timestamp }) => Math.max(latest, timestamp), start()),
    );
    this.take({ functions: answer?.functions ?? [], samples }, this.#version);
  }
}
