/** Starts a clock of the process's CPU time, which other load disturbs less than wall time. It gives seconds. */
export function startCpuClock(): () => number {
  const start = process.cpuUsage();
  return () => {
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6;
  };
}

/** The work's result, and the seconds of CPU that it took. */
export function timed<Result>(work: () => Result): [Result, number] {
  const clock = startCpuClock();
  const result = work();
  return [result, clock()];
}

/** The seconds of CPU of the fastest round. */
export function bestOf(rounds: number, work: () => unknown): number {
  return Math.min(...Array.from({ length: rounds }, () => timed(work)[1]));
}

export function median(numbers: readonly number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1]!;
}
