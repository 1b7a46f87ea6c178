// The problem of Yamazaki et al. §3.5: a straight line learns a curve on one side and is tested on another.
import { type Moments, momentsOf } from '../core/learners/moments';
import { tabulate } from '../core/numeric/buffers';
import { type Matrix, matrixOf } from '../core/numeric/matrix';
import { normal, type Random } from '../core/numeric/random';
import { type Posterior, predictive } from '../core/learners/ridge/bayes';
import { predictiveDivergence } from '../core/theory/generalization';
import { perSide, type PerSide } from '../core/sides';
import type { Normal } from '../core/shift/weights/gaussian-ratio';
import { expectation, gaussianRule, type Rule } from './quadrature';
import type { Settings } from './settings';

/** One side's joint distribution of x and y, with points to integrate over it. */
export interface Population {
  inputs: Normal;
  truth: (x: number) => number;
  noiseSd: number;
  rule: Rule;
  /** The model's design and the truth, at the rule's points. */
  design: Matrix;
  values: Float64Array;
}

export type World = PerSide<Population>;

export interface Sample {
  x: Float64Array;
  y: Float64Array;
}

export interface Line {
  intercept: number;
  slope: number;
}

export function sinc(x: number): number {
  return x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
}

const straight = (x: number): number => 1 - x / 2;

export function lineDesign(x: ArrayLike<number>): Matrix {
  return matrixOf(x.length, 2, (i, j) => (j === 0 ? 1 : x[i]));
}

export function sincWorld(settings: Settings<'sinc'>): World {
  const relation = settings.truth === 'sinc' ? sinc : straight;
  return perSide((side) => {
    const isTest = side === 'test';
    const inputs = { mean: settings[`${side}Mean`], sd: settings[`${side}Sd`] };
    const truth = (x: number): number => relation(x) + (isTest ? settings.testOffset : 0);
    // The squared sinc has period 1, and the predictive variance bends over the training inputs' width.
    const rule = gaussianRule(inputs, Math.min(1, Math.max(settings.trainSd, inputs.sd / 50)));
    const noiseSd = settings.noiseSd * (isTest ? settings.testNoiseRatio : 1);
    return { inputs, truth, noiseSd, rule, design: lineDesign(rule.points), values: rule.points.map(truth) };
  });
}

/** A longer sample from the same stream starts with the same rows. */
export function drawSample({ inputs, truth, noiseSd }: Population, rows: number, random: Random): Sample {
  const x = new Float64Array(rows);
  const y = tabulate(rows, (i) => {
    x[i] = inputs.mean + inputs.sd * normal(random);
    return truth(x[i]) + noiseSd * normal(random);
  });
  return { x, y };
}

export function lineMoments({ x, y }: Sample, weights?: Float64Array): Moments {
  return momentsOf(lineDesign(x), y, weights);
}

/** The divergence from one side's truth to the predictive: Gⁱ, before the average over training samples. */
export function errorOn({ rule, design, values, noiseSd }: Population, posterior: Posterior): number {
  const { mean, variance } = predictive(posterior, design);
  const noise = noiseSd ** 2;
  return expectation(rule, (_, i) =>
    predictiveDivergence((values[i] - mean[i]) ** 2 + noise, variance[i], noise),
  );
}

/** The least-squares line that endless rows from this side would give. */
export function bestLine({ inputs, rule, values }: Population): Line {
  const centre = expectation(rule, (_, i) => values[i]);
  const slope = expectation(rule, (x, i) => (x - inputs.mean) * (values[i] - centre)) / inputs.sd ** 2;
  return { intercept: centre - slope * inputs.mean, slope };
}
