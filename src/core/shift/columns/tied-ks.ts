// The Kolmogorov-Smirnov p-value is far too large where one value holds many rows, as in a 0/1 flag. Fisher's exact
// test at the edges of such values restores the power; Bonferroni's correction joins the two.
import { concatenate } from '../../numeric/buffers';
import { countBelow } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { independentTally, sharesPValue } from './significance';

/** A value counts as tied when it holds this share of both sides' rows together, or is one of this few. */
const [TIED_SHARE, FEW_VALUES] = [0.1, 5];

/** A value that is tied in both sides together is so in one of them. */
function hasLongRun(sorted: Float64Array): boolean {
  const run = Math.max(2, Math.ceil(TIED_SHARE * sorted.length));
  for (let i = run - 1; i < sorted.length; i++) if (sorted[i] === sorted[i - run + 1]) return true;
  return false;
}

function tiedValues(samples: PerSide<Float64Array>): Float64Array {
  const pooled = concatenate(samples.train, samples.test).sort();
  const distinct = pooled.filter((value, i) => value !== pooled[i - 1]);
  if (distinct.length <= FEW_VALUES) return distinct;
  const run = Math.max(2, Math.ceil(TIED_SHARE * pooled.length));
  return pooled.filter((value, i) => value !== pooled[i - 1] && value === pooled[i + run - 1]);
}

/** Rows below the first tied value, at it, between it and the next, and so on. */
function countAround(values: Float64Array, tied: Float64Array): number[] {
  const counts = new Int32Array(2 * tied.length + 1);
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    const below = countBelow(tied, values[i]);
    counts[2 * below + Number(below < tied.length && tied[below] === values[i])]++;
  }
  return [...counts];
}

export interface NumberSamples {
  /** NaN is skipped. */
  values: PerSide<Float64Array>;
  /** A few of them, ascending and without NaN. */
  samples: PerSide<Float64Array>;
  /** How many are not NaN; each side needs one. */
  filled: PerSide<number>;
  designEffect: PerSide<number>;
}

export function pValueWithTies(
  ksPValue: number,
  { values, samples, filled, designEffect }: NumberSamples,
): number {
  if (!hasLongRun(samples.train) && !hasLongRun(samples.test)) return ksPValue;
  const tied = tiedValues(samples);
  if (tied.length === 0) return ksPValue;
  const counts = perSide((side) => countAround(values[side], tied));
  const cells = [...counts.train.keys()].filter((cell) => counts.train[cell] + counts.test[cell] > 0);
  const below = { train: 0, test: 0 };
  const atEdges = cells.slice(0, -1).map((cell) => {
    const { train, test } = perSide((side) =>
      independentTally(
        { count: (below[side] += counts[side][cell]), total: filled[side] },
        designEffect[side],
      ),
    );
    return sharesPValue(train, test);
  });
  const fisher = Math.min(1, ...atEdges.map((pValue) => pValue * atEdges.length));
  // Where every row holds a tied value, the edges are all the places at which the distributions can part.
  return cells.every((cell) => cell % 2 === 1) ? fisher : Math.min(1, 2 * Math.min(fisher, ksPValue));
}
