import { readdirSync } from 'node:fs';
import type { Command } from './command.js';

/** The commands are the files of cli/commands/. */
export function commandNames(): string[] {
  return readdirSync(new URL('./commands/', import.meta.url))
    .flatMap((file) => /^([a-z-]+)\.[jt]s$/.exec(file)?.[1] ?? [])
    .sort();
}

/** Only the command that runs is loaded, which keeps start-up short. */
export async function loadCommand(name: string): Promise<Command> {
  return ((await import(`./commands/${name}.js`)) as { default: Command }).default;
}
