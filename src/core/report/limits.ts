// A limit on a metric passes only where the forecast vouches for it, and fails only where that can be believed.
import type { Doubt, Evaluation } from '../forecast/result';
import { formatCount, formatNumber, plural } from '../format';
import { formatMetric, METRIC_BY_ID } from '../metrics/catalog';
import { Z_90, Z_ONE_SIDED } from '../numeric/distributions';
import type { MetricId } from '../options';
import type { PartialReport } from './report';
import { leadOf } from './terms';

export interface Outcome {
  /** `doubtful` is "cannot tell": the evidence is too weak either way. `unknown` could not be evaluated. */
  outcome: 'met' | 'clear' | 'doubtful' | 'unknown';
  /** A few sentences. */
  message: string;
}

export type Window = NonNullable<PartialReport['timeline']>['windows'][number];

/** `sign` is 1 where the condition is met above the limit. `subject` and `show` word a value of the metric. */
interface Limit {
  value: number;
  sign: number;
  subject: string;
  show: (value: number) => string;
}

/** The range was calibrated on shifts with little overlap and uneven weights too. Any other doubt lies outside it. */
const isFlaw = ({ kind }: Doubt): boolean => kind !== 'no-overlap' && kind !== 'uneven-weights';

export const unknown = (message: string): Outcome => ({ outcome: 'unknown', message });

export const noForecast = ({ doubts, error }: PartialReport): Outcome =>
  unknown(
    doubts?.at(0)?.reason ??
      error?.reason ??
      'There is no forecast without a target that is a number or a class.',
  );

/** A report of 0.1 has only `error`. */
function evaluationIn(report: PartialReport, metric: MetricId, last: Window | null): Evaluation | undefined {
  const { error, evaluations } = report;
  if (last) return last.evaluations?.find((one) => one.metric === metric);
  if (evaluations || !error || metric !== 'mse') return leadOf(report, metric);
  const { observed: value, train, test, model } = error;
  const combined = value === null ? null : { estimate: value, low: value, high: value };
  return { model, metric, train, forecast: { ...test, planFor: test.high }, observed: null, combined };
}

/** If the estimate is right: the labels that bring the 90% point within the limit. The range falls as 1/√labels. */
function labelsToSettle({ labelling, data }: PartialReport, width: number, gap: number): string {
  if (!labelling?.toHalve) return '';
  const { labelledRows, toHalve } = labelling;
  const wanted = ((labelledRows + toHalve) / 4) * ((Z_ONE_SIDED * width) / (2 * Z_90 * gap)) ** 2;
  const more = Math.max(toHalve, 1 / (1 / wanted + 1 / data.test.rows) - labelledRows);
  const count = Math.min(data.test.rows - labelledRows, Number(Math.ceil(more).toPrecision(2)));
  return labelledRows > 0
    ? ` About ${plural(count, 'more label')} would settle it.`
    : ` Labels for about ${formatCount(count)} test rows would settle it.`;
}

function judge(report: PartialReport, { forecast, combined }: Evaluation, limit: Limit): Outcome {
  const { sign, subject, show } = limit;
  const { estimate, low, high, planFor = null } = combined ?? forecast;
  if (estimate === null) return forecast.reason ? unknown(forecast.reason) : noForecast(report);
  const isPast = (value: number): boolean => sign * (value - limit.value) > 0;
  const source = !combined ? 'forecast' : low === high ? 'observed' : 'combined';
  const said = `The ${source} test ${subject} is ${show(estimate)}.`;
  if (source === 'observed') return { outcome: isPast(estimate) ? 'met' : 'clear', message: said };

  const doubts = report.doubts ?? [];
  if (doubts.some(({ kind }) => kind === 'failed-check'))
    return unknown(`${said} ${forecast.reason ?? ''}`.trim());
  const ends = [low ?? -Infinity, high ?? Infinity];
  const [nearest, farthest] = sign > 0 ? ends : ends.toReversed();
  // A limit on the good side has no one-sided point of its own, so the range's end stands for it.
  const point = planFor !== null && sign * (planFor - estimate) >= 0 ? planFor : farthest;
  const vouched = combined !== null || !doubts.some(isFlaw);
  if (vouched && !isPast(point))
    return {
      outcome: 'clear',
      message: `${said} Nine times in ten it is no ${sign > 0 ? 'more' : 'less'} than ${show(point)}.`,
    };
  if (isPast(estimate) && (forecast.reliable || (combined && isPast(nearest))))
    return { outcome: 'met', message: said };
  const why =
    vouched && !isPast(estimate)
      ? `But it may be as ${sign > 0 ? 'high' : 'low'} as ${show(point)}.`
      : `But the forecast is unreliable. ${forecast.reason ?? ''}`.trim();
  const spread = (from: number, to: number): number =>
    Math.abs(ends[0] > 0 && report.task === 'regression' ? Math.log(to / from) : to - from);
  const labels = labelsToSettle(report, spread(ends[0], ends[1]), spread(estimate, limit.value));
  return { outcome: 'doubtful', message: `${said} ${why}${labels}` };
}

const within = (last: Window | null): string => (last ? ` in ${last.label}` : '');

export function judgeMetric(
  report: PartialReport,
  metric: MetricId,
  { value, sign }: Pick<Limit, 'value' | 'sign'>,
  last: Window | null,
): Outcome {
  const subject = `${METRIC_BY_ID[metric].name}${within(last)}`;
  const evaluation = evaluationIn(report, metric, last);
  if (!evaluation)
    return leadOf(report) ? unknown(`This model and target have no ${subject}.`) : noForecast(report);
  return judge(report, evaluation, { value, sign, subject, show: (figure) => formatMetric(metric, figure) });
}

/** Of MSE where the target is a number, and else of the error rate. */
export function judgeErrorRatio(report: PartialReport, ratio: number, last: Window | null): Outcome {
  const ofClasses = leadOf(report, 'accuracy') !== undefined;
  const [metric, name] = ofClasses ? (['accuracy', 'error rate'] as const) : (['mse', 'MSE'] as const);
  const [evaluation, train = null] = [
    evaluationIn(report, metric, last),
    evaluationIn(report, metric, null)?.train,
  ];
  if (!evaluation || train === null) return noForecast(report);
  // It is its own inverse.
  const loss = (value: number): number => (ofClasses ? 1 - value : value);
  return judge(report, evaluation, {
    value: loss(ratio * loss(train)),
    sign: ofClasses ? -1 : 1,
    subject: `${name}${within(last)}`,
    show: (value) =>
      `${formatNumber(value === train ? 1 : loss(value) / loss(train))} times the training ${name}`,
  });
}
