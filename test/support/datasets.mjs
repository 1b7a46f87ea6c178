// Datasets and evidence built in memory, for tests of the stages that follow the reader.
import { independentRows } from '../../src/core/table/folds/folds';
import { matrixOf } from '../../src/core/numeric/matrix';
import { perSide } from '../../src/core/sides';

export const draws = (count, draw) => Array.from({ length: count }, (_, i) => draw(i));

/** Strings make a category, with null for a gap; numbers make a number column, with NaN for one. */
function columnOf(name, [train, test, overrides]) {
  const common = { name, role: 'input', present: { train: true, test: true } };
  const cells = { train, test };
  if (typeof train[0] === 'number') {
    return {
      ...common,
      type: 'number',
      values: perSide((side) => Float64Array.from(cells[side])),
      ...overrides,
    };
  }
  const levels = [...new Set([...train, ...test])].filter((level) => level !== null);
  const codeOf = new Map(levels.map((level, code) => [level, code]));
  const codes = perSide((side) => Int32Array.from(cells[side], (level) => codeOf.get(level) ?? -1));
  return { ...common, type: 'category', levels, codes, ...overrides };
}

/** `cells` maps each name to [training cells, test cells, fields to override]. */
export function datasetOf(cells, timeColumn) {
  const columns = Object.entries(cells).map(([name, spec]) => columnOf(name, spec));
  const [train, test] = Object.values(cells)[0];
  const rows = { train: train.length, test: test.length };
  return {
    files: perSide((side) => ({ file: `${side}.csv`, rows: rows[side] })),
    origins: perSide((side) => ({
      lines: draws(rows[side], (i) => i + 2),
      fileRow: draws(rows[side], (i) => i),
    })),
    columns,
    inputs: columns.filter(({ role }) => role === 'input'),
    time: columns.find(({ name }) => name === timeColumn) ?? null,
  };
}

/** Each side is a list of rows `{x, y, prediction, weight, expectedLoss}`; the inputs are named x0, x1, … */
export function scoredRowsOf(sides) {
  const cols = sides.train[0].x.length;
  const judged = (rows) => {
    const field = (name, fallback) => Float64Array.from(rows, (row) => row[name] ?? fallback);
    return {
      rows: Uint32Array.from(rows.keys()),
      x: matrixOf(rows.length, cols, (i, j) => rows[i].x[j]),
      y: field('y', NaN),
      prediction: field('prediction', 0),
      scores: matrixOf(rows.length, 1, (i) => rows[i].prediction ?? 0),
      loss: Float64Array.from(rows, ({ y = NaN, prediction = 0 }) => (y - prediction) ** 2),
      weight: field('weight', 1),
      expectedLoss: field('expectedLoss', 1),
    };
  };
  return {
    ...perSide((side) => judged(sides[side])),
    task: 'regression',
    folds: independentRows(sides.train.length),
    featureColumns: draws(cols, (j) => `x${j}`),
  };
}
