import type { Matrix } from '../numeric/matrix';
import type { MetricId } from '../options';

interface MetricBase {
  id: MetricId;
  /** As it reads within a sentence. */
  name: string;
  better: 'lower' | 'higher' | 'zero';
  range: [low: number, high: number];
  /** It is shown as a percentage. */
  isShare: boolean;
}

/** A regression metric: a function of the mean of a loss at each row. */
export interface LossMetric extends MetricBase {
  task: 'regression';
  /** The scale on which the residual is taken. */
  scale: 'same' | 'log';
  /** The loss is the residual's size to this power. */
  power: 1 | 2;
  /** The loss is the prediction less the target, with its sign. */
  signed?: true;
  /** What the mean loss is first divided by: the target's variance, or its mean size. */
  relativeTo?: 'variance' | 'size';
  fromMeanLoss: (meanLoss: number) => number;
  toMeanLoss: (value: number) => number;
}

/** A classifier's output for some rows. */
export interface Classified {
  /** One column for each class. */
  scores: Matrix;
  predicted: Int32Array;
  /** With two classes, the index of the positive one. */
  positive: number | null;
  /** How many classes the rows' labels hold that training lacks. */
  unseenClasses?: number;
}

/**
 * A classification metric, where row i is of class k with chance `chances[i, k]`. Indicators of the true
 * classes give its observed value, and probabilities give its forecast.
 */
export interface ClassMetric extends MetricBase {
  task: 'classification';
  /** The least that a model must give. */
  needs: 'classes' | 'scores' | 'probabilities';
  /** NaN where the rows do not define it. */
  expected: (chances: Matrix, model: Classified, weights?: Float64Array) => number;
  /** The number of rows times the metric's derivative in each chance, which gives its standard errors. It may use `room`. */
  influence: (chances: Matrix, model: Classified, weights?: Float64Array, room?: Float64Array) => Matrix;
}

export type Metric = LossMetric | ClassMetric;

/** The fields that most classification metrics share. */
export const SHARE = {
  task: 'classification',
  better: 'higher',
  range: [0, 1],
  isShare: true,
} satisfies Partial<ClassMetric>;

/** The fields that all regression metrics share. */
export const ERROR = {
  task: 'regression',
  better: 'lower',
  range: [0, Infinity],
  isShare: false,
} satisfies Partial<LossMetric>;
