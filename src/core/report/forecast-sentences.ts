// How will the model do on the test rows, and what should be planned for?
import type { Evaluation } from '../forecast/result';
import {
  formatCount,
  formatNumber,
  formatPercent,
  listColumns,
  listWords,
  plural,
  quoteColumn,
} from '../format';
import { formatMetric, METRIC_BY_ID } from '../metrics/catalog';
import { isDominated } from '../metrics/choose';
import type { MetricId } from '../options';
import { biasPhrase, isWorse } from './change';
import { sideOf, type Situation, testRowsName } from './situation';
import { capitalized, leadOf, modelName, relationFinding } from './terms';

export function intervalText(
  metric: MetricId,
  { low, high }: { low: number | null; high: number | null },
): string {
  return low === null || high === null || low === high
    ? ''
    : ` (90% range ${formatMetric(metric, low)} to ${formatMetric(metric, high)})`;
}

const named = (metric: MetricId, value: number): string =>
  `${METRIC_BY_ID[metric].name} ${formatMetric(metric, value)}`;

export function labelledSentence(situation: Situation): string | null {
  const { lead, outcome } = situation;
  if (!lead?.combined || outcome === null) return null;
  const { metric, model, combined, observed, estimate, forecast } = lead;
  const close = situation.sizeOf(metric, combined.estimate, estimate) === 'none';
  const placed = {
    'far worse': `far ${sideOf(situation)}`,
    worse: sideOf(situation),
    within: close ? 'in line with' : 'against',
    better: sideOf(situation),
  }[outcome];
  const against = `${placed} the forecast of ${formatMetric(metric, estimate)}`;
  const where = `${modelName(model)} on ${testRowsName(situation)}`;
  if (combined.low === combined.high)
    return `The observed ${METRIC_BY_ID[metric].name} of ${where} is ${formatMetric(metric, combined.estimate)}, ${against}${intervalText(metric, forecast)}.`;
  const labels = plural(situation.report.labelling?.labelledRows ?? observed?.rows ?? 0, 'label');
  return `With ${labels}, expect ${named(metric, combined.estimate)}${intervalText(metric, combined)} from ${where}, ${against} without them.`;
}

function againstTraining({ metric, train }: Evaluation, value: number, sizeOf: Situation['sizeOf']): string {
  if (train === null) return '';
  const way =
    sizeOf(metric, value, train) === 'none' ? 'close to its' : value > train ? 'up from' : 'down from';
  return `, ${way} ${formatMetric(metric, train)} on held-out training rows`;
}

export function forecastSentence(situation: Situation): string | null {
  const { lead, report, unreliable, doubted } = situation;
  if (!lead) return report.doubts?.at(0)?.reason ?? null;
  const { metric, model, train, estimate } = lead;
  if (lead.combined)
    return train === null
      ? null
      : `On held-out training rows its ${METRIC_BY_ID[metric].name} is ${formatMetric(metric, train)}.`;
  const figure = `${named(metric, estimate)}${intervalText(metric, lead.forecast)}`;
  const where = `on ${testRowsName(situation)}${doubted('in-sample') ? '' : againstTraining(lead, estimate, situation.sizeOf)}`;
  return unreliable
    ? `The forecast for ${modelName(model)} is ${figure} ${where}.`
    : `Expect ${figure} from ${modelName(model)} ${where}.`;
}

/** A metric of predicted classes rests on the threshold, so AUC, which does not, stands beside it. */
export function aucSentence({ report, lead, options, sizeOf }: Situation): string | null {
  const auc = options.metric === undefined && lead ? leadOf(report, 'auc') : undefined;
  const value = auc?.combined?.estimate ?? auc?.forecast.estimate ?? null;
  if (!auc || value === null) return null;
  const range = auc.combined ?? auc.forecast;
  return `Its AUC ${range.low === range.high ? 'is' : 'should be'} ${formatMetric('auc', value)}${intervalText('auc', range)}${againstTraining(auc, value, sizeOf)}.`;
}

/** Said where the bias leads, or is both beyond doubt and large beside the model's usual error. */
export function biasSentence({ report, lead, sizeOf }: Situation): string | null {
  const bias = lead ? leadOf(report, 'bias') : undefined;
  const { estimate = null, low = null, high = null } = bias?.combined ?? bias?.forecast ?? {};
  if (estimate === null || low === null || high === null || low * high <= 0) return null;
  if (lead?.metric !== 'bias' && !isWorse(sizeOf('bias', estimate, 0))) return null;
  return `On average ${low === high ? 'it predicts' : 'expect it to predict about'} ${biasPhrase(estimate)}.`;
}

export function dominanceSentence({ report: { classes }, lead }: Situation): string | null {
  if (!classes || !lead || !isDominated(classes.train)) return null;
  const share = Math.max(...classes.train);
  const always = `Always answering "${classes.names[classes.train.indexOf(share)]}" is right on ${formatPercent(share)} of the training rows`;
  return `${always}, so accuracy says little here.`;
}

export function positiveSentence({ report: { classes } }: Situation): string | null {
  if (!classes || classes.positive === null) return null;
  const from =
    classes.threshold === null ? '' : `, predicted from a score of ${formatNumber(classes.threshold)}`;
  return `The positive class is "${classes.positive}"${from}.`;
}

/** A fit that leans toward the test rows can be poor on the others, which is not a sign of easier test rows. */
export function leaningSentence({ report: { model }, change }: Situation): string | null {
  return model?.kind === 'ridge' && model.flattening > 0 && change === 'better'
    ? 'Our model is fitted toward the test rows, which raises its error on the training rows.'
    : null;
}

/** The cause of a flaw, or of a lack of overlap, has a sentence of its own. */
export function unreliableSentence({ unreliable, report }: Situation): string | null {
  const doubt = report.doubts?.at(0);
  if (!unreliable || !doubt) return null;
  switch (doubt.kind) {
    case 'leak':
      return 'The forecast is unreliable while the leak is among the inputs.';
    case 'in-sample':
      return 'The forecast is unreliable, and likely too good, since it rests on those predictions.';
    case 'prediction-scale':
    case 'random-folds':
      return 'The forecast is unreliable until that is settled.';
    case 'no-overlap':
      return 'The forecast is unreliable, since most test rows lie outside the training data.';
    case 'uneven-weights':
      return 'The forecast is unreliable, since too few training rows resemble the test rows.';
    default:
      // The reason is a sentence; only an ordinary capital is lowered.
      return `The forecast is unreliable: ${doubt.reason.replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase())}`;
  }
}

/** One random split needs no allowance, and labels replace it. */
export function planSentence({ lead, report: { plan }, doubted }: Situation): string | null {
  const planFor = lead?.forecast.planFor ?? null;
  if (!lead || lead.combined || planFor === null || !plan || plan.reasons.length === 0) return null;
  if (doubted('leak') || doubted('in-sample') || doubted('prediction-scale')) return null;
  return `Plan for ${named(lead.metric, planFor)}: the test rows ${listWords(plan.reasons)}, so the range allows for a target that depends on the inputs in a new way.`;
}

export function driversSentence({ report, unreliable, change }: Situation): string | null {
  const drivers = (report.classes ?? report.error)?.drivers ?? [];
  if (unreliable || drivers.length === 0 || !isWorse(change)) return null;
  const main = drivers.slice(0, drivers[0].share >= 0.6 ? 1 : 2);
  const share = main.reduce((total, driver) => total + driver.share, 0);
  const names = listColumns(main.map(({ column }) => column));
  return `The forecast ${report.classes ? 'fall' : 'rise'} comes ${share > 0.5 ? 'mostly' : 'partly'} from ${names}.`;
}

export function relationSentence({ report, exceeded, change, doubted }: Situation): string | null {
  const { relation, data, classes } = report;
  if (!relation || data.target === null || doubted('leak')) return null;
  const subject = `relation between the inputs and ${quoteColumn(data.target)}`;
  if (relation.status !== 'ok') return exceeded ? (relation.reason ?? null) : null;
  const finding = relationFinding(relation, subject);
  if (!relation.changed)
    return exceeded && relation.openIn.length === 0
      ? `The labels cannot tell whether the ${subject} has changed, or the forecast has missed for another reason.`
      : `${finding}.`;
  if (exceeded) return `${finding}, which no forecast without labels can see.`;
  if (classes?.priorShift) return `${finding}, as new class shares would give.`;
  const isHarmless = change !== null && !isWorse(change) && relation.changedIn.length === 0;
  return `${finding}${isHarmless ? ', though the result is no worse than in training' : ''}.`;
}

/** A warning of what labels may show; once they have shown it, it adds nothing. */
export function lastBlockSentence({ report: { error, relation }, lead, doubted }: Situation): string | null {
  if (!error?.lastBlock?.worse || !lead || doubted('leak') || relation?.changed) return null;
  const { mse, ratio } = error.lastBlock;
  return (
    `${capitalized(modelName(lead.model))} has RMSE ${formatNumber(Math.sqrt(mse))} on the latest training rows, ` +
    `${formatNumber(Math.sqrt(ratio), 2)} times its usual error, so the relation may be drifting over time.`
  );
}

/** Findings that say why a target gets no forecast. */
const SHIFT_ONLY = ['text-target', 'id-target', 'one-class', 'lone-score'];

/** Why there is no forecast. */
export function noForecastSentence({ report: { data, task, preview, findings } }: Situation): string | null {
  if (preview)
    return `This is a first look, from ${formatCount(data.train.rows + data.test.rows)} sampled rows.`;
  if (data.target === null) {
    const unclear = findings.some(({ code }) => code === 'target-unclear');
    return `${unclear ? 'The target is unclear' : 'There is no target'}, so only the shift is checked.`;
  }
  if (task !== null) return null;
  const cause = findings.find(({ code }) => SHIFT_ONLY.includes(code));
  return (
    cause?.message ??
    `A forecast needs a target that is a number or a class, and ${quoteColumn(data.target)} is neither.`
  );
}
