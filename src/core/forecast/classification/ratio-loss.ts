// Each metric of classes as Σ loss ÷ Σ size over rows, or something that rises and falls with it, by which
// segments can be searched quickly.
import type { Classified, ClassMetric } from '../../metrics/metric';
import { massBelow, massOfClass } from '../../metrics/ranking';
import { columnMeans } from '../../numeric/column-means';
import type { Matrix } from '../../numeric/matrix';
import { sum } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import type { RatioLoss, RowValues } from '../forecast';
import type { ScoredRows } from '../scored-rows';

/** For row i, were its class k. */
type Term = (i: number, k: number) => number;

/** The share of the other class's rows that are ranked on the wrong side of a row. */
function misranked(chances: Matrix, { scores }: Classified, positive: number): Term {
  const [ofPositives, ofNegatives] = [positive, 1 - positive].map((k) => {
    const mass = massOfClass(chances, k);
    const [{ below, tied }, total] = [massBelow(scores, positive, mass), sum(mass)];
    return below.map((value, i) => (value + tied[i] / 2) / total);
  });
  return (i, k) => (k === positive ? 1 - ofNegatives[i] : ofPositives[i]);
}

function termsOf(
  metric: ClassMetric,
  chances: Matrix,
  model: Classified,
  shares: Float64Array,
): [loss: Term, size: Term] {
  const { predicted, positive } = model;
  const wrong: Term = (i, k) => Number(predicted[i] !== k);
  const among = (size: Term, miss = wrong): [Term, Term] => [(i, k) => miss(i, k) * size(i, k), size];
  const balanced: Term = (_, k) => 1 / Math.max(shares[k], 1 / chances.rows);
  if (metric.better === 'lower') {
    // A mean of prices or scores. Any gain is taken off them all, so that none is negative.
    const prices = metric.influence(chances, model);
    const least = Math.min(0, metric.range[0]);
    return [(i, k) => prices.data[i * prices.cols + k] - least, () => 1];
  }
  if (metric.id === 'accuracy') return [wrong, () => 1];
  if (positive === null) return among(balanced);
  const [called, actual]: Term[] = [
    (i) => Number(predicted[i] === positive),
    (_, k) => Number(k === positive),
  ];
  if (metric.id === 'precision') return among(called);
  if (metric.id === 'recall') return among(actual);
  if (metric.id === 'specificity') return among((i, k) => 1 - actual(i, k));
  if (metric.id === 'f1') return among((i, k) => called(i, k) + actual(i, k));
  if (metric.needs === 'classes') return among(balanced);
  return among(metric.id === 'auc' ? balanced : actual, misranked(chances, model, positive));
}

function expectedTerms({ rows, cols, data }: Matrix, term: Term): Float64Array {
  const expected = new Float64Array(rows);
  for (let i = 0, at = 0; i < rows; i++)
    for (let k = 0; k < cols; k++) expected[i] += data[at++] * term(i, k);
  return expected;
}

/** `scored` holds the test labels. One of a class that training lacks is passed over. */
export function classRatioLoss(
  metric: ClassMetric,
  scored: ScoredRows,
  chances: PerSide<Matrix>,
  classified: PerSide<Classified>,
): RatioLoss {
  const shares = columnMeans(chances.train);
  const terms = perSide((side) => termsOf(metric, chances[side], classified[side], shares));
  const valuesOf = (which: 0 | 1): RowValues => ({
    actual: perSide((side) =>
      scored[side].y.map((label, i) => (label >= 0 ? terms[side][which](i, label) : NaN)),
    ),
    expected: perSide((side) => expectedTerms(chances[side], terms[side][which])),
  });
  return { loss: valuesOf(0), size: valuesOf(1) };
}
