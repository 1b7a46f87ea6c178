import { indicesWhere, pick, tabulate } from '../../numeric/buffers';
import type { Matrix } from '../../numeric/matrix';
import { permutation, type Random } from '../../numeric/random';
import { mean } from '../../numeric/summary';
import { BINS, binsOf, quantileCuts } from '../../encoding/binning';
import { assignFolds, type Folds, independentRows } from '../../table/folds/folds';
import { type Link, LINKS } from './links';
import { trees } from '../../numeric/tree-kernels';

export interface BoostingSettings {
  link: Link;
  depth: number;
  rate: number;
  /** The most trees to a fold; boosting stops sooner once the held-out loss stops falling. */
  rounds: number;
  patience: number;
  /** The least curvature in a leaf: a count of rows, under the identity link. */
  leastLeaf: number;
  folds: number;
  /** Rows that must be held out together. By default none are. */
  units?: Folds;
  /** The share of a fold's rows that each tree sees. */
  subsample: number;
}

const DEFAULTS: BoostingSettings = {
  link: 'identity',
  depth: 4,
  rate: 0.1,
  rounds: 150,
  patience: 12,
  leastLeaf: 8,
  folds: 4,
  subsample: 0.6,
};
const LEAF_PENALTY = 1;

/** Plain data, from the training rows alone. */
export interface BoostedTrees {
  link: Link;
  depth: number;
  rate: number;
  cuts: Float64Array[];
  folds: { start: number; trees: Float64Array[] }[];
}

/** Histogram gradient boosting, cross-fitted. `heldOut` is for each row of `x`, from the trees that never saw it. */
export function fitBoostedTrees(
  x: Matrix,
  y: Float64Array,
  random: Random,
  overrides: Partial<BoostingSettings> = {},
): { model: BoostedTrees; heldOut: Float64Array } {
  const settings = { ...DEFAULTS, ...overrides };
  const link = LINKS[settings.link];
  const folds = Math.max(2, Math.min(settings.folds, x.rows));
  const foldOf = assignFolds(settings.units ?? independentRows(x.rows), folds, random);
  const cuts = quantileCuts(x);
  const starts: number[] = [];
  const { scores, addTree, lossOn } = prepareBoosting(x, y, cuts, { ...settings, folds });
  const held = scores.map((_, fold) => indicesWhere(x.rows, (i) => foldOf[i] === fold));
  const fitted = scores.map((foldScores, fold) => {
    const rows = indicesWhere(x.rows, (i) => foldOf[i] !== fold);
    starts.push(link.score(mean(rows.length ? pick(y, rows) : y)));
    foldScores.fill(starts[fold]);
    return permutation(rows.length, random).map((place) => rows[place]);
  });

  const grown: Float64Array[][] = scores.map(() => []);
  let best = { loss: Infinity, round: 0, scores: scores.map((values) => values.slice()) };
  for (let round = 0; ; round++) {
    const loss = held.reduce((total, rows, fold) => total + lossOn(fold, rows), 0);
    if (loss < best.loss) {
      best = { loss, round, scores: best.scores };
      scores.forEach((values, fold) => best.scores[fold].set(values));
    }
    if (round === settings.rounds || round - best.round >= settings.patience || x.cols === 0) break;
    fitted.forEach((rows, fold) => grown[fold].push(addTree(fold, rows, Math.floor(random() * rows.length))));
  }
  return {
    model: {
      link: settings.link,
      depth: settings.depth,
      rate: settings.rate,
      cuts,
      folds: grown.map((own, fold) => ({ start: starts[fold], trees: own.slice(0, best.round) })),
    },
    heldOut: tabulate(x.rows, (i) => link.mean(best.scores[foldOf[i]][i])),
  };
}

/** The mean over the folds, for rows with the columns of the fit. */
export function predictBoostedTrees(
  { link, depth, rate, cuts, folds }: BoostedTrees,
  x: Matrix,
): Float64Array {
  const binned = binsOf(x, cuts);
  const [bins, splits, totals, scores] = trees.reserve(binned.length / 8 + 1, 1 << depth, 4 << depth, x.rows);
  new Uint8Array(trees.kernels.memory.buffer).set(binned, bins);
  const sums = new Float64Array(x.rows);
  for (const fold of folds) {
    const own = trees.view(scores, x.rows).fill(fold.start);
    for (const tree of fold.trees) {
      trees.put(splits, tree);
      trees.kernels.applyTree(bins, x.cols, x.rows, scores, splits, totals, depth, rate, LEAF_PENALTY);
    }
    own.forEach((score, i) => (sums[i] += LINKS[link].mean(score)));
  }
  return sums.map((total) => total / folds.length);
}

/** Fits to `x`, and predicts `others`. */
export function crossFitTrees(
  x: Matrix,
  y: Float64Array,
  others: Matrix,
  random: Random,
  overrides: Partial<BoostingSettings> = {},
): { heldOut: Float64Array; others: Float64Array } {
  const { model, heldOut } = fitBoostedTrees(x, y, random, overrides);
  return { heldOut, others: predictBoostedTrees(model, others) };
}

interface Boosting {
  /** For each fold, the score of every row of `x`. */
  scores: Float64Array[];
  /** Grows a tree on the run of shuffled `rows` that starts at `from`, and adds it to the fold's scores. */
  addTree: (fold: number, rows: Uint32Array, from: number) => Float64Array;
  lossOn: (fold: number, rows: Uint32Array) => number;
}

function prepareBoosting(
  x: Matrix,
  y: Float64Array,
  cuts: Float64Array[],
  settings: BoostingSettings,
): Boosting {
  const { depth, rate, leastLeaf } = settings;
  const { rows: count, cols } = x;
  const ownBins = binsOf(x, cuts);
  const [bins, observed, chosen, pairs, work, histograms, splits, totals, ...scores] = trees.reserve(
    (count * cols) / 8 + 1,
    count,
    count,
    2 * count,
    count + 1,
    (2 * BINS * cols) << depth,
    1 << depth,
    4 << depth,
    ...new Array<number>(settings.folds).fill(count),
  );
  const { memory, writePairs, growTree, applyTree, heldOutLoss } = trees.kernels;
  new Uint8Array(memory.buffer).set(ownBins, bins);
  trees.put(observed, y);
  const chosenRows = new Uint32Array(memory.buffer, chosen, count);
  const link = LINKS[settings.link].code;

  return {
    scores: scores.map((address) => trees.view(address, count)),
    addTree(fold, rows, from) {
      const size = Math.ceil(settings.subsample * rows.length);
      const first = rows.subarray(from, from + size);
      chosenRows.set(first);
      chosenRows.set(rows.subarray(0, size - first.length), first.length);
      writePairs(link, observed, scores[fold], chosen, size, work, pairs);
      growTree(
        bins,
        cols,
        chosen,
        pairs,
        size,
        work,
        histograms,
        splits,
        totals,
        depth,
        leastLeaf,
        LEAF_PENALTY,
      );
      const tree = trees.view(splits, (totals - splits) / 8 + (4 << depth)).slice();
      applyTree(bins, cols, count, scores[fold], splits, totals, depth, rate, LEAF_PENALTY);
      return tree;
    },
    lossOn(fold, rows) {
      chosenRows.set(rows);
      return heldOutLoss(link, observed, scores[fold], chosen, rows.length, work);
    },
  };
}
