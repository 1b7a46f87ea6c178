// Small boosted trees on a matrix of numbers, for the loss models and the checks.
import { quantileCuts } from '../../encoding/binning';
import { binnedSources, type BinSource, writeTreeBins } from '../../encoding/tree-inputs';
import { indicesBetween, pick, tabulate } from '../../numeric/buffers';
import { columnOf, type Matrix } from '../../numeric/matrix';
import type { Random } from '../../numeric/random';
import { clamp, indexOfMinimum, mean } from '../../numeric/summary';
import { assignFolds, type Folds, independentRows } from '../../table/folds/folds';
import { boost, rowsOfFold } from './boost';
import { firstTrees, type Forest, sumTrees } from './forest';
import type { TreeSettings } from './settings';
import { numberTarget, type TreeScale } from './target';

export interface BoostingSettings extends Pick<
  TreeSettings,
  'depth' | 'rate' | 'rounds' | 'patience' | 'leastLeaf'
> {
  /**
   * Under `logit`, y is 0 or 1. Under `log` the loss is Tweedie's with power 1.5, which suits squared errors:
   * their scatter grows with their mean, and Poisson's loss would chase the largest.
   */
  link: 'identity' | 'log' | 'logit';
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
const FIXED = { splitPenalty: 1, leafPenalty: 1, columnShare: 1, cutStep: 1 };
const ROWS_FOR_CUTS = 1024;

/** Plain data, from the training rows alone. */
export interface BoostedTrees extends TreeScale {
  cuts: Float64Array[];
  /** For each fold: its score before any tree, and its trees. */
  starts: number[];
  forests: Forest[];
}

function linkOf(link: BoostingSettings['link'], average: number): number {
  if (link === 'logit') return -Math.log(1 / clamp(average, 1e-9, 1 - 1e-9) - 1);
  return link === 'log' ? Math.log(Math.max(average, 1e-12)) : average;
}

function inverseLink({ link, centre, scale }: TreeScale, score: number): number {
  if (link === 'logit') return 1 / (1 + Math.exp(-score));
  return centre + scale * (link === 'log' ? Math.exp(score) : score);
}

const sourcesOf = (x: Matrix, cuts: Float64Array[]): BinSource[] =>
  cuts.map((own, j) => ({ values: columnOf(x, j), cuts: own }));

/** `heldOut` is for each row of `x`, from the trees that never saw it. */
export function fitBoostedTrees(
  x: Matrix,
  labels: Float64Array,
  random: Random,
  overrides: Partial<BoostingSettings> = {},
): { model: BoostedTrees; heldOut: Float64Array } {
  const { link, units, subsample, ...settings } = { ...DEFAULTS, ...overrides };
  const { y, centre, scale } =
    link === 'logit' ? { y: labels, centre: 0, scale: 1 } : numberTarget(labels, link);
  const cuts = quantileCuts(x, ROWS_FOR_CUTS);
  const bins = new Uint8Array(x.rows * x.cols);
  writeTreeBins(sourcesOf(x, cuts), indicesBetween(0, x.rows), bins, x.rows);
  const columns = cuts.map(({ length }) => ({ bins: length + 2, category: false }));

  const count = Math.max(2, Math.min(settings.folds, x.rows));
  const foldOf = assignFolds(units ?? independentRows(x.rows), count, random);
  const folds = Array.from({ length: count }, (_, fold) => {
    const { fitted, held } = rowsOfFold(foldOf, fold);
    const start = [linkOf(link, mean(fitted.length ? pick(y, fitted) : y))];
    return { fitted, held, data: { bins, columns, link, tweedie: link === 'log', start, y } };
  });
  const boosted = boost(
    folds,
    { ...settings, ...FIXED, leaves: 2 ** settings.depth, rowShare: subsample },
    random,
  );
  const forests = boosted.forests.map((forest) =>
    firstTrees(forest, Math.max(0, indexOfMinimum(boosted.losses))),
  );
  const model = { link, centre, scale, cuts, starts: folds.map(({ data }) => data.start[0]), forests };

  const heldOut = new Float64Array(x.rows);
  folds.forEach(({ held }, k) => {
    const [{ data }] = sumTrees([forests[k]], binnedSources(bins, x.rows), held);
    held.forEach((row, i) => (heldOut[row] = inverseLink(model, model.starts[k] + data[i])));
  });
  return { model, heldOut };
}

/** The folds' mean prediction, for any rows with the columns of the fit. */
export function predictBoostedTrees(model: BoostedTrees, x: Matrix): Float64Array {
  const sums = sumTrees(model.forests, sourcesOf(x, model.cuts), { start: 0, end: x.rows });
  return tabulate(
    x.rows,
    (i) =>
      sums.reduce((total, { data }, k) => total + inverseLink(model, model.starts[k] + data[i]), 0) /
      sums.length,
  );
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
