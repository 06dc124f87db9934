/* The worker thread of `SandboxJudge`. */
import { Tinypool } from 'tinypool';
import type { FuzzPlan, CaseRecipe } from '../../fuzz/cases.js';
import type { FuzzFailure } from '../../fuzz/failure.js';
import { judgeRecipe } from '../../fuzz/oracles.js';

export interface Batch {
  readonly recipes: readonly CaseRecipe[];
  /** Shared with the main thread: how many of the recipes have been begun. */
  readonly begun: Int32Array;
}

export default function judgeBatch({ recipes, begun }: Batch): (FuzzFailure | undefined)[] {
  return recipes.map((recipe) => {
    Atomics.add(begun, 0, 1);
    return judgeRecipe(Tinypool.workerData as FuzzPlan, recipe);
  });
}
