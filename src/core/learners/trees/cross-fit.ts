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

export interface CrossFitted {
  /** For each row of `x`, from the trees that never saw it. */
  heldOut: Float64Array;
  /** For each row of `others`, the mean over the folds. */
  others: Float64Array;
}

/** Histogram gradient boosting, cross-fitted: the folds grow in step, and stop together at their best round. */
export function crossFitTrees(
  x: Matrix,
  y: Float64Array,
  others: Matrix,
  random: Random,
  overrides: Partial<BoostingSettings> = {},
): CrossFitted {
  const settings = { ...DEFAULTS, ...overrides };
  const link = LINKS[settings.link];
  const folds = Math.max(2, Math.min(settings.folds, x.rows));
  const foldOf = assignFolds(settings.units ?? independentRows(x.rows), folds, random);
  const { scores, addTree, lossOn } = prepareBoosting(x, y, others, { ...settings, folds });
  const held = scores.map((_, fold) => indicesWhere(x.rows, (i) => foldOf[i] === fold));
  const fitted = scores.map((foldScores, fold) => {
    const rows = indicesWhere(x.rows, (i) => foldOf[i] !== fold);
    foldScores.fill(link.score(mean(rows.length ? pick(y, rows) : y)));
    return permutation(rows.length, random).map((place) => rows[place]);
  });

  let best = { loss: Infinity, round: 0, scores: scores.map((values) => values.slice()) };
  for (let round = 0; ; round++) {
    const loss = held.reduce((total, rows, fold) => total + lossOn(fold, rows), 0);
    if (loss < best.loss) {
      best = { loss, round, scores: best.scores };
      scores.forEach((values, fold) => best.scores[fold].set(values));
    }
    if (round === settings.rounds || round - best.round >= settings.patience || x.cols === 0) break;
    fitted.forEach((rows, fold) => addTree(fold, rows, Math.floor(random() * rows.length)));
  }
  const means = best.scores.map((values) => values.map(link.mean));
  return {
    heldOut: tabulate(x.rows, (i) => means[foldOf[i]][i]),
    others: tabulate(
      others.rows,
      (i) => means.reduce((total, values) => total + values[x.rows + i], 0) / folds,
    ),
  };
}

interface Boosting {
  /** For each fold, the score of every row of `x` and then of `others`. */
  scores: Float64Array[];
  /** Grows a tree on the run of shuffled `rows` that starts at `from`, and adds it to the fold's scores. */
  addTree: (fold: number, rows: Uint32Array, from: number) => void;
  lossOn: (fold: number, rows: Uint32Array) => number;
}

function prepareBoosting(x: Matrix, y: Float64Array, others: Matrix, settings: BoostingSettings): Boosting {
  const { depth, rate, leastLeaf } = settings;
  const { rows: count, cols } = x;
  const all = count + others.rows;
  const cuts = quantileCuts(x);
  const [ownBins, otherBins] = [binsOf(x, cuts), binsOf(others, cuts)];
  const [bins, observed, chosen, pairs, work, histograms, splits, totals, ...scores] = trees.reserve(
    (all * cols) / 8 + 1,
    count,
    count,
    2 * count,
    count + 1,
    (2 * BINS * cols) << depth,
    1 << depth,
    4 << depth,
    ...new Array<number>(settings.folds).fill(all),
  );
  const { memory, writePairs, growTree, applyTree, heldOutLoss } = trees.kernels;
  new Uint8Array(memory.buffer).set(ownBins, bins);
  new Uint8Array(memory.buffer).set(otherBins, bins + ownBins.length);
  trees.put(observed, y);
  const chosenRows = new Uint32Array(memory.buffer, chosen, count);
  const link = LINKS[settings.link].code;

  return {
    scores: scores.map((address) => trees.view(address, all)),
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
      applyTree(bins, cols, all, scores[fold], splits, totals, depth, rate, LEAF_PENALTY);
    },
    lossOn(fold, rows) {
      chosenRows.set(rows);
      return heldOutLoss(link, observed, scores[fold], chosen, rows.length, work);
    },
  };
}
