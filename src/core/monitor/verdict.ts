// What the newest batch comes to, in a few sentences.
import { listColumns } from '../format';
import { formatMetric, METRIC_BY_ID } from '../metrics/catalog';
import type { MetricId } from '../options';
import { basisOf, figurePhrase } from './alerts';
import type { MonitorReport } from './report';
import { lossFigure, type Stream } from './stream';
import { lossOf } from './worse';

type Verdict = MonitorReport['verdict'];

const NO_BATCH: Verdict = {
  level: 'caution',
  headline: 'No batch yet',
  sentences: ['There is no batch to judge yet.'],
};

function alerted({ alerts }: Pick<MonitorReport, 'alerts'>, basis: string | null): Verdict {
  const data = alerts.find(({ kind }) => kind === 'data');
  const isWorse = alerts.some(({ kind }) => kind === 'performance');
  const headline = data
    ? `${data.columns.length > 0 ? listColumns(data.columns, 2) : 'The data'} broke in ${data.since}`
    : `The model is worse since ${alerts[0].since}`;
  const sentences = [...alerts.map(({ message }) => message), ...(isWorse && basis ? [basis] : [])];
  return { level: 'alert', headline, sentences };
}

function quiet(stream: Stream, at: number, horizon: number, asked?: MetricId): Verdict {
  const { name, shift, doubts } = stream.history.batches[at];
  const doubt = doubts.at(0)?.reason ?? null;
  const [subject, lead] = [stream.subjectOf(at), stream.lead(at, asked)];
  const moved = shift?.detected
    ? `Its inputs moved${shift.columns.length > 0 ? `, most in ${listColumns(shift.columns)}` : ''}.`
    : 'No shift was found in its inputs.';
  const loss = subject && lossFigure(subject);
  const [lossRange, lossReference] = [
    loss && stream.range(at, loss, horizon),
    loss && stream.reference(at, loss),
  ];
  if (!lead || !loss || !lossRange || lossReference === null) {
    const why = doubt ?? 'There is no target, so only the inputs are watched.';
    return {
      level: shift?.detected || doubt !== null ? 'caution' : 'ok',
      headline: shift?.detected ? `The inputs moved in ${name}` : `No shift in ${name}`,
      sentences: [`${name} has no forecast. ${why}`, moved],
    };
  }
  const [range, reference] = [stream.range(at, lead, horizon), stream.reference(at, lead)];
  const [metric, figures, before] =
    range && reference !== null ? [lead.metric, range, reference] : [loss.metric, lossRange, lossReference];
  const asLoss = (value: number): number => lossOf({ metric: METRIC_BY_ID[loss.metric] }, value);
  const limit = stream.tolerance * asLoss(lossReference);
  const isKnown = lossRange.low === lossRange.high;
  const isWithin =
    Math.max(asLoss(lossRange.low), asLoss(lossRange.high)) <= limit && (isKnown || doubt === null);
  const [headline, answer] = isWithin
    ? ['The model holds', 'The model is within its tolerance']
    : asLoss(lossRange.estimate) > limit
      ? ['The model may be worse', 'The model looks past its tolerance, but that may yet be chance']
      : [
          'No alert, but not yet sure',
          'The model is probably within its tolerance, but that is not sure without more labels',
        ];
  return {
    level: isWithin ? 'ok' : 'caution',
    headline,
    sentences: [
      `${answer}: in ${name} its ${figurePhrase(metric, figures)}, against ${formatMetric(metric, before)} on the reference.`,
      basisOf(stream, at, horizon),
      ...(doubt !== null && !isKnown ? [`The forecast is unreliable. ${doubt}`] : []),
      moved,
    ],
  };
}

/** The latest batch before `at` whose labels have shown it worse, though no alert was raised for it. */
function missedBatch(stream: Stream, at: number, horizon: number): string | null {
  const { batches } = stream.history;
  const latest = batches.findLastIndex(({ labelledRows }, k) => k <= horizon && labelledRows > 0);
  const isMissed =
    latest >= 0 &&
    latest < at &&
    batches[latest].period === batches[at].period &&
    !batches[latest].alerts?.some(({ kind }) => kind === 'performance') &&
    stream.isWorse(latest, horizon);
  return isMissed
    ? `Late labels now show that the model was past its tolerance in ${batches[latest].name}.`
    : null;
}

export function verdictOf(
  stream: Stream,
  report: Pick<MonitorReport, 'alerts' | 'retraining' | 'notes' | 'labelDelay'>,
  asked?: MetricId,
): Verdict {
  const at = stream.history.batches.length - 1;
  if (at < 0) return NO_BATCH;
  const horizon = at - (report.labelDelay ?? 0);
  const found =
    report.alerts.length > 0
      ? alerted(report, basisOf(stream, at, horizon))
      : quiet(stream, at, horizon, asked);
  const cautions = [
    found.level !== 'alert' && missedBatch(stream, at, horizon),
    report.notes.some(({ code }) => code === 'unreadable-labels' || code === 'ambiguous-labels') &&
      'Some labels could not be used; see the notes.',
    report.notes.find(({ code }) => code === 'new-period')?.message,
  ].filter((sentence) => typeof sentence === 'string');
  const advice =
    report.retraining?.advice === 'retrain' || found.level === 'alert'
      ? report.retraining?.message
      : undefined;
  return {
    level: found.level === 'ok' && cautions.length > 0 ? 'caution' : found.level,
    headline: found.headline,
    sentences: [...found.sentences, ...cautions, ...(advice ? [advice] : [])],
  };
}
