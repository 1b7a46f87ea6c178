// Which metrics are worked out, and which one leads.
import type { Outcome, Prediction } from '../table/outcome';
import { quoteColumn } from '../format';
import { CLASS_METRICS, type MetricId, REGRESSION_METRICS } from '../options';
import { InputError } from '../runtime/errors';
import { mae } from './absolute-error';
import { METRIC_BY_ID } from './catalog';
import type { ClassMetric, LossMetric } from './metric';
import { mse, rmse, rmsle } from './squared-error';

/** From this share of one class, always naming it scores so well that accuracy flatters any model. */
const DOMINANT_SHARE = 0.9;

const SERVES: Record<ClassMetric['needs'], Prediction['kind'][]> = {
  classes: ['classes', 'scores', 'probabilities'],
  scores: ['scores', 'probabilities'],
  probabilities: ['probabilities'],
};

export function classShares(labels: Float64Array, classes: number): number[] {
  const counts = new Array<number>(classes).fill(0);
  for (const label of labels) if (label >= 0) counts[label]++;
  return counts.map((count) => count / labels.length);
}

export const isDominated = (shares: number[]): boolean => Math.max(...shares) >= DOMINANT_SHARE;

/** MSE comes first. RMSLE needs loss models of its own, so it must be asked for. */
export function regressionMetrics(asked: MetricId[]): LossMetric[] {
  return [mse, rmse, mae, ...(asked.includes('rmsle') ? [rmsle] : [])];
}

const ON_REQUEST: MetricId[] = ['cost', 'precision-at-top'];
/** Over many classes a ranking is costly, and specificity is always near 1. */
const ON_REQUEST_FOR_MANY: MetricId[] = ['auc', 'average-precision', 'specificity'];

/** Accuracy comes first. */
export function classMetrics(asked: MetricId[], kind: Prediction['kind'], classes: number): ClassMetric[] {
  const isUsual = (id: MetricId): boolean =>
    !ON_REQUEST.includes(id) && (classes === 2 || !ON_REQUEST_FOR_MANY.includes(id));
  return CLASS_METRICS.map((id) => METRIC_BY_ID[id] as ClassMetric).filter(
    ({ id, needs }) => SERVES[needs].includes(kind) && (isUsual(id) || asked.includes(id)),
  );
}

function defaultMetric({ classes, labels }: Outcome): MetricId {
  if (!classes) return 'rmse';
  const shares = classShares(labels.train, classes.names.length);
  if (!isDominated(shares)) return 'accuracy';
  return classes.positive !== null && shares[classes.positive] < 0.5 ? 'f1' : 'balanced-accuracy';
}

/** `prediction` is the user's leading model, if they have one. */
export function leadingMetric(
  asked: MetricId | undefined,
  outcome: Outcome,
  prediction?: Prediction,
): MetricId {
  if (asked === undefined) return defaultMetric(outcome);
  const metric = METRIC_BY_ID[asked];
  const target = quoteColumn(outcome.name);
  if (metric.task !== outcome.task) {
    const [kind, choices] = outcome.classes ? ['classes', CLASS_METRICS] : ['numbers', REGRESSION_METRICS];
    throw new InputError(
      `The metric ${asked} does not apply, since ${target} is analysed as ${kind}; choose one of ${choices.join(', ')}.`,
    );
  }
  if (asked === 'rmsle' && outcome.labels.train.some((label) => label < 0))
    throw new InputError(`RMSLE needs a target that is never negative, and ${target} has negative values.`);
  if (metric.task === 'classification' && prediction && !SERVES[metric.needs].includes(prediction.kind))
    throw new InputError(
      `The metric ${asked} needs ${metric.needs}, but ${quoteColumn(prediction.name)} holds ${prediction.kind}.`,
    );
  return asked;
}
