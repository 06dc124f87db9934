/* Differences as the plain data of `--json`. */
import { originField } from '../formats/json/write.js';
import { printBlockHeader, printInstruction } from '../formats/vm-text/print.js';
import type { Block } from '../il/block.js';
import type { Instruction } from '../il/instruction.js';
import type { Change } from './diff.js';
import { countByOpcode, type PassStep } from './pass-history.js';
import type { FunctionDiff } from './programs.js';
import { countsOf } from './report.js';

type Json = Record<string, unknown>;

/** One function's counts, and an edit for each instruction or block that differs. */
export function diffToJson(result: FunctionDiff): Json {
  const { name, pass } = 'graph' in result ? result.graph : result.diff.after;
  const heading = { function: name, pass: pass ?? null, status: result.status, ...countsOf(result) };
  if ('graph' in result) return { ...heading, edits: [] };
  const { diff } = result;
  const options = { ...diff.details, deoptIds: false };
  const side = (subject: Instruction | Block): Json =>
    'opcode' in subject
      ? {
          block: subject.block!.name,
          op: subject.opcode.name,
          value: subject.result?.name,
          text: printInstruction(subject, options),
          origin: originField(subject.origin),
        }
      : { block: subject.name, text: printBlockHeader(subject, options) };
  const changes: Change<Instruction | Block>[] = [...diff.changedBlocks, ...diff.changed];
  const edits = [
    ...[...diff.removedBlocks, ...diff.removed].map((subject) => ({
      edit: 'removed',
      before: side(subject),
    })),
    ...[...diff.addedBlocks, ...diff.added].map((subject) => ({ edit: 'added', after: side(subject) })),
    ...changes.map(({ before, after, aspects }) => ({
      edit: 'changed',
      before: side(before),
      after: side(after),
      aspects,
    })),
  ];
  return { ...heading, edits };
}

export function passStepToJson({ pass, added, removed, moved, changed, diff }: PassStep): Json {
  const tally = (instructions: readonly Instruction[]): Json =>
    Object.fromEntries(countByOpcode(instructions));
  const edits = {
    added,
    removed,
    moved: moved.map(({ after }) => after),
    changed: changed.map(({ after }) => after),
  };
  const touched = Object.entries(edits).flatMap(([edit, instructions]) =>
    instructions.map(({ opcode, result, origin }) => ({
      edit,
      op: opcode.name,
      value: result?.name,
      origin: originField(origin),
    })),
  );
  return {
    pass,
    added: tally(added),
    removed: tally(removed),
    moved: tally(edits.moved),
    changed: tally(edits.changed),
    function: diff.after.name,
    origins: touched.some(({ origin }) => origin !== undefined) ? touched : undefined,
  };
}
