import { normal, type Random } from '../numeric/random';
import { dot } from '../numeric/summary';

/** The noise is this many times the trace that it hides, and at most this share of the residuals' spread. */
const [TRACE_MULTIPLE, MOST_NOISE] = [4, 0.25];

/**
 * Held-out predictions made safe to learn the loss from. Leaving a row out moves its prediction by −h·e, for
 * leverage h and residual e, so among rows with like inputs a learner could read e off the prediction.
 * `variance` is the predictive variance in units of σ², which is about h.
 */
export function jittered(
  predictions: Float64Array,
  training: { residuals: Float64Array; variance: Float64Array },
  random: Random,
): Float64Array {
  const { residuals, variance } = training;
  const spread = Math.sqrt(dot(residuals, residuals) / residuals.length);
  return predictions.map(
    (value, i) => value + spread * Math.min(MOST_NOISE, TRACE_MULTIPLE * variance[i]) * normal(random),
  );
}
