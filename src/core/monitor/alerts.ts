// The alerts of one batch, and what is first said of it.
import type { Interval } from '../forecast/result';
import { formatNumber, listColumns, listWords } from '../format';
import { formatMetric, METRIC_BY_ID } from '../metrics/catalog';
import type { MetricId } from '../options';
import type { BatchRecord, Fault } from './history';
import type { Alert } from './report';
import type { SeenRise } from './seen-rise';
import { labelledNear } from './series';
import { faultKey, lossFigure, type Stream } from './stream';
import { lossOf } from './worse';

const NAMED_COLUMNS = 3;

/** "accuracy is 81% (76% to 85%)", or without the range where it is known. */
export function figurePhrase(metric: MetricId, { estimate, low, high }: Interval): string {
  const [value, from, to] = [estimate, low, high].map((one) => formatMetric(metric, one));
  const { name } = METRIC_BY_ID[metric];
  return low === high ? `${name} is ${value}` : `${name} is about ${value} (${from} to ${to})`;
}

export const faultsOf = ({ unreadable, faults }: BatchRecord): Fault[] =>
  unreadable === null ? faults : [{ code: 'unreadable', message: unreadable, columns: [] }];

function dataAlerts({ history: { batches } }: Stream, at: number): Alert[] {
  return faultsOf(batches[at]).map((fault) => {
    let first = at;
    while (first > 0 && faultsOf(batches[first - 1]).some((one) => faultKey(one) === faultKey(fault)))
      first--;
    const since = batches[first].name;
    const message =
      fault.code === 'unreadable' ? `${batches[at].name} could not be read. ${fault.message}` : fault.message;
    return {
      kind: 'data',
      message: first < at ? `${message} It has been so since ${since}.` : message,
      since,
      columns: fault.columns,
      segment: null,
    };
  });
}

/** Late labels may show that it began before the first alert. */
function worseSince(stream: Stream, at: number, horizon: number): string {
  const { batches } = stream.history;
  let first = at;
  while (
    first > 0 &&
    batches[first - 1].period === batches[at].period &&
    stream.isWorse(first - 1, horizon)
  ) {
    const raised = batches[--first].alerts?.find(({ kind }) => kind === 'performance');
    // The batches before a long run were searched when its first alerts were raised.
    if (raised && first < horizon) return raised.since;
  }
  return batches[first].name;
}

/** What a batch's figures rest on, as a sentence. */
export function basisOf(stream: Stream, at: number, horizon: number): string {
  const [subject, { batches }] = [stream.subjectOf(at), stream.history];
  const series = subject && stream.seriesOf(at, lossFigure(subject));
  const near = series ? labelledNear(series, at, horizon) : [];
  if (near.length === 0)
    return "The figure is a forecast from the batch's inputs alone, with no labels to correct it.";
  if (near[0].index === at && near[0].labelled.rows === near[0].rows)
    return 'Every row of the batch has its label.';
  const names = near.map(({ index }) => batches[index].name);
  return `The figure is a forecast from the batch's inputs, corrected by the labels of ${listWords(names, 2)}.`;
}

interface Wording {
  /** The metric that the user asked for. */
  asked: MetricId | undefined;
  seen: SeenRise | null;
}

function performanceAlert(stream: Stream, at: number, horizon: number, { asked, seen }: Wording): Alert[] {
  const [subject, lead, batch] = [stream.subjectOf(at), stream.lead(at, asked), stream.history.batches[at]];
  if (!subject || !lead || !stream.isWorse(at, horizon)) return [];
  const loss = lossFigure(subject);
  const shown = stream.range(at, lead, horizon) && stream.reference(at, lead) !== null ? lead : loss;
  const [range, lossRange] = [shown, loss].map((figure) => stream.range(at, figure, horizon) as Interval);
  const [reference, lossReference] = [shown, loss].map((figure) => stream.reference(at, figure) ?? NaN);
  const [now, before] = [lossRange.estimate, lossReference].map((value) =>
    lossOf({ metric: METRIC_BY_ID[loss.metric] }, value),
  );
  const lossName = subject.task === 'regression' ? 'MSE' : 'error rate';
  const since = worseSince(stream, at, horizon);
  const broken = batch.faults.flatMap(({ columns }) => columns);
  const named = [...new Set(broken.length > 0 ? broken : batch.shift?.columns)].slice(0, NAMED_COLUMNS);
  const [shownIn, expectedIn] = batch.faults.length > 0 ? [null, null] : [seen, batch.segment];
  const sentences = [
    `The model ${range.low === range.high ? 'is' : 'is probably'} worse${since === batch.name ? '' : `, since ${since}`}: in ${batch.name} its ${figurePhrase(shown.metric, range)}, against ${formatMetric(shown.metric, reference)} on the reference.`,
    before > 0 &&
      `That is ${formatNumber(now / before)} times the ${lossName}, and the tolerance is ${stream.tolerance}.`,
    named.length > 0 &&
      `${broken.length > 0 ? 'The fault is in' : 'The inputs moved most in'} ${listColumns(named)}.`,
    batch.shift?.detected === false &&
      batch.faults.length === 0 &&
      'No shift was found in the inputs, so their relation to the target seems to have changed.',
    shownIn
      ? `The latest labels show the rise most ${shownIn.rule === null ? `in one level of ${listColumns([shownIn.column])}` : `where ${shownIn.rule}`}.`
      : expectedIn !== null && `The largest rise is expected where ${expectedIn}.`,
  ];
  const columns = [...new Set([...(shownIn ? [shownIn.column] : []), ...named])];
  const segment = shownIn ? shownIn.rule : expectedIn;
  return [{ kind: 'performance', message: sentences.filter(Boolean).join(' '), since, columns, segment }];
}

export function alertsOf(stream: Stream, at: number, horizon: number, wording: Wording): Alert[] {
  const isRead = stream.history.batches[at].unreadable === null;
  return [...dataAlerts(stream, at), ...(isRead ? performanceAlert(stream, at, horizon, wording) : [])];
}
