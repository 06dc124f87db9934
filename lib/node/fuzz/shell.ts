/* Runs a user's shell command on one input at a time, for `fuzz` and `reduce`, and kills all that it started. */
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { closeSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cleanUpAtExit, makeTemporaryFolder } from '../cleanup.js';
import { FileError } from '../errors.js';
import { writeFileAtomically } from '../output.js';

export interface CommandResult {
  readonly status: number | undefined;
  readonly signal: string | undefined;
  readonly timedOut: boolean;
  /** The start of its standard error, with `{}` for the file's name. */
  readonly stderr: string;
}

const FILE_VARIABLE = 'DARTIL_FILE';
const STDERR_KEPT = 64 * 1024;
/** What sh and cmd.exe exit with when there is no such program, or it may not be run. */
const CANNOT_RUN = [126, 127, 9009];
const IS_WINDOWS = process.platform === 'win32';

/**
 * Puts a variable, quoted to suit its place, where each `{}` stands. The file's name is never part of the
 * command's text, so it stays one word whatever it holds. A plain command with no `{}` gets one at its end.
 */
export function withFileVariable(command: string, isWindows = IS_WINDOWS): string {
  const template = command.includes('{}') || /[|&;<>\n]/.test(command) ? command : `${command} {}`;
  if (isWindows) return template.replace(/"\{\}"|\{\}/g, `"%${FILE_VARIABLE}%"`);
  const variable = `\${${FILE_VARIABLE}}`;
  const open: string[] = [];
  return template.replace(/\{\}|\$\(|[^]/g, (token) => {
    const context = open.at(-1);
    if (context === '\\' || token === context) open.pop();
    else if (token === '{}')
      return context === '"' ? variable : context === "'" ? `'"${variable}"'` : `"${variable}"`;
    else if (context === "'") return token;
    else if (token === '$(' || (token === '(' && context !== '"')) open.push(')');
    else if ('\\"`'.includes(token) || (token === "'" && context !== '"')) open.push(token);
    return token;
  });
}

function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (IS_WINDOWS) {
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' });
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // Every process of the group has ended already.
  }
}

/** A user's shell command, run on one input after another. Call `close` when done. */
export class UserCommand {
  readonly #folder = makeTemporaryFolder();
  readonly #running = new Set<ChildProcess>();
  readonly #script: string;
  #runCount = 0;

  constructor(
    private readonly command: string,
    private readonly timeoutSeconds: number,
  ) {
    this.#script = withFileVariable(command);
  }

  /** The command finds `input` in the file `{}`, whose name ends in `extension`, and on its standard input. */
  async run(input: string | Uint8Array, extension: string): Promise<CommandResult> {
    const file = join(this.#folder.path, `case-${this.#runCount++}${extension}`);
    writeFileAtomically(file, input);
    try {
      const result = await this.#runOn(file);
      if (!CANNOT_RUN.includes(result.status ?? 0)) return result;
      throw new FileError(
        this.command,
        'io',
        `the shell could not run the command: ${result.stderr.trim().slice(0, 500)}`,
      );
    } finally {
      rmSync(file, { force: true });
    }
  }

  /** Kills what is still running, and removes the temporary files. So does the end of the process. */
  readonly close = cleanUpAtExit(() => {
    for (const child of this.#running) killTree(child);
    this.#folder.remove();
  });

  #runOn(file: string): Promise<CommandResult> {
    const stdin = openSync(file, 'r');
    // A process group of its own lets one signal reach all that the command started.
    const child = spawn(this.#script, {
      shell: true,
      detached: !IS_WINDOWS,
      stdio: [stdin, 'ignore', 'pipe'],
      env: { ...process.env, [FILE_VARIABLE]: file },
    });
    closeSync(stdin);
    this.#running.add(child);
    let stderr = '';
    let timedOut = false;
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      if (stderr.length < STDERR_KEPT) stderr += text;
    });
    const timer = setTimeout(() => {
      timedOut = this.#running.has(child);
      if (timedOut) killTree(child);
      // A process that left the group may still hold the pipe.
      child.stderr?.destroy();
    }, this.timeoutSeconds * 1000);
    child.on('exit', () => {
      this.#running.delete(child);
      if (!IS_WINDOWS) killTree(child);
    });
    return new Promise<CommandResult>((resolve, reject) => {
      child.on('error', reject);
      child.on('close', (status, signal) =>
        resolve({
          status: status ?? undefined,
          signal: signal ?? undefined,
          timedOut,
          stderr: stderr.replaceAll(file, '{}'),
        }),
      );
    }).finally(() => clearTimeout(timer));
  }
}
