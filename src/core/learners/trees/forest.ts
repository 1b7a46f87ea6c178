// Boosted trees as data, and their predictions. The layout of a split is described in src/kernels/trees/split.ts.
import { type BinSource, writeTreeBins } from '../../encoding/tree-inputs';
import { indicesBetween } from '../../numeric/buffers';
import type { Matrix } from '../../numeric/matrix';
import { trees } from '../../numeric/tree-kernels';

export const TREE_LINKS = ['identity', 'log', 'logit', 'softmax'] as const;
export type TreeLink = (typeof TREE_LINKS)[number];

export const SPLIT_LENGTH = 8;
/** Leaf values are multiples of this, so that a saved model is short and its sums are exact in any order. */
export const QUANTUM = 2 ** -15;

/** A tree with s splits has s + 1 leaves, each with a value for every output. */
export interface Forest {
  outputs: number;
  /** Each tree's count of splits. */
  sizes: Uint8Array;
  splits: Int32Array;
  values: Float64Array;
}

export function firstTrees({ outputs, sizes, splits, values }: Forest, count: number): Forest {
  const kept = sizes.slice(0, count);
  const total = kept.reduce((all, size) => all + size, 0);
  return {
    outputs,
    sizes: kept,
    splits: splits.subarray(0, SPLIT_LENGTH * total),
    values: values.subarray(0, outputs * (total + kept.length)),
  };
}

export function joinForests(forests: Forest[], outputs: number): Forest {
  const joined = <Part extends 'sizes' | 'splits' | 'values'>(
    part: Part,
    Type: new (length: number) => Forest[Part],
  ): Forest[Part] => {
    const all = new Type(forests.reduce((total, forest) => total + forest[part].length, 0));
    forests.reduce((at, forest) => (all.set(forest[part], at), at + forest[part].length), 0);
    return all;
  };
  return {
    outputs,
    sizes: joined('sizes', Uint8Array),
    splits: joined('splits', Int32Array),
    values: joined('values', Float64Array),
  };
}

/** The inputs that some split uses, ascending, and the forest with its splits renumbered to match. */
export function withUsedInputs(forest: Forest): { used: number[]; forest: Forest } {
  const splits = forest.splits.slice();
  const found = new Set<number>();
  for (let at = 1; at < splits.length; at += SPLIT_LENGTH) found.add(splits[at]);
  const used = [...found].sort((a, b) => a - b);
  const places = new Map(used.map((input, place) => [input, place]));
  for (let at = 1; at < splits.length; at += SPLIT_LENGTH) splits[at] = places.get(splits[at]) ?? 0;
  return { used, forest: { ...forest, splits } };
}

const BLOCK_ROWS = 1024;

/** For each forest, the sum of its trees' values for each row, given as a list or a range. */
export function sumTrees(
  forests: Forest[],
  sources: BinSource[],
  rows: Uint32Array | { start: number; end: number },
): Matrix[] {
  const { outputs, splits, values } =
    forests.length > 1 ? joinForests(forests, forests[0].outputs) : forests[0];
  const list = rows instanceof Uint32Array ? rows : indicesBetween(rows.start, rows.end);
  const totals = forests.map(() => ({
    rows: list.length,
    cols: outputs,
    data: new Float64Array(list.length * outputs),
  }));
  const [splitsAt, valuesAt, bins, leaves, scores] = trees.reserve(
    splits.length / 2,
    values.length,
    (BLOCK_ROWS * sources.length) / 8,
    BLOCK_ROWS / 8,
    BLOCK_ROWS * outputs,
  );
  const { memory, findLeaves, addLeafValues } = trees.kernels;
  new Int32Array(memory.buffer, splitsAt, splits.length).set(splits);
  trees.put(valuesAt, values);
  const block = new Uint8Array(memory.buffer, bins, BLOCK_ROWS * sources.length);
  for (let start = 0; start < list.length; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, list.length - start);
    writeTreeBins(sources, list.subarray(start, start + count), block, BLOCK_ROWS);
    let [split, value] = [splitsAt, valuesAt];
    forests.forEach(({ sizes }, k) => {
      const sums = trees.view(scores, count * outputs).fill(0);
      for (const size of sizes) {
        findLeaves(bins, BLOCK_ROWS, count, split, size, leaves);
        addLeafValues(leaves, count, value, outputs, scores);
        split += 4 * SPLIT_LENGTH * size;
        value += 8 * outputs * (size + 1);
      }
      totals[k].data.set(sums, start * outputs);
    });
  }
  return totals;
}
