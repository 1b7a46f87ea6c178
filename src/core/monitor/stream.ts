// A history's figures as series, and the judgements that are read from them. Each takes a `horizon`: the last batch
// whose labels it may see.
import type { Interval } from '../forecast/result';
import type { MetricId } from '../options';
import { FEWEST_WINDOW_ROWS } from '../report/fail-on';
import type { BatchRecord, Figure, History, SliceRecord, Subject } from './history';
import { metricFrom } from './metric';
import { type Point, rangeOf, type Series } from './series';
import { isWorse } from './worse';

type Slice = Pick<SliceRecord, 'column' | 'value'>;
type Named = Pick<Figure, 'model' | 'metric'>;

/** What the tolerance is about: the leading model's MSE or accuracy. */
export const lossFigure = ({ models, task }: Subject): Named => ({
  model: models[models.length - 1].name,
  metric: task === 'regression' ? 'mse' : 'accuracy',
});

export const findFigure = <T extends Named>(all: T[], { model, metric }: Named): T | undefined =>
  all.find((one) => one.model === model && one.metric === metric);

export const faultKey = ({ code, columns }: BatchRecord['faults'][number]): string =>
  JSON.stringify([code, columns.toSorted()]);

const keyOf = (period: number, { model, metric }: Named, slice?: Slice): string =>
  JSON.stringify([period, model, metric, slice?.column, slice?.value]);

/** It sees the labels that the history had when it was made. */
export class Stream {
  private readonly series = new Map<string, Series>();

  constructor(
    readonly history: History,
    readonly tolerance: number,
  ) {
    history.batches.forEach((batch, at) => {
      const regime = batch.faults.map(faultKey).sort().join();
      const isShifted = batch.shift?.detected ?? false;
      for (const figure of batch.figures) this.add(at, { ...figure, regime, isShifted });
      for (const slice of batch.slices)
        for (const figure of slice.figures) this.add(at, { ...figure, regime, isShifted }, slice);
    });
  }

  private add(at: number, point: Point & Named, slice?: Slice): void {
    const { period } = this.history.batches[at];
    const { yardsticks, options, rows } = this.history.periods[period];
    const [key, yardstick] = [keyOf(period, point, slice), findFigure(yardsticks, point)];
    if (!yardstick) return;
    const { reference, rowVariance, driftUnit } = yardstick;
    const series = this.series.get(key) ?? {
      metric: metricFrom(point.metric, options, point.rows),
      reference,
      rowVariance,
      driftUnit,
      referenceRows: rows,
      start: this.history.batches.findIndex((batch) => batch.period === period),
      points: [],
    };
    this.series.set(key, series);
    series.points[at] = point;
  }

  seriesOf(at: number, figure: Named, slice?: Slice): Series | undefined {
    const series = this.series.get(keyOf(this.history.batches[at].period, figure, slice));
    return series?.points[at] && series;
  }

  range(at: number, figure: Named, horizon: number, slice?: Slice): Interval | null {
    const series = this.seriesOf(at, figure, slice);
    return series ? rangeOf(series, at, horizon) : null;
  }

  subjectOf(at: number): Subject | null {
    return this.history.periods[this.history.batches[at].period].subject;
  }

  reference(at: number, figure: Named): number | null {
    const { yardsticks } = this.history.periods[this.history.batches[at].period];
    return findFigure(yardsticks, figure)?.reference ?? null;
  }

  /** The leading model, in `asked` if the batch has that metric. */
  lead(at: number, asked?: MetricId): Named | null {
    const subject = this.subjectOf(at);
    if (!subject) return null;
    const { model } = lossFigure(subject);
    const hasAsked = asked !== undefined && this.reference(at, { model, metric: asked }) !== null;
    return { model, metric: hasAsked ? asked : subject.metric };
  }

  isWorse(at: number, horizon: number): boolean {
    const subject = this.subjectOf(at);
    const series = subject && this.seriesOf(at, lossFigure(subject));
    const { shift, rows } = this.history.batches[at];
    const shiftPValue = shift?.pValue ?? 1;
    return series && rows >= FEWEST_WINDOW_ROWS
      ? isWorse(series, this.tolerance, { at, horizon, shiftPValue })
      : false;
  }
}
