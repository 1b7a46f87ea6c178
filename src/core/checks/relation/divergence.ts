// Yamazaki et al.'s D₁: the test rows' mean Kullback-Leibler divergence of the training relation from theirs.
import { foldsOfRows } from '../../table/folds/folds';
import { type BoostingSettings, crossFitTrees } from '../../learners/trees/cross-fit';
import { concatenate, indicesBetween, pick, tabulate } from '../../numeric/buffers';
import { asColumn, joinColumns, pickRows } from '../../numeric/matrix';
import type { Random } from '../../numeric/random';
import { sum, weightedMean } from '../../numeric/summary';
import { type PerSide, perSide, type Side } from '../../sides';
import type { PooledRows } from './pooled-rows';
import type { Overlap } from './relation-test';

/** Keeps one confident miss from ruling a mean of logarithms. */
const LEAST_PROBABILITY = 1e-3;

/** Means over the overlap on each side, both weighted to the same distribution of inputs. */
export function overlapMeans(values: Float64Array, { rows, sideResidual }: Overlap): PerSide<number> {
  return perSide((side) =>
    weightedMean(
      pick(values, rows),
      sideResidual.map((value) => Math.max(0, side === 'test' ? value : -value)),
    ),
  );
}

/** For every row, the mean of `y` as trees learn it from one side's rows, each of which is held out. */
export function fitOnSide(
  labelled: PooledRows,
  side: Side,
  y: Float64Array,
  random: Random,
  settings: Partial<BoostingSettings> = {},
): Float64Array {
  const { x, trainRows, units } = labelled;
  const [train, test] = [indicesBetween(0, trainRows), indicesBetween(trainRows, x.rows)];
  const [own, other] = side === 'train' ? [train, test] : [test, train];
  const { heldOut, others } = crossFitTrees(pickRows(x, own), pick(y, own), pickRows(x, other), random, {
    ...settings,
    units: foldsOfRows(units, own),
  });
  return side === 'train' ? concatenate(heldOut, others) : concatenate(others, heldOut);
}

/** log(s₀/s₁) + (s₁² + (f₁ − f₀)²)/(2s₀²) − ½, for means f and noise sds s. `deviations` are y − f₀. */
function normalDivergence(
  labelled: PooledRows,
  deviations: Float64Array,
  overlap: Overlap,
  random: Random,
): number {
  const move = fitOnSide(labelled, 'test', deviations, random);
  const noise = overlapMeans(
    deviations.map((value, i) => (i < labelled.trainRows ? value : value - move[i]) ** 2),
    overlap,
  );
  const miss = overlapMeans(
    deviations.map((value) => value ** 2),
    overlap,
  ).test;
  return (Math.log(noise.train / noise.test) + miss / noise.train - 1) / 2;
}

/** The mean of log q₁(y|x) − log q₀(y|x), with q fitted on each side. Classes beyond the leading ones count as one. */
function classDivergence(labelled: PooledRows, overlap: Overlap, random: Random): number {
  const { x, responses } = labelled;
  const rest = tabulate(x.rows, (i) => 1 - sum(responses.map((indicator) => indicator[i])));
  const indicators = responses.length > 1 && rest.includes(1) ? [...responses, rest] : responses;
  const fit = (rows: PooledRows, side: Side): Float64Array[] =>
    indicators.map((y) => fitOnSide(rows, side, y, random, { link: 'logit', depth: 3 }));
  const logLikelihood = (chances: Float64Array[], i: number): number => {
    const row = chances.map((own) => own[i]);
    const own = indicators.findIndex((indicator) => indicator[i] === 1);
    const chance = row.length > 1 ? row[own] / sum(row) : own === 0 ? row[0] : 1 - row[0];
    return Math.log(Math.max(chance, LEAST_PROBABILITY));
  };
  const before = fit(labelled, 'train');
  const after = fit({ ...labelled, x: joinColumns(x, ...before.map(asColumn)) }, 'test');
  return overlapMeans(
    tabulate(x.rows, (i) => logLikelihood(after, i) - logLikelihood(before, i)),
    overlap,
  ).test;
}

/** Null where a number has no noise. `deviations` are the first residuals, less the model's own bias. */
export function estimateD1(
  labelled: PooledRows,
  deviations: Float64Array,
  overlap: Overlap,
  random: Random,
): number | null {
  const d1 = labelled.classes
    ? classDivergence(labelled, overlap, random)
    : normalDivergence(labelled, deviations, overlap, random);
  return Number.isFinite(d1) ? Math.max(0, d1) : null;
}
