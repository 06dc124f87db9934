/** One instruction of a disassembly. `address` and `bytes` are hexadecimal, as printed. */
interface MachineInstruction {
  readonly kind: 'instruction';
  readonly address: string;
  readonly bytes: string;
  readonly text: string;
}

/** A `;;` comment that is not IL, such as `Enter frame` or `Loop Header`. */
interface CodeComment {
  readonly kind: 'comment';
  readonly text: string;
}

/** `Line 7 in 'f':`, which the VM prints above an instruction, and the Dart that it quotes below that, if any. */
interface SourceComment {
  readonly kind: 'source';
  readonly text: string;
  readonly quotation: string;
}

/** One line of a disassembly. */
export type CodeLine = MachineInstruction | CodeComment | SourceComment;

/** The size in bytes. */
export function codeSize(code: readonly CodeLine[] | undefined): number {
  let digits = 0;
  for (const line of code ?? []) if (line.kind === 'instruction') digits += line.bytes.length;
  return digits / 2;
}
