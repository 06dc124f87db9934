/* Makes the fuzzer's inputs: it takes a generated graph or a user's seed, writes it in a format, and mutates it. */
import { serializeGraph, writeSexp } from '../formats/sexp/write.js';
import type { FlowGraph } from '../il/graph.js';
import { encodeUtf8 } from '../common/bytes.js';
import type { InputFormat } from '../input/piece.js';
import { readGraphs } from '../dump/read.js';
import { LAYOUTS, printSexp } from '../sexp/print.js';
import { scanSexps } from '../sexp/scan.js';
import type { SExp } from '../sexp/tree.js';
import { verifyGraph } from '../verify/verify.js';
import { canTakeFaults, type PlantedFault, plantFault } from './faults/plant.js';
import { FORMATS } from './formats.js';
import { anyGraph } from './generate/graph.js';
import type { Style } from './generate/vocabulary.js';
import { linesReadInto } from './lost-lines.js';
import { inOlderDialect } from './mutate/dialects.js';
import { asPaste } from './mutate/paste.js';
import { mutateBytes, mutateTokens, stretch } from './mutate/text.js';
import { mutateTree } from './mutate/tree.js';
import { Random } from '../common/random.js';

/** What is done to a graph to make a case of it. `cut` drops its end; `graph` plants one known fault; `stretch` makes it huge; `paste` treats it as people do. */
export const MUTATIONS = ['none', 'cut', 'graph', 'tree', 'tokens', 'bytes', 'stretch', 'paste'] as const;

export type Mutation = (typeof MUTATIONS)[number];

/** One graph's text from the user, which need not parse. */
export interface Seed {
  readonly format: InputFormat;
  readonly text: string;
}

/** All that decides the cases of a campaign. It is plain data, so it can cross threads. */
export interface FuzzPlan {
  readonly seed: number;
  readonly seeds?: readonly Seed[] | undefined;
  readonly formats?: readonly InputFormat[] | undefined;
  readonly mutations?: readonly Mutation[] | undefined;
  /** Roughly the most blocks that a generated graph may have. */
  readonly blocks?: number | undefined;
  /** Generated S-expressions have none of dartil's extensions. */
  readonly vmDialect?: boolean | undefined;
}

/** What is known of a case from how it was made. */
export type KnownAnswer =
  /** `graph` is there when the format can say all of it. */
  | { readonly kind: 'valid'; readonly graph: FlowGraph | undefined }
  | { readonly kind: 'not-invalid' }
  /** These lines hold IL. If the paste is faithful, none of its graphs is invalid. */
  | { readonly kind: 'paste'; readonly ilLines: readonly number[]; readonly isFaithful: boolean }
  | { readonly kind: 'fault'; readonly fault: PlantedFault; readonly graph: FlowGraph };

/** One input for a reader, with how it was made. */
export interface FuzzCase {
  readonly mutation: Mutation;
  readonly format: InputFormat;
  readonly input: Uint8Array;
  /** Selects which of the slow checks this case gets, since running them all on every case would cost too much. */
  readonly turn: number;
  readonly expectation?: KnownAnswer | undefined;
}

/** How to get a case: a run of the campaign, the choices that make one, or the case itself. */
export type CaseRecipe = { readonly run: number } | { readonly choices: readonly number[] } | FuzzCase;

export function caseOf(plan: FuzzPlan, recipe: CaseRecipe): FuzzCase {
  if ('input' in recipe) return recipe;
  return makeCase(
    'run' in recipe ? Random.seeded(plan.seed, recipe.run) : Random.replaying(recipe.choices),
    plan,
  );
}

const MUTATION_WEIGHTS: Readonly<Record<Mutation, number>> = {
  none: 200,
  cut: 100,
  graph: 300,
  tree: 500,
  tokens: 700,
  bytes: 300,
  stretch: 1,
  paste: 200,
};
const FORMAT_WEIGHTS: Readonly<Record<InputFormat, number>> = { sexp: 3, text: 3, json: 1 };
const TURNS = 16;
/** Most faults show in a small graph, and a run costs as much as its graph is large. */
const DEFAULT_BLOCKS = [1, 1, 1, 3, 3, 3, 4, 12];

function pickWeighted<Name extends string>(
  random: Random,
  weights: Readonly<Record<Name, number>>,
  allowed: readonly Name[] = Object.keys(weights) as Name[],
): Name {
  let rest = random.below(allowed.reduce((sum, name) => sum + weights[name], 0));
  return allowed.find((name) => (rest -= weights[name]) < 0)!;
}

/** `tree` mutates S-expression trees, and only S-expressions can spell every fault that `graph` plants. */
const NEEDS_SEXP: ReadonlySet<Mutation> = new Set(['graph', 'tree']);

/** The one format that a mutation works in, if it does not work in all. */
function formatFor(mutation: Mutation): InputFormat | undefined {
  return NEEDS_SEXP.has(mutation) ? 'sexp' : mutation === 'paste' ? 'text' : undefined;
}

/** The mutations that the plan asks for and that its formats allow. */
function mutationsOf({ mutations = MUTATIONS, formats }: FuzzPlan): Mutation[] {
  return mutations.filter((mutation) => {
    const format = formatFor(mutation);
    return format === undefined || (formats?.includes(format) ?? true);
  });
}

/** Explains why an option of the plan could have no effect on any case, if there is such an option. */
export function unusableOptionOf(plan: FuzzPlan, hasSeeds: boolean): string | undefined {
  const { formats, mutations = [], vmDialect = false } = plan;
  const usable = mutationsOf(plan);
  if (mutations.includes('paste') && !usable.includes('paste'))
    return 'the mutation paste needs the format text';
  if (usable.join() === 'paste' && formats?.some((format) => format !== 'text'))
    return 'the mutation paste makes cases in the format text only';
  if (usable.length < mutations.length) return 'the mutations graph and tree need the format sexp';
  if (usable.every((mutation) => NEEDS_SEXP.has(mutation)) && formats?.some((format) => format !== 'sexp'))
    return 'the mutations graph and tree make cases in the format sexp only';
  if (vmDialect && formats?.includes('sexp') === false) return "the VM's dialect needs the format sexp";
  if (hasSeeds && usable.every((mutation) => mutation === 'none' || mutation === 'cut'))
    return 'the mutations none and cut use generated graphs only, and no seed files';
  return undefined;
}

export function makeCase(random: Random, plan: FuzzPlan): FuzzCase {
  const mutation = pickWeighted(random, MUTATION_WEIGHTS, mutationsOf(plan));
  const format = formatFor(mutation) ?? pickWeighted(random, FORMAT_WEIGHTS, plan.formats);
  const turn = random.below(TURNS);
  const { input, expectation } = new CaseMaker(random, plan, format)[mutation]();
  return {
    mutation,
    format,
    turn,
    input: typeof input === 'string' ? encodeUtf8(input) : input,
    expectation,
  };
}

interface CaseContent {
  readonly input: string | Uint8Array;
  readonly expectation?: KnownAnswer;
}

class CaseMaker implements Record<Mutation, () => CaseContent> {
  constructor(
    private readonly random: Random,
    private readonly plan: FuzzPlan,
    private readonly format: InputFormat,
  ) {}

  none(): CaseContent {
    const graph = this.#generated();
    const expectation = { kind: 'valid', graph: this.format === 'sexp' ? graph : undefined } as const;
    return { input: this.#write(graph), expectation };
  }

  cut(): CaseContent {
    const text = this.#write(this.#generated());
    return {
      input: text.slice(0, -1 - this.random.below(text.length)),
      expectation: { kind: 'not-invalid' },
    };
  }

  graph(): CaseContent {
    // The fault has a random source of its own, so that it stays the same while the graph's choices are shrunk.
    const random = Random.seeded(this.random.below(2 ** 31));
    const seeded = this.#read(this.#seed());
    const graph = seeded !== undefined && canTakeFaults(seeded) ? seeded : this.#generated();
    const fault = plantFault(random, graph);
    return { input: this.#write(graph), ...(fault && { expectation: { kind: 'fault', fault, graph } }) };
  }

  tree(): CaseContent {
    const { random } = this;
    const isOlder = random.oneIn(5);
    let tree = isOlder ? inOlderDialect(random, this.#tree('vm')) : this.#tree();
    const donor = random.oneIn(4) ? this.#tree() : tree;
    for (let count = this.#mutationCount() - Number(isOlder); count > 0; count--) {
      tree = mutateTree(random, tree, donor);
    }
    return { input: `${printSexp(tree, 'lines')}\n` };
  }

  tokens(): CaseContent {
    let text = this.#text();
    const donor = this.random.oneIn(4) ? this.#text() : text;
    for (let count = this.#mutationCount(); count > 0; count--) text = mutateTokens(this.random, text, donor);
    return { input: text };
  }

  bytes(): CaseContent {
    let input = encodeUtf8(this.#text());
    for (let count = this.#mutationCount(); count > 0; count--) input = mutateBytes(this.random, input);
    return { input };
  }

  stretch(): CaseContent {
    return { input: stretch(this.random, this.#text()) };
  }

  paste(): CaseContent {
    const dump = this.#text();
    const { graphs } = readGraphs(dump);
    const read = linesReadInto(graphs);
    const { text, ilLines, isFaithful } = asPaste(this.random, dump, (line) => read.has(line));
    const isSound = graphs.every((graph) => verifyGraph(graph).verdict !== 'invalid');
    return { input: text, expectation: { kind: 'paste', ilLines, isFaithful: isFaithful && isSound } };
  }

  /** Mostly one, since a reader stops at its first error. */
  #mutationCount(): number {
    return this.random.oneIn(3) ? this.random.between(2, 4) : 1;
  }

  #generated(preferred?: Style): FlowGraph {
    const { random, format } = this;
    const style = format === 'text' ? 'printed' : this.plan.vmDialect ? 'vm' : preferred;
    return anyGraph(random, {
      style,
      blocks: this.plan.blocks ?? random.pick(DEFAULT_BLOCKS),
      unoptimized: random.oneIn(12),
    });
  }

  #write(graph: FlowGraph): string {
    if (this.format !== 'sexp') return FORMATS[this.format].write(graph);
    return writeSexp(graph, this.random.oneIn(4) ? this.random.pick(LAYOUTS) : 'lines');
  }

  /** Three times in four, one of the user's seeds. Short ones are likelier, since they cost less. */
  #seed(): Seed | undefined {
    const { random } = this;
    const { seeds = [] } = this.plan;
    if (seeds.length === 0 || random.below(4) === 0) return undefined;
    const [first, second] = [random.pick(seeds), random.pick(seeds)];
    return first.text.length <= second.text.length ? first : second;
  }

  #read(seed: Seed | undefined): FlowGraph | undefined {
    return seed && readGraphs(seed.text).graphs[0];
  }

  #text(): string {
    const seed = this.#seed();
    return seed?.format === this.format ? seed.text : this.#write(this.#read(seed) ?? this.#generated());
  }

  #tree(style?: Style): SExp {
    const seed = this.#seed();
    const own = seed?.format === 'sexp' ? scanSexps(seed.text).nodes[0] : undefined;
    return own ?? serializeGraph(this.#read(seed) ?? this.#generated(style));
  }
}
