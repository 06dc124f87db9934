import { FileError } from '../../lib/node/errors.js';
import { findSdk } from '../../lib/node/sdk.js';

function rootOf(folder: string | undefined): string | undefined {
  try {
    return findSdk(folder).root;
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}

/** A suite that needs a tool. When it was not `found`, the suite says that it is skipped; in CI it fails. */
export function describeWith(
  found: string | undefined,
  need: string,
  title: string,
  body: (found: string) => void,
): void {
  describe(title, () => {
    if (found !== undefined) return body(found);
    it(`needs ${need}`, function () {
      if (process.env.CI) throw new Error(`"${title}" needs ${need}, and CI may skip nothing`);
      console.warn(`\nskipped "${title}": it needs ${need}`);
      this.skip();
    });
  });
}

/** A suite that needs a Dart 3 SDK. `body` gets its folder. */
export function describeWithSdk(title: string, body: (sdk: string) => void): void {
  describeWith(rootOf(undefined), 'a Dart SDK in DART_SDK or on the PATH', title, body);
}

/** A suite that needs a Dart 2 SDK. */
export function describeWithOldSdk(title: string, body: (sdk: string) => void): void {
  const folder = process.env.DART_SDK_2;
  describeWith(folder ? rootOf(folder) : undefined, 'a Dart 2 SDK in DART_SDK_2', title, body);
}

/** A slow suite that Dart 3 has run already. CI has no time to run it again, so it exists only with DARTIL_TEST_LONG. */
export function describeAgainWithOldSdk(title: string, body: (sdk: string) => void): void {
  if (process.env.DARTIL_TEST_LONG) describeWithOldSdk(title, body);
}
