// G⁰ and G¹ of the ridge, on the scale that it was fitted on.
import { type RegressionForecast, squaredErrorBeside } from '../forecast/regression/regression-forecast';
import type { Study } from '../forecast/scored-model';
import type { Predictions } from '../learners/model/model';
import type { RidgeMember } from '../learners/model/ridge-member';
import { coefficientsUnder } from '../learners/ridge/fit';
import type { Executor } from '../runtime/executor';
import { refitOf, type SmallerFit, smallerFits } from './refits';
import { pick } from '../numeric/buffers';
import { mean, variance } from '../numeric/summary';
import { perSide } from '../sides';
import { generalizationError } from './generalization';
import type { WholeFit } from './learning-curve';

/** Noise below this share of the target's variance is rounding, and a divergence from it means nothing. */
const LEAST_NOISE = 1e-8;

/** Of the sample's training rows, out of sample. */
function ridgeLosses({ search, fit }: RidgeMember, rows: Uint32Array): Float64Array {
  return pick(fit.heldOut, rows).map((value, i) => (search.problem.y[i] - value) ** 2);
}

export function smallerFitsOf(
  { ridge, rows }: { ridge: RidgeMember; rows: Uint32Array },
  executor: Executor,
): Promise<SmallerFit[]> {
  const { fit } = ridge;
  const fitted = coefficientsUnder(fit.path, fit.ridge, fit.priorMean);
  return executor.run(smallerFits, { ...refitOf(ridge), fitted, losses: ridgeLosses(ridge, rows) });
}

/** `first` is the forecast of the model that the ridge is part of. Null where there is no noise to measure a divergence by. */
export function wholeFitOf(request: {
  ridge: RidgeMember;
  predictions: Predictions;
  first: RegressionForecast;
  study: Study;
  noiseSd?: number;
}): WholeFit | null {
  const { ridge, predictions, first, study, noiseSd } = request;
  const { search } = ridge;
  const { counts } = study.sample;
  const { scored, logSd } = squaredErrorBeside(first, predictions.ridge);
  const { log, offset, unit } = search.target.scale;
  const estimates = [
    ...search.candidates.map(({ noiseVariance }) => noiseVariance),
    log ? Infinity : first.noise / unit ** 2,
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
    losses[side].map((loss, i) => loss / (2 * noiseVariance * (1 + predictions.variance[side][i]))),
  );
  return {
    rows: counts.train,
    gError: {
      train: Math.sqrt(variance(parts.train) / parts.train.length),
      test: logSd * mean(parts.test),
    },
    g: perSide((side) => generalizationError(losses[side], predictions.variance[side], noiseVariance)),
    loss: perSide((side) => mean(losses[side])),
    fitVariance: perSide((side) => mean(predictions.variance[side])),
    noiseVariance,
  };
}
