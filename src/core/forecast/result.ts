import type { MetricId } from '../options';
import type { RowNote } from '../row-note';
import type { PerSide } from '../sides';
import type { Status } from '../status';

/** An estimate with its 90% interval. */
export interface Interval {
  estimate: number;
  low: number;
  high: number;
}

/** One model in one metric. */
export interface Evaluation {
  /** As given to --prediction, or `ours`, or `baseline`. */
  model: string;
  metric: MetricId;
  /** On held-out training rows. */
  train: number | null;
  /** Never reads test labels. */
  forecast: Forecast & {
    /** The one-sided 90% point of the range's distribution, on the bad side. */
    planFor: number | null;
  };
  /** On the labelled test rows alone. */
  observed: { value: number; rows: number } | null;
  /** For all test rows, from the forecast and the labels together. */
  combined: (Interval & { planFor?: number }) | null;
}

/** Why a forecast may be wrong beyond its range. */
export interface Doubt {
  kind:
    | 'leak'
    | 'in-sample'
    | 'prediction-scale'
    | 'random-folds'
    | 'no-overlap'
    | 'few-rows'
    | 'uneven-weights'
    | 'wild-values'
    | 'oversampled'
    | 'ambiguous-fault'
    | 'no-forecast'
    | 'failed-check';
  reason: string;
}

/** Why the range allows for drift, for the leading model and metric. */
export interface Plan {
  /** `none` where the files look like one random split. */
  basis: 'none' | 'default' | 'backtest';
  /** As phrases that follow "the test rows". */
  reasons: string[];
  /** Each block of the training rows, forecast from the earlier periods or the other groups. */
  backtest: {
    by: 'time' | 'group';
    column: string;
    metric: MetricId;
    blocks: { label: string; rows: number; forecast: number; observed: number }[];
  } | null;
}

export interface Comparison {
  metric: MetricId;
  /** Best first. */
  models: (Interval & {
    model: string;
    /** This model's figure less the best one's, from their paired rows; null for the best. */
    difference: Interval | null;
    standing: 'best' | 'cannot-tell' | 'worse';
  })[];
}

/** A slice of the test rows, in the leading metric. The interval draws on the labels, where it has any. */
export interface Segment extends Interval {
  /** As in "`district` = Docklands". */
  rule: string;
  columns: string[];
  rows: number;
  share: number;
  /** On held-out training rows of the same slice; null with too few. */
  train: number | null;
  /** On its labelled rows alone. */
  observed: Evaluation['observed'];
  /** Whether it is listed for its error, or for its rise over training. */
  why: 'worst' | 'rise';
}

/** The rows with one value of the `by` column. Each `train` is of the training rows with that value. */
export interface Slice {
  column: string;
  /** A range where a number has many values; empty for the empty cells. */
  value: string;
  /** Test rows. */
  rows: number;
  trainRows: number;
  evaluations: Evaluation[];
}

export interface RowToLabel {
  /** Among the test file's data rows, from 0, as in the exports. */
  row: number;
  line: number;
  /** The row's cells in `Labelling.columns`, as text. */
  values: string[];
  label: string | null;
}

export interface Labelling {
  labelledRows: number;
  /** About how many more labels would halve the leading interval; null if every row has one. */
  toHalve: number | null;
  /** False where the labelled rows can be told from the rest. */
  representative: boolean;
  columns: string[];
  /** The start of to-label.csv: the rows that were entered by hand, then some still to label. */
  rows: RowToLabel[];
}

/** The two-class metrics under one threshold. */
export interface OperatingPoint {
  threshold: number;
  recall: number;
  falsePositiveRate: number;
  precision: number | null;
  accuracy: number;
  f1: number;
  /** Where the outcomes have prices. */
  cost?: number;
}

/** Of the leading model. */
export interface ClassesReport {
  /** What the test side rests on: no labels, the forecast corrected by some, or the labels of every row. */
  source: 'forecast' | 'combined' | 'observed';
  names: string[];
  train: number[];
  test: Interval[];
  /** The test rows' real shares, where every one has a label. */
  observed: number[] | null;
  /** The shift is a change in the classes' shares. */
  priorShift: boolean;
  positive: string | null;
  /** In the units of the model's own column. */
  threshold: number | null;
  /** Shares of all rows; a row is a true class and a column a predicted one. */
  confusion: PerSide<number[][]> | null;
  /** Bins of the positive class's probability, or of the top class's; null without probabilities. */
  calibration: PerSide<{ score: number; rate: number; share: number }[]> | null;
  /** For two classes, at the same ascending thresholds on both sides. */
  curves: PerSide<OperatingPoint[]> | null;
  /** The threshold that would be best on the test rows, and the metric there and at the one `inUse`. */
  bestThreshold: { threshold: number; metric: MetricId; value: number; inUse: number } | null;
  /** Bounds on the error rate, which `upper` sums up, and the terms of Theorem 2. */
  bound:
    | (Status & {
        m: number | null;
        mExact: boolean;
        d1: number | null;
        d2: number | null;
        upper: number | null;
        upperFrom?: BoundReport['upperFrom'];
        bounds: BoundReport['bounds'];
      })
    | null;
  /** Columns that account for a forecast fall in accuracy; `rise` is in the error rate. */
  drivers: ErrorReport['drivers'];
}

export interface Forecast {
  estimate: number | null;
  /** A range that holds the truth 9 times in 10 on real shifts. */
  low: number | null;
  high: number | null;
  /** The 90% interval if the relation between inputs and target is unchanged. */
  ifUnchanged?: { low: number | null; high: number | null };
  reliable: boolean;
  /** Why it is not reliable. */
  reason?: string;
}

/** Mean squared errors, noise included, in the target's own units. */
export interface ErrorReport extends Status {
  /** Whose errors these are: ours, or those of the user's prediction column. */
  model: 'ours' | 'prediction';
  train: number | null;
  test: Forecast;
  observed: number | null;
  /** For all test rows, from the forecast and the labels together. */
  combined?: number | null;
  /** How many test rows have a label. */
  labelledRows: number;
  rmse: { train: number | null; test: number | null; observed: number | null };
  mae: { train: number | null; test: number | null; observed: number | null };
  /** Columns that account for the forecast rise, largest first; `rise` is in MSE, `share` of the whole rise. */
  drivers: { column: string; rise: number; share: number }[];
  /** For rows in time order: the error on the last training block, beside cross-validation's. */
  lastBlock: { mse: number; ratio: number; worse: boolean } | null;
}

export interface BoundReport extends Status {
  /** The largest ratio of test to training density: an estimate unless `mExact`. */
  m: number | null;
  mExact: boolean;
  /** Estimates of the Kullback-Leibler generalization errors; null for a prediction column or no noise. */
  g0: number | null;
  g1: number | null;
  /** Their standard errors. */
  g0Error?: number;
  g1Error?: number;
  /** Given where G¹ exceeds M·G⁰: whether that is noise or a broken assumption. */
  theoremNote?: string;
  /** Theorem 2: M·G⁰. */
  g1Upper: number | null;
  /** The tightest of `bounds` with a margin for sampling error, or the top of the forecast's interval if that is higher. */
  mseUpper: number | null;
  /** Which of those two it is. */
  upperFrom?: 'bound' | 'interval';
  bounds: { largestWeight: number | null; worstShare: number | null; chiSquare: number | null };
}

export interface Timeline extends Status {
  column: string;
  windows: {
    label: string;
    rows: number;
    /** The largest effect among the inputs, and whose it is. */
    effect: number;
    column: string | null;
    shifted: boolean;
    /** MSE, or the error rate of a classifier. */
    forecast: number | null;
    observed: number | null;
    /** The leading model in each metric. `combined` uses its labels and those of the windows near it. */
    metrics: { metric: MetricId; forecast: number; observed: number | null; combined: number | null }[];
    /** The same with their ranges. */
    evaluations?: Evaluation[];
    /** Its MSE or error rate is probably over 1.3 times training's, and not by chance. */
    worse?: boolean;
  }[];
}

export interface RowsReport {
  /** Test rows. */
  leastSupported: RowNote[];
  /** Training rows, by weight. */
  heaviest: RowNote[];
  /** Training rows, by their share of the weighted squared error. */
  largestErrors: RowNote[];
  /** Test rows, in order; `value` is the share of predictive variance removed by labelling all so far. */
  labelNext: RowNote[];
}
