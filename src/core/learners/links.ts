import { clamp } from '../numeric/summary';

export type Link = 'identity' | 'log' | 'logit';

/** A canonical link: the gradient of its loss in the score is always the fitted mean less the observed value. */
export interface LinkFunctions {
  score: (mean: number) => number;
  mean: (score: number) => number;
  curvature: (mean: number) => number;
  loss: (y: number, score: number) => number;
}

export const LINKS: Record<Link, LinkFunctions> = {
  identity: {
    score: (mean) => mean,
    mean: (score) => score,
    curvature: () => 1,
    loss: (y, score) => (y - score) ** 2 / 2,
  },
  log: {
    score: (mean) => Math.log(Math.max(mean, 1e-12)),
    mean: Math.exp,
    curvature: (mean) => mean,
    loss: (y, score) => Math.exp(score) - y * score,
  },
  logit: {
    score: (mean) => -Math.log(1 / clamp(mean, 1e-9, 1 - 1e-9) - 1),
    mean: (score) => 1 / (1 + Math.exp(-score)),
    curvature: (mean) => mean * (1 - mean),
    loss: (y, score) => Math.max(score, 0) + Math.log1p(Math.exp(-Math.abs(score))) - y * score,
  },
};
