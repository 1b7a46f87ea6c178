// Set on the field suite's first draw, where halving or doubling any one of them moved the loss by about 1%.
import type { TreeLink } from './forest';

export interface TreeSettings {
  leaves: number;
  depth: number;
  rate: number;
  /** The most trees to a fold. */
  rounds: number;
  /** A fold stops after this many rounds without progress in its held-out loss. */
  patience: number;
  /** The fewest rows in a leaf; under Tweedie's loss, the least curvature. */
  leastLeaf: number;
  /** Added to a leaf's rows in the gain of a split. */
  splitPenalty: number;
  /** Added to a leaf's curvature in its value. */
  leafPenalty: number;
  /** The shares of the rows and of the columns that each tree sees. */
  rowShare: number;
  columnShare: number;
  /** A tree tries only every so many cuts of a number, from a random one on. That is faster, and smooths the sum. */
  cutStep: number;
}

/** Up to this many rows a tree costs mostly by its bins, and beyond it by its rows. */
export const SMALL_TABLE_ROWS = 4000;

const MOST_ROUNDS = 400;
/** Rounds × rows × classes. Past it, fewer and longer steps are taken. */
const MOST_WORK = 2.5e8;

export function treeSettings(rows: number, link: TreeLink, outputs = 1): TreeSettings {
  const rounds = Math.min(MOST_ROUNDS, Math.ceil(MOST_WORK / (rows * outputs)));
  const small = rows <= SMALL_TABLE_ROWS;
  const classes = link === 'logit' || link === 'softmax';
  return {
    leaves: small ? 16 : 31,
    depth: 31,
    rate: link === 'softmax' ? Math.min(0.5, 0.15 * Math.sqrt(MOST_ROUNDS / rounds)) : small ? 0.08 : 0.1,
    rounds,
    // On many held-out rows the loss is too smooth to fall again after a pause.
    patience: small ? 20 : 10,
    leastLeaf: small ? 4 : 8,
    splitPenalty: 3,
    leafPenalty: classes ? 1 : 3,
    rowShare: 0.75,
    columnShare: classes ? 0.5 : 0.75,
    cutStep: small ? 4 : 2,
  };
}
