/** What a normal form may keep, and a diff may compare, beyond instructions, operands and edges. */
export const DETAILS = ['moves', 'environments', 'types', 'ranges'] as const;

export type Detail = (typeof DETAILS)[number];

export type Details = Readonly<Record<Detail, boolean>>;

/** Which of `moves`, `environments`, `types` and `ranges` count. One that is absent has the function's default. */
export type DetailOptions = { readonly [Name in Detail]?: boolean | undefined };

export const NO_DETAILS: Details = { moves: false, environments: false, types: false, ranges: false };

export const ALL_DETAILS: Details = { moves: true, environments: true, types: true, ranges: true };

/** How to print an instruction for its operands alone. */
export const OPERANDS_ONLY = { ...NO_DETAILS, deoptIds: false } as const;

/** `defaults`, overridden by the details that `options` states. */
export function chooseDetails(defaults: Details, options: DetailOptions): Details {
  return Object.fromEntries(DETAILS.map((name) => [name, options[name] ?? defaults[name]])) as Details;
}

/** The options that `--keep` and `--drop` stand for. */
export function detailOptions(keep: readonly Detail[] = [], drop: readonly Detail[] = []): DetailOptions {
  return Object.fromEntries([
    ...keep.map((name) => [name, true] as const),
    ...drop.map((name) => [name, false] as const),
  ]);
}
