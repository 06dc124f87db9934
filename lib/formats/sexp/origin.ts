/* An instruction's origin names a frame by its id, and the graph lists each frame once. */
import { LIMITS } from '../../diagnostics/limits.js';
import { chainOf, type Frame, type Origin } from '../../il/origin.js';
import { symbolNode } from '../../sexp/tree.js';
import { type Codec, choice, INTEGER, STRING, tuple } from './codec.js';
import { reject, unexpected } from './context.js';
import { form, key } from './keys.js';

const FRAME_ID: Codec<Frame> = {
  expected: 'the id of a frame that is listed before',
  read: (node, reader) =>
    reader.frames.get(INTEGER.read(node, reader)) ?? unexpected(node, FRAME_ID.expected),
  write: ({ id }, writer) => INTEGER.write(id, writer),
};

const FRAME_FORM = form<Frame & { unknownKeys?: never }>({
  expected: 'a frame such as (1 "name" { caller 0, line 21, })',
  keys: {
    file: key('file', STRING),
    checksum: key('checksum', STRING),
    caller: key('caller', FRAME_ID),
    callLine: key('line', INTEGER),
  },
  read: (operands) => ({ id: operands.take(INTEGER), function: operands.take(STRING) }),
  write: (frame, writer) => [INTEGER.write(frame.id, writer), STRING.write(frame.function, writer)],
});

/** Reading one makes it known to the origins and frames that follow. */
export const FRAME: Codec<Frame> = {
  ...FRAME_FORM,
  read(node, reader) {
    const frame = FRAME_FORM.read(node, reader);
    if (reader.frames.has(frame.id)) reject(node, `the frame ${frame.id} is repeated`);
    if (chainOf({ frame }).length > LIMITS.nestingDepth)
      reject(node, `calls are inlined deeper than the limit of ${LIMITS.nestingDepth}`);
    reader.frames.set(frame.id, frame);
    return frame;
  },
};

const INFERRED = choice([['inferred', true] as const]);

export const ORIGIN = tuple<Origin>(
  'an origin: (frame line), which `inferred` or the reason of the inliner may follow',
  (operands) => ({
    frame: operands.take(FRAME_ID),
    line: operands.peek()?.kind === 'integer' ? operands.take(INTEGER) : undefined,
    isInferred: operands.peek()?.kind === 'symbol' ? operands.take(INFERRED) : undefined,
    refusal: operands.takeIfAny(STRING),
  }),
  (origin, writer) => {
    writer.origins.push(origin);
    return [
      FRAME_ID.write(origin.frame, writer),
      ...(origin.line === undefined ? [] : [INTEGER.write(origin.line, writer)]),
      ...(origin.isInferred ? [symbolNode('inferred')] : []),
      ...(origin.refusal === undefined ? [] : [STRING.write(origin.refusal, writer)]),
    ];
  },
);
