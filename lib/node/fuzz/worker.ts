import { Tinypool } from 'tinypool';
import type { Plan, Recipe } from '../../fuzz/cases.js';
import type { Failure } from '../../fuzz/failure.js';
import { judgeRecipe } from '../../fuzz/oracles.js';

export interface Batch {
  readonly recipes: readonly Recipe[];
  /** Shared with the main thread: how many of the recipes have been begun. */
  readonly begun: Int32Array;
}

export default function judgeBatch({ recipes, begun }: Batch): (Failure | undefined)[] {
  return recipes.map((recipe) => {
    Atomics.add(begun, 0, 1);
    return judgeRecipe(Tinypool.workerData as Plan, recipe);
  });
}
