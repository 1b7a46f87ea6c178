// G⁰ and G¹ of the ridge, on the scale that it was fitted on.
import type { RegressionForecast } from '../forecast/regression/regression-forecast';
import type { Fit } from '../learners/ridge/fit';
import type { Search } from '../learners/ridge/search';
import { pick } from '../numeric/buffers';
import { mean, variance } from '../numeric/summary';
import { perSide } from '../sides';
import { generalizationError } from './generalization';
import type { WholeFit } from './learning-curve';

/** Noise below this share of the target's variance is rounding, and a divergence from it means nothing. */
const LEAST_NOISE = 1e-8;

/** Of the sample's training rows, out of sample. */
export function ridgeLosses({ search, fit }: { search: Search; fit: Fit }, rows: Uint32Array): Float64Array {
  return pick(fit.predictions.train, rows).map((value, i) => (search.problem.y[i] - value) ** 2);
}

/** `forecast` is the ridge's own. Null where there is no noise to measure a divergence by. */
export function wholeFitOf(
  ridge: { search: Search; fit: Fit },
  forecast: RegressionForecast,
  rows: number,
  noiseSd?: number,
): WholeFit | null {
  const { search, fit } = ridge;
  const { scored } = forecast;
  const { log, offset, unit } = search.target.scale;
  const estimates = [
    ...search.candidates.map(({ noiseVariance }) => noiseVariance),
    log ? Infinity : forecast.noise / unit ** 2,
  ];
  const noiseVariance = noiseSd ? (noiseSd / unit) ** 2 : Math.min(...estimates);
  if (!(noiseVariance > LEAST_NOISE * variance(search.problem.y))) return null;

  const train = ridgeLosses(ridge, scored.train.rows);
  // To first order, an error in a logarithm is the error in the target divided by the target.
  const relative = perSide((side) => {
    const { expectedLoss, prediction } = scored[side];
    return log ? expectedLoss.map((loss, i) => loss / (prediction[i] + offset) ** 2) : expectedLoss;
  });
  const factor = log ? mean(train) / mean(relative.train) : unit ** -2;
  const losses = { train, test: relative.test.map((loss) => loss * factor) };
  // The loss enters G as ℓ/(2v), for the predictive variance v.
  const parts = perSide((side) =>
    losses[side].map((loss, i) => loss / (2 * noiseVariance * (1 + fit.variance[side][i]))),
  );
  return {
    rows,
    gError: {
      train: Math.sqrt(variance(parts.train) / parts.train.length),
      test: forecast.metrics[0].sd * mean(parts.test),
    },
    g: perSide((side) => generalizationError(losses[side], fit.variance[side], noiseVariance)),
    loss: perSide((side) => mean(losses[side])),
    fitVariance: perSide((side) => mean(fit.variance[side])),
    noiseVariance,
  };
}
