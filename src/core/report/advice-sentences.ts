// Which model to use, which slices to distrust, and what labels would tell.
import { formatCount, formatNumber, formatPercent, listWords, plural, quoteColumn } from '../format';
import { formatDifference, formatMetric, METRIC_BY_ID, USUAL_TOP, worseBy } from '../metrics/catalog';
import { type Prices, pricesOf } from '../options';
import { isWorse, sizeOfChange } from './change';
import { intervalText } from './forecast-sentences';
import { rangeMatters, type Situation } from './situation';
import { capitalized, leadOf, modelName, sliceName } from './terms';

/** A lone model of the user's that is neither clearly best nor clearly beaten leaves nothing to choose. */
export function comparisonSentence({ report: { comparison, data }, lead }: Situation): string | null {
  if (!comparison) return null;
  const { metric, models } = comparison;
  const [best, ...others] = models;
  const figure = `${METRIC_BY_ID[metric].name} ${formatMetric(metric, best.estimate)}`;
  const [tied, worse] = ['cannot-tell', 'worse'].map((wanted) =>
    others.filter(({ standing }) => standing === wanted),
  );
  const against = (some: typeof others): string =>
    listWords(some.map(({ model, estimate }) => `${formatMetric(metric, estimate)} for ${modelName(model)}`));
  const isKnown = best.low === best.high;
  if (tied.length === 0)
    return `${capitalized(modelName(best.model))} ${isKnown ? 'does' : 'should do'} best on these rows, with ${figure} against ${against(others)}.`;
  const usersModels = models.filter(({ model }) => model !== 'ours' && model !== 'baseline');
  if (
    data.predictions.length > 0 &&
    usersModels.length < 2 &&
    !worse.some(({ model }) => model === lead?.model)
  )
    return null;
  const behind =
    worse.length > 0
      ? ` ${capitalized(listWords(worse.map(({ model }) => modelName(model))))} ${worse.length > 1 ? 'are' : 'is'} behind.`
      : '';
  return `${isKnown ? 'No one model is best' : 'We cannot tell which model is best'}: ${modelName(best.model)} has ${figure}, against ${against(tied)}.${behind}`;
}

/** With no clear winner, the leading model may still clearly lose. */
export function leaderStandingSentence({ report: { comparison }, lead }: Situation): string | null {
  const own = comparison?.models.find(({ model }) => model === lead?.model);
  if (!comparison || own?.standing !== 'worse' || !own.difference) return null;
  const { metric } = comparison;
  const { low, high, estimate } = own.difference;
  const [least, most] = [low, high]
    .sort((a, b) => Math.abs(a) - Math.abs(b))
    .map((end) => formatDifference(metric, end));
  return `${capitalized(modelName(own.model))} trails the best by ${formatDifference(metric, estimate)}${low === high ? '' : ` (90% range ${least} to ${most})`}.`;
}

/** Our own model is fitted with the weights already, and no weighting mends a changed relation. */
export function retrainingSentence(situation: Situation): string | null {
  const { retraining, data, relation } = situation.report;
  if (!retraining || !situation.shifted || data.predictions.length === 0 || relation?.changed) return null;
  const { gain, low, high, helps } = retraining;
  const range = `90% interval ${formatPercent(low)} to ${formatPercent(high)}`;
  if (helps === 'yes')
    return `If your model is not weighted yet, retraining it with the importance weights should cut its loss by about ${formatPercent(gain)} (${range}), as it does for ours.`;
  if (comparisonSentence(situation) === null) return null;
  return helps === 'no'
    ? 'Retraining with the importance weights is unlikely to help.'
    : 'We cannot tell whether retraining with the importance weights would help.';
}

export function thresholdSentence({ report: { classes }, lead, flaws }: Situation): string | null {
  const { bestThreshold: best, threshold = null, source } = classes ?? {};
  if (!best || threshold === null || !lead || flaws.length > 0) return null;
  const { metric, value, inUse } = best;
  const { name, better } = METRIC_BY_ID[metric];
  if (!isWorse(sizeOfChange(metric, inUse, value)))
    return metric === 'cost'
      ? `No threshold is much cheaper on these rows than ${formatNumber(threshold, 6)}, the one in use.`
      : null;
  const gain = `${better === 'lower' ? 'cut' : 'raise'} ${name} from ${formatMetric(metric, inUse)} to ${formatMetric(metric, value)}`;
  return `A threshold of ${formatNumber(best.threshold, 6)}, in place of ${formatNumber(threshold, 6)}, ${source === 'observed' ? 'would' : 'should'} ${gain} on these rows.`;
}

export function segmentSentence({ report: { segments, segmentMetric: metric } }: Situation): string | null {
  if (!segments?.length || !metric) return null;
  const [worst] = segments.toSorted((a, b) => worseBy(metric, b.estimate, a.estimate));
  const figure = `${METRIC_BY_ID[metric].name} ${formatMetric(metric, worst.estimate)}${intervalText(metric, worst)}`;
  return `Trust least the ${plural(worst.rows, 'row')} where ${worst.rule}: ${worst.low === worst.high ? `it has ${figure}` : `expect ${figure}`} there.`;
}

const OUTCOME_NAMES: Record<keyof Prices, string> = {
  fp: 'a false positive',
  fn: 'a false negative',
  tp: 'a true positive',
  tn: 'a true negative',
};

/** The options that the figures cannot be read without. */
export function termsSentences({ report, options, lead }: Situation): string[] {
  if (!lead) return [];
  const { sampleWeight, top = formatPercent(USUAL_TOP) } = options;
  const topRows = String(top).endsWith('%')
    ? `the ${top} of the rows`
    : `the ${plural(Math.min(Number(top), report.data.test.rows), 'test row')}`;
  const prices = Object.entries(pricesOf(options) ?? {}).map(
    ([outcome, price]) => `${formatNumber(price, 15)} for ${OUTCOME_NAMES[outcome as keyof Prices]}`,
  );
  return [
    prices.length > 0 && `The prices are ${listWords(prices, prices.length)}.`,
    leadOf(report, 'precision-at-top') && `The top is ${topRows} that score highest.`,
    sampleWeight !== undefined && `Every metric is weighted by ${quoteColumn(sampleWeight)}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

/** Slices with fewer test rows than this are too noisy to be named as the best or the worst. */
const FEWEST_SLICE_ROWS = 20;

export function slicesSentence({ report: { slices = [] }, lead }: Situation): string | null {
  if (!lead) return null;
  const { model, metric } = lead;
  const ranked = slices
    .filter(({ rows }) => rows >= FEWEST_SLICE_ROWS)
    .flatMap((slice) => {
      const own = slice.evaluations.find((one) => one.model === model && one.metric === metric);
      const estimate = own?.combined?.estimate ?? own?.forecast.estimate ?? null;
      return own && estimate !== null ? [{ ...slice, estimate, train: own.train }] : [];
    })
    .sort((a, b) => worseBy(metric, a.estimate, b.estimate));
  if (ranked.length < 2) return null;
  const [best, worst] = [ranked[0], ranked[ranked.length - 1]].map((slice) => {
    const before = slice.train === null ? '' : ` (${formatMetric(metric, slice.train)} in training)`;
    return `${formatMetric(metric, slice.estimate)} for ${quoteColumn(sliceName(slice))}${before}`;
  });
  const among = ranked.length < slices.length ? `, among slices of ${FEWEST_SLICE_ROWS} rows or more` : '';
  const runs = lead.combined && lead.combined.low === lead.combined.high ? 'runs' : 'should run';
  return `By ${quoteColumn(slices[0].column)}${among}, ${METRIC_BY_ID[metric].name} ${runs} from ${best} to ${worst}.`;
}

export function noWeakRowsSentence({
  report: { shift, segments, slices = [] },
  outsideShare,
  lead,
}: Situation): string | null {
  if (!segments || segments.length > 0 || outsideShare > 0 || shift?.status !== 'ok' || shift.brokenRows)
    return null;
  return `${lead && slices.length === 0 ? 'No slice of the test rows stands out as worse, and no' : 'No'} more rows lie outside the training data than chance explains.`;
}

export function labelsSentence(situation: Situation): string | null {
  const { report, unreliable, lead } = situation;
  const { labelling } = report;
  if (!labelling || !lead) return null;
  const { labelledRows, toHalve } = labelling;
  if (toHalve === null)
    return labelledRows > 0 ? 'Every test row has a label, so nothing is left to estimate.' : null;
  if (labelledRows + toHalve === report.data.test.rows)
    return `Labels for ${labelledRows > 0 ? 'the other' : 'the'} ${plural(toHalve, 'test row')} would settle it.`;
  if (labelledRows > 0)
    return `About ${plural(toHalve, 'more label')} would halve the range that these ${formatCount(labelledRows)} give.`;
  if (unreliable || rangeMatters(situation))
    return `Label about ${plural(toHalve, 'test row')} to halve the range.`;
  return `Labels would add little here: it would take about ${formatCount(toHalve)} to halve the range.`;
}

export function labelledMeanSentence({ lead }: Situation): string | null {
  if (!lead?.observed || !lead.combined || lead.combined.low === lead.combined.high) return null;
  const { metric, observed } = lead;
  return `On the ${plural(observed.rows, 'labelled row')} alone ${METRIC_BY_ID[metric].name} is ${formatMetric(metric, observed.value)}; the estimate for all rows allows for how hard those were expected to be.`;
}
