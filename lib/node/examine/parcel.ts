/* What crosses between threads. Each object in a message costs microseconds, so a parcel has few. */
import type { Source } from '../../diagnostics/source.js';
import { viewOf } from '../../common/bytes.js';
import type { InputFormat } from '../../input/piece.js';
import type { Task } from './body.js';
import { isClean, type Outcome } from './examination.js';

/** Tasks, as a list for each field. */
export interface Parcel {
  readonly formats: InputFormat[];
  readonly files: string[];
  readonly lines: number[];
  readonly passes: (string | undefined)[];
  /** A recovered paste, or how many of `bytes` are the task's. */
  readonly contents: (Source | number)[];
  /** A copy: as they are, each task would take its whole chunk to the other thread. */
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export function pack(tasks: readonly Task[]): Parcel {
  const size = tasks.reduce(
    (sum, { content }) => sum + (content instanceof Uint8Array ? content.length : 0),
    0,
  );
  const bytes = new Uint8Array(size);
  let at = 0;
  const contents = tasks.map(({ content }) => {
    if (!(content instanceof Uint8Array)) return content;
    bytes.set(content, at);
    at += content.length;
    return content.length;
  });
  return {
    formats: tasks.map(({ format }) => format),
    files: tasks.map(({ file }) => file),
    lines: tasks.map(({ line }) => line),
    passes: tasks.map(({ pass }) => pass),
    contents,
    bytes,
  };
}

export function unpack({ formats, files, lines, passes, contents, bytes }: Parcel): Task[] {
  let at = 0;
  return contents.map((content, index) => ({
    format: formats[index]!,
    file: files[index]!,
    line: lines[index]!,
    pass: passes[index],
    content: typeof content === 'number' ? viewOf(bytes, at, (at += content)) : content,
  }));
}

/** Lets one object stand for all the outcomes that have nothing to say, so that it is sent once. A difference has a diagnostic. */
export function packOutcomes(outcomes: readonly (Outcome | undefined)[]): (Outcome | undefined)[] {
  let plain: Outcome | undefined;
  return outcomes.map((outcome) => {
    const isPlain = outcome?.verdict === 'valid' && isClean(outcome) && outcome.unknownOpcodes === undefined;
    return isPlain ? (plain ??= outcome) : outcome;
  });
}
