/** The work's result, and the seconds of CPU that it took. */
export function timed<Result>(work: () => Result): [Result, number] {
  const start = process.cpuUsage();
  const result = work();
  return [result, process.cpuUsage(start).user / 1e6];
}
