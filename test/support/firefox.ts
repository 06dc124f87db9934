/*
 * Drives Firefox over its own Marionette protocol, since Playwright works only with a build of its own. Each message
 * is its length, a colon, and JSON.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { scratchFolder } from './cli.js';

/** It takes a free port, and looks up no name, so that it makes no request of its own. */
const PREFERENCES = { 'marionette.port': 0, 'network.dns.disabled': true, 'network.proxy.type': 0 };

export interface Firefox {
  /** Sends a command of WebDriver, such as `Navigate`, and gives its value. */
  send(command: string, parameters?: object): Promise<unknown>;
  close(): Promise<void>;
}

async function* messagesFrom(socket: AsyncIterable<Buffer>): AsyncGenerator<unknown> {
  let pending = Buffer.alloc(0);
  for await (const chunk of socket) {
    pending = Buffer.concat([pending, chunk]);
    for (let colon = pending.indexOf(':'); colon >= 0; colon = pending.indexOf(':')) {
      const end = colon + 1 + Number(pending.toString('ascii', 0, colon));
      if (pending.length < end) break;
      yield JSON.parse(pending.toString('utf8', colon + 1, end));
      pending = pending.subarray(end);
    }
  }
}

export async function launchFirefox(program: string): Promise<Firefox> {
  const profile = scratchFolder();
  const preferences = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, 'user.js'), preferences.join(''));
  const child = spawn(program, ['--headless', '--marionette', '--no-remote', '--profile', profile], {
    stdio: 'ignore',
    env: { ...process.env, HOME: profile, XDG_CACHE_HOME: profile },
  });
  const exit = once(child, 'exit');
  process.once('exit', () => child.kill());
  const portFile = join(profile, 'MarionetteActivePort');
  while (!existsSync(portFile) || readFileSync(portFile).length === 0) {
    if ((child.exitCode ?? child.signalCode) !== null) throw new Error(`${program} ended as it started`);
    await setTimeout(50);
  }
  const socket = connect(Number(readFileSync(portFile, 'ascii')), '127.0.0.1');
  const messages = messagesFrom(socket);
  // The first is a greeting.
  await messages.next();
  const send: Firefox['send'] = async (command, parameters = {}) => {
    const message = JSON.stringify([0, 0, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = (await messages.next()).value;
    if (error !== null) throw new Error(`${command}: ${error.message}`);
    return result?.value;
  };
  await send('NewSession');
  const close = async () => {
    socket.destroy();
    child.kill();
    await exit;
  };
  return { send, close };
}
