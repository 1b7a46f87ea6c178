// The forecast's constants that were set on benchmarks, but for the drift's, which bench/fit-range.mjs writes.

/** Removes the bias of the forecast of MSE on the one-column suite's seeds 1 and 2. */
export const TAIL_SHORTFALL = 0.8;

/** A sample's own skewness falls short of a heavy tail's. Set on the field suite's seeds 1 and 2. */
export const SKEWNESS_SHORTFALL = 1.5;

/**
 * With no yardstick, nothing shows a model's bias beyond the training rows. On the one-column suite it
 * raises such a row's squared error by this factor, give or take this much in the logarithm.
 */
export const UNSEEN_BIAS = { factor: 1.4, spread: 0.5 };

/** q leans this far to the yardstick alone as the weights grow uneven. Set on the field suite's seed 1. */
export const MOST_YARDSTICK_SHARE = 0.4;

/** A class's share drifts this many times as far as accuracy, on the field suite's natural shifts. */
export const SHARE_DRIFT = 1.5;

/** Set on the airfoil experiment of Tibshirani et al., as the least that keeps its coverage at 90%. */
export const UNEVEN_MARGIN = 0.5;

/**
 * For a row too heavy for a conformal quantile: the quantile that it gets, the most widths of a training range that it
 * may lie outside, and how fast its interval widens there. Set on public tables whose test rows pass the training range.
 */
export const [EXTRAPOLATED_COVERAGE, FARTHEST, WIDENING] = [0.99, 0.25, 2];
