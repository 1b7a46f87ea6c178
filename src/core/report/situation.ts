import type { Doubt, Evaluation } from '../forecast/result';
import type { Finding } from '../findings';
import { worseBy } from '../metrics/catalog';
import type { MetricId, Options } from '../options';
import { isShiftedInput } from '../shift/result';
import { type ChangeSize, sizeOfChange } from './change';
import type { PartialReport } from './report';
import { leadOf } from './terms';

export type ReportSoFar = Omit<PartialReport, 'verdict'>;

/** The judgements that the verdict's level, sentences and next steps share. */
export interface Situation {
  report: ReportSoFar;
  options: Options;
  /** The leading evaluation, once it has a forecast. */
  lead: (Evaluation & { estimate: number }) | null;
  doubted: (kind: Doubt['kind']) => boolean;
  /** What is wrong with the figures themselves: a leak, the labels, or how the predictions were made or read. */
  flaws: Finding[];
  /** Many test rows are also training rows. */
  repeated: Finding | undefined;
  /** Shifted inputs, largest first. */
  shiftedColumns: string[];
  /** The inputs or the classes' shares moved. */
  shifted: boolean;
  /** The share of test rows outside the training data, or 0 where chance explains them. */
  outsideShare: number;
  /** Most test rows lie outside the training data. */
  apart: boolean;
  /** Where the labels put the metric, against the forecast; null with none. */
  outcome: 'far worse' | 'worse' | 'within' | 'better' | null;
  /** The labels are worse than an unchanged relation allows. */
  exceeded: boolean;
  /** The bad end of the range, where it is steeply worse than training. */
  worst: { value: number } | null;
  /** From training to the test rows, by the labels if there are any; null without both figures. */
  change: ChangeSize | null;
  /** `sizeOfChange` for the leading model. */
  sizeOf: (metric: MetricId, value: number, from: number) => ChangeSize;
  unreliable: boolean;
}

const FLAWS = [
  'target-leak',
  'suspect-labels',
  'prediction-scale',
  'reversed-scores',
  'worse-than-chance',
  'oversampled',
  'in-sample-predictions',
  'random-folds',
];

/** Beyond the forecast only if each figure lies outside the other's interval, so that a few labels raise no alarm. */
function placeLabels(
  { metric, combined, estimate }: NonNullable<Situation['lead']>,
  forecast: { low: number | null; high: number | null },
  sizeOf: Situation['sizeOf'],
): Situation['outcome'] {
  if (!combined) return null;
  const outside =
    combined.estimate > (forecast.high ?? Infinity) || combined.estimate < (forecast.low ?? -Infinity);
  if (!outside || (combined.low <= estimate && estimate <= combined.high)) return 'within';
  if (worseBy(metric, combined.estimate, estimate) < 0) return 'better';
  return sizeOf(metric, combined.estimate, estimate) === 'gross' ? 'far worse' : 'worse';
}

export const isSteep = (size: ChangeSize | null): boolean => size === 'steep' || size === 'gross';

function worstOf(
  { metric, train, forecast, combined }: Evaluation,
  sizeOf: Situation['sizeOf'],
): Situation['worst'] {
  const { low, high } = combined ?? forecast;
  if (train === null || low === null || high === null) return null;
  const value = worseBy(metric, high, low) > 0 ? high : low;
  return isSteep(sizeOf(metric, value, train)) ? { value } : null;
}

export function situationOf(report: ReportSoFar, options: Options): Situation {
  const { columns, shift, findings, data, classes, doubts = [] } = report;
  const shiftedColumns = columns.filter(isShiftedInput).map(({ name }) => name);
  const evaluation = leadOf(report);
  const estimate = evaluation?.forecast.estimate ?? null;
  const lead = evaluation && estimate !== null ? { ...evaluation, estimate } : null;
  const sizeOf: Situation['sizeOf'] = (metric, value, from) =>
    sizeOfChange(metric, value, from, leadOf(report, 'rmse')?.train ?? 0);
  const [outcome, ifUnchanged] = [lead?.forecast, lead?.forecast.ifUnchanged ?? lead?.forecast].map(
    (range) => (lead && range ? placeLabels(lead, range, sizeOf) : null),
  );
  return {
    report,
    options,
    lead,
    doubted: (kind) => doubts.some((doubt) => doubt.kind === kind),
    flaws: FLAWS.flatMap((flaw) => findings.filter(({ code }) => code === flaw)),
    repeated: findings.find(({ code }) => code === 'overlapping-rows'),
    shiftedColumns,
    shifted: (shift?.detected ?? shiftedColumns.length > 0) || classes?.priorShift === true,
    outsideShare: shift?.supportAlarm ? shift.unsupportedRows / data.test.rows : 0,
    apart: shift !== undefined && shift.overlap !== 'enough',
    outcome,
    exceeded: ifUnchanged === 'worse' || ifUnchanged === 'far worse',
    worst: lead && worstOf(lead, sizeOf),
    change:
      lead && lead.train !== null
        ? sizeOf(lead.metric, lead.combined?.estimate ?? lead.estimate, lead.train)
        : null,
    sizeOf,
    unreliable: lead !== null && !lead.forecast.reliable,
  };
}

/** What to call the test rows: their file, unless it also holds the training rows or shares its name. */
export function testRowsName({ report: { data } }: Situation): string {
  return data.test.file === data.train.file ? 'the test rows' : data.test.file;
}

/** Where the labels put the leading figure, against its forecast. */
export function sideOf({ lead }: Situation): 'above' | 'below' {
  return lead?.combined && lead.combined.estimate < lead.estimate ? 'below' : 'above';
}

/** The gap between the forecast and the limit to plan for is large enough to be worth labels. */
export function rangeMatters({ lead, report, sizeOf }: Situation): boolean {
  const planFor = lead?.forecast.planFor ?? null;
  if (!lead || lead.combined || planFor === null || report.plan?.basis === 'none') return false;
  return isSteep(sizeOf(lead.metric, planFor, lead.estimate));
}
