// From a history to its report.
import type { Interval } from '../forecast/result';
import { listWords, plural } from '../format';
import { METRIC_BY_ID } from '../metrics/catalog';
import { exactNotes } from './exact';
import { checkMonitor } from './gate';
import type { Figure, History, PeriodRecord, SliceRecord, Yardstick } from './history';
import type { MonitorOptions } from './options';
import { MOST_COLUMNS } from './record';
import type {
  Alert,
  BatchEvaluation,
  BatchReport,
  ColumnHistory,
  MonitorNote,
  MonitorReport,
  Period,
} from './report';
import { findFigure, lossFigure, type Stream } from './stream';
import { verdictOf } from './verdict';
import { lossOf } from './worse';

/** A forecast is not known to more digits, and a long history's report is the smaller for it. */
const DIGITS = 6;

function rounded(range: Interval): Interval {
  if (range.low === range.high) return range;
  const [estimate, low, high] = [range.estimate, range.low, range.high].map(
    (value) => +value.toPrecision(DIGITS),
  );
  return { estimate, low, high };
}

function batchReport(stream: Stream, at: number): BatchReport {
  const { batches } = stream.history;
  const { name, file, cut, period, rows, labelledRows, shift, rewrites, correctedLabels, ...batch } =
    batches[at];
  const today = batches.length - 1;
  const evaluationsOf = (figures: Figure[], slice?: SliceRecord): BatchEvaluation[] =>
    figures.map((figure) => ({
      model: figure.model,
      metric: figure.metric,
      first: rounded(figure.first ?? figure.forecast),
      now: rounded(stream.range(at, figure, today, slice) ?? figure.forecast),
      observed: figure.labelled?.observed ?? null,
    }));
  const judged = batch.figures.length === 0 ? 'unknown' : stream.isWorse(at, today) ? 'worse' : 'sound';
  return {
    name,
    file,
    cut,
    period,
    rows,
    labelledRows,
    state: batch.unreadable !== null ? 'unreadable' : batch.faults.length > 0 ? 'broken' : judged,
    shift: shift && { size: shift.size, columns: shift.columns.slice(0, 5) },
    evaluations: evaluationsOf(batch.figures),
    slices: batch.slices.map((slice) => {
      const { figures, ...rest } = slice;
      return { ...rest, evaluations: evaluationsOf(figures, slice) };
    }),
    alerts: batch.alerts ?? [],
    doubt: batch.doubts.at(0)?.reason ?? null,
    rewrites,
    correctedLabels,
    ...(batch.exact && { exact: batch.exact }),
  };
}

function limitOf(
  { subject, yardsticks }: PeriodRecord,
  { model, metric }: Yardstick,
  tolerance: number,
): number | null {
  const loss = subject && { model, metric: lossFigure(subject).metric };
  const reference = loss && findFigure(yardsticks, loss)?.reference;
  if (!loss || typeof reference !== 'number') return null;
  const series = { metric: METRIC_BY_ID[loss.metric] };
  const limit = Math.max(0, lossOf(series, tolerance * lossOf(series, reference)));
  return metric === loss.metric ? limit : metric === 'rmse' ? Math.sqrt(limit) : null;
}

function periodReport({ periods, batches }: History, index: number, tolerance: number): Period {
  const period = periods[index];
  const { reference, file, rows, cause, yardsticks } = period;
  return {
    reference,
    file,
    rows,
    since: batches.find((batch) => batch.period === index)?.name ?? '',
    cause,
    evaluations: yardsticks.map((one) => ({
      model: one.model,
      metric: one.metric,
      reference: one.reference,
      limit: limitOf(period, one, tolerance),
    })),
  };
}

function columnHistories({ batches }: History): ColumnHistory[] {
  const found = new Map<string, ColumnHistory>();
  const named = (name: string): ColumnHistory => {
    const column = found.get(name) ?? { name, effects: batches.map(() => null), shifted: [], broken: [] };
    found.set(name, column);
    return column;
  };
  batches.forEach(({ shift, faults }, at) => {
    for (const [name, effect] of shift?.effects ?? []) named(name).effects[at] = effect;
    for (const name of shift?.columns ?? []) named(name).shifted.push(at);
    for (const name of new Set(faults.flatMap(({ columns }) => columns))) named(name).broken.push(at);
  });
  const total = ({ effects }: ColumnHistory): number =>
    effects.reduce<number>((sum, effect) => sum + (effect ?? 0), 0);
  return [...found.values()]
    .map((column) => ({ column, lastBroken: column.broken.at(-1) ?? -1, moved: total(column) }))
    .sort((a, b) => b.lastBroken - a.lastBroken || b.moved - a.moved)
    .slice(0, MOST_COLUMNS)
    .map(({ column }) => column);
}

function notesOf({ batches, labelFiles, waiting }: History): MonitorNote[] {
  const [rewritten, corrected] = [
    batches.filter(({ rewrites }) => rewrites > 0).reverse(),
    batches.filter(({ correctedLabels }) => correctedLabels > 0).reverse(),
  ];
  const namesOf = (some: typeof batches): string => listWords(some.map(({ name }) => name));
  const corrections = corrected.reduce((total, { correctedLabels }) => total + correctedLabels, 0);
  const notes: (MonitorNote | false)[] = [
    rewritten.length > 0 && {
      code: 'rewritten-batch',
      message: `${namesOf(rewritten)} changed after being judged. What was first said is kept beside today's figures.`,
      file: rewritten[0].file,
    },
    corrected.length > 0 && {
      code: 'corrected-labels',
      message: `${plural(corrections, 'label')} of ${namesOf(corrected)} changed after being given. The latest count.`,
      file: null,
    },
    waiting !== null && {
      code: 'unmatched-labels',
      message: `No batch has a row for ${plural(waiting.rows, 'label')} in ${listWords(waiting.from)}.`,
      file: labelFiles.find(({ name }) => name === waiting.from[0])?.file ?? null,
    },
  ];
  return [
    ...labelFiles.flatMap(({ file, problems }) => problems.map((problem) => ({ ...problem, file }))),
    ...notes.filter((note) => note !== false),
    ...batches.slice(-1).flatMap(exactNotes),
  ];
}

/** `alerts` are those that stand, and `notes` those of this run alone. */
export function summarize(
  stream: Stream,
  options: MonitorOptions,
  alerts: Alert[],
  notes: MonitorNote[],
): MonitorReport {
  const { tolerance, labelDelay = null, metric, failOn } = options;
  const { history } = stream;
  const at = history.batches.length - 1;
  const horizon = at - (labelDelay ?? 0);
  const subject = at < 0 ? null : stream.subjectOf(at);
  const parts = {
    task: subject?.task ?? null,
    target: subject?.target ?? null,
    lead: at < 0 ? null : stream.lead(at, metric),
    tolerance,
    labelDelay,
    alerts,
    retraining: history.retraining?.advice ?? null,
    notes: [...notes, ...notesOf(history)],
  };
  return {
    schemaVersion: 1,
    verdict: verdictOf(stream, parts, metric),
    ...parts,
    conditions: checkMonitor(stream, horizon, parts.alerts, failOn),
    periods: history.periods.map((_, index) => periodReport(history, index, tolerance)),
    columns: columnHistories(history),
    batches: history.batches.map((_, index) => batchReport(stream, index)),
  };
}
