// A batch's table of rows: all that a late label needs, so that the batch's own file may go.
import { indicesBetween, indicesWhere } from '../numeric/buffers';
import { columnOf, type Matrix, matrixOf } from '../numeric/matrix';
import type { BatchRecord, Columns, Figure, PeriodRecord, Subject } from './history';
import { metricFrom } from './metric';
import { labelledFigures, type Scored } from './measure';

/** One entry for each row used. */
export interface BatchRows {
  /** Hashed; NaN where a row has none. */
  keys: Float64Array;
  /** The target or the index of its class; NaN until it comes. */
  labels: Float64Array;
  /** For each of the subject's models. */
  scores: Matrix[];
  /** Of the leading model. */
  expectedLoss: Float64Array;
  weights: Float64Array | undefined;
  /** For each `by` column: the row's index into the batch's slices, or NaN. */
  slices: Float64Array[];
}

export function toColumns({ keys, labels, scores, expectedLoss, weights, slices }: BatchRows): Columns {
  const named = [
    ...scores.flatMap((own, m) =>
      Array.from({ length: own.cols }, (_, k) => [`score_${m}_${k}`, columnOf(own, k)] as const),
    ),
    ...slices.map((own, j) => [`slice_${j}`, own] as const),
  ];
  return {
    key: keys,
    label: labels,
    expected_loss: expectedLoss,
    ...(weights && { weight: weights }),
    ...Object.fromEntries(named),
  };
}

export function fromColumns(table: Columns, { models, classes }: Subject): BatchRows {
  const columns = table as Record<string, Float64Array>;
  const { key: keys, label: labels, expected_loss: expectedLoss, weight: weights } = columns;
  const scores = models.map((_, m) => {
    const own = Array.from({ length: classes?.names.length ?? 1 }, (__, k) => columns[`score_${m}_${k}`]);
    return matrixOf(keys.length, own.length, (i, k) => own[k][i]);
  });
  const slices = Object.keys(columns).flatMap((name) => (name.startsWith('slice_') ? [columns[name]] : []));
  return { keys, labels, scores, expectedLoss, weights, slices };
}

export const scoredBy = ({ scores, labels, weights }: BatchRows, { models }: Subject, m: number): Scored => ({
  scores: scores[m],
  rule: models[m].rule,
  labels,
  weights,
});

/** Brings the record up to date with the labels in `rows`. */
export function measureLabels(
  batch: BatchRecord,
  rows: BatchRows,
  period: PeriodRecord,
  subject: Subject,
): void {
  const expectation = { ...scoredBy(rows, subject, subject.models.length - 1), loss: rows.expectedLoss };
  const measurePart = (part: { figures: Figure[]; labelledRows: number }, among: Uint32Array): void => {
    part.labelledRows = among.filter((row) => !Number.isNaN(rows.labels[row])).length;
    subject.models.forEach(({ name }, m) => {
      const figures = part.figures.filter(({ model }) => model === name);
      const measured = figures.map(({ metric, forecast }) => ({
        metric: metricFrom(metric, period.options, batch.rows),
        forecast: forecast.estimate,
      }));
      const rowVariance = period.yardsticks.find(({ model }) => model === name)?.rowVariance ?? NaN;
      labelledFigures(measured, scoredBy(rows, subject, m), expectation, { among, rowVariance }).forEach(
        (labelled, k) => (figures[k].labelled = labelled),
      );
    });
  };
  measurePart(batch, indicesBetween(0, rows.keys.length));
  batch.slices.forEach((slice, s) =>
    measurePart(
      slice,
      indicesWhere(rows.keys.length, (row) => rows.slices.some((own) => own[row] === s)),
    ),
  );
}
