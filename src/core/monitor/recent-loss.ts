// A second forecast of a new batch's squared error, from a loss model fitted on the latest labelled batches. The
// drift model moves all rows alike; this one sees which rows have been going wrong. For classes it gained nothing.
import { crossFitTrees } from '../learners/trees/cross-fit';
import { pick } from '../numeric/buffers';
import { type Matrix, matrixOf, pickRows } from '../numeric/matrix';
import { sampleIndices, seededRandom } from '../numeric/random';
import { mean } from '../numeric/summary';
import { perSide } from '../sides';
import { isNumeric } from '../table/dataset';
import { columnsOf, examplesOf, joined, type ScoredExamples } from './examples';
import type { HistoryStore } from './history';
import { recentLabelled } from './inputs';

const TREES = { link: 'log', folds: 2, rate: 0.2, rounds: 30, patience: 5, depth: 3 } as const;
/** Each batch gives this share of the rows that the next gives. */
const FADING = 0.7;
const LEAST_ROWS = 100;

/** The largest counts as the second largest, so that one wild label teaches nothing. */
function squaredErrors({ labels, scores }: ScoredExamples): Float64Array {
  const losses = labels.map((label, i) => (label - scores.data[i]) ** 2);
  const most = losses.toSorted().at(-2) ?? Infinity;
  return losses.map((loss) => Math.min(loss, most));
}

/**
 * The logarithm of batch `at`'s squared error by that model, over its label-free forecast. Null where the batch has
 * labels of its own by `horizon`, or is broken, or too few earlier rows have labels.
 */
export async function recentLossRise(
  store: HistoryStore,
  at: number,
  horizon: number,
): Promise<number | null> {
  const { history } = store;
  const batch = history.batches[at];
  const { subject, options } = history.periods[batch.period];
  const recent = recentLabelled(history, horizon);
  const isOpen =
    batch.faults.length === 0 && batch.tables.inputs !== null && (at > horizon || batch.labelledRows === 0);
  if (subject?.task !== 'regression' || !isOpen || recent.length === 0) return null;
  const sides = {
    train: await Promise.all(recent.map((one) => examplesOf(store, one, subject, 'labelled'))),
    test: [await examplesOf(store, batch, subject, 'all')],
  };
  const random = seededRandom(options.seed ?? 1, 'recent loss');
  let offset = 0;
  const rows = sides.train.flatMap(({ labels: { length } }, k) => {
    const count = Math.round(length * FADING ** (recent.length - 1 - k));
    const start = (offset += length) - length;
    return Array.from(sampleIndices(length, count, random), (row) => start + row);
  });
  if (rows.length < LEAST_ROWS) return null;
  const columns = columnsOf(sides);
  const x = perSide((side): Matrix => {
    const features = [
      ...columns.map((column) => (isNumeric(column) ? column.values[side] : column.codes[side])),
      joined(sides[side].map(({ scores }) => scores.data)),
      joined(sides[side].map(({ expectedLoss }) => expectedLoss)),
    ];
    // A gap counts as the lowest value.
    const cellAt = (i: number, j: number): number =>
      Number.isNaN(features[j][i]) ? -Number.MAX_VALUE : features[j][i];
    return matrixOf(features[0].length, features.length, cellAt);
  });
  const losses = pick(joined(sides.train.map(squaredErrors)), rows);
  if (!(mean(losses) > 0)) return null;
  const { heldOut, others } = crossFitTrees(pickRows(x.train, rows), losses, x.test, random, TREES);
  const rise = Math.log((mean(others) * mean(losses)) / mean(heldOut) / mean(sides.test[0].expectedLoss));
  return Number.isFinite(rise) ? rise : null;
}
