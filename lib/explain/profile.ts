/* Where a run of the program spent its time. */

/** A function on a stack, and its line there if that is known. */
export interface StackPlace {
  /** As a text dump spells it. For a stub or the runtime, the name of its symbol. */
  readonly function: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

export interface Profile {
  /** What was measured, as a phrase: `the AOT build, by perf`. */
  readonly method: string;
  /** Each stack that was seen, innermost first, with inlined calls spelled out, and how many samples had it. */
  readonly stacks: readonly { readonly places: readonly StackPlace[]; readonly count: number }[];
}
