/* The VM's flags: those that print the graphs that were asked for, and what each of a user's own does. */
import { parsePassChoice } from '../../dump/selection.js';
import { literalPartOf } from '../../vm/function-matcher.js';
import { passAt } from '../../vm/passes.js';
import type { CompileOptions } from './options.js';

const PASSES = '--compiler-passes=';

export const FINAL_GRAPH_FLAGS = [
  '--print-flow-graph-optimized',
  '--print-environments',
  '--print-redundant-il',
];

const PRINTS_OR_WRITES =
  /^--(?:no-)?(?:(?:print|trace|disassemble|dump|write|save|verbose|log|timeline)(?:[-=]|$)|(?:code-comments|source-lines|compiler-stats|elf|assembly|macho|snapshot-kind|strip|loading-unit-manifest)(?:=|$)|[^=]*-to=)/;

/** The VM takes `_` and `-` alike in a flag's name. */
export function withDashes(flag: string): string {
  return flag.replace(/^[^=]*/, (name) => name.replaceAll('_', '-'));
}

function passesIn(flags: readonly string[]): string[] {
  return flags
    .map(withDashes)
    .flatMap((flag) => (flag.startsWith(PASSES) ? flag.slice(PASSES.length).split(',') : []));
}

function withPasses(flags: readonly string[], passes: readonly string[]): string[] {
  const others = flags.filter((flag) => !withDashes(flag).startsWith(PASSES));
  return passes.length === 0 ? others : [...others, PASSES + passes.join(',')];
}

/** The VM obeys only the last `--compiler-passes`, so all become one. */
export function joinPassFlags(flags: readonly string[]): string[] {
  return withPasses(flags, passesIn(flags));
}

/** Parts the flags that may change the code from those that only print or write something. */
export function sortVmFlags(flags: readonly string[] = []): { code: string[]; printing: string[] } {
  const prints = (flag: string): boolean => PRINTS_OR_WRITES.test(withDashes(flag));
  const passes = passesIn(flags);
  const isSwitchedOff = (pass: string): boolean => pass.startsWith('-');
  return {
    code: withPasses(
      flags.filter((flag) => !prints(flag)),
      passes.filter(isSwitchedOff),
    ),
    printing: withPasses(
      flags.filter(prints),
      passes.filter((pass) => !isSwitchedOff(pass)),
    ),
  };
}

/** What has the VM print more than final graphs. Empty when those are all that is asked for. */
export function passFlags({ pass, allPasses, printGraphs }: CompileOptions): string[] {
  if (printGraphs === false) return [];
  const choice = parsePassChoice(pass ?? 'last');
  if (typeof choice === 'string') return allPasses === true || choice === 'all' ? [`${PASSES}*`] : [];
  return [
    // The VM refuses a pass that it does not know by its exact spelling, so all are printed. `+` means "and the rest".
    choice.when === 'before' ? `${PASSES}*${passAt('optimized-start')}+` : `${PASSES}*`,
    ...(choice.landmark === 'unoptimized-start' ? ['--print-flow-graph'] : []),
  ];
}

/** Has the VM print the graphs that the options ask for. Passes that the user's own flags print replace ours. */
export function graphFlags(options: CompileOptions): string[] {
  if (options.printGraphs === false) return [];
  const parts = [...new Set([options.function ?? []].flat().map(literalPartOf))];
  const filter =
    parts.length > 0 && !parts.includes('') ? [`--print-flow-graph-filter=${parts.join(',')}`] : [];
  const flags = [...FINAL_GRAPH_FLAGS, ...filter, ...passFlags(options)];
  return passesIn(sortVmFlags(options.vmFlags).printing).length > 0 ? withPasses(flags, []) : flags;
}
