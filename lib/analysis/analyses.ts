import type { FlowGraph } from '../il/graph.js';
import type { Value } from '../il/value.js';
import { computeDominators, type DominatorTree } from './dominators.js';
import { Guards } from './guards.js';
import { SideEffects } from './heap.js';
import { computeLoops, type LoopForest } from './loops.js';
import { type BlockOrder, computeOrder } from './order.js';
import { computeUses, type UseSite } from './uses.js';

/** The analyses of one linked graph, each computed when it is first asked for. Make another after changing the graph. */
export class Analyses {
  #order: BlockOrder | undefined;
  #dominators: DominatorTree | undefined;
  #loops: LoopForest | undefined;
  #uses: ReadonlyMap<Value, readonly UseSite[]> | undefined;
  #sideEffects: SideEffects | undefined;

  constructor(readonly graph: FlowGraph) {}

  get order(): BlockOrder {
    return (this.#order ??= computeOrder(this.graph));
  }

  get dominators(): DominatorTree {
    return (this.#dominators ??= computeDominators(this.graph, this.order));
  }

  get loops(): LoopForest {
    return (this.#loops ??= computeLoops(this.graph));
  }

  get uses(): ReadonlyMap<Value, readonly UseSite[]> {
    return (this.#uses ??= computeUses(this.graph));
  }

  /** Aliasing: which parts of the heap the graph, and each of its loops, may write. */
  get sideEffects(): SideEffects {
    return (this.#sideEffects ??= new SideEffects(this.graph, this.loops));
  }

  /** Starts a walk that collects what guards each instruction. It is not kept, since a pass moves guards as it goes. */
  walkGuards(): Guards {
    return new Guards(this.graph, this.dominators);
  }
}
