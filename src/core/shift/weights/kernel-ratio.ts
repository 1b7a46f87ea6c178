// What uLSIF, KLIEP and KMM share: a ratio that is a constant plus Gaussian bumps, and the search for its width.
import { formatNumber } from '../../format';
import { indicesBetween, tabulate } from '../../numeric/buffers';
import { asColumn, joinColumns, type Matrix, pickRows, rowOf, stackRows } from '../../numeric/matrix';
import { gaussianKernel, times } from '../../numeric/products';
import { seededRandom } from '../../numeric/random';
import { clamp, quantileOfSorted } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { tuneRatio } from './held-out';
import type { RatioModel } from './ratio';

const CENTRES = 100;
/** Kernel widths, as multiples of the median distance between rows. Each is half the one before. */
const WIDTHS = [2, 1, 0.5, 0.25, 0.125];
/** A fitted ratio can reach 0 or less, which has no logarithm. */
const SMALLEST_RATIO = 0.01;

/** The terms at each side's rows and at the centres: one column for each centre, then a column of ones. */
export interface KernelDesign extends PerSide<Matrix> {
  centres: Matrix;
}

export interface KernelMethod {
  centresFrom: 'test' | 'both';
  /** The values of its one regularising setting, strongest first. */
  strengths: number[];
  describe: (strength: number) => string;
  largestRatio: number;
  /** The terms' coefficients for each of the strengths. */
  solve: (design: KernelDesign, strengths: number[]) => Float64Array[];
}

/** The rows come shuffled, so the first few are a random choice. */
function chooseCentres(x: PerSide<Matrix>, from: KernelMethod['centresFrom']): Matrix {
  const first = (matrix: Matrix, count: number): Matrix =>
    pickRows(matrix, indicesBetween(0, Math.min(count, matrix.rows)));
  if (from === 'test') return first(x.test, CENTRES);
  return stackRows(first(x.train, CENTRES / 2), first(x.test, CENTRES / 2));
}

/** Among pairs of rows that differ; 1 if none do. */
function medianDistance(x: PerSide<Matrix>): number {
  const rows = chooseCentres(x, 'both');
  const distances = tabulate(rows.rows ** 2, (pair) => {
    const [a, b] = [rowOf(rows, pair % rows.rows), rowOf(rows, Math.floor(pair / rows.rows))];
    let total = 0;
    for (let j = 0; j < a.length; j++) total += (a[j] - b[j]) ** 2;
    return Math.sqrt(total);
  }).filter((distance) => distance > 1e-9);
  return distances.length ? quantileOfSorted(distances.sort(), 0.5) : 1;
}

function kernelTerms(x: Matrix, centres: Matrix, width: number): Matrix {
  const ones = asColumn(new Float64Array(x.rows).fill(1));
  return joinColumns(gaussianKernel(x, centres, 1 / (2 * width ** 2)), ones);
}

function kernelDesign(x: PerSide<Matrix>, centres: Matrix, width: number): KernelDesign {
  return {
    ...perSide((side) => kernelTerms(x[side], centres, width)),
    centres: kernelTerms(centres, centres, width),
  };
}

/** Halving a Gaussian's width raises it to the fourth power. Tiny values go to 0, as denormals are slow. */
function halveWidth({ data }: Matrix): void {
  for (let i = 0; i < data.length; i++) {
    const square = data[i] * data[i];
    data[i] = square < 1e-20 ? 0 : square * square;
  }
}

export function fitKernelRatio(method: KernelMethod, inputs: PerSide<Matrix>, seed: number): RatioModel {
  const logRatioAt = (terms: Matrix, coefficients: Float64Array): Float64Array =>
    times(terms, coefficients).map((ratio) => Math.log(clamp(ratio, SMALLEST_RATIO, method.largestRatio)));

  const tryAll = (x: PerSide<Matrix>, heldOut: Matrix): Float64Array[] => {
    const centres = chooseCentres(x, method.centresFrom);
    const widest = WIDTHS[0] * medianDistance(x);
    const design = kernelDesign(x, centres, widest);
    const heldTerms = kernelTerms(heldOut, centres, widest);
    return WIDTHS.flatMap((_, step) => {
      if (step > 0) [design.train, design.test, design.centres, heldTerms].forEach(halveWidth);
      return method.solve(design, method.strengths).map((found) => logRatioAt(heldTerms, found));
    });
  };

  const fit = (x: PerSide<Matrix>, setting: { width: number; strength: number }): RatioModel => {
    const centres = chooseCentres(x, method.centresFrom);
    const width = setting.width * medianDistance(x);
    const [coefficients] = method.solve(kernelDesign(x, centres, width), [setting.strength]);
    return {
      tuning: `${centres.rows} kernels of width ${formatNumber(width, 2)}, ${method.describe(setting.strength)}`,
      logRatio: (rows) => logRatioAt(kernelTerms(rows, centres, width), coefficients),
    };
  };

  const settings = WIDTHS.flatMap((width) => method.strengths.map((strength) => ({ width, strength })));
  const family = { settings, rows: { search: 2000, fit: 8000 }, tryAll, fit };
  return tuneRatio(family, inputs, seededRandom(seed, 'kernel ratio'));
}
