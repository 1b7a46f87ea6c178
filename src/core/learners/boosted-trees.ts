import bytes from '../../kernels/trees.wasm';
import { indicesWhere, pick, tabulate } from '../numeric/buffers';
import type { Matrix } from '../numeric/matrix';
import { permutation, type Random } from '../numeric/random';
import { mean } from '../numeric/summary';
import { KernelModule } from '../numeric/wasm';
import { BINS, quantileCuts, writeBins } from './binning';
import { assignFolds } from './folds';
import { type Link, LINKS } from './links';

const trees = new KernelModule<Record<'growTree' | 'applyTree', (...values: number[]) => void>>(bytes);

export interface BoostingSettings {
  link: Link;
  depth: number;
  rate: number;
  /** The most trees to a fold; boosting stops sooner once the held-out loss stops falling. */
  rounds: number;
  patience: number;
  /** The least curvature in a leaf: a count of rows, under the identity link. */
  leastLeaf: number;
  folds: number;
  /** The share of a fold's rows that each tree sees. */
  subsample: number;
}

const DEFAULTS: BoostingSettings = {
  link: 'identity',
  depth: 4,
  rate: 0.1,
  rounds: 150,
  patience: 12,
  leastLeaf: 8,
  folds: 4,
  subsample: 0.6,
};
const LEAF_PENALTY = 1;

export interface CrossFitted {
  /** For each row of `x`, from the trees that never saw it. */
  heldOut: Float64Array;
  /** For each row of `others`, the mean over the folds. */
  others: Float64Array;
}

/** Histogram gradient boosting, cross-fitted: the folds grow in step, and stop together at their best round. */
export function crossFitTrees(
  x: Matrix,
  y: Float64Array,
  others: Matrix,
  random: Random,
  overrides: Partial<BoostingSettings> = {},
): CrossFitted {
  const settings = { ...DEFAULTS, ...overrides };
  const link = LINKS[settings.link];
  const folds = Math.max(2, Math.min(settings.folds, x.rows));
  const foldOf = assignFolds(x.rows, folds, random);
  const { scores, addTree } = prepareBoosting(x, y, others, { ...settings, folds });
  const fitted = scores.map((foldScores, fold) => {
    const rows = indicesWhere(x.rows, (i) => foldOf[i] !== fold);
    foldScores.fill(link.score(mean(rows.length ? pick(y, rows) : y)));
    return permutation(rows.length, random).map((place) => rows[place]);
  });

  let best = { loss: Infinity, round: 0, scores: scores.map((values) => values.slice()) };
  for (let round = 0; ; round++) {
    let loss = 0;
    for (let i = 0; i < x.rows; i++) loss += link.loss(y[i], scores[foldOf[i]][i]);
    if (loss < best.loss) {
      best = { loss, round, scores: best.scores };
      scores.forEach((values, fold) => best.scores[fold].set(values));
    }
    if (round === settings.rounds || round - best.round >= settings.patience || x.cols === 0) break;
    fitted.forEach((rows, fold) => addTree(fold, rows, Math.floor(random() * rows.length)));
  }
  return {
    heldOut: tabulate(x.rows, (i) => link.mean(best.scores[foldOf[i]][i])),
    others: tabulate(
      others.rows,
      (i) => best.scores.reduce((total, values) => total + link.mean(values[x.rows + i]), 0) / folds,
    ),
  };
}

interface Boosting {
  /** For each fold, the score of every row of `x` and then of `others`. */
  scores: Float64Array[];
  /** Grows a tree on the run of shuffled `rows` that starts at `from`, and adds it to the fold's scores. */
  addTree: (fold: number, rows: Uint32Array, from: number) => void;
}

function prepareBoosting(x: Matrix, y: Float64Array, others: Matrix, settings: BoostingSettings): Boosting {
  const { depth, rate, leastLeaf } = settings;
  const { cols } = x;
  const all = x.rows + others.rows;
  const [binSpace, chosenSpace, pairs, nodes, histograms, splits, totals, ...scores] = trees.scratch(
    Math.ceil((all * cols) / 8),
    x.rows,
    2 * x.rows,
    x.rows,
    (2 * BINS * cols) << depth,
    1 << depth,
    4 << depth,
    ...new Array<number>(settings.folds).fill(all),
  );
  const bins = new Uint8Array(binSpace.buffer, binSpace.byteOffset, all * cols);
  const chosen = new Int32Array(chosenSpace.buffer, chosenSpace.byteOffset, x.rows);
  const cuts = quantileCuts(x);
  writeBins(x, cuts, bins);
  writeBins(others, cuts, bins.subarray(x.data.length));
  const link = LINKS[settings.link];
  const tree = [splits.byteOffset, totals.byteOffset, depth];

  function addTree(fold: number, rows: Uint32Array, from: number): void {
    const own = scores[fold];
    const count = Math.ceil(settings.subsample * rows.length);
    for (let k = 0, at = from; k < count; k++, at = at + 1 === rows.length ? 0 : at + 1) {
      const row = (chosen[k] = rows[at]);
      const expected = link.mean(own[row]);
      pairs[2 * k] = y[row] - expected;
      pairs[2 * k + 1] = link.curvature(expected);
    }
    const sample = [chosen.byteOffset, pairs.byteOffset, count, nodes.byteOffset, histograms.byteOffset];
    trees.kernels.growTree(bins.byteOffset, cols, ...sample, ...tree, leastLeaf, LEAF_PENALTY);
    trees.kernels.applyTree(bins.byteOffset, cols, all, own.byteOffset, ...tree, rate, LEAF_PENALTY);
  }
  return { scores, addTree };
}
