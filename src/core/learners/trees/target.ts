// What the trees fit, and the way back from their scores.
import { tabulate } from '../../numeric/buffers';
import { fromRows, type Matrix } from '../../numeric/matrix';
import { multiply } from '../../numeric/products';
import { mean, skewness, unitOf, variance } from '../../numeric/summary';
import type { TreeLink } from './forest';

/** A number is centre + scale·score under the identity link, and scale·exp(score) under the log link. */
export interface TreeScale {
  link: TreeLink;
  centre: number;
  scale: number;
}

export interface TreeTarget extends TreeScale {
  /** Of about unit size; for classes, the class's index. */
  y: Float64Array;
  /** The scores before any tree, one for each output. */
  start: number[];
}

/** Counts and prices are more skewed than this, and their effects multiply. */
const LEAST_SKEW_FOR_LOG = 0.5;

/** Without a `link`, the labels' skew chooses one. */
export function numberTarget(labels: Float64Array, link?: 'identity' | 'log'): TreeTarget {
  const unit = unitOf(labels);
  const y = labels.map((value) => value / unit);
  const [centre, spread] = [mean(y), Math.sqrt(variance(y)) || 1];
  if (link ? link === 'log' : y.every((value) => value >= 0) && skewness(y) > LEAST_SKEW_FOR_LOG) {
    return {
      link: 'log',
      centre: 0,
      scale: centre * unit,
      y: y.map((value) => value / (centre || 1)),
      start: [0],
    };
  }
  const standardised = y.map((value) => (value - centre) / spread);
  return { link: 'identity', centre: centre * unit, scale: spread * unit, y: standardised, start: [0] };
}

export function classTarget(labels: Float64Array, classes: number): TreeTarget {
  // Half a row each keeps a class that these rows lack finite.
  const counts = new Array<number>(classes).fill(1 / 2);
  for (let i = 0; i < labels.length; i++) counts[labels[i]]++;
  const plain = { centre: 0, scale: 1, y: labels };
  return classes === 2
    ? { ...plain, link: 'logit', start: [Math.log(counts[1] / counts[0])] }
    : { ...plain, link: 'softmax', start: counts.map((count) => Math.log(count / labels.length)) };
}

/** One column in the target's units, or for each class its log probability up to a constant for the row. */
export function fromTreeScores(scores: Matrix, { link, centre, scale }: TreeScale): Matrix {
  const { rows, data } = scores;
  if (link === 'softmax') return scores;
  if (link === 'logit') return multiply(scores, fromRows([[-1 / 2, 1 / 2]]));
  const valueAt = (i: number): number =>
    link === 'log' ? scale * Math.exp(data[i]) : centre + scale * data[i];
  return { ...scores, data: tabulate(rows, valueAt) };
}
