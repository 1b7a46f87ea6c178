// Which metrics are worked out, and which one leads.
import type { Outcome, Prediction } from '../table/outcome';
import { hint } from '../findings';
import { quoteColumn } from '../format';
import { CLASS_METRICS, type MetricId, type Options, pricesOf, REGRESSION_METRICS } from '../options';
import { InputError } from '../runtime/errors';
import { bias, mae, wape } from './absolute-error';
import { METRIC_BY_ID, USUAL_TOP } from './catalog';
import { cost } from './cost';
import { precisionAtTop } from './precision-at-top';
import type { ClassMetric, LossMetric } from './metric';
import { mse, r2, rmse, rmsle } from './squared-error';

/** From this share of one class, always naming it scores so well that accuracy flatters any model. */
const DOMINANT_SHARE = 0.9;

const SERVES: Record<ClassMetric['needs'], Prediction['kind'][]> = {
  classes: ['classes', 'scores', 'probabilities'],
  scores: ['scores', 'probabilities'],
  probabilities: ['probabilities'],
};

export function classShares(labels: Float64Array, classes: number): number[] {
  const counts = new Array<number>(classes).fill(0);
  for (let i = 0; i < labels.length; i++) if (labels[i] >= 0) counts[labels[i]]++;
  return counts.map((count) => count / labels.length);
}

export const isDominated = (shares: number[]): boolean => Math.max(...shares) >= DOMINANT_SHARE;

/** MSE comes first. RMSLE needs loss models of its own, so it must be asked for. */
export function regressionMetrics(asked: MetricId[]): LossMetric[] {
  return [mse, rmse, mae, r2, wape, bias, ...(asked.includes('rmsle') ? [rmsle] : [])];
}

type Terms = Pick<Options, 'cost' | 'top'>;

/** They are for two classes alone, and are evaluated when they are asked for or their option is given. */
const OPTION_OF: Partial<Record<MetricId, keyof Terms>> = { cost: 'cost', 'precision-at-top': 'top' };
/** Over many classes a ranking is costly, and specificity is always near 1. */
const ON_REQUEST_FOR_MANY: MetricId[] = ['auc', 'average-precision', 'specificity'];

function topShare({ top }: Terms, testRows: number): number {
  if (top === undefined) return USUAL_TOP;
  return Math.min(1, parseFloat(String(top)) / (String(top).endsWith('%') ? 100 : testRows));
}

/** Accuracy comes first. */
export function classMetrics(
  asked: MetricId[],
  terms: Terms,
  { kind, classes, testRows }: { kind: Prediction['kind']; classes: number; testRows: number },
): ClassMetric[] {
  const prices = pricesOf(terms);
  const made: Partial<Record<MetricId, ClassMetric>> = {
    cost: cost(prices ?? {}),
    'precision-at-top': precisionAtTop(topShare(terms, testRows)),
  };
  const isWanted = (id: MetricId): boolean => {
    const option = OPTION_OF[id];
    if (option)
      return classes === 2 && (terms[option] !== undefined || (option === 'top' && asked.includes(id)));
    return classes === 2 || !ON_REQUEST_FOR_MANY.includes(id) || asked.includes(id);
  };
  return CLASS_METRICS.map((id) => made[id] ?? (METRIC_BY_ID[id] as ClassMetric)).filter(
    ({ id, needs }) => SERVES[needs].includes(kind) && isWanted(id),
  );
}

function defaultMetric({ classes, labels }: Outcome): MetricId {
  if (!classes) return 'rmse';
  const shares = classShares(labels.train, classes.names.length);
  if (!isDominated(shares)) return 'accuracy';
  return classes.positive !== null && shares[classes.positive] < 0.5 ? 'f1' : 'balanced-accuracy';
}

/** Prices, or else a number of top rows, say which metric is meant. `prediction` is the user's leading model. */
export function leadingMetric(
  options: Terms & Pick<Options, 'metric'>,
  outcome: Outcome,
  prediction?: Prediction,
): MetricId {
  const implied = (['cost', 'precision-at-top'] as const).filter(
    (id) => options[OPTION_OF[id] ?? 'cost'] !== undefined,
  );
  const wanted = [options.metric ?? [], implied].flat();
  for (const id of wanted) checkApplies(id, outcome, prediction);
  if (options.metric === 'cost' && options.cost === undefined)
    throw new InputError('The metric cost needs the price of each outcome.', {
      hints: [hint('cost', 'fp=5,fn=100')],
    });
  return wanted.at(0) ?? defaultMetric(outcome);
}

function checkApplies(asked: MetricId, outcome: Outcome, prediction?: Prediction): void {
  const metric = METRIC_BY_ID[asked];
  const target = quoteColumn(outcome.name);
  if (metric.task !== outcome.task) {
    const [kind, choices] = outcome.classes ? ['classes', CLASS_METRICS] : ['numbers', REGRESSION_METRICS];
    throw new InputError(
      `The metric ${asked} does not apply, since ${target} is analysed as ${kind}; choose one of ${choices.join(', ')}.`,
    );
  }
  if (OPTION_OF[asked] && outcome.classes?.positive === null)
    throw new InputError(
      `The metric ${asked} is for two classes, but ${target} has ${outcome.classes.names.length}.`,
    );
  if (asked === 'rmsle' && outcome.labels.train.some((label) => label < 0))
    throw new InputError(`RMSLE needs a target that is never negative, and ${target} has negative values.`);
  if (metric.task === 'classification' && prediction && !SERVES[metric.needs].includes(prediction.kind))
    throw new InputError(
      `The metric ${asked} needs ${metric.needs}, but ${quoteColumn(prediction.name)} holds ${prediction.kind}.`,
    );
}
