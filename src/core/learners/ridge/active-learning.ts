import { defineTask } from '../../runtime/executor';
import { type Basis, expand } from './bases';
import { addScaled, indicesWhere, pick, tabulate } from '../../numeric/buffers';
import { type Matrix, pickRows, rowOf, transpose } from '../../numeric/matrix';
import { multiply, times } from '../../numeric/products';
import { ascendingOrder, dot, indexOfMinimum } from '../../numeric/summary';
import { mixingOf } from './gaussian-bases';

const PICKS = 10;
/** Only the rows where the model is least sure can be worth most. */
const CANDIDATES = 400;

interface Request {
  basis: Basis;
  x: Matrix;
  /** Each row's predictive variance; NaN for a row that is not to be picked. */
  variance: Float64Array;
  /** R, where σ²RRᵀ is the posterior covariance Λ. */
  root: Matrix;
  /** TᵀT */
  testGram: Matrix;
}

/**
 * Greedily, the rows of `x` whose labels would most reduce tr(TΛTᵀ), each with the share removed so far.
 * With z = Rᵀa and K = RᵀTᵀTR, labelling a removes zᵀKz/(1 + zᵀz), and takes the direction z partly out of R.
 */
export const rowsToLabel = defineTask('rowsToLabel', ({ basis, x, variance, root, testGram }: Request) => {
  const open = indicesWhere(variance.length, (i) => !Number.isNaN(variance[i]));
  const places = ascendingOrder(pick(variance, open))
    .slice(-CANDIDATES)
    .map((i) => open[i]);
  const z = multiply(expand(basis, pickRows(x, places), mixingOf(basis)), root);
  const pulled = multiply(testGram, root);
  const whole = dot(root.data, pulled.data);
  // Rows of u are Λa and rows of ku are TᵀTΛa, both in the coordinates of R.
  const u = { ...z, data: z.data.slice() };
  const ku = multiply(z, multiply(transpose(root), pulled));
  const picks: { place: number; share: number }[] = [];
  const taken = new Set<number>();
  for (let removed = 0; picks.length < Math.min(PICKS, z.rows);) {
    const losses = tabulate(z.rows, (i) =>
      taken.has(i) ? NaN : -dot(rowOf(u, i), rowOf(ku, i)) / (1 + dot(rowOf(u, i), rowOf(z, i))),
    );
    const best = indexOfMinimum(losses);
    if (best < 0) break;
    taken.add(best);
    removed -= losses[best];
    picks.push({ place: places[best], share: Math.min(1, removed / whole) });
    const [chosen, chosenK] = [rowOf(u, best).slice(), rowOf(ku, best).slice()];
    const overlaps = times(z, chosen);
    for (let i = 0; i < z.rows; i++) {
      const factor = overlaps[i] / (1 + overlaps[best]);
      addScaled(rowOf(u, i), chosen, -factor);
      addScaled(rowOf(ku, i), chosenK, -factor);
    }
  }
  return picks;
});
