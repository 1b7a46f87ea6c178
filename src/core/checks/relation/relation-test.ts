// Whether a row's side says anything about its residual once its inputs are known. This is Shah and Peters'
// generalised covariance measure: both the side and the residual are predicted from the inputs, and what is
// left of each is correlated. An error in one prediction biases it only as far as the other is wrong too.
import { fitBoostedTrees } from '../../learners/trees/cross-fit';
import { indicesWhere, pick, tabulate } from '../../numeric/buffers';
import { normalTail } from '../../numeric/distributions';
import { columnOf, type Matrix } from '../../numeric/matrix';
import type { Random } from '../../numeric/random';
import { ascendingOrder, clamp, dot, mean, sum, variance, weightedMean } from '../../numeric/summary';
import type { PooledRows } from './pooled-rows';

/** The rows in the region that both sides cover. */
export interface Overlap {
  rows: Uint32Array;
  /** For each of them: its chance c of being a test row, 1 or 0 less that chance, and its unit. */
  chance: Float64Array;
  sideResidual: Float64Array;
  unitOf: Uint32Array;
}

/** A row is in the overlap unless one side is this many times as dense there as the other. */
const DENSITY_LIMIT = 12;
export const SIGNIFICANCE = 0.01;
/** In standard deviations. With many rows, the small biases of the method would pass for a change. */
const LEAST_EFFECT = 0.12;
/** The variance is never taken below this share of the empirical one. */
const VARIANCE_FLOOR = 0.8;
/** In standard deviations: an input is held within these, so that one wild value is not a slope. */
const SLOPE_RANGE = 3;
const TREES = { rate: 0.15, rounds: 80, patience: 8, depth: 3 };

function heldOutFit(
  { x, units }: PooledRows,
  y: Float64Array,
  random: Random,
  link: 'identity' | 'logit',
): Float64Array {
  return fitBoostedTrees(x, y, random, { ...TREES, link, units }).heldOut;
}

export function findOverlap(labelled: PooledRows, random: Random): Overlap {
  const { x, trainRows, units } = labelled;
  const isTest = tabulate(x.rows, (i) => Number(i >= trainRows));
  const chances = heldOutFit(labelled, isTest, random, 'logit');
  const priorOdds = (x.rows - trainRows) / trainRows;
  const logRatio = (i: number): number => Math.log(chances[i] / (1 - chances[i]) / priorOdds);
  const rows = indicesWhere(x.rows, (i) => Math.abs(logRatio(i)) < Math.log(DENSITY_LIMIT));
  const chance = pick(chances, rows);
  const sideResidual = chance.map((value, k) => isTest[rows[k]] - value);
  return { rows, chance, sideResidual, unitOf: rows.map((row) => units.unitOf[row]) };
}

/** Ranks keep a few wild residuals from ruling the test. Ties share theirs. */
function ranksOf(values: Float64Array): Float64Array {
  const order = ascendingOrder(values);
  const ranks = new Float64Array(values.length);
  for (let start = 0, end = 0; start < order.length; start = end) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let k = start; k < end; k++) ranks[order[k]] = (start + end) / order.length - 1;
  }
  return ranks;
}

interface Contrast {
  pValue: number;
  effect: number;
}

/** Σ over units of (Σ of its rows' terms)². */
export function clusteredSquares(terms: Float64Array, unitOf: Uint32Array): number {
  const totals = new Float64Array(unitOf.reduce((most, unit) => Math.max(most, unit), 0) + 1);
  terms.forEach((term, k) => (totals[unitOf[k]] += term));
  return dot(totals, totals);
}

/**
 * Tests Σ s·r = 0, for side residuals s and residuals r. Its empirical variance, Σ(s·r)², is robust to a wrong
 * chance c but grows with the change itself; Σ c(1 − c)·r² lets a few labels show a gross change. We take their
 * mean, with a floor under it in case c is too near 0 or 1.
 */
function contrast({ chance, sideResidual, unitOf }: Overlap, residuals: Float64Array): Contrast {
  const terms = residuals.map((value, k) => sideResidual[k] * value);
  const empirical = clusteredSquares(terms, unitOf);
  if (!(empirical > 1e-12)) return { pValue: 1, effect: 0 };
  const modelled = clusteredSquares(
    residuals.map((value, k) => Math.sqrt(chance[k] * (1 - chance[k])) * value),
    unitOf,
  );
  const total = Math.abs(sum(terms));
  const sd = Math.sqrt(Math.max(VARIANCE_FLOOR * empirical, (empirical + modelled) / 2));
  return {
    pValue: 2 * normalTail(total / sd),
    effect: total / Math.sqrt(dot(terms, terms) * dot(sideResidual, sideResidual)),
  };
}

/** A changed slope moves the residuals up at one end of an input and down at the other. */
function slopeContrasts(x: Matrix, overlap: Overlap, residuals: Float64Array): Contrast[] {
  const weights = overlap.chance.map((chance) => chance * (1 - chance));
  return Array.from({ length: x.cols }, (_, j) => {
    const values = pick(columnOf(x, j), overlap.rows);
    const [centre, limit] = [weightedMean(values, weights), SLOPE_RANGE * Math.sqrt(variance(values))];
    return contrast(
      overlap,
      residuals.map((value, k) => value * clamp(values[k] - centre, -limit, limit)),
    );
  });
}

/**
 * Looks for a change in the residuals' level and slopes, in the loss and, for a number, in the scatter about the
 * level. Bonferroni's correction shares the significance among these families, and within each.
 * `signals` are the levels and the loss, less what the inputs explain, for the rows of the overlap.
 */
export function testRelation(
  labelled: PooledRows,
  overlap: Overlap,
  random: Random,
): { changed: boolean; pValue: number; signals: Float64Array[] } {
  const { x, classes, residuals, loss } = labelled;
  const unexplained = (values: Float64Array): Float64Array => {
    const bounded = classes ? values : ranksOf(values);
    return heldOutFit(labelled, bounded, random, 'identity').map((fitted, i) => bounded[i] - fitted);
  };
  const inOverlap = (values: Float64Array): Float64Array => {
    const kept = pick(values, overlap.rows);
    const centre = mean(kept);
    return kept.map((value) => value - centre);
  };
  const levels = residuals.map(unexplained);
  const sizes = (classes ? [loss] : [loss, levels[0].map(Math.abs)]).map(unexplained);
  const families = [
    levels.map((level) => contrast(overlap, inOverlap(level))),
    levels.flatMap((level) => slopeContrasts(x, overlap, inOverlap(level))),
    ...sizes.map((size) => [contrast(overlap, inOverlap(size))]),
  ];
  const all = families.flatMap((family) =>
    family.map(({ pValue, effect }) => ({
      pValue: Math.min(1, pValue * family.length * families.length),
      effect,
    })),
  );
  return {
    changed: all.some(({ pValue, effect }) => pValue < SIGNIFICANCE && effect >= LEAST_EFFECT),
    pValue: Math.min(...all.map(({ pValue }) => pValue)),
    signals: [...levels, sizes[0]].map(inOverlap),
  };
}
