/* The options of `dart compile` that change a program's code. Flags, library options and directives all give these. */

export const TARGET_SYSTEMS = ['android', 'fuchsia', 'ios', 'linux', 'macos', 'windows'] as const;

/** What `dart compile` would be told. */
export interface BuildSettings {
  /** `-D`: the values of `String.fromEnvironment` and its like. */
  readonly defines?: Readonly<Record<string, string>> | undefined;
  readonly enableAsserts?: boolean | undefined;
  /** Language features, as `--enable-experiment` names them. */
  readonly experiments?: readonly string[] | undefined;
  /** What `Platform.isWindows` and its like are folded for. This machine's system when absent. */
  readonly targetOs?: (typeof TARGET_SYSTEMS)[number] | undefined;
  /** The path of a package config. The nearest one above the program when absent. */
  readonly packages?: string | undefined;
}

/** Reads `NAME=VALUE` words, or returns what is wrong. As in `dart compile`, a comma starts another pair. */
export function parseDefines(words: readonly string[]): Record<string, string> | string {
  const pairs = words.flatMap((word) => word.split(','));
  const bad = pairs.find((pair) => pair.indexOf('=') < 1);
  if (bad !== undefined) return `a define is NAME=VALUE, not '${bad}'`;
  return Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]));
}

/** Defines and experiments add up, and for the rest the inner setting wins. */
export function mergeSettings(outer: BuildSettings = {}, inner: BuildSettings = {}): BuildSettings {
  return {
    defines: { ...outer.defines, ...inner.defines },
    enableAsserts: inner.enableAsserts ?? outer.enableAsserts,
    experiments: [...new Set([...(outer.experiments ?? []), ...(inner.experiments ?? [])])],
    targetOs: inner.targetOs ?? outer.targetOs,
    packages: inner.packages ?? outer.packages,
  };
}

/** The flags that the front end and `dart` spell alike. */
export function languageFlags({ defines = {}, enableAsserts, experiments = [] }: BuildSettings): string[] {
  return [
    ...experiments.map((name) => `--enable-experiment=${name}`),
    ...(enableAsserts === true ? ['--enable-asserts'] : []),
    ...Object.entries(defines)
      .map(([name, value]) => `-D${name}=${value}`)
      .sort(),
  ];
}
