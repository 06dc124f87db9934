/**
 * What can be reached from `start` without passing `avoided`. This is the definition of dominance, which the
 * fuzzer uses instead of the dominator tree so that a fault there cannot hide itself.
 */
export function reachableAvoiding<T>(start: T, successorsOf: (node: T) => readonly T[], avoided?: T): Set<T> {
  const reached = new Set<T>(start === avoided ? [] : [start]);
  for (const node of reached) {
    for (const successor of successorsOf(node)) if (successor !== avoided) reached.add(successor);
  }
  return reached;
}
