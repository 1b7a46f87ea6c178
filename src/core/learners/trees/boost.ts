// Stochastic gradient boosting (Friedman, 2002). With many classes each round grows one tree with a
// value for every class, on a random projection of the gradients (Iosipoi and Vakhrushev, 2022).
import { MOST_BINS } from '../../encoding/tree-inputs';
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
  /** Of each row's held-out loss; left out, they are equal. */
  lossWeights?: Float64Array;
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

/** The kernels' memory for each fold, as named addresses. */
function reserveFolds(folds: Fold[], settings: TreeSettings): Record<string, number>[] {
  const { data } = folds[0];
  const [rows, outputs, cols] = [data.y.length, data.start.length, data.columns.length];
  const stride = 16 * Math.ceil(rows / 16);
  const lengths = {
    bins: (stride * cols) / 8,
    y: rows,
    weights: rows,
    scores: rows * outputs,
    means: rows * outputs + 1,
    gradients: 2 * rows,
    chosen: rows / 2 + 1,
    work: rows / 2 + 1,
    leaves: stride / 8,
    table: 2 * COLUMNS_PER_SCREENING,
    histograms: 2 * MOST_BINS * Math.max(COLUMNS_PER_SCREENING, MOST_IN_PLAY * settings.leaves),
    splits: (SPLIT_LENGTH * settings.leaves) / 2,
    sums: 2 * settings.leaves * outputs,
    values: settings.leaves * outputs,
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
  for (let j = 0; j < cols; j++) {
    const column = data.bins.subarray(j * data.y.length);
    for (let i = 0, to = j * at.stride; i < rows; i++) bins[to++] = column[order[i]];
  }
  trees.put(at.y, pick(data.y, order));
  trees.view(at.weights, rows).fill(1);
  if (data.fitWeights) trees.put(at.weights, pick(data.fitWeights, fitted));
  if (data.lossWeights) trees.put(at.weights + 8 * fitted.length, pick(data.lossWeights, held));
  const scores = trees.view(at.scores, rows * outputs);
  for (let k = 0; k < scores.length; k++) scores[k] = data.start[k % outputs];
  trees.view(at.earned, cols).fill(0);
}

interface Booster {
  heldOutLoss: () => number;
  /** Uses the means that `heldOutLoss` wrote. */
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
  const link = data.tweedie ? TWEEDIE : TREE_LINKS.indexOf(data.link);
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
    kernels.addLeafValues(at.leaves, rows, at.values, outputs, at.scores);
    return {
      outputs,
      sizes: Uint8Array.of(size),
      splits: new Int32Array(kernels.memory.buffer, at.splits, SPLIT_LENGTH * size).slice(),
      values: trees.view(at.values, (size + 1) * outputs).slice(),
    };
  };
  const heldOutLoss = (): number =>
    kernels.writeMeans(link, at.scores, outputs, rows, at.means, at.y, at.weights, fitted.length);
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
