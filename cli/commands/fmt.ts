import { counted } from '../../lib/common/counted.js';
import { FileError } from '../../lib/node/errors.js';
import { displayName, filesUnder, isFolder, isSexpFile, STANDARD_INPUT } from '../../lib/node/files.js';
import { formatFile } from '../../lib/node/format-file.js';
import { AtomicFile } from '../../lib/node/output.js';
import type { Layout } from '../../lib/sexp/print.js';
import { defineCommand, INPUTS, UsageError } from '../command.js';
import { LAYOUT_OPTION, OUTPUT_OPTION } from '../options.js';
import type { Session } from '../session.js';

type Mode = 'print' | 'check' | 'write';

export default defineCommand({
  summary: 'reprint any S-expressions, graphs or not',
  operands: INPUTS,
  options: {
    ...LAYOUT_OPTION,
    check: {
      type: 'boolean',
      conflicts: 'write',
      describe: 'List the files that would change, and exit with 1 if any',
    },
    write: { type: 'boolean', conflicts: 'output', describe: 'Rewrite the files that change, and list them' },
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil fmt graphs.sexp', 'one instruction a line'],
    ['dartil fmt graphs.sexp --layout pretty', 'as the VM printed it'],
    ['dartil fmt test/ --check', 'fail if a .sexp file under test/ is not formatted'],
  ],
  async run(session, { inputs, layout = 'lines', check, write }) {
    const mode: Mode = write ? 'write' : check ? 'check' : 'print';
    if (mode === 'write' && inputs.includes(STANDARD_INPUT))
      throw new UsageError('--write cannot rewrite standard input');
    for (const input of inputs) {
      await reportingFileErrors(session, async () => {
        for (const path of filesOf(input, session)) {
          await reportingFileErrors(session, () => format(path, layout, mode, session));
        }
      });
    }
  },
});

async function reportingFileErrors(session: Session, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    session.report([error.diagnostic], 2);
  }
}

function filesOf(input: string, session: Session): string[] {
  if (!isFolder(input)) return [input];
  const all = filesUnder(input);
  const files = all.filter(isSexpFile);
  if (files.length === 0) throw new FileError(input, 'no-graph', `${input} has no .sexp file`);
  if (files.length < all.length)
    session.say(`passed over ${counted(all.length - files.length, 'other file')} in ${input}`);
  return files;
}

async function format(path: string, layout: Layout, mode: Mode, session: Session): Promise<void> {
  let replacement: AtomicFile | undefined;
  const errorsBefore = session.counts.error;
  try {
    const differs = await formatFile(
      path,
      layout,
      async ({ text, diagnostics }) => {
        if (mode === 'write') (replacement ??= new AtomicFile(path)).write(text);
        if (mode === 'print') session.write(text);
        session.report(diagnostics, 2);
        await session.drain();
      },
      mode === 'write',
    );
    // A file with an error is left as it is, since the result lacks the node at fault.
    if (mode === 'print' || !differs || session.counts.error > errorsBefore) return;
    replacement?.commit();
    session.write(`${displayName(path)}\n`);
    if (mode === 'check') session.raise(1);
  } finally {
    replacement?.discard();
  }
}
