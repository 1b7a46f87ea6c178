// Stochastic gradient boosting (Friedman, 2002). With many classes each round grows one tree with a
// value for every class, on a random projection of the gradients (Iosipoi and Vakhrushev, 2022).
import { binnedSources, MOST_BINS, writeTreeBins } from '../../encoding/tree-inputs';
import { indicesWhere, pick } from '../../numeric/buffers';
import { normal, type Random, seededRandom } from '../../numeric/random';
import { sum } from '../../numeric/summary';
import { trees } from '../../numeric/tree-kernels';
import { defineTask } from '../../runtime/executor';
import {
  type BinnedColumn,
  columnsInPlay,
  MOST_IN_PLAY,
  someColumns,
  writeColumnTable,
} from './column-choice';
import { type Forest, joinForests, QUANTUM, SPLIT_LENGTH, TREE_LINKS, type TreeLink } from './forest';
import type { TreeSettings } from './settings';

/** The rows that trees learn from. */
export interface TreeData {
  /** Column after column. */
  bins: Uint8Array;
  columns: BinnedColumn[];
  link: TreeLink;
  /** Under the log link: Tweedie's loss with power 1.5, in place of Poisson's. */
  tweedie?: boolean;
  /** On the link's scale, a value for each output. */
  start: number[];
  /** Of about unit size; under softmax, the class's index. */
  y: Float64Array;
  /** Of each row in the fit; left out, they are equal. */
  fitWeights?: Float64Array;
}

export interface Fold {
  data: TreeData;
  fitted: Uint32Array;
  held: Uint32Array;
}

export function rowsOfFold(foldOf: Uint8Array, fold: number): Omit<Fold, 'data'> {
  return {
    fitted: indicesWhere(foldOf.length, (i) => foldOf[i] !== fold),
    held: indicesWhere(foldOf.length, (i) => foldOf[i] === fold),
  };
}

export interface Boosted {
  /** For each fold. */
  forests: Forest[];
  /** The held-out loss of no tree, of one, and so on. */
  losses: number[];
}

const ROUNDS_BETWEEN_SCREENINGS = 20;
const COLUMNS_PER_SCREENING = 64;
/** A round counts as progress only if it lowers the held-out loss by this share. */
const LEAST_PROGRESS = 3e-4;
/** Its code in the kernels, beside the links'. */
const TWEEDIE = -1;

const linkCode = ({ link, tweedie }: TreeData): number => (tweedie ? TWEEDIE : TREE_LINKS.indexOf(link));

/** The kernels' memory for each fold, as named addresses. */
function reserveFolds(folds: Fold[], settings: TreeSettings): Record<string, number>[] {
  const { data } = folds[0];
  const [rows, outputs, cols] = [data.y.length, data.start.length, data.columns.length];
  const stride = 64 * Math.ceil(rows / 64);
  const lengths = {
    bins: (stride * cols) / 8,
    y: rows,
    weights: rows,
    odds: rows + 1,
    means: rows * outputs + 1,
    gradients: 2 * rows,
    chosen: rows / 2 + 1,
    work: rows / 2 + 1,
    leaves: stride / 8,
    table: 2 * COLUMNS_PER_SCREENING,
    histograms: 2 * MOST_BINS * Math.max(COLUMNS_PER_SCREENING, MOST_IN_PLAY * settings.leaves),
    splits: (SPLIT_LENGTH * settings.leaves) / 2,
    sums: 2 * settings.leaves * outputs,
    values: settings.leaves * outputs + 1,
    sketch: 2 * outputs,
    earned: cols,
    promised: cols,
  };
  const names = Object.keys(lengths);
  const addresses = trees.reserve(...folds.flatMap(() => Object.values(lengths)));
  return folds.map((_, fold) => ({
    ...Object.fromEntries(names.map((name, k) => [name, addresses[fold * names.length + k]])),
    stride,
  }));
}

/** Copies a fold's rows to its memory, the fitted ones first. */
function loadFold({ data, fitted, held }: Fold, at: Record<string, number>): void {
  const [rows, outputs, cols] = [data.y.length, data.start.length, data.columns.length];
  const order = new Uint32Array(rows);
  order.set(fitted);
  order.set(held, fitted.length);
  const bins = new Uint8Array(trees.kernels.memory.buffer, at.bins, at.stride * cols);
  writeTreeBins(binnedSources(data.bins, rows), order, bins, at.stride);
  trees.put(at.y, pick(data.y, order));
  trees.view(at.weights, rows).fill(1);
  if (data.fitWeights) trees.put(at.weights, pick(data.fitWeights, fitted));
  // The start is a tree of one leaf, added to a score of 0.
  const unit = Number(data.link !== 'identity');
  for (const part of [trees.view(at.means, rows * outputs), trees.view(at.odds, rows)]) part.fill(unit);
  trees.view(at.leaves, at.stride / 8).fill(0);
  trees.view(at.values, outputs).set(data.start);
  trees.kernels.moveMeans(linkCode(data), at.leaves, rows, at.values, 1, outputs, at.odds, at.means);
  trees.view(at.earned, cols).fill(0);
}

interface Booster {
  heldOutLoss: () => number;
  addTree: (round: number) => Forest;
}

function boosterOf(
  { data, fitted }: Fold,
  at: Record<string, number>,
  settings: TreeSettings,
  random: Random,
): Booster {
  const { columns } = data;
  const { rate, leastLeaf, splitPenalty, leafPenalty, cutStep } = settings;
  const [rows, outputs] = [data.y.length, data.start.length];
  const link = linkCode(data);
  const { kernels } = trees;
  const table = new Int32Array(kernels.memory.buffer, at.table, 4 * COLUMNS_PER_SCREENING);
  const sketch = new Float32Array(kernels.memory.buffer, at.sketch, 4 * outputs);
  const all = [...columns.keys()];
  let inPlay = all;

  const addTree = (round: number): Forest => {
    const count = kernels.sampleRows(
      fitted.length,
      settings.rowShare,
      1 + random() * (2 ** 31 - 2),
      at.chosen,
    );
    if (data.link === 'softmax')
      for (let k = 0; k < sketch.length; k++) sketch[k] = k % 4 < 3 ? normal(random) : 0;
    const sampled = [link, at.means, outputs, at.y, at.weights, at.chosen, count];
    const noise = kernels.writeGradients(...sampled, at.sketch, at.gradients);
    const over = (some: number[], gains: number): number[] => [
      ...[
        at.bins,
        at.stride,
        at.table,
        writeColumnTable(some, columns, table),
        at.gradients,
        at.chosen,
        count,
      ],
      ...[at.histograms, gains, leastLeaf, splitPenalty, noise],
    ];
    if (all.length > MOST_IN_PLAY && round % ROUNDS_BETWEEN_SCREENINGS === 0) {
      for (let j = 0; j < all.length; j += COLUMNS_PER_SCREENING) {
        kernels.writeRootGains(...over(all.slice(j, j + COLUMNS_PER_SCREENING), at.promised));
      }
      inPlay = columnsInPlay(trees.view(at.earned, all.length), trees.view(at.promised, all.length));
    }
    const size = kernels.growLeafwise(
      ...over(someColumns(inPlay, settings.columnShare, random), at.earned),
      ...[at.work, at.splits, settings.leaves, settings.depth, cutStep, Math.floor(random() * cutStep)],
    );
    kernels.findLeaves(at.bins, at.stride, rows, at.splits, size, at.leaves);
    kernels.writeLeafValues(...sampled, at.leaves, size + 1, at.sums, at.values, rate, leafPenalty, QUANTUM);
    const tree = {
      outputs,
      sizes: Uint8Array.of(size),
      splits: new Int32Array(kernels.memory.buffer, at.splits, SPLIT_LENGTH * size).slice(),
      values: trees.view(at.values, (size + 1) * outputs).slice(),
    };
    kernels.moveMeans(link, at.leaves, rows, at.values, size + 1, outputs, at.odds, at.means);
    return tree;
  };
  const heldOutLoss = (): number => kernels.lossOf(link, at.means, outputs, rows, at.y, fitted.length);
  return { heldOutLoss, addTree };
}

/** The folds grow in step, until their summed held-out loss stops falling. */
export function boost(folds: Fold[], settings: TreeSettings, random: Random): Boosted {
  const { columns, start } = folds[0].data;
  const boosters = reserveFolds(folds, settings).map((at, k) => {
    loadFold(folds[k], at);
    return boosterOf(folds[k], at, settings, random);
  });
  const [grown, losses]: [Forest[][], number[]] = [folds.map(() => []), []];
  for (let round = 0, best = 0; ; round++) {
    losses.push(sum(boosters.map(({ heldOutLoss }) => heldOutLoss())));
    if (losses[round] < losses[best] * (1 - LEAST_PROGRESS)) best = round;
    if (round === settings.rounds || round - best >= settings.patience || columns.length === 0) break;
    boosters.forEach(({ addTree }, k) => grown[k].push(addTree(round)));
  }
  return { forests: grown.map((own) => joinForests(own, start.length)), losses };
}

/** One fold on a thread of its own. */
export const boostFold = defineTask(
  'boostFold',
  (request: Fold & { settings: TreeSettings; seed: number; stream: string }): Boosted =>
    boost([request], request.settings, seededRandom(request.seed, request.stream)),
);
