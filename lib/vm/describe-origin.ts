/* An origin in a few words, for people. */
import { chainOf, type Origin } from '../il/origin.js';
import { isSdkFunction, shortFunctionName } from './function-name.js';

/** The innermost place in the chain that has a line and is the user's. Failing that, the innermost with a line. */
export function usersPlace(origin: Origin | undefined): Origin | undefined {
  const placed = origin === undefined ? [] : chainOf(origin).filter(({ line }) => line !== undefined);
  return placed.find(({ frame }) => !isSdkFunction(frame.function)) ?? placed[0];
}

/** `buf.dart:7`, or without a file `line 7 of Buf.at`. */
function describePlace({ frame, line }: Origin): string {
  const name = shortFunctionName(frame.function);
  if (line === undefined) return name;
  return frame.file === undefined ? `line ${line} of ${name}` : `${frame.file.split(/[\\/]/).at(-1)}:${line}`;
}

/** `a.dart:7, 10, b.dart:3`: a file is not named again while it stays the same. */
export function describePlaces(places: readonly Origin[]): string[] {
  return places.map((place, index) => {
    const { frame, line } = place;
    const isSameFile = frame.file !== undefined && frame.file === places[index - 1]?.frame.file;
    return isSameFile && line !== undefined && places[index - 1]!.line !== undefined
      ? String(line)
      : describePlace(place);
  });
}

/** `, inlined at buf.dart:10, app.dart:21`. Empty for the graph's own function. */
export function describeCalls(origin: Origin): string {
  const calls = describePlaces(chainOf(origin).slice(1));
  return calls.length === 0 ? '' : `, inlined at ${calls.join(', ')}`;
}

/** `buf.dart:7, inlined at app.dart:21`, from the user's place outward. An inferred one begins with `near`. */
export function describeOrigin(origin: Origin | undefined): string | undefined {
  const place = usersPlace(origin);
  return place && `${origin!.isInferred ? 'near ' : ''}${describePlace(place)}${describeCalls(place)}`;
}
