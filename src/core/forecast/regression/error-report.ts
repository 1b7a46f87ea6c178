// The report's `error`: one model's evaluations in squared and absolute error, in another shape.
import type { Status } from '../../status';
import type { ErrorReport, Evaluation } from '../result';

export function errorReport(evaluations: Evaluation[], model: ErrorReport['model']): ErrorReport {
  const [mse, rmse, mae] = ['mse', 'rmse', 'mae'].map((id) =>
    evaluations.find(({ metric }) => metric === id),
  );
  const figures = (one?: Evaluation): ErrorReport['rmse'] => ({
    train: one?.train ?? null,
    test: one?.forecast.estimate ?? null,
    observed: one?.observed?.value ?? null,
  });
  const {
    estimate = null,
    low = null,
    high = null,
    ifUnchanged,
    reliable = false,
    reason,
  } = mse?.forecast ?? {};
  return {
    status: 'ok',
    model,
    ...figures(mse),
    test: { estimate, low, high, ifUnchanged, reliable, reason },
    combined: mse?.combined?.estimate ?? null,
    labelledRows: mse?.observed?.rows ?? 0,
    rmse: figures(rmse),
    mae: figures(mae),
    drivers: [],
    lastBlock: null,
  };
}

/** With a numeric target, `error` is an object even where it holds no number. */
export function withheldError(status: Status, model: ErrorReport['model']): ErrorReport {
  const empty = errorReport([], model);
  return { ...empty, ...status, test: { ...empty.test, reason: status.reason } };
}

/** The baseline's forecast MSE or Brier score, and the share of it that our model saves. */
export function baselineOf(evaluations: Evaluation[]): { estimate: number; gain: number } | null {
  const [ours, estimate] = ['ours', 'baseline'].map(
    (name) =>
      evaluations.findLast(({ model, metric }) => model === name && (metric === 'mse' || metric === 'brier'))
        ?.forecast.estimate ?? NaN,
  );
  return estimate > 0 && ours >= 0 ? { estimate, gain: 1 - ours / estimate } : null;
}
