// From the analysis of one batch to what the history keeps of it.
import type { Finding } from '../findings';
import type { Doubt, Evaluation, Interval } from '../forecast/result';
import type { ScoredModel } from '../forecast/scored-model';
import type { ScoredSide } from '../forecast/scored-rows';
import { pick, tabulate } from '../numeric/buffers';
import { type Matrix, rowOf } from '../numeric/matrix';
import { ascendingOrder, countBelow, maximum, mean } from '../numeric/summary';
import type { ColumnReport, ShiftReport } from '../shift/result';
import type { Dataset } from '../table/dataset';
import { defectsOf } from '../table/defects';
import type { Outcome } from '../table/outcome';
import { hashOf } from './hash';
import type { BatchRecord, Fault, Figure, PeriodRecord, Yardstick } from './history';
import { metricFrom } from './metric';
import { yardsticksOf } from './measure';
import type { BatchRows } from './rows';

/** The inputs that moved most are remembered, up to this many. */
export const MOST_COLUMNS = 40;
/** A row that the forecast's sample lacks takes the mean expected loss of so many rows that score like it. */
const NEIGHBOURS = 200;
const INCIDENT_CODES = ['broken-input', 'broken-predictions'];

interface AssessedSlice {
  column: string;
  value: string;
  /** Among the rows used. */
  rows: Uint32Array;
  evaluations: Evaluation[];
}

/** One batch's label-free forecasts. */
export interface Forecasted {
  outcome: Outcome;
  /** The last one leads. */
  models: { model: ScoredModel; rows: number; evaluations: Evaluation[] }[];
  /** The leading model's sample of the rows. */
  sample: Pick<ScoredSide, 'rows' | 'expectedLoss'>;
  slices: AssessedSlice[];
  segment: string | null;
}

export interface Assessed {
  dataset: Dataset;
  columns: ColumnReport[];
  shift: ShiftReport;
  findings: Pick<Finding, 'code' | 'message' | 'columns'>[];
  doubts: Doubt[];
  forecasted: Forecasted | null;
}

function figuresOf(evaluations: Evaluation[], rows: number): Figure[] {
  return evaluations.flatMap(({ model, metric, forecast: { estimate, low, high, planFor } }): Figure[] => {
    if (![estimate, low, high].every(Number.isFinite)) return [];
    const forecast = { estimate, low, high } as Interval;
    return [{ model, metric, rows, forecast, planFor, first: null, labelled: null }];
  });
}

/** A defect of the reference would be raised for every batch, and is no news of any. */
function faultsOf({ dataset, findings }: Assessed): Fault[] {
  const defects = defectsOf(dataset).filter(({ side }) => side === 'test');
  const incidents = findings.filter(({ code }) => INCIDENT_CODES.includes(code));
  return [
    ...defects.map(({ kind, message, columns = [] }) => ({ code: kind, message, columns })),
    ...incidents.map(({ code, message, columns = [] }) => ({ code, message, columns })),
  ];
}

export type Found = Pick<
  BatchRecord,
  'rows' | 'shift' | 'faults' | 'doubts' | 'segment' | 'figures' | 'slices'
>;

export function foundIn(assessed: Assessed): Found {
  const { dataset, shift, doubts, forecasted } = assessed;
  const inputs = assessed.columns.filter(({ role }) => role === 'input');
  const faults = faultsOf(assessed);
  const isKept = (name: string, place: number): boolean =>
    place < MOST_COLUMNS || faults.some(({ columns }) => columns.includes(name));
  return {
    rows: dataset.files.test.rows,
    shift: {
      status: shift.status,
      tooFewRows: shift.tooFewRows,
      size: shift.size,
      columns: shift.columns.slice(0, MOST_COLUMNS),
      detected: shift.detected,
      pValue: inputs.reduce((least, { pValue }) => Math.min(least, pValue ?? 1), 1),
      effects: inputs.flatMap(({ name, effect }, place) =>
        effect !== null && isKept(name, place) ? [[name, +effect.toFixed(3)] as [string, number]] : [],
      ),
    },
    faults,
    doubts,
    segment: forecasted?.segment ?? null,
    figures: forecasted?.models.flatMap(({ evaluations, rows }) => figuresOf(evaluations, rows)) ?? [],
    slices: (forecasted?.slices ?? []).map(({ column, value, rows, evaluations }) => ({
      column,
      value,
      rows: rows.length,
      labelledRows: 0,
      figures: figuresOf(evaluations, rows.length),
    })),
  };
}

export function expectedLossOf(scores: Matrix, { rows, expectedLoss }: Forecasted['sample']): Float64Array {
  const all = new Float64Array(scores.rows).fill(NaN);
  rows.forEach((row, k) => (all[row] = expectedLoss[k]));
  if (rows.length === scores.rows) return all;
  const top = tabulate(scores.rows, (row) => maximum(rowOf(scores, row)));
  const order = ascendingOrder(pick(top, rows));
  const [sorted, losses] = [pick(pick(top, rows), order), pick(expectedLoss, order)];
  const means = tabulate(Math.ceil(rows.length / NEIGHBOURS), (bin) =>
    mean(losses.subarray(bin * NEIGHBOURS, (bin + 1) * NEIGHBOURS)),
  );
  const binOf = (row: number): number =>
    Math.floor(Math.min(countBelow(sorted, top[row]), rows.length - 1) / NEIGHBOURS);
  return all.map((loss, row) => (Number.isNaN(loss) ? means[binOf(row)] : loss));
}

export async function rowsOf(
  dataset: Dataset,
  { outcome, models, sample, slices }: Forecasted,
): Promise<BatchRows> {
  const { fileRow } = dataset.origins.test;
  const keys = await dataset.readKeys('test');
  const scores = models.map(({ model }) => model.scores.test);
  const byColumn = new Map(slices.map(({ column }) => [column, new Float64Array(fileRow.length).fill(NaN)]));
  slices.forEach(({ column, rows }, s) => rows.forEach((row) => byColumn.get(column)?.fill(s, row, row + 1)));
  return {
    keys: Float64Array.from(fileRow, (row) => hashOf(keys?.[row] ?? '')),
    labels: Float64Array.from(outcome.labels.test),
    scores,
    expectedLoss: expectedLossOf(scores[scores.length - 1], sample),
    weights: outcome.sampleWeights?.test,
    slices: [...byColumn.values()],
  };
}

/** The yardsticks of the models and metrics that the period has not met before. */
export function newYardsticks(period: PeriodRecord, { outcome, models }: Forecasted): Yardstick[] {
  return models.flatMap(({ model: { scores, rule }, evaluations }) => {
    const isNew = ({ model, metric }: Evaluation): boolean =>
      !period.yardsticks.some((known) => known.model === model && known.metric === metric);
    if (!evaluations.some(isNew)) return [];
    const found = yardsticksOf(
      evaluations.map(({ metric }) => metricFrom(metric, period.options, outcome.labels.test.length)),
      { scores: scores.train, rule, labels: outcome.labels.train, weights: outcome.sampleWeights?.train },
      period.options.seed ?? 1,
    );
    return evaluations.flatMap((one, k) =>
      isNew(one) ? [{ model: one.model, metric: one.metric, reference: one.train, ...found[k] }] : [],
    );
  });
}
