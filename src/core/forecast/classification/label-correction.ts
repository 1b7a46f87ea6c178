// Each test row's chances of its classes, once some rows have labels.
import { classify, TOP_SCORE } from '../../metrics/measure';
import { indicesWhere } from '../../numeric/buffers';
import { columnMeans } from '../../numeric/column-means';
import { type Matrix, pickRows, rowOf } from '../../numeric/matrix';
import { sum } from '../../numeric/summary';
import { withPriors } from '../../shift/class-priors';
import type { Labels } from '../evaluate';
import type { ClassForecast } from './class-forecast';

/** The forecast for the rows of one predicted class counts as this many labels. */
const FORECAST_LABELS = 15;
const LEAST_SHARE = 1e-4;
const SCALINGS = 20;

/** Iterative proportional fitting: the classes' odds are scaled until their means are `shares`. */
function scaledTo(chances: Matrix, shares: Float64Array): Matrix {
  let scaled = chances;
  for (let step = 0; step < SCALINGS; step++)
    scaled = withPriors(
      scaled,
      columnMeans(scaled).map((now, k) => shares[k] / Math.max(now, Number.EPSILON)),
    );
  return scaled;
}

/**
 * For the scored test rows. Among the rows of each likeliest class, the shares move by the labelled rows' surprise;
 * a labelled row then has its own class.
 */
export function correctedChances(
  { chances, calibrated, scored, model }: ClassForecast,
  { labelled, weights }: Labels,
): Matrix {
  const { labels, places, outside } = labelled;
  const [{ rows, cols }, others] = [chances.test, calibrated.at(outside)];
  const rule = { ...model.rule, threshold: TOP_SCORE.threshold };
  const [groups, labelledGroups] = [scored.test.scores, labelled.scores].map(
    (scores) => classify(scores, rule).predicted,
  );
  const corrected = { rows, cols, data: chances.test.data.slice() };
  for (const group of new Set(labelledGroups)) {
    const members = indicesWhere(rows, (i) => groups[i] === group);
    const known = indicesWhere(labels.length, (k) => labelledGroups[k] === group && labels[k] >= 0);
    const own = pickRows(chances.test, members);
    const shares = columnMeans(own);
    const step = known.length / (known.length + FORECAST_LABELS) / sum(Array.from(known, (k) => weights[k]));
    for (const k of known) {
      const expected = places[k] < rows ? rowOf(chances.test, places[k]) : rowOf(others, places[k] - rows);
      expected.forEach((chance, c) => (shares[c] += step * weights[k] * (Number(labels[k] === c) - chance)));
    }
    const scaled = scaledTo(
      own,
      shares.map((share) => Math.max(share, LEAST_SHARE)),
    );
    members.forEach((row, place) => corrected.data.set(rowOf(scaled, place), row * cols));
  }
  places.forEach((place, k) => {
    if (place < rows)
      for (let c = 0; c < cols; c++) corrected.data[place * cols + c] = Number(labels[k] === c);
  });
  return corrected;
}
