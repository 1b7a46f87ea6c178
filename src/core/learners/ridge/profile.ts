import { expand } from './bases';
import type { Dataset } from '../../table/dataset';
import type { Feature } from '../../encoding/feature';
import type { EncodedSample } from '../../encoding/sample';
import { Z_90 } from '../../numeric/distributions';
import { columnOf, entryProducts, type Matrix, matrixOf, rowOf, rowSquaredNorms } from '../../numeric/matrix';
import { columnMeans } from '../../numeric/column-means';
import { multiply, times } from '../../numeric/products';
import { evenlySpaced, indexOfMinimum, maximum } from '../../numeric/summary';
import { perSide, SIDES } from '../../sides';
import { coefficientsUnder, type Fit } from './fit';
import { mixingOf } from './gaussian-bases';
import type { FitProfile } from './result';
import { errorVariances, inverseValues, residualSquares } from './ridge-path';
import type { Search } from './search';
import { inTargetUnits } from './target';

const GRID_POINTS = 41;
const SHOWN_ROWS = 250;

function spacedRows({ rows }: Matrix): number[] {
  const count = Math.min(rows, SHOWN_ROWS);
  return Array.from({ length: count }, (_, i) => Math.floor((i * rows) / count));
}

/** The row nearest to the means, which is a real one; a row of means need not be. */
function mostCentralRow(x: Matrix): number {
  const pulls = times(x, columnMeans(x));
  return Math.max(0, indexOfMinimum(rowSquaredNorms(x).map((norm, i) => norm - 2 * pulls[i])));
}

/** `preferred` lists columns in the order that they deserve to be drawn. */
export function profileOf(
  { dataset, sample, search, fit }: { dataset: Dataset; sample: EncodedSample; search: Search; fit: Fit },
  preferred: string[],
): FitProfile | null {
  const drawable = new Map<string, { feature: Feature; j: number }>();
  sample.features.forEach(
    (feature, j) => feature.kind === 'value' && drawable.set(feature.column, { feature, j }),
  );
  const choices = [...new Set(preferred)].filter((name) => drawable.has(name));
  const along = drawable.get(choices[0]);
  if (!along || search.problem.responses.length > 1) return null;

  const { feature, j } = along;
  const { basis, path } = fit;
  const { scale, y } = search.target;
  const typicalPlace = mostCentralRow(sample.x.test);
  const typical = rowOf(sample.x.test, typicalPlace);
  const rowsAt = (values: ArrayLike<number>): Matrix =>
    matrixOf(values.length, typical.length, (i, k) => (k === j ? values[i] : typical[k]));
  const values = perSide((side) => columnOf(sample.x[side], j));
  const extent = (sign: number): number =>
    sign * Math.max(...SIDES.map((side) => maximum(values[side].map((value) => sign * value))));
  const grid = evenlySpaced(extent(-1), extent(1), GRID_POINTS);
  const design = expand(basis, rowsAt(grid), mixingOf(basis));
  const rotated = multiply(design, path.directions);
  const spread = entryProducts(rotated, rotated);

  const curves = search.ridges.map((ridge) => {
    const inverses = inverseValues(path, ridge);
    const freedom = inverses.reduce(
      (left, inverse, k) => left - inverse * path.values[k],
      path.moments.total,
    );
    const noise = residualSquares(path, ridge) / Math.max(1, freedom);
    const means = times(design, coefficientsUnder(path, ridge, fit.priorMean));
    const variances = times(spread, errorVariances(path, ridge));
    const shiftedBy = (z: number): number[] =>
      Array.from(means, (mean, i) => inTargetUnits(mean + z * Math.sqrt(noise * (1 + variances[i])), scale));
    return { mean: shiftedBy(0), low: shiftedBy(-Z_90), high: shiftedBy(Z_90) };
  });

  const inColumnUnits = (value: number): number => feature.centre + feature.scale * value;
  const points = perSide((side) => {
    const places = spacedRows(sample.x[side]);
    const onCurve = times(
      expand(basis, rowsAt(places.map((place) => values[side][place]))),
      fit.coefficients,
    );
    const { lines, fileRow } = dataset.origins[side];
    return places.map((place, i) => {
      const row = sample.rows[side][place];
      const residual = side === 'train' ? y[row] - fit.heldOut[row] : 0;
      const x = inColumnUnits(values[side][place]);
      return { row, line: lines[fileRow[row]], x, y: inTargetUnits(onCurve[i] + residual, scale) };
    });
  });
  const row = sample.rows.test[typicalPlace];
  const typicalRow = { row, line: dataset.origins.test.lines[dataset.origins.test.fileRow[row]] };
  return { column: feature.column, typicalRow, choices, x: grid.map(inColumnUnits), curves, points };
}
