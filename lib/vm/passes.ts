/** A graph's pass line, taken apart. */
export interface PassName {
  /** A crash report names the pass alone, which counts as after it. */
  readonly when: 'before' | 'after';
  /** In lower case: `cse`, `cse (round 2)`, `unoptimized compilation`. */
  readonly name: string;
}

const PASS_LINE = /^(?:(before|after)\s+)?(.*)$/s;

/** Reads a pass line, or a pass as a user names it. The function that `--trace-inlining` adds is left out. */
export function parsePassName(text: string): PassName {
  const [, when, name] = PASS_LINE.exec(text.trim().toLowerCase())!;
  return {
    when: when === 'before' ? 'before' : 'after',
    name: name!
      .replace(/^inlining of .*/s, 'inlining')
      .replace(/^callee graph for .*?( \(\w+\))?$/s, 'callee graph$1'),
  };
}
