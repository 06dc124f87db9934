/* Where in the Dart source an instruction comes from. All of it is immutable, and what is not known is absent. */

/** One copy of a function's code in a graph: the graph's own function, or one call that was inlined. */
export interface Frame {
  /** Tells the frames of one graph apart. The graph's own function has 0. */
  readonly id: number;
  /** As a text dump spells it. */
  readonly function: string;
  /** The path of the file that holds the function. */
  readonly file?: string | undefined;
  /** Of the file's text when it was compiled, so that no line is quoted from a file that has changed since. */
  readonly checksum?: string | undefined;
  /** The frame that made the call. */
  readonly caller?: Frame | undefined;
  /** The line of the call, in the caller's file. */
  readonly callLine?: number | undefined;
}

/** The function that an instruction was written in, with the calls that inlined it, and its line there. */
export interface Origin {
  readonly frame: Frame;
  readonly line?: number | undefined;
  /** It was taken from a neighbour, as a box's is from the instruction whose result it boxes. */
  readonly isInferred?: true | undefined;
  /** For a call that the inliner tried and left: its reason, as the VM's trace words it. */
  readonly refusal?: string | undefined;
}

/** The origin itself, and then that of each call through which it was inlined, innermost first. */
export function chainOf(origin: Origin): Origin[] {
  const chain = [origin];
  for (let { frame } = origin; frame.caller !== undefined; frame = frame.caller)
    chain.push({ frame: frame.caller, line: frame.callLine });
  return chain;
}

/** Whether the chain of calls is known all the way to the graph's own function. */
export function hasWholeChain(origin: Origin): boolean {
  return chainOf(origin).at(-1)!.frame.id === 0;
}

/** The frames of some origins and of their callers, each caller before its callees. */
export function framesIn(origins: Iterable<Origin | undefined>): Frame[] {
  const frames = new Set<Frame>();
  for (const origin of origins) {
    if (origin === undefined || frames.has(origin.frame)) continue;
    for (const { frame } of chainOf(origin).reverse()) frames.add(frame);
  }
  return [...frames];
}
