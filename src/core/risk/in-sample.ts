import { screenFeatures } from '../features/screening';
import type { DraftFinding } from '../findings';
import { formatNumber, quoteColumn } from '../format';
import { crossFitTrees } from '../learners/boosted-trees';
import { indicesWhere, pick, tabulate } from '../numeric/buffers';
import { pickColumns, pickRows } from '../numeric/matrix';
import { sampleIndices, seededRandom } from '../numeric/random';
import { dot, mean, variance, weightedMean } from '../numeric/summary';
import { perSide } from '../sides';
import type { Evidence, JudgedRows } from './evidence';

const FEWEST_ROWS = 20;
const ROWS_A_SIDE = 1500;
const MOST_FEATURES = 24;

/** Least squares leaves its own rows' residuals with no mean and no slope, far more exactly than chance could. */
function isLeastSquaresFit({ prediction }: JudgedRows, residuals: Float64Array): boolean {
  const centre = mean(prediction);
  const centred = prediction.map((value) => value - centre);
  const explained =
    residuals.length * mean(residuals) ** 2 + dot(residuals, centred) ** 2 / dot(centred, centred);
  // For held-out predictions this ratio is about χ² with two degrees of freedom.
  return explained / variance(residuals) < 1e-7;
}

export function memorySigns(evidence: Evidence): {
  slope: number;
  slopeSd: number;
  excess: number;
  ratio: number;
} {
  const random = seededRandom(0, 'in-sample');
  const { train, test } = perSide((side) => {
    const { x, y, prediction, weight } = evidence[side];
    const predicted = indicesWhere(x.rows, (i) => Number.isFinite(prediction[i]));
    const rows = sampleIndices(predicted.length, ROWS_A_SIDE, random).map((k) => predicted[k]);
    return {
      x: pickRows(x, rows),
      y: pick(y, rows),
      prediction: pick(prediction, rows),
      weight: pick(weight, rows),
    };
  });
  const features = screenFeatures(train.x, train.y, MOST_FEATURES);
  const smooth = crossFitTrees(
    pickColumns(train.x, features),
    train.y,
    pickColumns(test.x, features),
    random,
    { rate: 0.15, rounds: 80 },
  );
  const own = train.y.map((value, i) => value - smooth.heldOut[i]);
  const lead = train.prediction.map((value, i) => value - smooth.heldOut[i]);
  const testLead = test.prediction.map((value, i) => value - smooth.others[i]);
  const slope = dot(own, lead) / dot(lead, lead);
  const pulls = tabulate(own.length, (i) => lead[i] * (own[i] - slope * lead[i]));
  const excess =
    weightedMean(
      lead.map(Math.abs),
      train.weight.map((w) => w / (1 + w)),
    ) /
    weightedMean(
      testLead.map(Math.abs),
      test.weight.map((w) => 1 / (1 + w)),
    );
  const miss = own.map((v, i) => v - lead[i]);
  return {
    slope,
    slopeSd: Math.sqrt(dot(pulls, pulls)) / dot(lead, lead),
    excess,
    ratio: dot(miss, miss) / dot(own, own),
  };
}

export function checkInSample(evidence: Evidence, ownMse: number, column: string): DraftFinding[] {
  const { y, prediction } = evidence.train;
  if (y.length < FEWEST_ROWS) return [];
  const residuals = y.map((value, i) => value - prediction[i]);
  const mse = dot(residuals, residuals) / y.length;
  let why: string | null = null;
  if (isLeastSquaresFit(evidence.train, residuals))
    why = 'its errors there cancel exactly, as those of a least-squares fit do';
  else if (mse < 0.7 * ownMse) {
    const { slope, excess } = memorySigns(evidence);
    if (mse < 0.01 * ownMse || (slope > 1.15 && excess > 1.2)) {
      why = `its RMSE there is ${formatNumber(Math.sqrt(mse))}, where ours on held-out rows is ${formatNumber(Math.sqrt(ownMse))}`;
    }
  }
  if (why === null) return [];
  const message = `${quoteColumn(column)} looks fitted on the training rows themselves: ${why}.`;
  return [
    {
      code: 'in-sample-predictions',
      severity: 'warning',
      message,
      columns: [column],
      at: { side: 'train', column },
    },
  ];
}
